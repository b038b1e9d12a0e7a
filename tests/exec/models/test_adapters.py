"""What is particular to each provider, and the options of a node."""

import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import UUID

import pytest

from intently.analysis.config.model import Config, Node
from intently.analysis.config.providers import PROVIDERS
from intently.exec.models.adapters import adapter_for, gigachat
from intently.exec.models.health import examine
from intently.exec.models.provider import Request, SilentHost
from support.cluster import RecordingCluster, ask, error_of, node_at
from support.model_server import Raw, Said, ScriptedModel, failure

KEY = "key-Zq81mVx40LpT"


async def sent_by(provider, path="", request=None, **options):
    with ScriptedModel() as model:
        await ask(node_at(model.url + path, provider, api_key=KEY, **options), request=request)
    return model.requests[0]


@pytest.mark.parametrize("provider", PROVIDERS)
def test_every_row_of_the_table_has_an_adapter(provider):
    assert adapter_for(Node(provider, "m"), SilentHost()).name.startswith(f"m ({provider}")


@pytest.mark.parametrize("path", ["", "/v1"])
async def test_anthropic_gets_a_messages_request(path):
    request = await sent_by(
        "anthropic", path, Request("Be brief.", "see", ("/9j/4AAQ",)), seed=1, think=False
    )
    assert request.path == "/v1/messages" and "authorization" not in request.headers
    assert (request.headers["x-api-key"], request.headers["anthropic-version"]) == (KEY, "2023-06-01")
    image = {"type": "image", "source": {"type": "base64", "media_type": "image/jpeg", "data": "/9j/4AAQ"}}
    assert request.body == {
        "model": "scripted",
        "system": "Be brief.",
        "messages": [{"role": "user", "content": [image, {"type": "text", "text": "see"}]}],
        "stream": True,
        "max_tokens": 8192,
        "thinking": {"type": "disabled"},
    }


async def test_anthropic_replies_are_read_streamed_or_whole():
    blocks = [{"type": "thinking", "thinking": "hmm"}, {"type": "text", "text": "文本"}]
    whole = {
        "type": "message",
        "content": blocks,
        "stop_reason": "end_turn",
        "usage": {"input_tokens": 12, "output_tokens": 1},
    }
    for response in (Said("文本", "hmm", prompt_tokens=12), Raw(json.dumps(whole).encode())):
        with ScriptedModel(lambda _, response=response: response) as model:
            reply = (await ask(node_at(model.url, "anthropic", api_key=KEY))).reply
        assert (reply.text, reply.reasoning, reply.prompt_tokens, reply.reply_tokens) == (
            "文本",
            "hmm",
            12,
            1,
        )


@pytest.mark.parametrize(
    ("host", "path"),
    [
        ("/", "/openai/v1/chat/completions"),
        ("/openai/v1/", "/openai/v1/chat/completions"),
        ("?api-version=2024-10-21", "/openai/deployments/scripted/chat/completions?api-version=2024-10-21"),
        (
            "/openai/deployments/other/chat/completions?api-version=2025-01-01-preview",
            "/openai/deployments/other/chat/completions?api-version=2025-01-01-preview",
        ),
    ],
)
async def test_azure_takes_each_form_of_its_address(host, path):
    request = await sent_by("azure", host, num_predict=9)
    assert (request.path, request.headers["api-key"], request.body["max_completion_tokens"]) == (path, KEY, 9)


@pytest.mark.parametrize(
    ("options", "model"),
    [({"project": "b1g"}, "gpt://b1g/scripted"), ({"model": "gpt://b1g/lite/rc"}, "gpt://b1g/lite/rc")],
)
async def test_yandex_names_the_folder(options, model):
    request = await sent_by("yandex", **options)
    assert (request.headers["authorization"], request.headers["openai-project"]) == (f"Api-Key {KEY}", "b1g")
    assert request.body["model"] == model


async def test_a_missing_part_of_a_node_is_named():
    assert "needs `host`" in await error_of(Node("azure", "m", api_key=KEY))
    with ScriptedModel() as model:
        assert "Add it as `project`" in await error_of(node_at(model.url, "yandex", api_key=KEY))


@pytest.fixture
def oauth():
    """A token server. It gives `token-number-1`, `token-number-2` and so on."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.requests.append((self.headers, self.rfile.read(int(self.headers["content-length"]))))
            self.send_response(server.status)
            self.end_headers()
            self.wfile.write(b'{"access_token": "token-number-%d"}' % len(server.requests))

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.status, server.url = [], 200, f"http://127.0.0.1:{server.server_port}/oauth"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


async def test_gigachat_gets_one_token_and_renews_it_once_when_it_is_refused(oauth):
    with ScriptedModel() as model:
        node = node_at(model.url, "gigachat", api_key=KEY, auth_url=oauth.url, parallel=4)
        async with RecordingCluster(node) as cluster:
            await cluster.texts(*"abcd")
            assert {one.headers["authorization"] for one in model.requests} == {"Bearer token-number-1"}
            model.check = lambda one: (
                failure(401, "expired") if one.headers["authorization"].endswith("1") else None
            )
            assert await cluster.texts(*"abcd") == list("abcd")
    assert [(headers["authorization"], body) for headers, body in oauth.requests] == [
        (f"Basic {KEY}", b"scope=GIGACHAT_API_PERS")
    ] * 2
    assert len({UUID(headers["RqUID"]) for headers, _ in oauth.requests}) == 2


async def test_gigachat_renews_an_old_token_and_hides_a_refused_one(oauth, monkeypatch):
    with ScriptedModel() as model:
        node = node_at(model.url, "gigachat", api_key=KEY, auth_url=oauth.url, scope="GIGACHAT_API_CORP")
        with monkeypatch.context() as patch:
            patch.setattr(gigachat, "_RENEW_AFTER_SECONDS", 0)
            async with RecordingCluster(node) as cluster:
                await cluster.texts(*"ab")
        assert [body for _, body in oauth.requests] == [b"scope=GIGACHAT_API_CORP"] * 2
        model.check = lambda request: failure(401, request.headers["authorization"])
        message = await error_of(node)
        assert "refused the key" in message and "token-number" not in message and len(model.requests) == 4
        oauth.status = 400
        assert "check `api_key` and `scope`" in await error_of(node)


async def test_each_provider_is_probed_in_its_own_way(oauth):
    with ScriptedModel(models={"models/flash": [], "gpt://b1g/lite/latest": [], "giga": []}) as model:
        model.routes["/v1/models/claude"] = Raw(b'{"id": "claude-1"}')
        model.routes["/v1/models/typo"] = Raw(
            b'{"error":{"type":"not_found_error","message":"model: typo"}}', 404
        )
        nodes = [
            node_at(model.url, "gemini", "flash", api_key=KEY),
            node_at(model.url, "yandex", "lite", api_key=KEY, project="b1g"),
            node_at(model.url, "gigachat", "giga", api_key=KEY, auth_url=oauth.url),
            node_at(model.url, "azure", "mine", api_key=KEY),
            node_at(model.url, "anthropic", "claude", api_key=KEY),
            node_at(model.url, "anthropic", "typo", api_key=KEY),
        ]
        findings = await examine(Config(nodes=tuple(nodes)))
    assert [finding.ok for finding in findings] == [True] * 5 + [False]


@pytest.mark.parametrize(
    ("provider", "fields"),
    [
        ("ollama", {"think": False}),
        ("openai", {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}),
        ("gemini", {"reasoning_effort": "none"}),
        ("azure", {"reasoning_effort": "none"}),
        ("qwen", {"enable_thinking": False}),
        *((name, {"thinking": {"type": "disabled"}}) for name in ("deepseek", "kimi", "zhipu", "anthropic")),
    ],
)
async def test_thinking_is_switched_in_the_provider_s_own_words(provider, fields):
    plain, switched = await sent_by(provider), await sent_by(provider, think=False)
    assert switched.body == plain.body | fields


async def test_variables_are_read_in_the_host_the_model_and_the_headers(monkeypatch):
    with ScriptedModel(lambda _: failure(403, "team blue-team-77 is unknown")) as model:
        for name, value in {"BOX": model.url, "SIZE": "3b", "TEAM": "blue-team-77"}.items():
            monkeypatch.setenv(name, value)
        node = node_at(
            "${BOX}/v1", "openai", "m:${SIZE}", headers=(("X-Team", "id ${TEAM}"), ("X-Title", "app"))
        )
        message = await error_of(node)
        monkeypatch.delenv("SIZE")
        assert "`model` names the environment variable SIZE" in await error_of(node)
    (request,) = model.requests
    assert (request.path, request.body["model"]) == ("/v1/chat/completions", "m:3b")
    assert (request.headers["x-team"], request.headers["x-title"]) == ("id blue-team-77", "app")
    assert "m:3b" in message and "blue-team" not in message


async def test_a_program_s_endpoint_cannot_read_variables(monkeypatch):
    monkeypatch.setenv("SECRET", "hunter2")
    request = await sent_by("openai", model="${SECRET}", is_configured=False)
    assert request.body["model"] == "${SECRET}"


async def test_a_header_cannot_break_out_of_its_line(monkeypatch):
    monkeypatch.setenv("TEAM", "a\r\nX-Admin: yes")
    with ScriptedModel() as model:
        assert "line break" in await error_of(node_at(model.url, headers=(("X-Team", "${TEAM}"),)))
    assert model.requests == []


async def test_a_key_in_the_host_s_query_is_hidden_when_the_server_echoes_it():
    with ScriptedModel(lambda _: failure(401, f"bad key {KEY}")) as model:
        message = await error_of(node_at(f"{model.url}/v1?key={KEY}", "openai"))
    assert KEY not in message and "Check the query in `host`" in message


async def test_extra_body_is_merged_and_null_removes_a_field():
    extra = json.dumps({"options": {"top_k": 5}, "keep_alive": "1h", "shift": None})
    body = (await sent_by("ollama", seed=3, extra_body=extra)).body
    assert (body["options"], body["keep_alive"], "shift" in body) == ({"seed": 3, "top_k": 5}, "1h", False)


@pytest.mark.parametrize("provider", ["ollama", "openai", "anthropic", "azure", "yandex"])
async def test_the_curl_command_sends_the_same_request_and_holds_no_secret(provider):
    headers = (("X-Title", "it's $HOME"), ("X-Team", "id ${TEAM}"), ("X-Token", "written-secret"))
    with ScriptedModel() as model:
        node = node_at(
            model.url, provider, api_key=KEY, project="b1g", headers=headers, extra_body='{"top_p": 1}'
        )
        command = adapter_for(node, SilentHost()).curl(Request("Be brief.", "hi"))
        variables = f"API_KEY={KEY}; TEAM='a b'; X_TOKEN=written-secret; export no_proxy='*';"
        subprocess.run(["bash", "-c", variables + command], check=True, capture_output=True)  # noqa: ASYNC221
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("TEAM", "a b")
            await ask(node)
    pasted, ours = model.requests
    assert KEY not in command and "written-secret" not in command
    ours.body.pop("stream_options", None)
    assert (pasted.path, pasted.body) == (ours.path, ours.body | {"stream": False})
    assert {name for name in ours.headers if pasted.headers.get(name) != ours.headers[name]} <= {
        "user-agent",
        "content-length",
    }


@pytest.mark.parametrize(("version", "shift"), [("0.24.0", False), ("0.30.0-rc1", None), ("1.2.0", None)])
async def test_a_newer_ollama_is_not_sent_shift(version, shift):
    with ScriptedModel() as model:
        model.routes["/api/version"] = Raw(json.dumps({"version": version}).encode())
        await ask(node_at(model.url))
    assert model.requests[0].body.get("shift") is shift and model.requests[0].body["truncate"] is False


async def test_a_reply_that_made_a_newer_ollama_shift_its_context_is_an_error():
    with ScriptedModel(lambda user: Said("word" * int(user), prompt_tokens=50)) as model:
        model.routes["/api/version"] = Raw(b'{"version": "0.31.0"}')
        model.routes["/api/ps"] = Raw(b'{"models": [{"name": "scripted:latest", "context_length": 100}]}')
        await ask(node_at(model.url), request=Request("", "40"))
        assert "length limit" in await error_of(node_at(model.url), request=Request("", "60"))
