"""The base of every adapter that talks HTTP."""

import json
import re
from abc import abstractmethod
from contextlib import suppress
from difflib import get_close_matches
from typing import ClassVar
from urllib.parse import SplitResult

from ....analysis.config.model import Node
from ....analysis.config.providers import PROVIDERS
from ....analysis.lazy import cached_property
from ....analysis.messages import tr
from ...system.network import may_use_proxy
from ..address import checked_url, shown
from ..draft import Draft
from ..provider import Adapter, ImagesRefused, ModelError, ModelHost, NodeError, Reply, Request
from .credentials import KeyHeader, credentials_for
from .curl import curl_command, key_variable
from .dialect import Dialect, OptionalField, merged
from .endpoint import Endpoint, Reader
from .events import Json
from .failures import Failures, Refused

_ABOUT_IMAGES = re.compile(r"image|vision|multi-?modal|图[片像]", re.IGNORECASE)


def without_nulls(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


class HttpAdapter(Adapter):
    chat_path: ClassVar[str]
    key_header: ClassVar[KeyHeader] = KeyHeader()
    failures_type: ClassVar[type[Failures]] = Failures
    optional_fields: ClassVar[tuple[OptionalField, ...]] = ()

    def __init__(self, node: Node, host: ModelHost) -> None:
        super().__init__(node, host)
        self.extra_body: Json = json.loads(node.extra_body)
        self._dialect = Dialect(self.optional_fields)
        self._endpoint: Endpoint | None = None

    @abstractmethod
    def body(self, request: Request) -> Json:
        """Returns the body of a streamed request, without the node's `extra_body`."""

    @abstractmethod
    def reader(self, draft: Draft) -> Reader:
        """Returns the function that adds each event of the response to the draft."""

    async def check_reply(self, request: Request, draft: Draft) -> None:
        """Raises if the complete reply shows that something went wrong."""

    def own_headers(self) -> dict[str, str]:
        """Returns the headers that the provider needs, besides the key."""
        return {"Content-Type": "application/json"}

    def address(self) -> SplitResult:
        return checked_url(
            self.node.host or PROVIDERS[self.node.provider].default_host or "", tr("The node's `host`")
        )

    @cached_property
    def base_url(self) -> SplitResult:
        return self.address()

    @property
    def name(self) -> str:
        with suppress(NodeError):
            return tr(
                "{model} ({provider} at {url})",
                model=self.node.model,
                provider=self.node.provider,
                url=shown(self.base_url),
            )
        return super().name

    @property
    def endpoint(self) -> Endpoint:
        if self._endpoint is None:
            credentials = credentials_for(self.node, self.base_url, self.key_header)
            failures = self.failures_type(self.node, credentials, may_use_proxy(self.base_url.hostname or ""))
            headers = {name.lower(): value for name, value in self.own_headers().items()}
            self._endpoint = Endpoint(self.base_url, {**headers, **credentials.headers}, failures)
        return self._endpoint

    async def aclose(self) -> None:
        if self._endpoint:
            await self._endpoint.aclose()

    async def chat(self, request: Request) -> Reply:
        """If the server refuses an optional field, asks again without it, and leaves it out from then on."""
        body, suspects = self.body(request), frozenset[OptionalField]()
        while True:
            ours = self._dialect.adapted(body, suspects)
            try:
                draft = await self._streamed(request, merged(ours, self.extra_body))
            except Refused as refusal:
                # A renamed field is not among these, so each round has fewer of them.
                sent = (body.keys() & ours.keys()) - self.extra_body.keys()
                if request.images and _ABOUT_IMAGES.search(str(refusal)):
                    raise ImagesRefused(str(refusal)) from None
                if field := self._dialect.named_in(refusal.text, sent):
                    self._leave_out(field)
                elif rare := self._dialect.rare_in(sent):
                    suspects |= rare
                else:
                    raise
            else:
                for field in suspects:
                    self._leave_out(field)
                await self.check_reply(request, draft)
                self.endpoint.failures.has_answered = True
                return draft.reply()

    async def _streamed(self, request: Request, body: Json) -> Draft:
        draft = Draft(self.node.model, self.host.report, watcher=request.watcher)
        await self.endpoint.stream(self.chat_path, body, self.reader(draft))
        return draft

    def _leave_out(self, field: OptionalField) -> None:
        if field not in self._dialect.refused and field.setting and self.node.is_configured:
            self.host.warn(
                tr(
                    "The server refuses `{name}`, so this run does not send it. "
                    "Remove `{setting}` from the node {node}.",
                    name=field.name,
                    setting=field.setting,
                    node=self.name,
                )
            )
        self._dialect.refused.add(field)

    @property
    def key_variable(self) -> str:
        """The shell variable that holds the key in a `curl` command."""
        return key_variable(self.node)

    def curl(self, request: Request) -> str | None:
        try:
            url = self.base_url._replace(path=self.base_url.path + self.chat_path)
            body, headers = merged(self.body(request), self.extra_body), self.own_headers()
        except ModelError:
            return None
        return curl_command(self.node, url, self.key_header, self.key_variable, headers, body)

    def require_listed(self, names: list[str]) -> str:
        """Finishes a probe, with the names of the models that the server lists."""
        if self.node.model in names or f"{self.node.model}:latest" in names:
            return tr("The server answers and has the model.")
        # Aliases and wildcards are not listed, and llama.cpp takes any name.
        nearest = self.endpoint.failures.quote(", ".join(get_close_matches(self.node.model, names, 5, 0)))
        raise NodeError(
            tr(
                "The server answers but does not list this model (it has: {nearest}). "
                "Correct `model`, unless the server takes names that it does not list.",
                nearest=nearest or tr("none"),
            )
        )
