import os
from io import BufferedReader
from typing import BinaryIO


def take_streams() -> tuple[BufferedReader, BinaryIO]:
    """Moves a protocol to private descriptors, out of reach of a stray `print` and of child processes."""
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return streams
