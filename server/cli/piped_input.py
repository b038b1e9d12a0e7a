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
        if sys.platform != "win32" and not os.isatty(0):
            import fcntl
            import termios

            return any(fcntl.ioctl(0, termios.FIONREAD, bytes(4)))
    return False
