import asyncio
import os

import pytest

from intently.analysis.errors import IntentlyError
from intently.exec.system.network import client_for
from support.cluster import ask, error_of, node_at, refusing_url
from support.model_server import ScriptedModel

ELSEWHERE = "http://models.invalid"


@pytest.fixture(autouse=True)
def no_inherited_proxy(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost"])
@pytest.mark.parametrize(("variable", "scheme"), [("HTTP_PROXY", "http"), ("ALL_PROXY", "socks4")])
async def test_loopback_goes_direct(name, variable, scheme, monkeypatch):
    with refusing_url() as proxy, ScriptedModel() as model:
        monkeypatch.setenv(variable, proxy.replace("http", scheme))
        assert (await ask(node_at(model.url.replace("127.0.0.1", name)))).reply.text == "hi"


async def test_other_hosts_go_through_the_proxy(monkeypatch):
    with ScriptedModel() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        await ask(node_at(ELSEWHERE))
    assert proxy.requests[0].path == f"{ELSEWHERE}/api/chat"


async def test_a_proxy_that_is_down_or_of_another_kind_is_named(monkeypatch):
    def answer_as_http(_, writer):
        writer.write(b"HTTP/1.1 400 Bad Request\r\n\r\n")
        writer.close()

    with refusing_url() as down:
        monkeypatch.setenv("ALL_PROXY", down)
        assert "proxy" in await error_of(node_at(ELSEWHERE))
    async with await asyncio.start_server(answer_as_http, "127.0.0.1", 0) as server:
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{server.sockets[0].getsockname()[1]}")
        assert "proxy" in await error_of(node_at(ELSEWHERE))


async def test_a_socks_proxy_is_accepted_and_the_timeout_is_ours(monkeypatch):
    with refusing_url() as proxy:
        monkeypatch.setenv("ALL_PROXY", proxy.replace("http", "socks5"))
        async with client_for(ELSEWHERE, 120) as client:
            assert set(client.timeout.as_dict().values()) == {120}


@pytest.mark.parametrize(
    "proxy", ["socks4://ann:hunter2@proxy.invalid", "http://ann:hunter2@proxy.invalid:x"]
)
def test_a_bad_proxy_is_a_clear_error_without_its_password(proxy, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", proxy)
    with pytest.raises(IntentlyError, match="ALL_PROXY") as failed:
        client_for(ELSEWHERE, 1)
    assert "hunter2" not in str(failed.value)
