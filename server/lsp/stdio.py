"""Serves on standard input and output, and ends with the editor."""

import asyncio
import logging
import os
import signal
import sys
import threading
from contextlib import suppress
from io import BufferedReader
from typing import NoReturn

from pygls.io_ import StdoutWriter, run_async

from ..exec.system.stdio import take_streams
from .core.outgoing import LogFormatter
from .server import create_session


class _Writer(StdoutWriter):
    def write(self, data: bytes) -> None:
        # Runs still report as they are cancelled, when the editor may be gone.
        with suppress(OSError):
            super().write(data)


class _Reader:
    """Reads on one thread, in large pieces. The pygls reader changes threads three times per message."""

    def __init__(self, stream: BufferedReader) -> None:
        self._buffer = asyncio.StreamReader(limit=sys.maxsize)
        threading.Thread(target=self._fill, args=(stream, asyncio.get_running_loop()), daemon=True).start()

    def _fill(self, stream: BufferedReader, loop: asyncio.AbstractEventLoop) -> None:
        with suppress(OSError):
            while data := stream.read1(1 << 16):
                loop.call_soon_threadsafe(self._buffer.feed_data, data)
        loop.call_soon_threadsafe(self._buffer.feed_eof)

    async def readline(self) -> bytes:
        return await self._buffer.readline()

    async def readexactly(self, n: int) -> bytes:
        # The last request's handler must start, and take its snapshot, before the next message changes it.
        await asyncio.sleep(0)
        try:
            return await self._buffer.readexactly(n)
        except asyncio.IncompleteReadError:
            return b""


async def _serve() -> NoReturn:
    incoming, outgoing = take_streams()
    session = create_session()
    protocol = session.server.protocol
    protocol.set_writer(_Writer(outgoing))
    with suppress(NotImplementedError, AttributeError):
        for ending in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(ending, session.has_ended.set)
    listening = asyncio.ensure_future(run_async(threading.Event(), _Reader(incoming), protocol))
    listening.add_done_callback(lambda _: session.has_ended.set())
    await session.has_ended.wait()
    await session.end_tasks()
    sys.stderr.flush()
    # The thread that reads standard input cannot be interrupted, and would hold up an ordinary exit.
    os._exit(0 if session.was_shut_down else 1)


def serve() -> NoReturn:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(LogFormatter(logging.BASIC_FORMAT))
    # At INFO pygls would log every message whole.
    logging.basicConfig(level=logging.ERROR, handlers=[handler])
    # While a job runs, the event loop waits this long for the interpreter after each system call.
    sys.setswitchinterval(0.001)
    asyncio.run(_serve())
