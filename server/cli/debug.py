"""`intently debug`."""

import asyncio
import logging
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..analysis.errors import UsageError
from ..analysis.fences import printed
from ..analysis.languages import SUFFIXES, is_case
from ..dap.console_host import ConsoleHost
from ..dap.launching import Console, Launch, Start
from ..dap.stdio import serve
from ..exec.cases.debugging import RecordedRun
from ..exec.debug.debugger import Debugger
from ..exec.library.entry import LibraryEntry
from ..exec.library.library import Library
from ..exec.library.search_roots import workspace_around
from ..exec.run import Run
from ..exec.system.paths import is_file, is_folder
from ..exec.system.threads import in_thread
from ..exec.workflow import Invocation
from . import streams
from .commands import CommandParser
from .flags import HelpWanted, read_invocation
from .output import Output


def _library(directory: Path) -> Library:
    return Library([workspace_around(directory) or directory], directory)


def _invocation(launch: Launch, entry: LibraryEntry, directory: Path) -> Invocation:
    args = launch.args
    words = args if isinstance(args, list) else [f"--{name}={value}" for name, value in args.items()]
    try:
        given = read_invocation(entry.title, entry.workflow(), words, ())
    except HelpWanted:
        raise UsageError("Remove `--help` from `args`.") from None
    return replace(given, directory=directory, query=given.query if launch.query is None else launch.query)


def _run_of(launch: Launch, directory: Path) -> Run:
    """A launch configuration may come with a workspace, so a file that it names needs approval."""
    library, target = _library(directory), launch.program or ""
    is_path = target.lower().endswith(SUFFIXES)
    if is_path and not is_file(directory / target):
        raise UsageError(f"There is no file {target}.")
    entry = library.opened(directory / target) if is_path else library.titled(target)
    return Run(entry, _invocation(launch, entry, directory))


async def _start(source: Run | RecordedRun, console: Console, debugger: Debugger) -> int:
    host = ConsoleHost(console)
    if isinstance(source, RecordedRun):
        run, result = source.run, await source.debug(debugger, host)
    else:
        run = source
        run.invocation = replace(run.invocation, debugger=debugger)
        result = await run.result(await in_thread(run.entry.approval), host)
    if run.entry.workflow().output:
        console.say(printed(result), "stdout")
    if summary := run.budget.usage.summary:
        console.say(summary)
    return run.exit_code


class _Launcher:
    def entry_at(self, path: Path) -> LibraryEntry:
        return _library(path.parent).opened(path)

    async def prepare(self, launch: Launch, console: Console) -> Start:
        directory, program = launch.cwd or Path.cwd(), launch.program or ""
        if not is_folder(directory):
            raise UsageError(f"`cwd` names {directory}, which is not a folder.")
        source: Run | RecordedRun
        if launch.trace:
            id_ = None if launch.trace == "last" else launch.trace
            source = await RecordedRun.of_trace(id_, _library(directory))
        elif is_case(program):
            source = await RecordedRun.of_case(directory / program, _library(directory))
        else:
            source = await in_thread(lambda: _run_of(launch, directory))
        return partial(_start, source, console)


class _LogHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        streams.write(self.format(record), to="stderr")


def command_line() -> CommandParser:
    parser = CommandParser("debug", epilog="An editor starts this for you.")
    parser.add_argument("--stdio", action="store_true", help="serve even if a workflow is named `debug`")
    return parser


def main(words: list[str], output: Output) -> int:
    command_line().parse_args(words)
    logging.basicConfig(level=logging.ERROR, handlers=[_LogHandler()])
    asyncio.run(serve(_Launcher()))
