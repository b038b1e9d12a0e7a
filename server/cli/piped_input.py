"""Tells whether text waits on standard input, without taking it from a script that reads it after us."""

import os
import stat
import sys
from contextlib import suppress


def has_unread_input() -> bool:
    with suppress(OSError):
        status = os.fstat(0)
        if stat.S_ISREG(status.st_mode):
            return os.lseek(0, 0, os.SEEK_CUR) < status.st_size
        if sys.platform == "win32":
            from ..exec.system.windows import bytes_in_pipe

            return stat.S_ISFIFO(status.st_mode) and bytes_in_pipe(0) > 0
        elif not os.isatty(0):  # noqa: RET505 (mypy skips only a branch for another system)
            import fcntl
            import termios

            return any(fcntl.ioctl(0, termios.FIONREAD, bytes(4)))
    return False
