"""What a debug session needs from whoever starts its run: the command line or the language server."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol

from ..analysis.errors import UsageError
from ..analysis.messages import localized, tr
from ..exec.debug.debugger import Debugger
from ..exec.host import Event
from ..exec.library.entry import LibraryEntry
from ..exec.models.provider import Activity
from ..exec.system.paths import is_folder

Json = dict[str, Any]
Category = Literal["console", "stdout", "stderr"]
Start = Callable[[Debugger], Awaitable[int]]
"""Runs the workflow, and returns its exit code."""


class Console:
    """The editor's debug console. While a run waits for an answer, the next input is that answer."""

    def __init__(self, write: Callable[[str, Category], None]) -> None:
        self.write = write
        self._answer: asyncio.Future[str] | None = None
        self._turn = asyncio.Lock()
        self._last_share = ""

    def say(self, line: str, category: Category = "console") -> None:
        self.write(line + "\n", category)

    def report(self, event: Event) -> None:
        """A download gets a line for each tenth."""
        if isinstance(event, Activity) and event.total and event.done is not None:
            if (share := event.message + f": {event.done * 10 // event.total * 10}%") != self._last_share:
                self._last_share = share
                self.say(share)
        elif isinstance(event, Activity) and event.is_notable:
            self.say(event.message)

    async def ask(self, prompt: str) -> str:
        async with self._turn:
            self.say(localized(prompt + "\n" + tr("Type the answer in this console.")).lstrip("\n"))
            self._answer = asyncio.get_running_loop().create_future()
            return await self._answer

    def takes_answer(self, text: str) -> bool:
        if self._answer is None or self._answer.done():
            return False
        self._answer.set_result(text)
        return True


def _text(arguments: Json, name: str) -> str | None:
    value = arguments.get(name)
    if not isinstance(value, str | None):
        raise UsageError(tr("In the launch configuration, `{name}` must be a string.", name=name))
    return value


def _word(value: object) -> str:
    if not isinstance(value, str | int | float):
        raise UsageError(
            tr("In the launch configuration, each of `args` must be a string, a number or a bool.")
        )
    return str(value).lower() if isinstance(value, bool) else str(value)


@dataclass(frozen=True)
class Launch:
    program: str | None
    """A workflow's file or name, or a case's file."""
    trace: str | None
    """The id of a past run, or `last`."""
    query: str | None
    args: dict[str, str] | list[str]
    """A list holds words, as on a command line."""
    cwd: Path | None
    others: Json
    """The whole configuration, for the keys of one editor."""

    @classmethod
    def of(cls, arguments: Json) -> "Launch":
        program, trace, query, cwd = (_text(arguments, name) for name in ("program", "trace", "query", "cwd"))
        if not (program or trace):
            raise UsageError(tr("The launch configuration needs `program`, or `trace` for a past run."))
        given = arguments.get("args") or {}
        if not isinstance(given, dict | list):
            raise UsageError(tr('In the launch configuration, write `args` as in `{"name": "value"}`.'))
        args = (
            {name: _word(one) for name, one in given.items()}
            if isinstance(given, dict)
            else [*map(_word, given)]
        )
        return cls(program, trace, query, args, Path(cwd) if cwd else None, arguments)

    def directory(self, default: Path) -> Path:
        directory = default / (self.cwd or "")
        if not is_folder(directory):
            raise UsageError(tr("`cwd` names {directory}, which is not a folder.", directory=directory))
        return directory


class Launcher(Protocol):
    def entry_at(self, path: Path) -> LibraryEntry:
        """Loads a file, to find the lines where its breakpoints can stop."""

    async def prepare(self, launch: Launch, console: Console) -> Start:
        """It starts nothing yet. Raises IntentlyError if the run could not start."""
