"""Tells the parent what the program reads and does, or in a replay takes the outcome from it instead."""

import io
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any

from ..faults import Fault
from .connection import ParentConnection

Function = Callable[..., object]
_MAX_DEPTH = 50
_CHARACTERS_AROUND_A_RECORD = 500


def packed(value: object, depth: int = 0) -> Any:
    """As JSON and YAML can hold it. An object is only named."""
    if value is None or type(value) in (str, bool, int, float):
        return value
    if depth < _MAX_DEPTH and isinstance(value, list | tuple):
        items = [packed(item, depth + 1) for item in value]
        return items if isinstance(value, list) else {"$tuple": items}
    if depth < _MAX_DEPTH and isinstance(value, dict):
        if all(isinstance(key, str) and not key.startswith("$") for key in value):
            return {key: packed(item, depth + 1) for key, item in value.items()}
        return {"$pairs": [[packed(key, depth + 1), packed(item, depth + 1)] for key, item in value.items()]}
    return "‹an object›"


def unpacked(data: Any) -> Any:
    match data:
        case {"$tuple": list(items)}:
            return tuple(map(unpacked, items))
        case {"$pairs": list(pairs)}:
            return {unpacked(key): unpacked(item) for key, item in pairs}
        case dict():
            return {key: unpacked(item) for key, item in data.items()}
    return list(map(unpacked, data)) if isinstance(data, list) else data


class _Tee(io.StringIO):
    def __init__(self) -> None:
        super().__init__()
        self._screen = sys.stdout

    def write(self, text: str) -> int:
        self._screen.write(text)
        return super().write(text)

    def flush(self) -> None:
        self._screen.flush()


class Happenings:
    def __init__(
        self, parent: ParentConnection, place: Callable[[], tuple[str, int]], room: int, is_replay: bool
    ) -> None:
        self.is_replay = is_replay
        self._parent = parent
        self._place = place
        self._room = room
        self._is_inside = False

    def _tell(self, *arguments: object) -> None:
        """Only until the trace is full, so that a hot loop soon runs at full speed."""
        self._room -= self._parent.tell("happened", *arguments) + _CHARACTERS_AROUND_A_RECORD
        if self._room <= 0:
            self._parent.tell("overflow")

    def journalled(
        self, kind: str, name: str, function: Function, shown: int | None = None, prints: bool = False
    ) -> Function:
        """Only the first `shown` arguments are recorded."""

        def call(*arguments: object) -> object:
            if self._is_inside or not (self.is_replay or self._room > 0):
                return function(*arguments)
            asked = {"call": name, **({"arguments": packed(list(arguments[:shown]))} if arguments else {})}
            if not self.is_replay:
                return self._done(kind, asked, lambda: function(*arguments), prints)
            answer = self._parent.ask("recall", kind, asked, self._place())
            if isinstance(answer, dict) and "$printed" in answer:
                self._parent.write(str(answer["$printed"]))
                answer = answer.get("value")
            return unpacked(answer)

        return call

    def _done(self, kind: str, asked: dict[str, Any], do: Callable[[], object], prints: bool) -> object:
        self._is_inside, tee = True, _Tee()
        try:
            with redirect_stdout(tee if prints else sys.stdout):
                result = do()
        except Fault as fault:
            self._tell(kind, asked, self._place(), None, str(fault))
            raise
        finally:
            self._is_inside = False
        answer = {"value": packed(result), "$printed": tee.getvalue()} if tee.tell() else packed(result)
        self._tell(kind, asked, self._place(), answer, None)
        return result
