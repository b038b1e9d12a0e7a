import os
import sys
from io import BufferedReader, TextIOWrapper
from typing import BinaryIO


def take_streams() -> tuple[BufferedReader, BinaryIO]:
    """Moves a protocol to private descriptors, out of reach of a stray `print` and of child processes.

    On Windows, loading a library such as NumPy would also hang while a thread reads standard input.
    """
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if isinstance(sys.stderr, TextIOWrapper):  # noqa: TID251
        # Our parent reads it as UTF-8, whatever the system's code page is.
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")  # noqa: TID251
    return streams
