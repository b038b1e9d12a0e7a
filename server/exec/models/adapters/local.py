"""The built-in model, which llama.cpp's server runs in a worker process of ours."""

import asyncio
import json
import re
from dataclasses import replace
from urllib.parse import SplitResult, urlsplit

from ....analysis.config.model import Node
from ....analysis.messages import tr
from ....analysis.replies.schemas import Schema, plain_choices
from ....analysis.text import with_pairs_joined
from ...system.threads import in_thread
from ..http.events import Json
from ..http.failures import Failures, TimedOut
from ..local import engines, extra
from ..local.places import cached_folder
from ..provider import Adapter, ModelError, ModelHost, NodeError, Reply, Request, TransientError
from .openai import OpenAIStyleAdapter

_CONTEXT_TOKENS = 4096
_REPLY_TOKENS = 1024
_MAY_BE_SPECIAL = re.compile(r"(?=(<[^\s<>]{1,60}>|\[/?[A-Z_]{2,30}\]))")
"""It looks ahead, so that it also finds one form inside the other."""
_WORD_JOINER = "\u2060"


class _LocalFailures(Failures):
    context_advice = tr("raise the node's `num_ctx`")


class _EngineAdapter(OpenAIStyleAdapter):
    """Talks to one running worker."""

    chat_path = "/v1/chat/completions"
    failures_type = _LocalFailures
    takes_seed = True
    counts_tokens_on_request = True

    def __init__(self, node: Node, host: ModelHost) -> None:
        super().__init__(node, host)
        self._is_special: dict[str, bool] = {}

    def address(self) -> SplitResult:
        return urlsplit(self.node.host or "")

    def thinking_fields(self, is_on: bool) -> Json:
        return {"chat_template_kwargs": {"enable_thinking": is_on}}

    def response_format(self, schema: Schema) -> Json | None:
        return {"type": "json_schema", "json_schema": {"schema": schema}}

    def body(self, request: Request) -> Json:
        body = super().body(request)
        names = plain_choices(self.constraint_of(request) or {})
        # The hint asks for a bare name, and a small model chooses worse if JSON's quotes are forced on it.
        # A grammar of our own leaves no room for thinking.
        if names and all(map(str.isprintable, names)) and not self.node.think:
            del body["response_format"]
            literals = " | ".join(json.dumps(name, ensure_ascii=False) for name in names)
            body["grammar"] = f'root ::= "\\n"? ({literals})'
        return body

    async def _special_tokens_in(self, text: str) -> set[str]:
        candidates = set(_MAY_BE_SPECIAL.findall(text))
        if unknown := candidates - self._is_special.keys():
            special = await self._pieces(unknown, True) - await self._pieces(unknown, False)
            self._is_special |= {candidate: candidate in special for candidate in unknown}
        return {candidate for candidate in candidates if self._is_special[candidate]}

    async def _pieces(self, texts: set[str], parses_special: bool) -> set[str]:
        body = {"content": "\n".join(texts), "parse_special": parses_special, "with_pieces": True}
        return {str(token["piece"]) for token in (await self.endpoint.fetch("/tokenize", body))["tokens"]}

    async def chat(self, request: Request) -> Reply:
        """llama.cpp would obey a special token in the user's text.

        An invisible character keeps it plain text.
        """
        system, user = with_pairs_joined(request.system), with_pairs_joined(request.user)
        broken = {
            one: one[0] + _WORD_JOINER + one[1:] for one in await self._special_tokens_in(system + user)
        }
        for token, plain in broken.items():
            system, user = system.replace(token, plain), user.replace(token, plain)
        reply = await super().chat(replace(request, system=system, user=user))
        text = reply.text
        for token, plain in broken.items():
            text = text.replace(plain, token)
        return replace(reply, text=text)


class LocalAdapter(Adapter):
    def __init__(self, node: Node, host: ModelHost) -> None:
        super().__init__(node, host)
        self._engine: engines.Engine | None = None
        self._served: _EngineAdapter | None = None
        self._starting = asyncio.Lock()

    @property
    def length_advice(self) -> str:
        return tr(
            "Raise the node's `num_predict` (now {num_predict}), and `num_ctx` (now {num_ctx}), which holds "
            "prompt and reply.",
            num_predict=self.node.num_predict or _REPLY_TOKENS,
            num_ctx=self.node.num_ctx or _CONTEXT_TOKENS,
        )

    async def _require_engine(self) -> None:
        if extra.is_installed():
            return
        if self.host.installs_engine and extra.can_install():
            question = tr("Install the engine for {model} ({size})?", model=self.node.model, size=extra.SIZE)
            detail = tr(
                "The config names a `local` model, which needs it. {after_update}",
                after_update=extra.AFTER_UPDATE,
            )
            if not await self.host.offer_download(question, detail):
                raise NodeError(tr("The `local` model needs its engine. Run again and choose Download."))
            await extra.install(self.host.report)
            return
        raise NodeError(
            tr(
                "The `local` provider is not installed. To install it, {install_hint}.",
                install_hint=extra.INSTALL_HINT,
            )
        )

    async def _started(self) -> tuple[engines.Engine, _EngineAdapter]:
        async with self._starting:
            if not (self._engine and self._served and self._engine.is_running):
                await self.aclose()
                await self._require_engine()
                node, version = self.node, cached_folder(self.node.model).name
                self._engine = engines.acquire(
                    node.model, node.num_ctx or _CONTEXT_TOKENS, node.parallel, version
                )
                served = replace(
                    node,
                    host=await self._engine.url(self.host.report),
                    api_key=self._engine.key,
                    headers=(),
                    temperature=node.temperature or 0,
                    num_predict=node.num_predict or _REPLY_TOKENS,
                    # On a CPU, thinking takes minutes for each reply.
                    think=bool(node.think),
                )
                self._served = _EngineAdapter(served, self.host)
            return self._engine, self._served

    async def chat(self, request: Request) -> Reply:
        engine, served = await self._started()
        try:
            return await served.chat(request)
        except TimedOut as error:
            raise ModelError(tr("{error} Or give the model less text.", error=error)) from None
        except TransientError:
            await asyncio.sleep(0.1)  # A dying process closes its connections just before it ends.
            if engine.is_running:
                raise
            raise NodeError(await in_thread(engine.exit_reason)) from None

    async def reads_images(self) -> bool:
        return False

    async def probe(self) -> str:
        await self._require_engine()
        if cached_folder(self.node.model).is_dir():
            return tr("The `local` provider is installed, and has the model.")
        return tr("The `local` provider is installed. A run downloads or converts the model if it needs to.")

    async def aclose(self) -> None:
        engine, served, self._engine, self._served = self._engine, self._served, None, None
        if engine:
            engines.release(engine)
        if served:
            await served.aclose()


ADAPTER = LocalAdapter
