"""One HTTP connection to a node."""

import asyncio
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Self
from urllib.parse import SplitResult

import httpx
from socksio import SOCKSError

from ...analysis.config.model import Node
from ...analysis.errors import IntentlyError
from ..system.network import client_for
from .address import base_url
from .credentials import credentials_for
from .events import EventDecoder, Json, Malformed
from .failures import Failures, is_error
from .provider import ModelError, NodeError

CONNECT_SECONDS = 10
MAX_REPLY_BYTES = 64_000_000
"""The limit on the streamed bytes. In a stream, one token takes a few hundred bytes."""
_LINGER_SECONDS = 1
"""How long to keep reading after the reply is complete, to get token counts and keep the connection."""
_ERROR_BYTES = 65536

Reader = Callable[[Json], bool]
"""Takes an event, and returns whether the reply is now complete."""


class Endpoint:
    def __init__(self, node: Node) -> None:
        base = base_url(node)
        credentials = credentials_for(node, base)
        self.node = node
        self.failures = Failures(node, credentials)
        # httpx logs each URL, so the password is sent only in the header.
        self._base = base._replace(netloc=base.netloc.rpartition("@")[2])
        try:
            self._client = client_for(self._base.geturl(), node.timeout_secs, may_redirect=False)
        except IntentlyError as error:
            raise NodeError(str(error)) from None
        # `timeout_secs` bounds the whole request below, as keep-alive comments would defeat a read timeout.
        self._client.timeout = httpx.Timeout(None, connect=CONNECT_SECONDS)
        self._client.headers["content-type"] = "application/json"
        if credentials.authorization:
            self._client.headers["authorization"] = credentials.authorization

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self._client.aclose()

    async def fetch(self, path: str, body: Json | None = None) -> Json:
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

    async def stream(self, path: str, body: Json | None, read: Reader) -> None:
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

        url = _url(self._base, path)
        method, content = ("GET", None) if body is None else ("POST", json.dumps(body))
        try:
            async with (
                asyncio.timeout(self.node.timeout_secs) as deadline,
                self._client.stream(method, url, content=content) as response,
            ):
                if not response.is_success:
                    start = await _start_of(response)
                    raise self.failures.of_response(response.status_code, response.headers, start)
                decoder, size = EventDecoder(), 0
                async for chunk in response.aiter_bytes():
                    if (size := size + len(chunk)) > MAX_REPLY_BYTES:
                        raise ModelError(
                            f"The server sent more than {MAX_REPLY_BYTES:,} bytes for one reply. Set the "
                            "node's `num_predict`."
                        )
                    deliver(decoder.feed(chunk))
                deliver(decoder.close())
            failure = self.failures.ended_early()
        except Malformed as error:
            raise self.failures.malformed(str(error)) from None
        except TimeoutError:
            failure = self.failures.timed_out()
        except (httpx.RequestError, OSError, SOCKSError) as error:  # httpx does not wrap the last two.
            failure = self.failures.of_transport(error)
        if not whole:
            raise failure


@lru_cache
def _url(base: SplitResult, path: str) -> httpx.URL:
    return httpx.URL(base._replace(path=base.path + path).geturl())


async def _start_of(response: httpx.Response) -> bytes:
    body = b""
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > _ERROR_BYTES:
            break
    return body
