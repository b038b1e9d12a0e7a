"""Anthropic's Messages API."""

from dataclasses import replace
from functools import partial
from urllib.parse import SplitResult, quote

from ....analysis.images import image_type
from ....analysis.messages import tr
from ....analysis.replies.schemas import as_object
from ..draft import Draft
from ..http.adapter import HttpAdapter, without_nulls
from ..http.credentials import KeyHeader
from ..http.dialect import OptionalField
from ..http.endpoint import Reader
from ..http.events import DONE, Json, Malformed, field
from ..http.failures import Failures, NoSuchPath, ServerError
from ..provider import ModelError, RateLimited, Request

_DEFAULT_MAX_TOKENS = 8192
"""The API requires a limit."""
_STATUS_OF_EVENT = {"rate_limit_error": 429, "api_error": 500, "overloaded_error": 529}


class _AnthropicFailures(Failures):
    host_advice = tr("Check that `host` is the address before `/v1/messages`.")

    def classify(self, error: ServerError) -> ModelError:
        # An error in the middle of a stream has no status.
        status = next(
            (_STATUS_OF_EVENT[code] for code in error.codes & _STATUS_OF_EVENT.keys()), error.status
        )
        if status == 529:
            return RateLimited(tr("The server is overloaded ({said}).", said=error.said), error.retry_after)
        if "not_found_error" in error.codes and "model" in error.said:
            return self.no_such_model(error.said)
        return super().classify(replace(error, status=status))


class AnthropicAdapter(HttpAdapter):
    chat_path = "/v1/messages"
    key_header = KeyHeader("x-api-key", "")
    failures_type = _AnthropicFailures
    optional_fields = (
        OptionalField("temperature", "temperature"),
        OptionalField("thinking", "think"),
        OptionalField("output_config", words="schema|format", is_rare=True),
    )

    def address(self) -> SplitResult:
        url = super().address()
        return url._replace(path=url.path.removesuffix("/v1"))

    def own_headers(self) -> dict[str, str]:
        return super().own_headers() | {"anthropic-version": "2023-06-01"}

    @property
    def length_advice(self) -> str:
        return tr(
            "Raise the node's `num_predict` (now {num_predict}).",
            num_predict=self.node.num_predict or _DEFAULT_MAX_TOKENS,
        )

    def body(self, request: Request) -> Json:
        node = self.node
        content: str | list[Json] = request.user
        if request.images:
            sources = (
                {"type": "base64", "media_type": f"image/{image_type(image)}", "data": image}
                for image in request.images
            )
            images = [{"type": "image", "source": source} for source in sources]
            content = [*images, {"type": "text", "text": request.user}]
        body: Json = {
            "model": node.model,
            "system": request.system or None,
            "messages": [{"role": "user", "content": content}],
            "stream": True,
            "max_tokens": node.num_predict or _DEFAULT_MAX_TOKENS,
            "temperature": self.temperature_of(request),
            "thinking": None if node.think is None else {"type": "adaptive" if node.think else "disabled"},
        }
        if (schema := self.constraint_of(request)) is not None:
            body["output_config"] = {"format": {"type": "json_schema", "schema": as_object(schema)}}
        return without_nulls(body)

    def reader(self, draft: Draft) -> Reader:
        return partial(_read, draft=draft)

    async def check_reply(self, request: Request, draft: Draft) -> None:
        if draft.finish_reason == "refusal":
            raise ModelError(tr("The model refused to answer (refusal). Change the text or the model."))
        if draft.finish_reason == "model_context_window_exceeded":
            raise self.endpoint.failures.overflow(draft.finish_reason)

    async def probe(self) -> str:
        try:
            await self.endpoint.fetch(f"/v1/models/{quote(self.node.model, safe='')}")
        except NoSuchPath:
            return tr(
                "The server answers but lists no models, so only a run can check the model and the key."
            )
        return tr("The server answers and has the model.")


def _add_block(block: object, draft: Draft) -> None:
    draft.add(field(block, "text", str), field(block, "thinking", str))


def _add_ending(message: Json, usage: Json | None, draft: Draft) -> None:
    draft.finish_reason = field(message, "stop_reason", str) or draft.finish_reason
    if usage:
        names = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
        draft.prompt_tokens = sum(field(usage, name, int) or 0 for name in names) or draft.prompt_tokens
        draft.reply_tokens = field(usage, "output_tokens", int)


def _read(event: Json, draft: Draft) -> bool:
    kind = field(event, "type", str)
    if kind == "message_start":
        _add_ending({}, field(event.get("message"), "usage", dict), draft)
    elif kind in ("content_block_start", "content_block_delta"):
        _add_block(event.get("delta") or event.get("content_block"), draft)
    elif kind == "message_delta":
        _add_ending(field(event, "delta", dict) or {}, field(event, "usage", dict), draft)
    elif kind == "message":
        # A server that ignores `stream` answers with the whole message.
        for block in field(event, "content", list) or ():
            _add_block(block, draft)
        _add_ending(event, field(event, "usage", dict), draft)
    elif kind is None and event is not DONE:
        raise Malformed(tr("an object without `type`: {event}", event=event))
    return kind in ("message", "message_stop")


ADAPTER = AnthropicAdapter
