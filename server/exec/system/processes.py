"""Finds programs, and starts a process so that it can be ended with all that it has started."""

import asyncio
import os
import signal
import subprocess
import sys
from asyncio.subprocess import Process
from contextlib import suppress
from pathlib import Path
from typing import Any

from .paths import is_file

if sys.platform == "win32":
    from .windows import CREATE_SUSPENDED, JobObject


def find_program(name: str) -> Path | None:
    """Searches PATH, but never the working folder, which may be a stranger's.

    Windows would look there first, and so would `shutil.which`.
    """
    file = f"{name}.exe" if sys.platform == "win32" else name
    paths = (Path(folder.strip('"'), file) for folder in os.get_exec_path())
    return next(
        (path for path in paths if path.is_absolute() and is_file(path) and os.access(path, os.X_OK)), None
    )


def without_terminal() -> dict[str, Any]:
    """Returns the options of `Popen` for a process that gets no Ctrl+C and cannot prompt on our terminal."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NO_WINDOW}
    return {"start_new_session": True}


class ProcessTree:
    """A process and its descendants. Its owner calls `end` or `release`, once."""

    def __init__(self, process: Process, leads_session: bool) -> None:
        self.process = process
        self._leads_session = leads_session
        if sys.platform == "win32":
            import psutil

            try:
                self._job = JobObject(process.pid)
            except OSError:
                process.kill()
                raise
            psutil.Process(process.pid).resume()

    def end(self) -> None:
        if sys.platform == "win32":
            self._job.end()
        else:
            import psutil

            with suppress(psutil.Error):
                parent = psutil.Process(self.process.pid)
                for process in [parent, *parent.children(recursive=True)]:
                    with suppress(psutil.Error):
                        process.kill()
            if self._leads_session:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self.process.pid, signal.SIGKILL)

    def release(self) -> None:
        """Lets the descendants that are left keep running."""
        if sys.platform == "win32":
            self._job.release()


async def start_tree(*command: str | Path, shares_terminal: bool = False, **options: Any) -> ProcessTree:
    """`options` are those of `Popen`."""
    options |= {} if shares_terminal else without_terminal()
    if sys.platform == "win32":
        # The process must be in its job before it can start another.
        options["creationflags"] = options.get("creationflags", 0) | CREATE_SUSPENDED
    return ProcessTree(await asyncio.create_subprocess_exec(*command, **options), not shares_terminal)
