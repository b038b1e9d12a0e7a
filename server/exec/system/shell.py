"""Runs a shell script, and on cancellation ends everything that it started."""

import asyncio
import os
import signal
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE

from ...analysis.errors import IntentlyError
from ...analysis.messages import tr

MAX_OUTPUT_BYTES = 250_000_000
# The script is sent on stdin, because an argument holds only 128 KB. The script itself gets no input.
_LOADER = tr('eval "exec </dev/null; $(command -p cat)"')
# If we get SIGKILL, we cannot clean up, but the pipe closes and this watchdog ends the command. It is forked
# twice, so that a `wait` in the script does not wait for it.
_WATCHDOG = "( (read -r _ </dev/fd/{} || kill -s KILL 0) >/dev/null 2>&1 & ); "


@dataclass(frozen=True)
class Finished:
    status: int
    stdout: str
    stderr: str


def _has_terminal() -> bool:
    """Whether we have a terminal. A command in its own session could not use it to ask for a password."""
    return os.isatty(0) and os.isatty(2)


async def _read(stream: asyncio.StreamReader | None) -> str:
    data = bytearray()
    while stream and (chunk := await stream.read(1 << 16)):
        data += chunk
        if len(data) > MAX_OUTPUT_BYTES:
            raise IntentlyError(
                tr(
                    "The command wrote more than {max_output_bytes:,} bytes. Narrow its output.",
                    max_output_bytes=MAX_OUTPUT_BYTES,
                )
            )
    return data.decode(errors="replace")


def end_with_descendants(pid: int, leads_session: bool) -> None:
    import psutil

    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        for process in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.Error):
                process.kill()
    if leads_session:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


async def run_script(script: str, directory: Path) -> Finished:
    if os.name != "posix" or _has_terminal():
        return await _run(script, directory, None)
    watched, watchdog_pipe = os.pipe()
    try:
        finished = await _run(script, directory, watched)
        # This tells the watchdog that the command's background processes may keep running.
        os.write(watchdog_pipe, b"\n")
        return finished
    finally:
        os.close(watched)
        os.close(watchdog_pipe)


async def _run(script: str, directory: Path, watched: int | None) -> Finished:
    leads_session = watched is not None
    try:
        process = await asyncio.create_subprocess_exec(
            "sh",
            "-c",
            _WATCHDOG.format(watched) * leads_session + _LOADER,
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            cwd=directory,
            start_new_session=leads_session,
            pass_fds=() if watched is None else (watched,),
        )
    except OSError as error:
        raise IntentlyError(
            tr(
                "Could not start `sh` in {directory}: {strerror}. Put `sh` on PATH.",
                directory=directory,
                strerror=error.strerror,
            )
        ) from None
    readers = [asyncio.ensure_future(_read(stream)) for stream in (process.stdout, process.stderr)]
    try:
        assert process.stdin
        process.stdin.write(script.encode())
        process.stdin.close()
        stdout, stderr = await asyncio.gather(*readers)
        return Finished(await process.wait(), stdout, stderr)
    except BaseException:
        end_with_descendants(process.pid, leads_session)
        for reader in readers:
            reader.cancel()
        await asyncio.wait(readers)
        # A process counts as ended only once its pipes are empty.
        with suppress(TimeoutError):
            await asyncio.wait_for(process.communicate(), 1)
        raise
