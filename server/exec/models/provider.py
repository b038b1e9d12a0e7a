"""What every adapter takes and gives."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from ...analysis.config.model import Node
from ...analysis.errors import IntentlyError
from ...analysis.messages import tr
from ...analysis.replies.schemas import Schema
from .editor_models import EditorModels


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
    schema: Schema | None = field(default=None, hash=False)
    """A node that can enforce a JSON Schema is sent this one."""
    temperature: float | None = None
    """It replaces the node's."""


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
    finish_reason: str | None = None
    """Why the model stopped, in the server's own word."""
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
    is_lasting: bool = False
    """It stays beside the count of items until the step ends."""
    is_notice: bool = False
    """The user must not miss it, so an editor also shows it as a message, once."""


Listener = Callable[[Activity], None]


class AskAgain(Exception):
    """The caller cannot use a reply, and wants this request sent for the same item."""

    def __init__(self, request: Request, reason: str) -> None:
        super().__init__(reason)
        self.request = request


class ModelError(IntentlyError):
    """A request failed, and sending it again would not help."""

    blames_config = True


class CutShort(ModelError):
    """The reply stopped at the length limit."""


class NodeError(ModelError):
    """The node can serve no request as it is set up, but another node may."""


class NoNodeLeft(ModelError):
    """Every node that could take the request has failed."""


class ImagesRefused(ModelError):
    """The model cannot read images, but another node's model may."""


class TransientError(ModelError):
    """The connection or the server failed, and the same request may yet succeed."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Garbled(TransientError):
    """A node that has been answering sent one malformed reply."""


class RateLimited(TransientError):
    """The server asks for fewer requests."""


class ModelHost(Protocol):
    """The part of a run's host that the cluster and the adapters use."""

    @property
    def editor_models(self) -> EditorModels | None:
        """It is None in a terminal, and in an editor that offers no models."""

    @property
    def installs_engine(self) -> bool:
        """In a terminal, the user manages the packages, so we install none."""

    def report(self, event: Activity) -> None: ...

    def warn(self, message: str) -> None: ...

    async def offer_download(self, question: str, detail: str) -> bool:
        """An editor asks first. A terminal shows `detail` and goes on, because Ctrl-C is at hand."""


class SilentHost:
    """The host for work outside a run, such as a health check."""

    editor_models: EditorModels | None = None
    installs_engine = False

    def report(self, event: Activity) -> None:
        pass

    def warn(self, message: str) -> None:
        pass

    async def offer_download(self, question: str, detail: str) -> bool:
        """Only a request starts a download, and this host sends none."""
        return True


class Adapter(ABC):
    """Talks to one node for the length of one run, and keeps what it learns about that node."""

    def __init__(self, node: Node, host: ModelHost) -> None:
        self.node = node
        self.host = host

    @property
    def name(self) -> str:
        """The node's name in a message."""
        return f"{self.node.model} ({self.node.provider})"

    @property
    def length_advice(self) -> str:
        """What to do about a reply that stopped at the length limit."""
        if self.node.num_predict is None:
            return tr("Raise the node's `num_predict`.")
        return tr("Raise the node's `num_predict` (now {num_predict}).", num_predict=self.node.num_predict)

    def temperature_of(self, request: Request) -> float | None:
        temperature = self.node.temperature if request.temperature is None else request.temperature
        return None if temperature is None else round(temperature, 2)

    def constraint_of(self, request: Request) -> Schema | None:
        return request.schema if self.node.constrain else None

    @abstractmethod
    async def chat(self, request: Request) -> Reply:
        """Up to `node.parallel` calls run at once. Cancelling a call stops the model."""

    @abstractmethod
    async def probe(self) -> str:
        """Checks the node without generating anything. Returns a sentence, or raises ModelError."""

    async def reads_images(self) -> bool:
        """If the provider cannot be asked, we send the image and let the server answer."""
        return True

    def curl(self, request: Request) -> str | None:
        """Returns the request as a shell command, or None if the model has no address."""
        return None

    async def aclose(self) -> None:  # noqa: B027
        """Frees connections and processes, if the adapter has any."""
