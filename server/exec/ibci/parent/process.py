"""Runs a job in a process of its own, so that no loop or crash of a program can harm the caller."""

import asyncio
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from ....analysis.errors import Explanation, LocatedError
from ....analysis.messages import tr
from ...host import Host
from ...models.provider import Activity
from ...system.paths import is_folder
from ...system.processes import start_tree
from ..faults import Fault
from ..wire import (
    HEADER_BYTES,
    AnswerFrame,
    ChildFrame,
    Ending,
    Job,
    Notifications,
    Requests,
    ResponseFrame,
    decoded,
    encoded,
)

# With -P, a `json.py` in the current folder is not imported in place of Python's.
CHILD_COMMAND = (sys.executable, "-P", "-m", "intently.exec.ibci.child")
_DRAIN_SECONDS = 0.5


class ProgramFailed(LocatedError):
    """Its message is the report of an exception that nothing caught."""


class DebugChannel(Protocol):
    def open(self, write: Callable[[bytes], None]) -> None:
        """The job has been sent, and the program waits for its first `Watch`."""

    def receive(self, answer: AnswerFrame) -> None: ...

    async def before_abort(self, error: Exception) -> None:
        """This error of a request is about to end the process."""

    def close(self) -> None: ...


class _ChildConnection:
    def __init__(
        self, process: Process, requests: Requests, notifications: Notifications, debug: DebugChannel | None
    ) -> None:
        assert process.stdin
        assert process.stdout
        self._process, self._outgoing, self._incoming = process, process.stdin, process.stdout
        self._requests = requests
        self._notifications = notifications
        self._debug = debug

    async def _respond(self, number: int, method: str, arguments: tuple[object, ...]) -> None:
        response: ResponseFrame
        try:
            response = (number, "result", await getattr(self._requests, method)(*arguments))
        except Fault as fault:
            response = (number, "fault", (str(fault), tuple(fault.explanation)))
        except Exception as error:
            if self._debug:
                await self._debug.before_abort(error)
            raise
        try:
            message = encoded(response)
        except ValueError as error:
            problem = tr("The answer is too large: {error}.", error=error)
            message = encoded((number, "fault", (problem, tuple(Explanation(problem)))))
        self._outgoing.write(message)

    async def _listen(self, tasks: asyncio.TaskGroup) -> Ending:
        responding: set[asyncio.Task[None]] = set()
        with suppress(asyncio.IncompleteReadError):
            while True:
                size = int.from_bytes(await self._incoming.readexactly(HEADER_BYTES))
                frame: ChildFrame = decoded(await self._incoming.readexactly(size))
                if frame[0] == "notification":
                    getattr(self._notifications, frame[1])(*frame[2])
                elif frame[0] == "request":
                    responding.add(task := tasks.create_task(self._respond(*frame[1:])))
                    task.add_done_callback(responding.discard)
                elif frame[0] == "answer":
                    assert self._debug
                    self._debug.receive(frame)
                else:
                    for task in responding:
                        task.cancel()
                    return frame[1]
        code = await self._process.wait()
        cause = tr("signal {number}", number=-code) if code < 0 else tr("exit code {code}", code=code)
        raise ProgramFailed(
            tr(
                "The program's process ended early, with {cause}. A plugin crashed, or memory ran out.",
                cause=cause,
            )
        )

    async def run(self, job: Job) -> Ending:
        try:
            self._outgoing.write(encoded(job))
        except ValueError as error:
            raise ProgramFailed(tr("The program cannot start: {error}.", error=error)) from None
        if self._debug:
            self._debug.open(self._outgoing.write)
        try:
            async with asyncio.TaskGroup() as tasks:
                ending = await self._listen(tasks)
        except ExceptionGroup as group:
            raise group.exceptions[0] from None
        finally:
            if self._debug:
                self._debug.close()
        if ending["error"] is not None:
            report, explanation = ending["error"]
            raise ProgramFailed(report, Explanation(*explanation))
        return ending


async def _relay(errors: asyncio.StreamReader, host: Host) -> None:
    """Shows what a plugin writes to standard error."""
    while chunk := await errors.read(1 << 16):
        host.report(Activity(chunk.decode(errors="replace").rstrip(), is_notable=True))


async def run_job(
    job: Job,
    requests: Requests,
    notifications: Notifications,
    host: Host,
    directory: Path,
    debug: DebugChannel | None,
) -> Ending:
    """Returns how the program ended, or raises if it failed.

    Cancelling this ends the process and all that it started."""
    cwd = directory if is_folder(directory) else None
    tree = await start_tree(*CHILD_COMMAND, stdin=PIPE, stdout=PIPE, stderr=PIPE, cwd=cwd)
    process = tree.process
    assert process.stderr
    relay = asyncio.create_task(_relay(process.stderr, host))
    try:
        return await _ChildConnection(process, requests, notifications, debug).run(job)
    finally:
        tree.end()
        assert process.stdout
        # A process counts as ended only once its pipes are empty.
        rest = [relay, asyncio.create_task(process.stdout.read()), asyncio.create_task(process.wait())]
        for task in (await asyncio.wait(rest, timeout=_DRAIN_SECONDS))[1]:
            task.cancel()
