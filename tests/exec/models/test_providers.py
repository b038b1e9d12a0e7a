import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from intently.analysis.config.model import Node
from intently.exec.models.adapters import adapter_for
from intently.exec.models.draft import Draft
from intently.exec.models.http.events import DONE, EventDecoder
from intently.exec.models.provider import Request, SilentHost
from support.cluster import ask, error_of, happens, node_at, refusing_url
from support.model_server import Raw, Said, ScriptedModel, failure

BOTH = pytest.mark.parametrize("provider", ["ollama", "openai"])
OPTIONS = {"temperature": 0.10000000149, "seed": 0, "num_ctx": 8192, "num_predict": 64}
MESSAGES = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "hi"}]
HALF = b'data: {"choices":[{"delta":{"content":"half"}}]}\n\n'
OLLAMA_HALF = b'{"message":{"content":"half"},"done":false}\n'


def finish(reason):
    return b'data: {"choices":[{"delta":{},"finish_reason":"%b"}]}\n\n' % reason.encode()


async def test_ollama_gets_only_the_options_that_are_set_and_may_cut_nothing():
    with ScriptedModel() as model:
        await ask(node_at(model.url + "/"))
        await ask(node_at(model.url, **OPTIONS))
    bare, full = model.requests
    assert bare.path == "/api/chat" and "authorization" not in bare.headers
    fixed = {"model": "scripted", "messages": MESSAGES, "stream": True, "truncate": False, "shift": False}
    assert bare.body == {**fixed, "options": {}}
    assert full.body == {**fixed, "options": {**OPTIONS, "temperature": 0.1}}


@pytest.mark.parametrize(
    ("provider", "extra"),
    [
        ("openai", {"seed": 0, "stream_options": {"include_usage": True}}),
        ("qwen", {"seed": 0, "stream_options": {"include_usage": True}}),
        ("deepseek", {}),
        ("kimi", {}),
        ("zhipu", {}),
        ("moonshot", {}),
        ("gemini", {"stream_options": {"include_usage": True}}),
    ],
)
async def test_each_provider_gets_only_what_it_documents(provider, extra):
    with ScriptedModel() as model:
        await ask(node_at(model.url + "/base", provider, api_key="secret", **OPTIONS))
    (request,) = model.requests
    assert (request.path, request.headers["authorization"]) == ("/base/chat/completions", "Bearer secret")
    common = {"model": "scripted", "messages": MESSAGES, "stream": True, "temperature": 0.1, "max_tokens": 64}
    assert request.body == {**common, **extra}


def test_openai_itself_gets_its_newer_name_for_the_limit():
    body = adapter_for(Node("openai", "o3", num_predict=64), SilentHost()).body(Request("", "hi"))
    assert body["max_completion_tokens"] == 64 and "max_tokens" not in body


async def test_images_follow_the_text_and_are_typed_by_their_content():
    with ScriptedModel() as model:
        await ask(node_at(model.url, "openai"), request=Request("", "see", ("iVBORw0K", "/9j/4AAQ")))
    assert model.requests[0].body["messages"][0]["content"] == [
        {"type": "text", "text": "see"},
        {"type": "image_url", "image_url": {"url": "data:image/png;base64,iVBORw0K"}},
        {"type": "image_url", "image_url": {"url": "data:image/jpeg;base64,/9j/4AAQ"}},
    ]


@BOTH
async def test_text_arrives_whole_and_without_reasoning(provider):
    text = "文本😋 a\u2028b\x85c\r\ndata: [DONE]\n"
    with ScriptedModel(lambda user: Said(user, reasoning="hmm", prompt_tokens=12)) as model:
        reply = (await ask(node_at(model.url, provider), request=Request("", text))).reply
    assert (reply.text, reply.prompt_tokens) == (text, 12)


@given(st.lists(st.text()), st.sampled_from(["\n", "\r\n", "\r"]), st.integers(1, 9))
def test_events_do_not_depend_on_where_chunks_end(texts, line_end, size):
    events = [{"text": text} for text in texts]
    lines = [f"data: {json.dumps(event, ensure_ascii=False)}" for event in events] + ["data: [DONE]"]
    stream, decoder = (line_end * 2).join(lines).encode(), EventDecoder()
    decoded = [event for at in range(0, len(stream), size) for event in decoder.feed(stream[at : at + size])]
    assert [*decoded, *decoder.close()] == [*events, DONE]


@pytest.mark.parametrize(
    ("provider", "response"),
    [
        ("openai", Raw(b': keep-alive\n\nevent: x\nid: 1\ndata:{"choices":[]}\n\n' + HALF + b"data: [DONE]")),
        ("openai", Raw(HALF + finish("stop"))),
        ("openai", Raw(HALF + finish("stop"), cut=True)),
        ("openai", Raw(b'data: {"choices":\ndata: [{"delta":{"content":"half"}}]}\n\n' + finish("stop"))),
        (
            "openai",
            Raw(b"\n\n" + json.dumps({"choices": [{"message": {"content": "half"}}]}, indent=2).encode()),
        ),
        (
            "openai",
            Raw(b'{"choices":[{"message":{"content":[{"type":"thinking"},{"type":"text","text":"half"}]}}]}'),
        ),
        ("ollama", Raw(b'{"message":{"content":"half"},"done":true}')),
    ],
)
async def test_the_forms_that_a_whole_reply_takes(provider, response):
    with ScriptedModel(lambda _: response) as model:
        assert (await ask(node_at(model.url, provider))).reply.text == "half"


@pytest.mark.parametrize(
    ("provider", "response", "cause", "is_retried"),
    [
        ("ollama", Raw(OLLAMA_HALF), "ended before", True),
        ("ollama", Raw(OLLAMA_HALF + b'{"message":{"cont'), "ended before", True),
        ("ollama", Raw(OLLAMA_HALF, cut=True), "connection broke", True),
        ("ollama", Raw(OLLAMA_HALF + b'{"error":"runner crashed"}\n'), "runner crashed", False),
        ("ollama", Raw(b"<html>Welcome</html>"), "malformed (<html>Welcome", False),
        ("ollama", Raw(b'{"message":{"content":5},"done":true}'), "malformed", False),
        ("ollama", Raw(b'{"status":"ok"}'), "malformed", False),
        ("ollama", Raw(b"404 page not found", 404), "no `/v1`", False),
        (
            "ollama",
            failure(404, 'model "scripted" not found, try pulling it'),
            "`ollama pull scripted`",
            False,
        ),
        ("ollama", failure(400, "the input length exceeds the context length"), "`num_ctx`", False),
        ("openai", Raw(b""), "ended before", True),
        ("openai", Raw(b"data: [DONE]\n\n"), "ended before", True),
        ("openai", Raw(HALF), "ended before", True),
        ("openai", Raw(HALF + b'data: {"error":{"message":"boom"}}\n\ndata: [DONE]\n\n'), "boom", False),
        ("openai", Raw(HALF + b'data: {"error":{"message":"boom","code":502}}\n\n'), "boom", True),
        ("openai", Raw(HALF + b'error: {"message":"boom","code":400}\n\n'), "boom", False),
        ("openai", Raw(HALF + b"data: {oops}\n\n" + finish("stop")), "malformed ({oops})", False),
        ("openai", Raw(b"\xff\xfe\n"), "malformed", False),
        ("openai", failure(500, "audio input is not supported"), "refused the request", False),
        ("openai", Raw(b"[1]"), "malformed", False),
        ("openai", Raw(b'{"choices":[7]}'), "malformed", False),
        ("openai", Raw(b'{"status":"ok"}'), "malformed", False),
        ("openai", Raw(b'{"detail":"Not Found"}', 404), "often ends in `/v1`", False),
        ("openai", Raw(b"<h1>Bad Gateway</h1>\x1b[0m", 502), "Bad Gateway</h1>[0m", True),
        ("openai", Raw(HALF + finish("content_filter")), "content filter", False),
        ("openai", failure(400, "This model's maximum context length is 8 tokens"), "does not fit", False),
        ("openai", failure(404, "The model `scripted` does not exist"), "no such model", False),
        ("deepseek", failure(402, "Insufficient Balance"), "no credit", False),
        ("deepseek", Raw(HALF + finish("insufficient_system_resource")), "interrupted the reply", True),
        ("qwen", failure(400, "Range of input length should be [1, 8192]"), "does not fit", False),
        ("kimi", failure(400, "Your request exceeded model token limit: 8192"), "does not fit", False),
        ("kimi", Raw(b'{"error":{"type":"exceeded_current_quota_error"}}', 429), "no credit", False),
        ("zhipu", Raw(b'{"error":{"code":"1113","message":"arrears"}}', 429), "no credit", False),
        ("zhipu", Raw(b'{"code":1211,"message":"?"}', 400), "no such model", False),
        ("openai", Raw(b'{"error":{"code":"insufficient_quota"}}', 429), "no credit", False),
        (
            "qwen",
            Raw(b'{"error":{"code":"insufficient_quota","message":"Free quota ended"}}', 429),
            "no credit",
            False,
        ),
        (
            "gemini",
            Raw(b'[{"error":{"code":400,"message":"API key not valid."}}]', 400),
            "refused the key",
            False,
        ),
        ("gemini", Raw(b'[{"error":{"code":503,"message":"busy"}}]', 503), "HTTP 503: busy)", True),
        ("gemini", Raw(HALF + b'[{\n"error":{"code":500,"message":"boom"}\n}\n]'), "failed (boom)", True),
        ("gemini", Raw(b'[{"error":{"details":[{"quotaId":"RequestsPerDay"}]}}]', 429), "daily quota", False),
        ("azure", Raw(b'{"error":{"code":"DeploymentNotFound"}}', 404), "no such deployment", False),
        ("anthropic", Raw(b'data: {"type":"ping"}\n\n'), "ended before", True),
        ("anthropic", Raw(b'data: {"type":"error","error":{"type":"api_error"}}\n\n'), "failed", True),
        ("anthropic", Raw(HALF), "malformed", False),
        ("anthropic", Said("No", finish="refusal"), "refused to answer", False),
        ("anthropic", Said("Hal", finish="length"), "`num_predict` (now 8192)", False),
        ("anthropic", failure(400, "prompt is too long: 9 tokens > 8 maximum"), "does not fit", False),
        ("anthropic", failure(400, "Your credit balance is too low"), "no credit", False),
        (
            "anthropic",
            Raw(b'{"error":{"type":"not_found_error","message":"model: x"}}', 404),
            "no such model",
            False,
        ),
        ("zhipu", Raw(HALF + finish("model_context_window_exceeded")), "does not fit", False),
    ],
)
async def test_a_failure_is_one_line_that_gives_its_cause(provider, response, cause, is_retried, monkeypatch):
    monkeypatch.setattr("intently.exec.models.cluster.RETRY_SECONDS", 0)
    with ScriptedModel(lambda _: response) as model:
        message = await error_of(node_at(model.url, provider, api_key="secret"), attempts=2)
    assert cause in message and model.url in message and "\n" not in message
    assert len(model.requests) == 1 + is_retried


async def test_a_timeout_names_its_setting_and_closes_the_connection():
    with ScriptedModel() as model:
        await ask(node_at(model.url))  # The first request also loads libraries, which the limit would count.
        model.release.clear()
        assert "`timeout_secs`" in await error_of(node_at(model.url, timeout_secs=1))
        assert await happens(model.disconnected)


async def test_an_unreachable_server_and_a_failed_handshake_are_told_apart():
    with refusing_url() as url, ScriptedModel() as plain:
        assert "not reachable" in await error_of(node_at(url, "openai"))
        secure = node_at(plain.url.replace("http", "https"), timeout_secs=20)
        assert "secure connection failed" in await error_of(secure)


@pytest.mark.parametrize(
    "host", ["127.0.0.1:1", "ftp://127.0.0.1", "http://", "http://127.0.0.1:x", "http://[::"]
)
async def test_a_bad_host_is_a_clear_error(host):
    assert "`host` is not a valid address" in await error_of(node_at(host))


@BOTH
async def test_a_prompt_that_the_server_cut_silently_is_an_error(provider):
    with ScriptedModel(lambda _: Said("fine", prompt_tokens=2048)) as model:
        message = await error_of(node_at(model.url, provider), request=Request("", "some words " * 5000))
    assert "cut it to 2,048 tokens" in message


@pytest.mark.parametrize(
    ("prompt", "tokens"),
    [("some words " * 5000, 15), ("a b " * 5000, 20000 // 3), ("line" + " " * 90000, 1500)],
    ids=["cached", "a third of the bytes", "runs of blanks"],
)
async def test_a_count_that_is_low_for_another_reason_is_not_an_error(prompt, tokens):
    with ScriptedModel(lambda _: Said("fine", prompt_tokens=tokens)) as model:
        assert (await ask(node_at(model.url), request=Request("", prompt))).reply.text == "fine"


def test_progress_is_reported_at_most_once_a_second():
    now, seen = 0.0, []
    draft = Draft("m", lambda activity: seen.append(activity.message), lambda: now)
    for quarter in range(1, 10):
        now = quarter / 4
        draft.add(*(("ab", None) if quarter > 4 else (None, "hm")))
    assert seen == ["m is thinking", "m has written 8 characters"]


def test_showing_a_long_draft_costs_no_more_each_second_than_showing_a_short_one():
    now, shown = 0.0, []
    draft = Draft("m", lambda _: None, lambda: now, lambda text: shown.append(len(text)))
    for tenth in range(200):
        now = tenth / 10
        draft.add("a" * 20_000, None)
    assert len(shown) > 5 and sum(shown) <= 20 * 500_000


def test_an_emoji_split_between_events_is_joined():
    draft = Draft("m", lambda _: None)
    for half in ("\ud83d", "\ude0b"):
        draft.add(half, None)
    assert draft.reply().text == "😋"
