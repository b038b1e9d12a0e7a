"""A transport for httpx that keeps one direct HTTP/1.1 connection.

httpx's own transport spends more CPU time on a request than all the rest of a fan-out's item. This one leaves
the parsing to llhttp, and knows nothing of proxies or pools.
"""

import asyncio
import ssl
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from typing import cast

import httptools
import httpx

from ....analysis.messages import tr
from ..address import SCHEME_PORTS

_IDLE_SECONDS = 4
"""Many servers close a connection after five idle seconds, and a request could cross that close."""
_MAX_HEAD_BYTES = 200_000


class _Exchange(httpx.AsyncByteStream):
    """One response. The parser calls the `on_` methods, and httpx reads the body."""

    def __init__(self, abort: Callable[[], None]) -> None:
        self.status: int | None = None
        self.headers: list[tuple[bytes, bytes]] = []
        self.allows_reuse = False
        self._abort = abort
        self._parser = httptools.HttpResponseParser(self)
        self._chunks: deque[bytes] = deque()
        self._changed = asyncio.Event()
        self._head_bytes = 0
        self._is_complete = False
        self._error: httpx.TransportError | None = None

    def on_header(self, name: bytes, value: bytes) -> None:
        if self.status is None:
            self.headers.append((name, value))

    def on_headers_complete(self) -> None:
        if (status := self._parser.get_status_code()) < 200:
            self.headers.clear()
        elif self.status is None:
            self.status = status

    def on_body(self, body: bytes) -> None:
        if not self._is_complete:
            self._chunks.append(body)

    def on_message_complete(self) -> None:
        if self.status is not None:
            self.allows_reuse = self._parser.should_keep_alive() and not self._is_complete
            self._is_complete = True

    @property
    def is_unanswered(self) -> bool:
        return self._head_bytes == 0

    def feed(self, data: bytes) -> None:
        try:
            self._parser.feed_data(data)
        except (httptools.HttpParserError, httptools.HttpParserUpgrade) as error:
            self._fail(httpx.RemoteProtocolError(tr("the response is not valid HTTP: {error}", error=error)))
        self._head_bytes += len(data)
        if self.status is None and self._head_bytes > _MAX_HEAD_BYTES:
            self._fail(httpx.RemoteProtocolError(tr("the response's headers are too long")))
        self._changed.set()

    def end(self, error: Exception | None) -> None:
        """The connection has closed. That is the normal end of a body that states no length."""
        has_length = any(
            name.lower() in (b"content-length", b"transfer-encoding") for name, _ in self.headers
        )
        if error or self.status is None or has_length:
            self._fail(
                httpx.ReadError(str(error or tr("the server closed it before the response was complete")))
            )
        else:
            self._is_complete = True
        self._changed.set()

    def _fail(self, error: httpx.TransportError) -> None:
        self._error = self._error or error
        self._abort()

    async def _next_change(self) -> None:
        if self._error:
            raise self._error
        self._changed.clear()
        await self._changed.wait()

    async def response(self) -> httpx.Response:
        while self.status is None:
            await self._next_change()
        return httpx.Response(self.status, headers=self.headers, stream=self)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        while self._chunks or not self._is_complete:
            if self._chunks:
                yield self._chunks.popleft()
            else:
                await self._next_change()

    async def aclose(self) -> None:
        """Closing the connection is the only way to tell a model to stop."""
        if not self.allows_reuse:
            self._abort()


class _Connection(asyncio.Protocol):
    def __init__(self) -> None:
        self._exchange: _Exchange | None = None
        self._used_at = time.monotonic()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.socket = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self._used_at = time.monotonic()
        if self._exchange:
            self._exchange.feed(data)

    def connection_lost(self, error: Exception | None) -> None:
        if self._exchange:
            self._exchange.end(error)

    @property
    def is_reusable(self) -> bool:
        is_open = not self.socket.is_closing() and time.monotonic() - self._used_at < _IDLE_SECONDS
        return is_open and self._exchange is not None and self._exchange.allows_reuse

    @property
    def is_unanswered(self) -> bool:
        return self._exchange is not None and self._exchange.is_unanswered

    async def send(self, request: httpx.Request) -> httpx.Response:
        exchange = self._exchange = _Exchange(self.socket.abort)
        if self.socket.is_closing():
            exchange.end(None)
        start = b"%b %b HTTP/1.1" % (request.method.encode(), request.url.raw_path)
        self.socket.write(b"\r\n".join([start, *map(b": ".join, request.headers.raw), b"", request.content]))
        try:
            return await exchange.response()
        except BaseException:
            self.socket.abort()
            raise


class DirectTransport(httpx.AsyncBaseTransport):
    """Sends one request at a time, always to the same server. The caller has checked the headers."""

    def __init__(self, tls: ssl.SSLContext | None, connect_seconds: float) -> None:
        self._tls = tls
        self._connect_seconds = connect_seconds
        self._connection: _Connection | None = None

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        if (kept := self._connection) and kept.is_reusable:
            try:
                return await kept.send(request)
            except httpx.ReadError:
                # The server may close a kept connection just as we send. That is no failure of the server.
                if not kept.is_unanswered:
                    raise
        await self.aclose()
        self._connection = await self._connect(request.url)
        return await self._connection.send(request)

    async def _connect(self, url: httpx.URL) -> _Connection:
        host, port = url.raw_host.decode(), url.port or SCHEME_PORTS[url.scheme]
        try:
            async with asyncio.timeout(self._connect_seconds):
                _, connection = await asyncio.get_running_loop().create_connection(
                    _Connection, host, port, ssl=self._tls, happy_eyeballs_delay=0.25
                )
        except TimeoutError:
            raise httpx.ConnectTimeout(
                tr("no connection after {seconds:g} s", seconds=self._connect_seconds)
            ) from None
        except (OSError, UnicodeError) as error:
            # asyncio's own text lists every address that it tried.
            is_refused = isinstance(error, ConnectionRefusedError) or "Connect call failed" in str(error)
            raise httpx.ConnectError(
                tr("no connection could be made") if is_refused else str(error)
            ) from error
        return connection

    async def aclose(self) -> None:
        if self._connection:
            self._connection.socket.abort()
        self._connection = None
