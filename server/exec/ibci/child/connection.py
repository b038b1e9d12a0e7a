"""The program's only way to the user, the models and other programs: requests to the parent process."""

import os
import time
from itertools import count
from threading import Event, RLock, Thread
from typing import Any, BinaryIO

from ..faults import Fault
from ..wire import HEADER_BYTES, decoded, encoded

_FLUSH_SECONDS = 0.02
_HELD_PIECES = 2000
_PIECE_CHARACTERS = 1 << 20
_MAX_WARNINGS = 20


class PendingResponse:
    def __init__(self) -> None:
        self.arrived = Event()
        self.is_fault = False
        self.value: Any = None

    def wait(self) -> Any:
        self.arrived.wait()
        if self.is_fault:
            raise Fault(self.value)
        return self.value


class ParentConnection:
    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        self._incoming = incoming
        self._outgoing = outgoing
        self._numbers = count(1)
        self._waiting: dict[int, PendingResponse] = {}
        self._held: list[str] = []
        self._has_output = Event()
        self._sending = RLock()
        self._warned: set[str] = set()

    def receive(self) -> Any:
        header = self._incoming.read(HEADER_BYTES)
        if len(header) < HEADER_BYTES:
            # The parent is gone, and nobody is left to end an endless loop.
            os._exit(1)
        return decoded(self._incoming.read(int.from_bytes(header)))

    def listen(self) -> None:
        Thread(target=self._flush_in_time, daemon=True).start()
        while True:
            number, is_fault, value = self.receive()
            answer = self._waiting.pop(number)
            answer.is_fault, answer.value = is_fault, value
            answer.arrived.set()

    def write(self, text: str) -> int:
        """Output is sent in batches, as a message for each `print` would cost more than the program."""
        self._held.append(text)
        if len(self._held) > _HELD_PIECES or len(text) > _HELD_PIECES:
            self.flush()
        elif not self._has_output.is_set():
            self._has_output.set()
        return len(text)

    def flush(self) -> None:
        with self._sending:
            size = len(self._held)
            text = "".join(self._held[:size])
            del self._held[:size]
            for start in range(0, len(text), _PIECE_CHARACTERS):
                self._send(encoded((0, "output", (text[start : start + _PIECE_CHARACTERS],))))

    def _flush_in_time(self) -> None:
        while self._has_output.wait():
            time.sleep(_FLUSH_SECONDS)
            self._has_output.clear()
            self.flush()

    def _send(self, message: bytes) -> None:
        with self._sending:
            self._outgoing.write(message)
            self._outgoing.flush()

    def start(self, service: str, *arguments: object) -> PendingResponse:
        number = next(self._numbers)
        message = encoded((number, service, arguments))
        answer = self._waiting[number] = PendingResponse()
        self.flush()
        self._send(message)
        return answer

    def tell(self, notice: str, *arguments: object) -> int:
        """Needs no answer. Gives the bytes sent."""
        message = encoded((0, notice, arguments))
        self._send(message)
        return len(message)

    def ask(self, service: str, *arguments: object) -> Any:
        return self.start(service, *arguments).wait()

    def warn(self, message: str) -> None:
        if message not in self._warned and len(self._warned) < _MAX_WARNINGS:
            self._warned.add(message)
            self.ask("warn", message)

    def permit(self, deed: str) -> None:
        self.ask("permit", deed)
