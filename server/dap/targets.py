"""Finds what a launch configuration names, and its input."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from ..analysis.errors import UsageError
from ..analysis.fences import printed
from ..analysis.languages import SUFFIXES, is_case
from ..analysis.messages import tr
from ..exec.cases.debugging import RecordedRun
from ..exec.debug.debugger import Debugger
from ..exec.flags import HelpWanted, read_invocation
from ..exec.library.entry import LibraryEntry
from ..exec.library.library import Library
from ..exec.run import Run
from ..exec.system.paths import is_file
from ..exec.workflow import Invocation
from .console_host import ConsoleHost
from .launching import Console, Launch, Start


def file_of(launch: Launch, directory: Path) -> Path | None:
    """Returns None if the launch names no file."""
    target = launch.program or ""
    return directory / target if target.lower().endswith(SUFFIXES) else None


def entry_of(launch: Launch, directory: Path, library: Library) -> LibraryEntry:
    """A launch configuration may come with a workspace, so a file that it names needs approval."""
    path = file_of(launch, directory)
    if path and not is_file(path) and library.setup.buffer(path) is None:
        raise UsageError(tr("There is no file {program}.", program=launch.program))
    return library.opened(path) if path else library.titled(launch.program or "")


def with_input(launch: Launch, entry: LibraryEntry, invocation: Invocation) -> Invocation:
    """The launch's query and args replace those of the invocation."""
    args = launch.args
    words = args if isinstance(args, list) else [f"--{name}={value}" for name, value in args.items()]
    try:
        given = read_invocation(entry.title, entry.workflow(), words, ())
    except HelpWanted:
        raise UsageError(tr("Remove `--help` from `args`.")) from None
    query = next((one for one in (launch.query, given.query) if one is not None), invocation.query)
    return replace(invocation, query=query, args={**invocation.args, **given.args})


def show_ending(console: Console, run: Run, result: str | None) -> int:
    """Returns the exit code. `result` is None if the user gets it in another way."""
    if result is not None and run.entry.workflow().output:
        console.say(printed(result), "stdout")
    if summary := run.budget.usage.summary:
        console.say(summary)
    return run.exit_code


async def _replay(recorded: RecordedRun, console: Console, debugger: Debugger) -> int:
    return show_ending(console, recorded.run, await recorded.debug(debugger, ConsoleHost(console)))


async def replay_of(launch: Launch, directory: Path, library: Library, console: Console) -> Start | None:
    """Returns None unless the launch names a past run or a case. Their results go only to the console."""
    if launch.trace:
        recorded = await RecordedRun.of_trace(None if launch.trace == "last" else launch.trace, library)
    elif launch.program and is_case(launch.program):
        recorded = await RecordedRun.of_case(directory / launch.program, library)
    else:
        return None
    return partial(_replay, recorded, console)
