"""`intently debug`."""

import asyncio
import logging
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..analysis.messages import tr
from ..dap.console_host import ConsoleHost
from ..dap.launching import Console, Launch, Start
from ..dap.stdio import serve
from ..dap.targets import entry_of, replay_of, show_ending, with_input
from ..exec.debug.debugger import Debugger
from ..exec.library.entry import LibraryEntry
from ..exec.library.library import Library
from ..exec.library.search_roots import workspace_around
from ..exec.run import Run
from ..exec.system.threads import in_thread
from ..exec.workflow import Invocation
from . import streams
from .commands import CommandParser
from .output import Output


def _library(directory: Path) -> Library:
    return Library([workspace_around(directory) or directory], directory)


async def _start(run: Run, console: Console, debugger: Debugger) -> int:
    host = ConsoleHost(console)
    run.invocation = replace(await run.entry.workflow().completed(run.invocation, host), debugger=debugger)
    result = await run.result(await in_thread(run.entry.approval), host)
    return show_ending(console, run, result)


class _Launcher:
    def entry_at(self, path: Path) -> LibraryEntry:
        return _library(path.parent).opened(path)

    async def prepare(self, launch: Launch, console: Console) -> Start:
        directory = launch.directory(Path.cwd())
        library = _library(directory)
        if replay := await replay_of(launch, directory, library, console):
            return replay
        entry = await in_thread(lambda: entry_of(launch, directory, library))
        invocation = await in_thread(lambda: with_input(launch, entry, Invocation(directory)))
        return partial(_start, Run(entry, invocation), console)


class _LogHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        streams.write(self.format(record), to="stderr")


def command_line() -> CommandParser:
    parser = CommandParser("debug", epilog=tr("An editor starts this for you."))
    parser.add_argument("--stdio", action="store_true", help=tr("serve even if a workflow is named `debug`"))
    return parser


def main(words: list[str], output: Output) -> int:
    command_line().parse_args(words)
    logging.basicConfig(level=logging.ERROR, handlers=[_LogHandler()])
    asyncio.run(serve(_Launcher()))
