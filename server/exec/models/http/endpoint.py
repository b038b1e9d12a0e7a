"""The HTTP connections to one server."""

import asyncio
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import aclosing, contextmanager
from functools import lru_cache
from urllib.parse import SplitResult

import httpx

from .... import __version__
from ....analysis.errors import IntentlyError
from ....analysis.messages import tr
from ...system.network import client_for, may_use_proxy, ssl_context
from ..provider import ModelError, NodeError
from .events import EventDecoder, Json, Malformed
from .failures import Failures, is_error, transport_errors
from .transport import DirectTransport

CONNECT_SECONDS = 10
MAX_REPLY_BYTES = 64_000_000
"""The limit on the streamed bytes. In a stream, one token takes a few hundred bytes."""
_LINGER_SECONDS = 1
"""How long to keep reading after the reply is complete, to get token counts and keep the connection."""
_ERROR_BYTES = 65536

Reader = Callable[[Json], bool]
"""Takes an event, and returns whether the reply is now complete."""


class _ProxyTransport(httpx.AsyncBaseTransport):
    """Sends through httpx's own client, which follows the proxy settings."""

    def __init__(self, client: httpx.AsyncClient) -> None:
        self._client = client

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        request.extensions["timeout"] = {"connect": CONNECT_SECONDS}
        return await self._client.send(request, stream=True)

    async def aclose(self) -> None:
        await self._client.aclose()


class Endpoint:
    """Each request in flight has a connection of its own, because one large httpx pool is slow."""

    def __init__(self, base: SplitResult, headers: Mapping[str, str], failures: Failures) -> None:
        self.failures = failures
        self.headers = {"user-agent": f"intently/{__version__}", "accept": "*/*", **headers}
        # httpx logs each URL, so the password is sent only in the header.
        self._base = base._replace(netloc=base.netloc.rpartition("@")[2])
        self._idle: list[httpx.AsyncBaseTransport] = []

    def _new_transport(self) -> httpx.AsyncBaseTransport:
        try:
            if may_use_proxy(self._base.hostname or ""):
                return _ProxyTransport(client_for(self._base.geturl(), CONNECT_SECONDS, may_redirect=False))
            return DirectTransport(ssl_context() if self._base.scheme == "https" else None, CONNECT_SECONDS)
        except IntentlyError as error:
            raise NodeError(str(error)) from None

    async def aclose(self) -> None:
        while self._idle:
            await self._idle.pop().aclose()

    async def fetch(self, path: str, body: Json | str | None = None) -> Json:
        """Sends a GET, or a POST of `body`, and returns the one JSON object of the response."""
        document: Json = {}

        def read(event: Json) -> bool:
            document.update(event)
            return True

        await self.stream(path, body, read)
        return document

    @contextmanager
    def checking_fields(self) -> Iterator[None]:
        """Turns a malformed field in a response into an error that names this node."""
        try:
            yield
        except Malformed as error:
            raise self.failures.malformed(str(error)) from None

    async def stream(self, path: str, body: Json | str | None, read: Reader) -> None:
        """Gives each event of the response to `read`. A `str` is sent as it is, and an object as JSON."""
        whole = False

        def deliver(events: Iterable[Json]) -> None:
            nonlocal whole
            for event in events:
                if is_error(event):
                    raise self.failures.of_event(event)
                if read(event) and not whole:
                    whole = True
                    if not deadline.expired():
                        deadline.reschedule(asyncio.get_running_loop().time() + _LINGER_SECONDS)

        content = body if isinstance(body, str | None) else json.dumps(body)
        method = "GET" if body is None else "POST"
        request = httpx.Request(method, _url(self._base, path), headers=self.headers, content=content)
        transport = self._idle.pop() if self._idle else self._new_transport()
        try:
            # The limit is on the whole request, because keep-alive comments would defeat a read timeout.
            async with (
                asyncio.timeout(self.failures.node.timeout_secs) as deadline,
                aclosing(await transport.handle_async_request(request)) as response,
            ):
                if not response.is_success:
                    start = await _start_of(response)
                    raise self.failures.of_response(response.status_code, response.headers, start)
                decoder, size = EventDecoder(), 0
                async for chunk in response.aiter_bytes():
                    if (size := size + len(chunk)) > MAX_REPLY_BYTES:
                        raise ModelError(
                            tr(
                                "The server sent more than {limit:,} bytes for one reply. "
                                "Set the node's `num_predict`.",
                                limit=MAX_REPLY_BYTES,
                            )
                        )
                    deliver(decoder.feed(chunk))
                deliver(decoder.close())
            failure = self.failures.ended_early()
        except Malformed as error:
            raise self.failures.malformed(str(error)) from None
        except TimeoutError:
            failure = self.failures.timed_out()
        except transport_errors() as error:
            failure = self.failures.of_transport(error)
        finally:
            self._idle.append(transport)
        if not whole:
            raise failure


@lru_cache
def _url(base: SplitResult, path: str) -> httpx.URL:
    try:
        return httpx.URL(base._replace(path=base.path + path).geturl())
    except httpx.InvalidURL:
        raise NodeError(
            tr("The node's `host` is not a valid address. Remove spaces and special characters.")
        ) from None


async def _start_of(response: httpx.Response) -> bytes:
    body = b""
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > _ERROR_BYTES:
            break
    return body
