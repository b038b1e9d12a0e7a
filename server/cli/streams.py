"""The only way to stdout and stderr.

Here keys are hidden and our messages are translated, in everything but a workflow's own result.
"""

import errno
import io
import json
import os
import sys
from typing import Any, Literal

from ..analysis.messages import localized
from ..exec.system import console

Stream = Literal["stdout", "stderr"]


def without_keys(data: Any) -> Any:
    """Takes text or plain data. It is for a report that goes to a file, which stays in English."""
    from ..exec.system.secrets import current_secrets, map_texts

    return map_texts(data, current_secrets().hide)


def for_display(data: Any) -> Any:
    """Takes text or plain data. Use it before text is escaped, measured or cut."""
    from ..exec.system.secrets import map_texts

    return without_keys(map_texts(data, localized))


def write_exactly(text: str, end: str = "\n", to: Stream = "stdout") -> None:
    """Hides nothing. It is for the user's own data, and for fixed text that must appear quickly."""
    try:
        print(text, end=end, file=getattr(sys, to), flush=True)
    except OSError as error:
        # This is how Windows says that the pipe's reader has gone.
        if os.name == "nt" and error.errno == errno.EINVAL:
            raise BrokenPipeError from None
        raise


def write(text: str, end: str = "\n", to: Stream = "stdout") -> None:
    write_exactly(for_display(text), end, to)


def write_json(data: object) -> None:
    write_exactly(json.dumps(for_display(data), ensure_ascii=False, indent=2))


def is_terminal(stream: Stream) -> bool:
    file = getattr(sys, stream)
    return bool(file.isatty()) and console.is_terminal(file.fileno())


def shows_colour(stream: Stream) -> bool:
    return is_terminal(stream) and console.enable_colour(getattr(sys, stream).fileno())


def discard_stdout() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _report_crash(_: object, error: BaseException, __: object) -> None:
    import traceback

    write("".join(traceback.format_exception(error)), end="", to="stderr")


def prepare() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        # Python gives None for a stream that our parent has closed.
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode, encoding="utf-8"))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="")
    sys.excepthook = _report_crash
