"""Ollama's own API, which unlike its `/v1` takes `num_ctx` and can refuse a prompt that is too long."""

import asyncio
import os
import re
from contextlib import suppress
from functools import partial
from urllib.parse import SplitResult

from ....analysis.config.model import Node
from ....analysis.messages import tr
from ..address import checked_url
from ..draft import Draft
from ..http.adapter import HttpAdapter, without_nulls
from ..http.dialect import OptionalField
from ..http.endpoint import Reader
from ..http.events import Json, Malformed, field
from ..http.failures import Failures, Unreachable
from ..provider import ModelError, ModelHost, NodeError, Reply, Request
from .ollama_host import ollama_url
from .ollama_models import capabilities, loaded_context
from .truncation import was_cut

_RELOADS_FOR_SHIFT_FROM = (0, 30)


class _OllamaFailures(Failures):
    start_advice = tr("Start it with `ollama serve`")
    host_advice = tr("Check that `host` is an Ollama server's address, with no `/v1` or `/api`.")
    context_advice = tr("raise the node's `num_ctx`")

    def no_such_model(self, said: str) -> ModelError:
        return NodeError(tr("The model is not pulled. Run `ollama pull {model}`.", model=self.node.model))


class OllamaAdapter(HttpAdapter):
    """With `shift` on, Ollama silently drops the start of the prompt when the reply fills the context.

    We switch that off for each request. From version 0.30 the switch belongs to the loaded model, which would
    be loaded again whenever another client took a turn. There we leave it alone, and count tokens instead.
    """

    chat_path = "/api/chat"
    failures_type = _OllamaFailures
    optional_fields = (
        OptionalField("think", "think", words="thinking"),
        OptionalField("format", words="schema", is_rare=True),
    )

    def __init__(self, node: Node, host: ModelHost) -> None:
        super().__init__(node, host)
        self._version: tuple[int, ...] | None = None
        self._context: int | None = None
        self._asking = asyncio.Lock()

    def address(self) -> SplitResult:
        if self.node.host:
            return super().address()
        return checked_url(ollama_url(os.environ.get("OLLAMA_HOST", "")), "OLLAMA_HOST")

    @property
    def length_advice(self) -> str:
        if self.node.num_predict is None:
            return tr("Raise the node's `num_predict`, and `num_ctx`, which holds prompt and reply.")
        return tr(
            "Raise the node's `num_predict` (now {num_predict}), and `num_ctx`, which holds prompt and "
            "reply.",
            num_predict=self.node.num_predict,
        )

    @property
    def _leaves_shift_alone(self) -> bool:
        return (self._version or ()) >= _RELOADS_FOR_SHIFT_FROM

    async def chat(self, request: Request) -> Reply:
        if self._version is None:
            async with self._asking:
                self._version = await self._server_version() if self._version is None else self._version
        return await super().chat(request)

    async def _server_version(self) -> tuple[int, ...]:
        """Returns no numbers if the server does not say, as behind a proxy that passes only chat requests."""
        try:
            version = (await self.endpoint.fetch("/api/version")).get("version")
        except Unreachable:
            raise
        except ModelError:
            return ()
        return tuple(map(int, re.findall(r"[0-9]{1,9}", str(version))[:2]))

    def body(self, request: Request) -> Json:
        node = self.node
        user: Json = {"role": "user", "content": request.user}
        if request.images:
            user["images"] = request.images
        system = [{"role": "system", "content": request.system}] if request.system else []
        options = {
            "temperature": self.temperature_of(request),
            "seed": node.seed,
            "num_ctx": node.num_ctx,
            "num_predict": node.num_predict,
        }
        body = {
            "model": node.model,
            "messages": [*system, user],
            "stream": True,
            "truncate": False,
            "shift": None if self._leaves_shift_alone else False,
            "think": node.think,
            "format": self.constraint_of(request),
            "options": without_nulls(options),
        }
        return without_nulls(body)

    def reader(self, draft: Draft) -> Reader:
        return partial(_read, draft=draft)

    async def check_reply(self, request: Request, draft: Draft) -> None:
        if was_cut(request, draft.prompt_tokens, self.node.num_ctx):
            raise self.endpoint.failures.overflow(
                tr("Ollama cut it to {prompt_tokens:,} tokens", prompt_tokens=draft.prompt_tokens)
            )
        if self._leaves_shift_alone:
            async with self._asking:
                if self._context is None:
                    self._context = self.node.num_ctx or 0
                    with suppress(ModelError):
                        self._context = await loaded_context(self.endpoint, self.node.model) or self._context
            if 0 < self._context < (draft.prompt_tokens or 0) + (draft.reply_tokens or 0):
                draft.finish_reason = "length"

    async def reads_images(self) -> bool:
        return "vision" in await capabilities(self.endpoint, self.node.model)

    async def probe(self) -> str:
        if "completion" not in await capabilities(self.endpoint, self.node.model):
            raise NodeError(tr("The model cannot chat. Name an instruct model."))
        return tr("The server answers and has the model.")


def _read(event: Json, draft: Draft) -> bool:
    message, done = field(event, "message", dict), field(event, "done", bool)
    if message is None and done is None:
        raise Malformed(tr("an object with neither `message` nor `done`: {event}", event=event))
    if message is not None:
        draft.add(field(message, "content", str), str(message.get("thinking") or ""))
    if done:
        draft.finish_reason = field(event, "done_reason", str)
        draft.prompt_tokens = field(event, "prompt_eval_count", int)
        draft.reply_tokens = field(event, "eval_count", int)
    return bool(done)


ADAPTER = OllamaAdapter
