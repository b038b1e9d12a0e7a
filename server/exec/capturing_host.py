"""The host of a run whose result goes to other code, and not to a person."""

from collections.abc import Container
from pathlib import Path

from ..analysis.errors import IntentlyError
from ..analysis.messages import tr
from .host import Event, NobodyToAsk, Output, Question
from .models.editor_models import EditorModels


class CapturingHost:
    """It collects what a run prints and delivers.

    It asks nobody, and leaves editors and the clipboard alone.
    """

    editor_models: EditorModels | None = None
    installs_engine = False

    def __init__(self) -> None:
        self.warnings: list[str] = []
        self._pieces: list[str] = []

    def text_with(self, result: str) -> str:
        """A pipeline returns its result. A program prints or delivers it."""
        return "".join(self._pieces) + result

    def report(self, event: Event) -> None:
        pass

    def warn(self, message: str) -> None:
        self.warnings.append(message)

    async def offer_download(self, question: str, detail: str) -> bool:
        return False

    async def confirm(self, question: Question) -> bool:
        raise NobodyToAsk

    async def ask_text(self, prompt: str, offered: str = "") -> str | None:
        return None

    def output(self, text: str) -> None:
        self._pieces.append(text)

    async def read_line(self, prompt: str, is_output: bool) -> str | None:
        return None

    def deliver(self, output: Output, text: str) -> None:
        self._pieces.append(text.removesuffix("\n") + "\n")

    async def before_side_effects(self, sources: Container[str]) -> None:
        pass

    def buffer(self, path: Path) -> str | None:
        return None

    def write_buffer(self, path: Path, text: str) -> None:
        raise AssertionError("This host has no buffers.")

    async def read_clipboard(self) -> str:
        raise IntentlyError(tr("The clipboard is not read in this kind of run. Give the text as the query."))

    async def write_clipboard(self, content: str | bytes) -> None:
        """The text is the operator's value too, so nothing is lost."""
