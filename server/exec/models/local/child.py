"""The worker process, seen from its parent."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Self

from ..provider import Activity, Listener, ModelError, Reply
from .messages import Failure, Job, Message, Partial, Ready, decode, encode

_WORKER = f"{__package__}.worker"
_LONGEST_MESSAGE = 2**26
_KEPT_ERROR_BYTES = 2048


class Child:
    def __init__(self, model: str, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout and process.stderr
        self._model = model
        self._process = process
        self._jobs = process.stdin
        self._answers = process.stdout
        self._last_error_line = asyncio.create_task(_last_line(process.stderr))

    @classmethod
    async def start(cls, model: str) -> Self:
        # -P keeps the working directory, which may be a stranger's repository, off the import path.
        command = [sys.executable, "-P", "-m", _WORKER, model]
        pipe = asyncio.subprocess.PIPE
        try:
            process = await asyncio.create_subprocess_exec(
                *command,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                limit=_LONGEST_MESSAGE,
                # Ctrl-C goes to the parent alone, which then ends the worker.
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            raise ModelError(f"Cannot start a process for the local model {model!r}: {error}.") from error
        return cls(model, process)

    @property
    def is_running(self) -> bool:
        return self._process.returncode is None

    async def wait_until_ready(self, listener: Listener) -> None:
        message = await self._receive(listener)
        if isinstance(message, Failure):
            raise ModelError(message.message)
        assert isinstance(message, Ready)

    async def ask(
        self, job: Job, listener: Listener, watcher: Callable[[str], None] | None = None
    ) -> Reply | Failure:
        # If the worker has ended, the next read reports the reason.
        with suppress(ConnectionError):
            self._jobs.write(encode(job))
            await self._jobs.drain()
        while isinstance(message := await self._receive(listener), Partial):
            if watcher:
                watcher(message.text)
        assert isinstance(message, Reply | Failure)
        return message

    async def stop(self) -> None:
        with suppress(ProcessLookupError):
            self._process.kill()
        self._jobs.close()
        await self._process.wait()
        await asyncio.wait([self._last_error_line])

    async def _receive(self, listener: Listener) -> Message:
        while (line := await self._answers.readline()).endswith(b"\n"):
            message = decode(line)
            if not isinstance(message, Activity):
                return message
            listener(message)
        raise ModelError(await self._exit_reason())

    async def _exit_reason(self) -> str:
        status = await self._process.wait()
        subject = f"The process that runs the local model {self._model}"
        if status < 0:
            return (
                f"{subject} was ended by signal {-status}. "
                "If the machine ran out of memory, give it less text or choose a smaller model."
            )
        return f"{subject} ended with status {status}: {await self._last_error_line or 'it gave no reason'}"


async def _last_line(stream: asyncio.StreamReader) -> str:
    """Returns the last line. It reads to the end, so that the writer never blocks on a full pipe."""
    tail = b""
    while chunk := await stream.read(_KEPT_ERROR_BYTES):
        tail = (tail + chunk)[-_KEPT_ERROR_BYTES:]
    return tail.decode(errors="replace").strip().rpartition("\n")[2]
