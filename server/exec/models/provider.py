"""What every provider takes and gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from ...analysis.errors import IntentlyError


@dataclass(frozen=True)
class Request:
    system: str
    user: str
    images: tuple[str, ...] = ()
    """Each image is base64, without a `data:` prefix."""
    watcher: Callable[[str], None] | None = field(default=None, compare=False)
    """Gets the reply so far, while it is written."""
    authored: Mapping[str, Any] | None = field(default=None, compare=False)
    """If the messages hold sentences of ours, the parts that came from the author. Only the trace uses it."""


@dataclass(frozen=True)
class Requests:
    """The requests are built one at a time, because thousands of large prompts would not fit in memory."""

    count: int
    at: Callable[[int], Request]

    @classmethod
    def of(cls, *requests: Request) -> "Requests":
        return cls(len(requests), requests.__getitem__)


@dataclass(frozen=True)
class Reply:
    text: str
    hit_length_limit: bool = False
    prompt_tokens: int | None = None
    reply_tokens: int | None = None
    reasoning: str = ""


@dataclass(frozen=True)
class Activity:
    """What a provider is busy with. `done` and `total` are bytes of a download."""

    message: str
    done: int | None = None
    total: int | None = None
    is_notable: bool = False
    """It is important enough for a line that stays on the screen."""


Listener = Callable[[Activity], None]


class ModelError(IntentlyError):
    """A request failed, and sending it again would not help."""


class CutShort(ModelError):
    """The reply stopped at the length limit."""


class NodeError(ModelError):
    """The node can serve no request as it is set up, but another node may."""


class TransientError(ModelError):
    """A failure of transport, 429 or 5xx: the same request may yet succeed."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Provider(Protocol):
    """One slot on a node: it has at most one request in flight. Cancelling `chat` stops the model."""

    async def chat(self, request: Request, listener: Listener) -> Reply: ...

    async def aclose(self) -> None: ...
