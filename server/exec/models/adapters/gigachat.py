"""Sber's GigaChat. The node's key buys an access token, which lasts 30 minutes."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from typing import TypeVar
from urllib.parse import urlencode
from uuid import uuid4

from ....analysis.config.model import Node
from ....analysis.messages import tr
from ....analysis.replies.schemas import Schema, as_object
from ..address import checked_url
from ..http.credentials import KeyHeader, credentials_for
from ..http.endpoint import Endpoint
from ..http.events import Json
from ..http.failures import Failures, Refused, Unauthorized
from ..provider import ModelHost, NodeError, Reply, Request
from ..variables import expanded
from .openai import OpenAIStyleAdapter

T = TypeVar("T")

_AUTH_URL = "https://ngw.devices.sberbank.ru:9443/api/v2/oauth"
_SCOPE = "GIGACHAT_API_PERS"
_RENEW_AFTER_SECONDS = 28 * 60


class _GigaChatFailures(Failures):
    certificate_advice = tr(
        "for Sber's servers, set SSL_CERT_FILE to a file with the Russian Trusted Root CA"
    )


class GigaChatAdapter(OpenAIStyleAdapter):
    failures_type = _GigaChatFailures

    def __init__(self, node: Node, host: ModelHost) -> None:
        super().__init__(node, host)
        self._token = ""
        self._renew_at = 0.0
        self._renewing = asyncio.Lock()

    @property
    def key_variable(self) -> str:
        return "GIGACHAT_ACCESS_TOKEN"

    def thinking_fields(self, is_on: bool) -> Json:
        # A model thinks only if it is asked to.
        return {"reasoning_effort": "medium"} if is_on else {}

    def response_format(self, schema: Schema) -> Json | None:
        return {"type": "json_schema", "schema": as_object(schema)}

    async def reads_images(self) -> bool:
        """GigaChat takes images only as uploaded files."""
        return False

    async def chat(self, request: Request) -> Reply:
        chat = super().chat
        return await self._with_token(lambda: chat(request))

    async def probe(self) -> str:
        return await self._with_token(super().probe)

    async def _with_token(self, send: Callable[[], Awaitable[T]]) -> T:
        token = await self._current_token(refused=None)
        try:
            return await send()
        except Unauthorized:
            await self._current_token(refused=token)
            return await send()

    async def _current_token(self, refused: str | None) -> str:
        """Many requests may find a token refused at once, and only the first renews it."""
        async with self._renewing:
            if self._token in ("", refused) or time.monotonic() >= self._renew_at:
                self._token, self._renew_at = await self._new_token(), time.monotonic() + _RENEW_AFTER_SECONDS
                self.endpoint.headers["authorization"] = f"Bearer {self._token}"
                self.endpoint.failures.credentials.secrets.append(self._token)
            return self._token

    async def _new_token(self) -> str:
        url = checked_url(expanded(self.node.auth_url or _AUTH_URL, "auth_url"), tr("The node's `auth_url`"))
        headers = {
            **credentials_for(self.node, url, KeyHeader(prefix="Basic ")).headers,
            "rquid": str(uuid4()),
            "accept": "application/json",
            "content-type": "application/x-www-form-urlencoded",
        }
        async with aclosing(Endpoint(url, headers, self.endpoint.failures)) as oauth:
            try:
                answer = await oauth.fetch("", urlencode({"scope": self.node.scope or _SCOPE}))
            except Refused as refusal:
                raise NodeError(
                    tr(
                        "{refusal} It was the request for a token, so check `api_key` and `scope`.",
                        refusal=refusal,
                    )
                ) from None
        token = answer.get("access_token")
        if not (isinstance(token, str) and re.fullmatch(r"[!-~]+", token)):
            raise NodeError(tr("The server for tokens sent no `access_token`. Check the node's `auth_url`."))
        return token


ADAPTER = GigaChatAdapter
