"""Serves one debug session on standard input and output."""

import asyncio
import json
import os
import signal
from collections.abc import Iterator
from contextlib import suppress
from http.client import HTTPException, parse_headers
from io import BufferedReader
from threading import Thread
from typing import NoReturn

from ..exec.system.language import use_language
from ..exec.system.stdio import take_streams
from .launching import Json, Launcher
from .session import DebugSession


def _messages(stream: BufferedReader) -> Iterator[Json]:
    """It ends with the stream, or at anything that is not a message."""
    with suppress(OSError, ValueError, HTTPException):
        while size := parse_headers(stream)["Content-Length"]:
            if isinstance(message := json.loads(stream.read(int(size))), dict):
                yield message


def _follow_locale(message: Json) -> None:
    """Only this adapter owns its process. Inside the language server, the language is that server's."""
    if message.get("command") == "initialize" and isinstance(arguments := message.get("arguments"), dict):
        locale = arguments.get("locale")
        use_language(locale if isinstance(locale, str) else None)


async def serve(launcher: Launcher) -> NoReturn:
    incoming, outgoing = take_streams()

    def send(message: Json) -> None:
        body = json.dumps(message).encode()
        # A run still reports as it is cancelled, when the editor may be gone.
        with suppress(OSError):
            outgoing.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
            outgoing.flush()

    def listen() -> None:
        for message in _messages(incoming):
            _follow_locale(message)
            loop.call_soon_threadsafe(session.receive, message)
        loop.call_soon_threadsafe(session.has_ended.set)

    loop, session = asyncio.get_running_loop(), DebugSession(send, launcher)
    with suppress(NotImplementedError, AttributeError):
        for ending in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            loop.add_signal_handler(ending, session.has_ended.set)
    Thread(target=listen, daemon=True).start()
    await session.has_ended.wait()
    await session.close()
    # The thread that reads standard input cannot be interrupted, and would hold up an ordinary exit.
    os._exit(0)
