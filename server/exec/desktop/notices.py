"""Desktop notifications."""

import html
import subprocess
import sys

from ..system.processes import find_program

_TIMEOUT_SECONDS = 5
_APPLESCRIPT = "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run"


def notify(title: str, message: str) -> bool:
    """Shows a notification, and returns whether that worked. A failure here must never fail a run."""
    name, *arguments = _command(title, message)
    if (program := find_program(name)) is None:
        return False
    try:
        subprocess.run(
            [program, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=_TIMEOUT_SECONDS,
            check=True,
        )
    except (OSError, ValueError, subprocess.SubprocessError):
        return False
    return True


def _command(title: str, message: str) -> list[str]:
    if sys.platform == "darwin":
        return ["osascript", "-e", _APPLESCRIPT, "--", title, message]
    # notify-send expands backslash escapes in the body, and the desktop then reads it as markup.
    body = html.escape(message, quote=False).replace("\\", "\\\\")
    return ["notify-send", "--app-name=intently", "--", title, body]
