"""The JSON objects in a response, whether it is server-sent events, JSON lines or one document."""

import codecs
import json
from collections.abc import Iterator
from typing import Any, TypeVar

Json = dict[str, Any]
T = TypeVar("T")

DONE: Json = {"done": True}
"""Represents `data: [DONE]`. Compare it with `is`."""

_IGNORED_FIELDS = (b":", b"event:", b"id:", b"retry:")


class Malformed(Exception):
    """A response is malformed.

    The argument is the received text, which may hold a key, so it is never shown unfiltered.
    """


def field(parent: object, name: str, kind: type[T]) -> T | None:
    """Returns the field's value, or None if the field is missing or null."""
    if isinstance(parent, dict):
        value = parent.get(name)
        if value is None or isinstance(value, kind):
            return value
    raise Malformed(json.dumps(parent, ensure_ascii=False))


def unwrapped(document: object) -> object:
    """Gemini sends an error as an array that holds one object."""
    return document[0] if isinstance(document, list) and len(document) == 1 else document


class EventDecoder:
    def __init__(self) -> None:
        self._line = bytearray()
        self._document = ""

    def feed(self, chunk: bytes) -> Iterator[Json]:
        # We split bytes, because text would also be split at U+2028 and U+0085, which JSON strings may hold.
        for piece in chunk.splitlines(keepends=True):
            self._line += piece
            if piece.endswith((b"\n", b"\r")) and (event := self._end_line()) is not None:
                yield event

    def close(self) -> Iterator[Json]:
        """Yields the remaining objects. An incomplete last object is dropped, so the reply is unfinished."""
        is_object = bool(self._document) or _payload(self._line).startswith(b"{")
        try:
            event = self._end_line()
        except Malformed:
            if is_object:
                return
            raise
        if event is not None:
            yield event

    def _end_line(self) -> Json | None:
        payload = _payload(self._line)
        self._line.clear()
        if not payload:
            return None
        if payload == b"[DONE]":
            return DONE
        try:
            text = self._document + payload.decode()
            event = json.loads(text)
        except json.JSONDecodeError as error:
            if error.pos < len(text):
                raise Malformed(text) from None
            self._document = text + "\n"
            return None
        except (ValueError, RecursionError):
            raise Malformed(payload.decode(errors="replace")) from None
        self._document = ""
        if not isinstance(event := unwrapped(event), dict):
            raise Malformed(text)
        return event


def _payload(line: bytearray) -> bytes:
    text = bytes(line).removeprefix(codecs.BOM_UTF8).strip()
    if text.startswith(_IGNORED_FIELDS):
        return b""
    # Only llama.cpp sends this field.
    if text.startswith(b"error:"):
        return b'{"error":%b}' % text.removeprefix(b"error:")
    return text.removeprefix(b"data:").lstrip()
