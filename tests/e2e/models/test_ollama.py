"""Real Ollama with a real model, through its own API and through its OpenAI-compatible one."""

import asyncio
import json
import os
import re
import subprocess
import sys

import httpx
import pytest

from intently.analysis.config.model import Config
from intently.exec.models.health import examine
from intently.exec.models.provider import Request
from support.cluster import RecordingCluster, ask, error_of, node_at
from support.ollama import real_ollama
from support.pipelines import pipeline, step, val

pytestmark = pytest.mark.timeout(600)

CAPITAL = Request("Answer in one short sentence.", "What is the capital of France?")
CAPITALS = """\
version: 0.0.2
name: capitals
about: Name the capital of each country
actions:
  - tag: tag_capital
    run: small
    val:
      - name: country
        data: query_raw
        each: true
    action: What is the capital of {country}?
"""
ENDLESS = " ".join(["la di da"] * 20)


@pytest.fixture(scope="module")
def ollama():
    with real_ollama("gpt2") as running:
        yield running


@pytest.fixture(params=["ollama", "openai"])
def provider(request):
    return request.param


def node_on(ollama, provider="ollama", model=None, **options):
    host = ollama.url + ("/v1" if provider == "openai" else "")
    return node_at(host, provider, model or ollama.model, temperature=0, **options)


async def test_a_question_is_answered_and_its_tokens_counted(ollama, provider):
    reply = (await ask(node_on(ollama, provider, num_predict=100, seed=1), request=CAPITAL)).reply
    assert "Paris" in reply.text
    assert reply.prompt_tokens > 10 and reply.reply_tokens > 0


async def test_anthropic_s_api_is_spoken_as_ollama_serves_it(ollama):
    reply = (await ask(node_on(ollama, "anthropic", api_key="none", num_predict=100), request=CAPITAL)).reply
    assert "Paris" in reply.text and reply.prompt_tokens > 10 and reply.reply_tokens > 0
    assert "`num_predict`" in await error_of(node_on(ollama, "anthropic", api_key="none", num_predict=2))


async def test_a_model_that_cannot_think_is_asked_again_without_the_switch(ollama, provider):
    assert "Paris" in (await ask(node_on(ollama, provider, think=True), request=CAPITAL)).reply.text


async def test_without_shift_a_prompt_over_the_context_is_still_an_error(ollama, monkeypatch):
    monkeypatch.setattr("intently.exec.models.adapters.ollama._RELOADS_FOR_SHIFT_FROM", (0, 1))
    await ask(node_on(ollama, num_ctx=256), request=CAPITAL)
    assert "does not fit" in await error_of(node_on(ollama, num_ctx=256), request=Request("", "word " * 400))


async def test_the_length_limit_is_an_error(ollama, provider):
    assert "`num_predict`" in await error_of(node_on(ollama, provider, num_predict=2), request=CAPITAL)


async def test_an_unknown_model_says_what_to_do(ollama, provider):
    fix = "`ollama pull absent`" if provider == "ollama" else "Correct the node's `model`"
    assert fix in await error_of(node_on(ollama, provider, "absent"))


async def test_a_host_for_the_other_api_says_what_to_do(ollama):
    assert "ends in `/v1`" in await error_of(node_at(ollama.url, "openai", ollama.model))
    assert "no `/v1`" in await error_of(node_at(ollama.url + "/v1", "ollama", ollama.model))


async def test_cancel_stops_the_model(ollama, provider):
    async with RecordingCluster(node_on(ollama, provider, num_predict=900, parallel=16)) as cluster:
        run = asyncio.create_task(cluster.texts(*[ENDLESS] * 16))
        while not cluster.activities and not run.done():
            await asyncio.wait([run], timeout=0.05)
        run.cancel()
        await asyncio.wait([run])
        assert run.cancelled() and "has written" in cluster.activities[0].message
        # Ollama serves one request at a time, so this would wait for minutes if the long reply still ran.
        answer = await ask(node_on(ollama, provider, num_predict=100, timeout_secs=60), request=CAPITAL)
    assert "Paris" in answer.reply.text


async def test_a_prompt_over_the_context_is_an_error(ollama):
    message = await error_of(node_on(ollama, num_ctx=256), request=Request("", "word " * 400))
    assert "does not fit" in message and "`num_ctx`" in message


async def test_a_reply_that_would_push_the_prompt_out_is_an_error(ollama):
    message = await error_of(node_on(ollama, num_ctx=256), request=Request("Be brief.", ENDLESS))
    assert "length limit" in message and "`num_ctx`" in message


async def test_a_text_model_gets_no_images(ollama):
    assert "cannot read images" in await error_of(node_on(ollama), request=Request("", "?", ("iVBORw0K",)))


async def test_the_health_check_finds_the_model(ollama, provider):
    nodes = node_on(ollama, provider), node_on(ollama, provider, "absent")
    assert [finding.ok for finding in await examine(Config(nodes=nodes))] == [True, False]


async def test_with_no_config_its_model_is_chosen(ollama, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", ollama.url.removeprefix("http://"))
    (finding,) = await examine(Config())
    assert finding.ok and ollama.model in finding.subject


def test_a_pipeline_runs_through_the_command(ollama, tmp_path):
    node = {"provider": "ollama", "host": ollama.url, "model": ollama.model, "temperature": 0}
    config = {"version": "0.0.3", "action": {"system": CAPITAL.system, "retries": 1}, "cluster": [node]}
    (tmp_path / "config.yaml").write_text(json.dumps(config), encoding="utf-8")
    (tmp_path / "capitals.yaml").write_text(CAPITALS, encoding="utf-8")
    run = subprocess.run(
        [sys.executable, "-m", "intently", "run", "capitals.yaml", "France\nItaly"],
        cwd=tmp_path,
        env={**os.environ, "VIBE_CONFIG": str(tmp_path / "config.yaml"), "VIBE_ACTION_PATH": str(tmp_path)},
        capture_output=True,
        encoding="utf-8",
    )
    assert run.returncode == 0, run.stderr
    assert run.stdout.index("Paris") < run.stdout.index("Rome")


def test_the_launcher_serves_until_its_stdin_closes(pytestconfig, monkeypatch):
    monkeypatch.chdir(pytestconfig.rootpath / "tests")
    command = [sys.executable, "-m", "support.ollama", "gpt2"]
    with httpx.Client(trust_env=False) as client:
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as script:
            announced = json.loads(script.stdout.readline())
            assert announced["model"] in client.get(announced["url"] + "/api/tags").text
        assert script.returncode == 0


TYPED_PROGRAM = """\
class Size(Enum):
    str SMALL = "small"
    str LARGE = "large"

class Verdict:
    Size size
    bool is_capital

for str city in ["Paris", "Lyon", "Oslo", "Bergen", "Lima"]:
    bool is_old = @~ Tell me about $city ~
    Size size = @~ Tell me about $city ~
    Verdict verdict = @~ Tell me about $city ~
    print(json.stringify([is_old, size, verdict]))
"""
VERDICT = {
    "type": "object",
    "properties": {"size": {"enum": ["S", "L"]}, "old": {"type": "boolean"}},
    "required": ["size", "old"],
}


@pytest.fixture
def configured(home, ollama, provider):
    """Configures GPT-2, which follows no instructions.

    Its usual stop at a line end would cut a JSON object.
    """

    def configure(**options):
        host, body = ollama.url + "/v1" * (provider == "openai"), {"stop": ["<none>"]}
        node = {
            "provider": provider,
            "host": host,
            "model": ollama.model,
            "num_predict": 200,
            "temperature": 1,
        }
        home.configure(
            cluster=[node | {"extra_body": body if provider == "openai" else {"options": body}} | options]
        )

    return configure


def test_constrained_decoding_gives_a_program_valid_values_every_time(home, configured):
    configured()
    done = home.run("run", home.file("main.ibci", TYPED_PROGRAM))
    rows = list(map(json.loads, done.stdout.splitlines()))
    assert len(rows) == 5, done.stderr
    for is_old, size, verdict in rows:
        assert {type(is_old), type(verdict["is_capital"])} == {bool}
        assert {size, verdict["size"]} <= {"small", "large"}


@pytest.mark.parametrize(
    ("reply", "pattern"),
    [
        ("bool", "true|false"),
        (["bug", "feature request"], "bug|feature request"),
        (VERDICT, r'\{"size":"[SL]","old":(true|false)\}'),
    ],
)
def test_constrained_decoding_gives_a_step_valid_values_every_time(home, configured, reply, pattern):
    asking = step(
        "tag_out", "Tell me about {city}", "small", val("city", "query_raw", each=True), reply=reply
    )
    file, cities = home.file("typed.yaml", pipeline(asking)), "Paris\nLyon\nOslo\nBergen\nLima"
    configured()
    done = home.run("run", file, cities)
    assert [bool(re.fullmatch(pattern, line)) for line in done.stdout.splitlines()] == [True] * 5, done.stderr
    configured(constrain=False, num_predict=20)
    assert home.run("run", file, cities).returncode == 1
