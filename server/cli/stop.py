"""`intently stop`."""

import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from ..analysis.messages import tr
from ..analysis.text import counted
from .commands import CommandParser
from .output import Output
from .stoppable import markers_folder

GRACE_SECONDS = 3


def command_line() -> CommandParser:
    return CommandParser("stop", epilog=tr("A run with VIBE_SKIP_LOCK set is left alone."))


def _ask_to_stop(process: psutil.Process, marker: Path) -> bool:
    """Returns False if the marker's run is gone, and another process has its pid."""
    if sys.platform == "win32":
        try:
            marker.unlink(missing_ok=True)
        except PermissionError:
            # Windows does not delete a file that is open. The run watches its size.
            marker.write_bytes(b"stop")
            return True
    elif any(Path(file.path) == marker.resolve() for file in process.open_files()):
        process.terminate()
        return True
    return False


def main(words: list[str], output: Output) -> int:
    command_line().parse_args(words)
    runs = []
    for marker in markers_folder().glob("[0-9]*"):
        with suppress(psutil.Error, ValueError):
            if _ask_to_stop(process := psutil.Process(int(marker.name)), marker):
                runs.append((process, marker))
                continue
        marker.unlink(missing_ok=True)
    deadline = time.monotonic() + GRACE_SECONDS
    for process, marker in runs:
        while marker.exists() and time.monotonic() < deadline:
            time.sleep(0.02)
        if marker.exists():
            with suppress(psutil.Error):
                process.kill()
    output.note(tr("Stopped {runs}.", runs=counted(len(runs), "run")) if runs else tr("Nothing is running."))
    return 0
