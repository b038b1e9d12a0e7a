"""The child's end of the wire. It is the only way to the user, the models and other programs."""

import os
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import count
from threading import Event, RLock, Thread
from typing import Any, BinaryIO, Concatenate, Generic, ParamSpec, TypeVar, cast

from ....analysis.errors import Explanation
from ....analysis.messages import tr
from ..faults import Fault
from ..wire import (
    HEADER_BYTES,
    AnswerFrame,
    ChildFrame,
    DebugFrame,
    Ending,
    ErrorParts,
    Job,
    Notifications,
    Requests,
    ResponseFrame,
    decoded,
    encoded,
)
from .looking import Looking, Refused

P = ParamSpec("P")
R = TypeVar("R")

_FLUSH_SECONDS = 0.02
_HELD_PIECES = 2000
_PIECE_CHARACTERS = 1 << 20
_MAX_WARNINGS = 20


class PendingResponse(Generic[R]):
    def __init__(self) -> None:
        self._arrived = Event()
        self._is_fault = False
        self._value: object = None
        self._listeners: list[Callable[[], None]] = []

    def resolve(self, value: object, is_fault: bool) -> None:
        self._value, self._is_fault = value, is_fault
        self._arrived.set()
        self._tell_listeners()

    @property
    def has_arrived(self) -> bool:
        return self._arrived.is_set()

    def on_arrival(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)
        if self._arrived.is_set():
            self._tell_listeners()

    def _tell_listeners(self) -> None:
        """Two threads may do this at once. Each listener is still called only once."""
        with suppress(IndexError):
            while True:
                self._listeners.pop()()

    def wait(self) -> R:
        self._arrived.wait()
        if self._is_fault:
            message, explanation = cast(ErrorParts, self._value)
            raise Fault(message, Explanation(*explanation))
        return cast(R, self._value)


class ParentConnection:
    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        self._incoming = incoming
        self._outgoing = outgoing
        self._numbers = count(1)
        self._waiting: dict[int, PendingResponse[Any]] = {}
        self._held: list[str] = []
        self._has_output = Event()
        self._sending = RLock()
        self._warned: set[str] = set()
        self.looking = Looking()
        self.job: Job = self._receive()

    def _receive(self) -> Any:
        header = self._incoming.read(HEADER_BYTES)
        if len(header) < HEADER_BYTES:
            # The parent is gone, so nobody else could end an endless loop.
            os._exit(1)
        return decoded(self._incoming.read(int.from_bytes(header)))

    def listen(self, debug: Callable[[DebugFrame], None] | None) -> None:
        Thread(target=self._flush_in_time, daemon=True).start()
        while True:
            frame: ResponseFrame | DebugFrame = self._receive()
            if frame[1] == "query" or frame[1] == "watch":
                assert debug
                debug(frame)
            else:
                self._waiting.pop(frame[0]).resolve(frame[2], frame[1] == "fault")

    def write(self, text: str) -> int:
        """Output is sent in batches, because a message for each `print` would cost more than the program."""
        self._held.append(text)
        if len(self._held) > _HELD_PIECES or len(text) > _HELD_PIECES:
            self.flush()
        elif not self._has_output.is_set():
            self._has_output.set()
        return len(text)

    def flush(self) -> None:
        if self.looking.is_active:
            self._held.clear()  # Only a copy of the process prints while it looks.
            return
        with self._sending:
            size = len(self._held)
            text = "".join(self._held[:size])
            del self._held[:size]
            for start in range(0, len(text), _PIECE_CHARACTERS):
                self.notify(Notifications.output, text[start : start + _PIECE_CHARACTERS])

    def _flush_in_time(self) -> None:
        while self._has_output.wait():
            time.sleep(_FLUSH_SECONDS)
            self._has_output.clear()
            self.flush()

    def _send(self, frame: ChildFrame) -> int:
        message = encoded(frame)
        with self._sending:
            self._outgoing.write(message)
            self._outgoing.flush()
        return len(message)

    def start(
        self,
        method: Callable[Concatenate[Requests, P], Awaitable[R]],
        /,
        *arguments: P.args,
        **named: P.kwargs,
    ) -> PendingResponse[R]:
        assert not named
        if self.looking.is_active:
            raise Refused(tr("This would reach outside the program, and the debugger only looks."))
        number = next(self._numbers)
        response = self._waiting[number] = PendingResponse[R]()
        self.flush()
        self._send(("request", number, method.__name__, arguments))
        return response

    def request(
        self,
        method: Callable[Concatenate[Requests, P], Awaitable[R]],
        /,
        *arguments: P.args,
        **named: P.kwargs,
    ) -> R:
        return self.start(method, *arguments, **named).wait()

    def notify(
        self, method: Callable[Concatenate[Notifications, P], None], /, *arguments: P.args, **named: P.kwargs
    ) -> int:
        """Returns the number of bytes that were sent."""
        assert not named
        return 0 if self.looking.is_active else self._send(("notification", method.__name__, arguments))

    def answer(self, frame: AnswerFrame) -> None:
        self._send(frame)

    def end(self, ending: Ending) -> None:
        self.flush()
        self._send(("end", ending))

    def warn(self, message: str) -> None:
        if message not in self._warned and len(self._warned) < _MAX_WARNINGS and not self.looking.is_active:
            self._warned.add(message)
            self.request(Requests.warn, message)
