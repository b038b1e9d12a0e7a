"""Runs a job in a process of its own, so that no loop or crash of a program can harm the caller."""

import asyncio
import os
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ....analysis.errors import IntentlyError
from ...host import Host
from ...models.provider import Activity
from ...system.paths import is_folder
from ...system.shell import end_with_descendants
from ..faults import Fault
from ..wire import HEADER_BYTES, Job, decoded, encoded

Service = Callable[..., Awaitable[object]]
Notices = Mapping[str, Callable[..., None]]
_LAST_WORDS_SECONDS = 0.5


class ProgramFailed(IntentlyError):
    """Its message is the report of an exception that nothing caught."""


class _Conversation:
    def __init__(self, process: Process, services: Mapping[str, Service], notices: Notices) -> None:
        assert process.stdin
        assert process.stdout
        self._process, self._outgoing, self._incoming = process, process.stdin, process.stdout
        self._services = services
        self._notices = notices

    async def _answer(self, number: int, service: str, arguments: tuple[Any, ...]) -> None:
        try:
            answer = (number, False, await self._services[service](*arguments))
        except Fault as fault:
            answer = (number, True, str(fault))
        try:
            message = encoded(answer)
        except ValueError as error:
            message = encoded((number, True, f"The answer is too large: {error}."))
        self._outgoing.write(message)

    async def _listen(self, tasks: asyncio.TaskGroup) -> tuple[str | None, dict[str, object]]:
        answering: set[asyncio.Task[None]] = set()
        with suppress(asyncio.IncompleteReadError):
            while True:
                size = int.from_bytes(await self._incoming.readexactly(HEADER_BYTES))
                number, service, arguments = decoded(await self._incoming.readexactly(size))
                if number == 0:
                    self._notices[service](*arguments)
                elif service == "finish":
                    for task in answering:
                        task.cancel()
                    return arguments[0], arguments[1]
                else:
                    answering.add(task := tasks.create_task(self._answer(number, service, arguments)))
                    task.add_done_callback(answering.discard)
        code = await self._process.wait()
        cause = f"signal {-code}" if code < 0 else f"exit code {code}"
        raise ProgramFailed(
            f"The program's process ended early, with {cause}. A plugin crashed, or memory ran out."
        )

    async def hold(self, job: Job) -> dict[str, object]:
        try:
            self._outgoing.write(encoded(job))
        except ValueError as error:
            raise ProgramFailed(f"The program cannot start: {error}.") from None
        try:
            async with asyncio.TaskGroup() as tasks:
                report, data = await self._listen(tasks)
        except ExceptionGroup as group:
            raise group.exceptions[0] from None
        if report is not None:
            raise ProgramFailed(report)
        return data


async def _relay(errors: asyncio.StreamReader, host: Host) -> None:
    """What a plugin writes to standard error."""
    while chunk := await errors.read(1 << 16):
        host.report(Activity(chunk.decode(errors="replace").rstrip(), is_notable=True))


async def run_job(
    job: Job, services: Mapping[str, Service], notices: Notices, host: Host, directory: Path
) -> dict[str, object]:
    """A child's data variables. Cancelling it ends the process and all that it started."""
    leads_session = os.name == "posix"
    # With -P, a `json.py` in the current folder is not imported in place of Python's.
    command = (sys.executable, "-P", "-m", "intently.exec.ibci.child")
    process = await asyncio.create_subprocess_exec(
        *command,
        stdin=PIPE,
        stdout=PIPE,
        stderr=PIPE,
        start_new_session=leads_session,
        cwd=directory if is_folder(directory) else None,
    )
    assert process.stderr
    relay = asyncio.create_task(_relay(process.stderr, host))
    try:
        return await _Conversation(process, services, notices).hold(job)
    finally:
        end_with_descendants(process.pid, leads_session)
        assert process.stdout
        # A process counts as ended only once its pipes are empty.
        rest = [relay, asyncio.create_task(process.stdout.read()), asyncio.create_task(process.wait())]
        for task in (await asyncio.wait(rest, timeout=_LAST_WORDS_SECONDS))[1]:
            task.cancel()
