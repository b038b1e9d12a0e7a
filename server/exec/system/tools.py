"""Runs an external tool apart from our streams and terminal, and ends it on cancellation."""

import asyncio
import os
import signal
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from subprocess import DEVNULL, PIPE

from ...analysis.errors import IntentlyError
from ...analysis.messages import tr


@dataclass(frozen=True)
class Finished:
    ok: bool
    output: str
    complaint: str


async def run_program(*command: str, environment: Mapping[str, str] | None = None) -> Finished:
    try:
        # In its own session the tool has no terminal to prompt on, and its children can be ended with it.
        process = await asyncio.create_subprocess_exec(
            *command, stdin=DEVNULL, stdout=PIPE, stderr=PIPE, env=environment, start_new_session=True
        )
    except (OSError, ValueError) as error:
        raise IntentlyError(
            tr("`{command}` could not be started: {error}.", command=command[0], error=error)
        ) from None
    try:
        output, complaint = await process.communicate()
    except asyncio.CancelledError:
        with suppress(ProcessLookupError):
            if sys.platform == "win32":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL)
        await process.wait()
        raise
    return Finished(
        ok=process.returncode == 0,
        output=output.decode(errors="replace").strip(),
        complaint=complaint.decode(errors="replace").strip(),
    )
