"""The providers that speak OpenAI's chat API: `openai`, `deepseek`, `qwen`, `kimi` and `zhipu`."""

from ...analysis.config.model import Node
from ...analysis.images import IMAGE_TYPES
from .address import base_url
from .draft import Draft
from .endpoint import Endpoint
from .events import DONE, Json, Malformed, field
from .provider import Listener, ModelError, Reply, Request, TransientError
from .truncation import was_cut

_TAKE_SEED = {"openai", "qwen"}
_COUNT_TOKENS_ON_REQUEST = {"openai", "qwen"}
_FILTERED = {"content_filter", "sensitive"}
CHAT_PATH = "/chat/completions"
_INTERRUPTED = {"insufficient_system_resource", "network_error", "aborted", "abort", "error"}


class OpenAICompatibleProvider:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._endpoint = Endpoint(node)

    async def chat(self, request: Request, listener: Listener) -> Reply:
        draft = Draft(self._node.model, listener, watcher=request.watcher)
        await self._endpoint.stream(CHAT_PATH, body_of(self._node, request), _Reader(draft).read)
        reason = draft.finish_reason
        if reason in _FILTERED:
            raise ModelError("The provider's content filter stopped the reply. Change the text or the model.")
        if reason in _INTERRUPTED:
            raise TransientError(f"The server interrupted the reply ({reason}). Try again later.")
        if reason == "model_context_window_exceeded":
            raise self._endpoint.failures.overflow(reason)
        if self._node.provider == "openai" and was_cut(request, draft.prompt_tokens, None):
            raise self._endpoint.failures.overflow(f"the server cut it to {draft.prompt_tokens:,} tokens")
        return draft.reply()

    async def aclose(self) -> None:
        await self._endpoint.aclose()


def body_of(node: Node, request: Request) -> Json:
    content: str | list[Json] = request.user
    if request.images:
        images = [{"type": "image_url", "image_url": {"url": _data_url(image)}} for image in request.images]
        content = [{"type": "text", "text": request.user}, *images]
    system = [{"role": "system", "content": request.system}] if request.system else []
    # OpenAI's reasoning models refuse `max_tokens`, but many other servers know only that name.
    limit = "max_completion_tokens" if base_url(node).hostname == "api.openai.com" else "max_tokens"
    body = {
        "model": node.model,
        "messages": [*system, {"role": "user", "content": content}],
        "stream": True,
        "stream_options": {"include_usage": True} if node.provider in _COUNT_TOKENS_ON_REQUEST else None,
        "temperature": None if node.temperature is None else round(node.temperature, 2),
        "seed": node.seed if node.provider in _TAKE_SEED else None,
        limit: node.num_predict,
    }
    return {name: value for name, value in body.items() if value is not None}


def _data_url(image: str) -> str:
    kind = next((kind for start, kind in IMAGE_TYPES.items() if image.startswith(start)), "png")
    return f"data:image/{kind};base64,{image}"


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
            raise Malformed(f"an object without `choices`: {event}")
        if not choices:
            return False
        choice, self._has_choice = choices[0], True
        delta, message = field(choice, "delta", dict), field(choice, "message", dict)
        # A server that ignores `stream` answers with the whole message.
        is_whole = delta is None and message is not None
        part = (message if is_whole else delta) or {}
        reasoning = part.get("reasoning_content") or part.get("reasoning")
        self._draft.add(_text(part), str(reasoning or ""))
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
