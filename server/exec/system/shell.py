"""Runs a shell script, and on cancellation ends everything that it started."""

import asyncio
import os
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE
from tempfile import TemporaryFile
from typing import Any

from ...analysis.errors import IntentlyError
from ...analysis.messages import tr
from .console import is_terminal
from .processes import ProcessTree, find_program, start_tree

MAX_OUTPUT_BYTES = 250_000_000
# The script is sent on stdin, because an argument holds only 128 KB. The script itself gets no input.
_LOADER = 'eval "exec </dev/null; $(command -p cat)"'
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
    return is_terminal(0) and is_terminal(2)


async def _read(stream: asyncio.StreamReader | None) -> str:
    data = bytearray()
    while stream and (chunk := await stream.read(1 << 16)):
        data += chunk
        if len(data) > MAX_OUTPUT_BYTES:
            raise IntentlyError(
                tr("The command wrote more than {limit:,} bytes. Narrow its output.", limit=MAX_OUTPUT_BYTES)
            )
    return data.decode(errors="replace")


async def run_script(script: str, directory: Path) -> Finished:
    if sys.platform == "win32":
        return await _run_on_windows(script, directory)
    if (shell := find_program("sh")) is None:
        raise IntentlyError(tr("A `cmd` step needs `sh`, which was not found. Put `sh` on PATH."))
    if _has_terminal():
        return await _finish(await _start(shell, _LOADER, directory, stdin=PIPE), script)
    watched, watchdog_pipe = os.pipe()
    try:
        tree = await _start(
            shell, _WATCHDOG.format(watched) + _LOADER, directory, stdin=PIPE, pass_fds=[watched]
        )
        finished = await _finish(tree, script)
        # This tells the watchdog that the command's background processes may keep running.
        os.write(watchdog_pipe, b"\n")
        return finished
    finally:
        os.close(watched)
        os.close(watchdog_pipe)


async def _run_on_windows(script: str, directory: Path) -> Finished:
    from .git_shell import LOADER, environment_for, find_shell, refuse_code_for_cmd, with_returns_escaped

    refuse_code_for_cmd(script)
    shell = find_shell()
    # From a pipe, the shell's `read` would take one byte at a time.
    with TemporaryFile() as file:
        file.write(with_returns_escaped(script).encode())
        file.seek(0)
        return await _finish(
            await _start(shell, LOADER, directory, stdin=file, env=environment_for(shell)), ""
        )


async def _start(shell: Path, loader: str, directory: Path, **options: Any) -> ProcessTree:
    options |= {"stdout": PIPE, "stderr": PIPE, "cwd": directory}
    try:
        return await start_tree(shell, "-c", loader, "sh", shares_terminal=_has_terminal(), **options)
    except OSError as error:
        raise IntentlyError(
            tr("Could not start `sh` in {directory}: {reason}.", directory=directory, reason=error.strerror)
        ) from None


async def _finish(tree: ProcessTree, piped: str) -> Finished:
    process = tree.process
    readers = [asyncio.ensure_future(_read(stream)) for stream in (process.stdout, process.stderr)]
    try:
        if process.stdin:
            process.stdin.write(piped.encode())
            process.stdin.close()
        stdout, stderr = await asyncio.gather(*readers)
        status = await process.wait()
    except BaseException:
        tree.end()
        for reader in readers:
            reader.cancel()
        await asyncio.wait(readers)
        # A process counts as ended only once its pipes are empty.
        with suppress(TimeoutError):
            await asyncio.wait_for(process.communicate(), 1)
        raise
    tree.release()
    return Finished(status, stdout, stderr)
