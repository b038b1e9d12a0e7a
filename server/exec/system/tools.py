"""Runs an external tool apart from our streams and terminal, and ends it on cancellation."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from subprocess import DEVNULL, PIPE

from ...analysis.errors import IntentlyError
from ...analysis.messages import tr
from .processes import find_program, start_tree


@dataclass(frozen=True)
class Finished:
    ok: bool
    output: str
    complaint: str


async def run_program(name: str, *arguments: str, environment: Mapping[str, str] | None = None) -> Finished:
    if (program := find_program(name)) is None:
        raise IntentlyError(tr("`{name}` could not be started: it is not on PATH.", name=name))
    try:
        tree = await start_tree(program, *arguments, stdin=DEVNULL, stdout=PIPE, stderr=PIPE, env=environment)
    except (OSError, ValueError) as error:
        raise IntentlyError(tr("`{name}` could not be started: {error}.", name=name, error=error)) from None
    process = tree.process
    try:
        output, complaint = await process.communicate()
    except asyncio.CancelledError:
        tree.end()
        await process.wait()
        raise
    tree.release()
    return Finished(
        ok=process.returncode == 0,
        output=output.decode(errors="replace").strip(),
        complaint=complaint.decode(errors="replace").strip(),
    )
