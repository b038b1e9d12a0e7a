"""The host of a run that was started from a command line."""

import asyncio
import sys
from collections.abc import Container
from contextlib import suppress
from pathlib import Path

from ..analysis.errors import Declined, UsageError
from ..analysis.lazy import cached_property
from ..analysis.messages import joined, localized, tr
from ..analysis.text import printable
from ..exec.host import Event, NobodyToAsk, Question
from ..exec.host import Output as Destination
from ..exec.models.provider import Activity
from ..exec.system import console
from ..exec.system.threads import in_thread
from . import streams
from .output import Output
from .piped_input import has_unread_input
from .progress import Progress

JSON_ANSWER_SECONDS = 30


class Terminal:
    def __init__(self, output: Output, assumes_yes: bool) -> None:
        self._output = output
        self._assumes_yes = assumes_yes
        # In `json` mode, standard input carries the answers to questions.
        self._expects_no_input = output.mode != "json"
        self.editor_models = None
        self.installs_engine = False
        self.progress = Progress(output)
        self.delivered: list[str] = []
        """The results that go into the last record in `json` mode."""

    @cached_property
    def _keyboard(self) -> int | None:
        if console.is_terminal(0):
            return 0
        # Standard input may have carried the query.
        with suppress(OSError):
            return console.open_keyboard() if streams.is_terminal("stderr") else None
        return None

    async def _typed(self, keyboard: int, prompt: str, is_exact: bool = False) -> str | None:
        self.progress.clear()
        write = streams.write_exactly if is_exact else streams.write
        write(printable(localized(prompt)), end=" ", to="stderr")
        return await in_thread(lambda: console.read_line(keyboard))

    def report(self, event: Event) -> None:
        self.progress.report(event)

    def warn(self, message: str) -> None:
        self.progress.clear()
        self._output.warn(message)

    async def offer_download(self, question: str, detail: str) -> bool:
        self.report(Activity(localized(detail).removesuffix("."), is_notable=True))
        return True

    async def confirm(self, question: Question) -> bool:
        if self._assumes_yes:
            return True
        if self._output.mode == "json":
            return await self._confirm_by_record(question)
        if self._keyboard is None:
            raise NobodyToAsk
        prompt = f"\n{localized(question.detail).rstrip()}\n\n{localized(question.text)} [y/N]"
        answer = await self._typed(self._keyboard, prompt, question.is_exact)
        return (answer or "").strip().lower() in ("y", "yes")

    async def _confirm_by_record(self, question: Question) -> bool:
        display = (
            question.detail if question.kind == "step" else joined("\n", (question.text, question.detail))
        )
        self._output.record(
            "info", {"export": "confirm", "tag": question.subject, "display": display}, question.is_exact
        )
        try:
            answer = await asyncio.wait_for(in_thread(lambda: console.read_line(0)), JSON_ANSWER_SECONDS)
        except TimeoutError:
            return False
        if answer is None:
            raise NobodyToAsk
        return answer.strip() == "true"

    async def ask_text(self, prompt: str, offered: str = "") -> str | None:
        if self._output.mode == "json":
            return None
        if has_unread_input():
            raise UsageError(
                tr(
                    "The pipeline asks for a text, and does not take it from standard input by itself. "
                    "To use the piped text, give `-` as the query."
                )
            )
        if self._keyboard is None:
            raise UsageError(
                tr(
                    "The pipeline asks for a text, and there is no terminal. Give the text as the query, "
                    "or give `-` to read it from standard input."
                )
            )
        answer = await self._typed(self._keyboard, prompt + "\n>")
        if answer is None:
            raise Declined(tr("Nothing was typed, so nothing was run."))
        return answer

    def output(self, text: str) -> None:
        if self._output.mode == "json":
            self._output.record("info", {"output": text}, is_exact=True)
        else:
            self.progress.clear()
            streams.write_exactly(text, end="")

    async def read_line(self, prompt: str, is_output: bool) -> str | None:
        if is_output or self._output.mode == "json":
            self.output(prompt)
        elif self._keyboard is not None:
            return await self._typed(self._keyboard, prompt + "\n>")
        self._expects_no_input = False
        return await in_thread(lambda: console.read_line(0))

    def warn_of_unread_input(self) -> None:
        """It is only a warning, because in a shell loop the input may be meant for the loop."""
        if self._expects_no_input and has_unread_input():
            self._expects_no_input = False
            self.warn(
                tr(
                    "The text on standard input is not used. To use it as the query, give `-` in the query's "
                    "place. To silence this, add `< {nothing}`.",
                    nothing="NUL" if sys.platform == "win32" else "/dev/null",
                )
            )

    def deliver(self, output: Destination, text: str) -> None:
        if self._output.mode == "json":
            self.delivered.append(text)
        else:
            self.output(text.removesuffix("\n") + "\n")

    async def before_side_effects(self, sources: Container[str]) -> None:
        """Does nothing, because a terminal has no unsaved buffers."""

    def buffer(self, path: Path) -> str | None:
        return None

    def write_buffer(self, path: Path, text: str) -> None:
        raise AssertionError("A terminal has no buffers.")

    async def read_clipboard(self) -> str:
        from ..exec.desktop import clipboard

        return await in_thread(clipboard.read_text)

    async def write_clipboard(self, content: str | bytes) -> None:
        from ..exec.desktop import clipboard

        # In `json` mode the caller, such as an IDE plugin, owns the clipboard.
        if self._output.mode != "json":
            await in_thread(lambda: clipboard.write(content))
