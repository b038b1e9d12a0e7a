import asyncio
import gzip
import ssl
import subprocess
from contextlib import asynccontextmanager

import pytest

from intently.exec.system import network
from support.cluster import RecordingCluster, ask, error_of, node_at

BODY = b'{"choices":[{"message":{"content":"fine"}}]}'
OK = b"HTTP/1.1 200 OK\r\n"
SIZED = b"content-length: %d\r\n\r\n%b" % (len(BODY), BODY)
ZIPPED = gzip.compress(BODY)


@asynccontextmanager
async def serving(response, closes=True, piece=10**6, tls=None):
    """Yields a node whose server sends these bytes for each request, and the list of its connections."""
    connections = []

    async def serve(reader, writer):
        connections.append(writer)
        while head := await reader.readline() and await reader.readuntil(b"\r\n\r\n"):
            await reader.readexactly(int(head.lower().partition(b"content-length:")[2].split()[0]))
            for start in range(0, len(response), piece):
                writer.write(response[start : start + piece])
                await asyncio.sleep(0)
            if closes == "on the next request":
                await reader.readline()
            if closes:
                break
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0, ssl=tls) as server:
        port = server.sockets[0].getsockname()[1]
        yield node_at(f"http{'s' * bool(tls)}://127.0.0.1:{port}", "openai"), connections


@pytest.mark.parametrize("piece", [1, 10**6])
@pytest.mark.parametrize(
    "response",
    [
        OK + b"connection: close\r\n" + SIZED,
        b"HTTP/1.0 200 OK\r\n\r\n" + BODY,
        b"HTTP/1.1 103 Early Hints\r\nlink: x\r\n\r\n" + OK + b"connection: close\r\n" + SIZED,
        OK
        + b"connection: close\r\ntransfer-encoding: chunked\r\n\r\n%x\r\n%b\r\n0\r\na: b\r\n\r\n"
        % (len(BODY), BODY),
        OK + b"content-encoding: gzip\r\n\r\n" + ZIPPED,
    ],
    ids=["sized", "until the close", "after a hint", "with a trailer", "compressed"],
)
async def test_each_form_of_a_response_is_read(response, piece):
    async with serving(response, piece=piece) as (node, connections), RecordingCluster(node) as cluster:
        assert await cluster.texts("a", "b") == ["fine", "fine"]
    assert len(connections) == 2


@pytest.mark.parametrize(
    "response",
    [b"", b"SSH-2.0-OpenSSH\r\n", OK, OK + SIZED[:-5], OK + b"a: " + b"b" * 300_000],
    ids=["nothing", "not HTTP", "half a head", "half a body", "endless head"],
)
async def test_a_broken_response_is_a_clear_error(response):
    async with serving(response) as (node, _):
        assert "The connection broke" in await error_of(node)


async def test_a_connection_is_kept_until_the_server_closes_it():
    async with serving(OK + SIZED, closes=False) as (node, connections), RecordingCluster(node) as cluster:
        await cluster.texts("a", "b")
        (first,) = connections
        first.close()
        await first.wait_closed()
        await asyncio.sleep(0.01)
        assert await cluster.texts("c") == ["fine"] and len(connections) == 2


async def test_a_request_that_crosses_the_close_of_a_kept_connection_uses_no_attempt():
    async with (
        serving(OK + SIZED, closes="on the next request") as (node, connections),
        RecordingCluster(node, attempts=1) as cluster,
    ):
        assert await cluster.texts("a", "b", "c") == ["fine"] * 3
    assert len(connections) == 3


async def test_https_checks_the_certificate(tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    options += " -addext subjectAltName=IP:127.0.0.1"
    await asyncio.to_thread(
        subprocess.run, ["openssl", *options.split(), "-keyout", key, "-out", certificate], check=True
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    async with serving(OK + SIZED, tls=tls) as (node, _):
        assert "SSL_CERT_FILE" in await error_of(node)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        network.ssl_context.cache_clear()
        try:
            assert (await ask(node)).reply.text == "fine"
        finally:
            network.ssl_context.cache_clear()
