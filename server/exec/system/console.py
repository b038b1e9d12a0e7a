"""Tells a terminal from other streams, and reads the lines that are typed or piped."""

import os
import sys

if sys.platform == "win32":
    from . import windows

_LONGEST_CONSOLE_LINE = 1 << 16


def is_terminal(descriptor: int) -> bool:
    if sys.platform == "win32":
        # There, `isatty` is also true for NUL.
        return os.isatty(descriptor) and windows.console_mode(descriptor) is not None
    return os.isatty(descriptor)


def enable_colour(terminal: int) -> bool:
    """Returns whether the terminal now understands escape codes. Windows' console must be told to."""
    if sys.platform == "win32":
        return windows.enable_colour(terminal)
    return True


def open_keyboard() -> int:
    """Opens the terminal, wherever standard input comes from. Raises OSError."""
    return os.open("CONIN$", os.O_RDWR) if sys.platform == "win32" else os.open("/dev/tty", os.O_RDONLY)


def read_line(descriptor: int) -> str | None:
    """Returns None at the end of input.

    The read is unbuffered, because a thread that still waits on `sys.stdin` would crash Python at exit.
    """
    # Only a file object gets UTF-8 from the Windows console, which gives one line for each read.
    size = _LONGEST_CONSOLE_LINE if sys.platform == "win32" and is_terminal(descriptor) else 1
    line = bytearray()
    with open(descriptor, "rb", buffering=0, closefd=False) as stream:
        while not line.endswith(b"\n") and (data := stream.read(size)):
            line += data
    return line.decode(errors="replace").removesuffix("\n").removesuffix("\r") if line else None
