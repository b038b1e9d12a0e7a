"""llama.cpp's real server with GPT-2, through both of the APIs that it serves."""

import subprocess
from contextlib import suppress

import httpx
import pytest

from intently.analysis.config.model import Config
from intently.exec.models.health import examine
from intently.exec.models.provider import Request
from support.cluster import RecordingCluster, ask, error_of, node_at
from support.home import wait_until
from support.ollama import cache_folder, free_port
from support.ollama_models import gpt2_file

KEY = "key-for-the-test"
# GPT-2 only continues text, so the template shows it an example.
TEMPLATE = "The capital of Spain is Madrid.\n{% for message in messages %}{{ message.content }}{% endfor %}"
CAPITAL = Request("", "The capital of France is")


@pytest.fixture(scope="module")
def url():
    port, model = free_port(), gpt2_file(cache_folder() / "gpt2")
    options = f"--alias local --parallel 4 -c 1024 -t 1 --host 127.0.0.1 --port {port} --api-key {KEY}"
    command = ["llama-server", "-m", model, "--chat-template", TEMPLATE, *options.split()]

    def is_ready():
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success

    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            wait_until(is_ready, 120)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


@pytest.fixture(params=["openai", "anthropic"])
def node(request, url):
    stop = '{"stop": ["."], "stop_sequences": ["."]}'
    options = {"api_key": KEY, "temperature": 0, "extra_body": stop, "parallel": 4, "think": False}
    return lambda **own: node_at(url, request.param, "local", **options | own)


async def test_requests_are_answered_side_by_side(node):
    async with RecordingCluster(node()) as cluster:
        replies = await cluster.texts(*[CAPITAL.user] * 8)
    assert len(set(replies)) == 1 and cluster.warnings == []
    reply = (await ask(node(), request=CAPITAL)).reply
    assert "Paris" in reply.text and reply.prompt_tokens > 5


async def test_each_failure_says_what_to_do(node):
    assert "`num_predict`" in await error_of(node(num_predict=1), request=CAPITAL)
    assert "refused the key" in await error_of(node(api_key="wrong"))
    assert "does not fit" in await error_of(node(), request=Request("", "word " * 400))
    assert "cannot read images" in await error_of(node(), request=Request("", "?", ("iVBORw0K",)))


async def test_the_health_check_passes(node):
    (finding,) = await examine(Config(nodes=(node(),)))
    assert finding.ok, finding.message
