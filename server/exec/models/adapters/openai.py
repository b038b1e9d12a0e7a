"""OpenAI's chat API. Most other adapters extend this one."""

from typing import ClassVar

from ....analysis.images import image_type
from ....analysis.messages import tr
from ....analysis.replies.schemas import Schema, as_object, is_strict
from ..draft import Draft
from ..http.adapter import HttpAdapter, without_nulls
from ..http.dialect import OptionalField
from ..http.endpoint import Reader
from ..http.events import DONE, Json, Malformed, field
from ..http.failures import NoSuchPath
from ..provider import ModelError, Request, TransientError
from .truncation import was_cut

_FILTERED = {"content_filter", "sensitive", "blacklist"}
_INTERRUPTED = {"insufficient_system_resource", "network_error", "aborted", "abort", "error"}


class OpenAIStyleAdapter(HttpAdapter):
    chat_path = "/chat/completions"
    optional_fields = (
        OptionalField("stream_options", words="include_usage"),
        OptionalField("seed", "seed"),
        OptionalField("temperature", "temperature"),
        OptionalField("max_tokens", other_name="max_completion_tokens", words="max_completion_tokens"),
        OptionalField("max_completion_tokens", other_name="max_tokens"),
        OptionalField("reasoning_effort", words="reasoning|thinking", is_rare=True),
        OptionalField("chat_template_kwargs", is_rare=True),
        OptionalField("enable_thinking", "think", is_rare=True),
        OptionalField("thinking", "think", is_rare=True),
        OptionalField(
            "response_format", words="json_schema|json_object|schema|grammar|structured", is_rare=True
        ),
    )
    takes_seed: ClassVar[bool] = False
    counts_tokens_on_request: ClassVar[bool] = False
    always_lists_models: ClassVar[bool] = True

    @property
    def model_name(self) -> str:
        """The model as the request names it."""
        return self.node.model

    @property
    def limit_field(self) -> str:
        return "max_tokens"

    def thinking_fields(self, is_on: bool) -> Json:
        return {"reasoning_effort": "medium" if is_on else "none"}

    def response_format(self, schema: Schema) -> Json | None:
        sent = as_object(schema)
        return {
            "type": "json_schema",
            "json_schema": {"name": "reply", "schema": sent, "strict": is_strict(sent)},
        }

    def body(self, request: Request) -> Json:
        node, schema = self.node, self.constraint_of(request)
        content: str | list[Json] = request.user
        if request.images:
            urls = (f"data:image/{image_type(image)};base64,{image}" for image in request.images)
            images = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
            content = [{"type": "text", "text": request.user}, *images]
        system = [{"role": "system", "content": request.system}] if request.system else []
        body = {
            "model": self.model_name,
            "messages": [*system, {"role": "user", "content": content}],
            "stream": True,
            "stream_options": {"include_usage": True} if self.counts_tokens_on_request else None,
            "temperature": self.temperature_of(request),
            "seed": node.seed if self.takes_seed else None,
            self.limit_field: node.num_predict,
            "response_format": None if schema is None else self.response_format(schema),
        }
        return without_nulls(body) | ({} if node.think is None else self.thinking_fields(node.think))

    def reader(self, draft: Draft) -> Reader:
        return _Reader(draft).read

    async def check_reply(self, request: Request, draft: Draft) -> None:
        reason = draft.finish_reason
        if draft.refusal:
            said = self.endpoint.failures.quote(draft.refusal)
            raise ModelError(
                tr("The model refused to answer (refusal: {said}). Change the text or the model.", said=said)
            )
        if reason in _FILTERED:
            raise ModelError(
                tr(
                    "The provider's content filter stopped the reply ({reason}). "
                    "Change the text or the model.",
                    reason=reason,
                )
            )
        if reason in _INTERRUPTED:
            raise TransientError(
                tr("The server interrupted the reply ({reason}). Try again later.", reason=reason)
            )
        if reason == "model_context_window_exceeded":
            raise self.endpoint.failures.overflow(reason)

    async def listed_models(self) -> list[str]:
        with self.endpoint.checking_fields():
            listed = field(await self.endpoint.fetch("/models"), "data", list) or ()
            names = [name for model in listed if (name := field(model, "id", str))]
        # Gemini lists `models/NAME`, and takes both forms.
        return [*names, *(name.removeprefix("models/") for name in names if name.startswith("models/"))]

    async def probe(self) -> str:
        try:
            return self.require_listed(await self.listed_models())
        except NoSuchPath:
            if self.always_lists_models:
                raise
            return tr(
                "The server answers but lists no models, so only a run can check the model and the key."
            )


class OpenAIAdapter(OpenAIStyleAdapter):
    """OpenAI itself, or any server that the user names with `host`."""

    takes_seed = True
    counts_tokens_on_request = True

    @property
    def _is_openai(self) -> bool:
        return self.base_url.hostname == "api.openai.com"

    @property
    def limit_field(self) -> str:
        # OpenAI's reasoning models refuse `max_tokens`, but many other servers know only that name.
        return "max_completion_tokens" if self._is_openai else "max_tokens"

    def thinking_fields(self, is_on: bool) -> Json:
        # vLLM and llama.cpp pass this switch to the model's chat template.
        template = {} if self._is_openai else {"chat_template_kwargs": {"enable_thinking": is_on}}
        return super().thinking_fields(is_on) | template

    async def check_reply(self, request: Request, draft: Draft) -> None:
        await super().check_reply(request, draft)
        if was_cut(request, draft.prompt_tokens, None):
            raise self.endpoint.failures.overflow(
                tr("the server cut it to {prompt_tokens:,} tokens", prompt_tokens=draft.prompt_tokens)
            )


class _Reader:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._has_choice = False

    def read(self, event: Json) -> bool:
        if event is DONE:
            return self._has_choice
        self._count_tokens(event)
        choices = field(event, "choices", list)
        if choices is None and not self._has_choice and not event.keys() & {"id", "usage", "type"}:
            raise Malformed(tr("an object without `choices`: {event}", event=event))
        if not choices:
            return False
        choice, self._has_choice = choices[0], True
        delta, message = field(choice, "delta", dict), field(choice, "message", dict)
        # A server that ignores `stream` answers with the whole message.
        is_whole = delta is None and message is not None
        part = (message if is_whole else delta) or {}
        reasoning = part.get("reasoning_content") or part.get("reasoning")
        self._draft.add(_text(part), str(reasoning or ""))
        self._draft.refusal += field(part, "refusal", str) or ""
        # Kimi puts its token counts inside the choice.
        self._count_tokens(choice)
        if reason := field(choice, "finish_reason", str):
            self._draft.finish_reason = reason
        return is_whole or bool(reason)

    def _count_tokens(self, parent: Json) -> None:
        if usage := field(parent, "usage", dict):
            self._draft.prompt_tokens = field(usage, "prompt_tokens", int)
            self._draft.reply_tokens = field(usage, "completion_tokens", int)


def _text(message: Json) -> str | None:
    parts = message.get("content")
    if isinstance(parts, list):
        return "".join(field(part, "text", str) or "" for part in parts if field(part, "type", str) == "text")
    return field(message, "content", str)


ADAPTER = OpenAIAdapter
