"""How a run reaches its user. A terminal and an editor each implement this."""

from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

from ..analysis.errors import IntentlyError
from .models.provider import Activity, ModelHost
from .traces.records import Record

Output = Literal["replace", "clipboard", "dialog"]


@dataclass(frozen=True)
class StepStarted:
    step: str
    run: str
    items: int
    about: str = ""

    @property
    def label(self) -> str:
        """What progress calls the step."""
        return self.about or self.step


@dataclass(frozen=True)
class ItemDone:
    step: str
    done: int
    """It includes the items that were skipped, and those whose replies were reused."""
    items: int
    skipped: int = 0
    reused: int = 0


@dataclass(frozen=True)
class Exchange:
    """One request and its raw reply."""

    role: str
    model: str
    seconds: float
    tokens: int | None
    has_image: bool
    prompt: str
    reply: str

    @classmethod
    def of(cls, record: Record) -> "Exchange":
        counts = [count for count in (record.prompt_tokens, record.reply_tokens) if count is not None]
        prompt = "\n\n".join(message.text for message in record.messages)
        tokens, has_image = sum(counts) if counts else None, "images" in record.asked
        return cls(
            record.site.run, record.model or "", record.seconds, tokens, has_image, prompt, record.answer
        )


@dataclass(frozen=True)
class Drafted:
    """The run's result so far, while a model writes it."""

    text: str


Event = StepStarted | ItemDone | Exchange | Drafted | Activity


@dataclass(frozen=True)
class Question:
    kind: Literal["step", "trust"]
    subject: str
    """The step's or the workflow's name."""
    text: str
    detail: str
    """Exactly what would be done."""

    @property
    def is_exact(self) -> bool:
        """No key is hidden in a request for trust. Otherwise a file could disguise an action as a key."""
        return self.kind == "trust"


class NobodyToAsk(IntentlyError):
    pass


class Host(ModelHost, Protocol):
    def report(self, event: Event) -> None: ...

    async def confirm(self, question: Question) -> bool:
        """May raise NobodyToAsk."""

    async def ask_text(self, prompt: str, offered: str = "") -> str | None:
        """Raises Declined if the user cancels. Returns None if this host never asks.

        An editor fills its input box with `offered`.
        """

    def output(self, text: str) -> None:
        """Shows what a program prints. The pieces may have any size."""

    async def read_line(self, prompt: str, is_output: bool) -> str | None:
        """Returns None at the end of input. `is_output` makes the prompt part of what the program prints."""

    def deliver(self, output: Output, text: str) -> None:
        """Takes a result that the run hands over by itself."""

    async def before_side_effects(self, sources: Container[str]) -> None:
        """Called once before a run that executes commands or writes files. May raise Declined.

        `sources` holds the real paths of the files that run, which were read with their unsaved changes.
        """

    def buffer(self, path: Path) -> str | None:
        """Returns the text of a file if it is open in an editor."""

    def write_buffer(self, path: Path, text: str) -> None:
        """The path must have a buffer."""

    async def read_clipboard(self) -> str: ...

    async def write_clipboard(self, content: str | bytes) -> None:
        """Copies a text or an image."""
