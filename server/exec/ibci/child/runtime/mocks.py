"""The replies that `MOCK:` prompts ask for, in place of a model's."""

from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from .....analysis.messages import tr

_PREFIX = "MOCK:"


# This is not a dataclass, because `dataclasses` takes longer to import than this whole package.
class MockReply(NamedTuple):
    text: str
    fails: bool = False
    """If True, the call fails for any target type, and `text` is the raw response."""
    is_echo: bool = False


class BadMock(Exception):
    """A directive cannot be obeyed, which counts as a failed call."""


_KEYWORD_REPLIES = {
    "TRUE": MockReply("1"),
    "FALSE": MockReply("0"),
    "FAIL": MockReply("MAYBE_YES_MAYBE_NO_this_is_ambiguous", fails=True),
}
_NEEDS_REPAIR = MockReply("__MOCK_REPAIR__", fails=True)


class Mocks:
    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._counters: dict[tuple[str, str], count[int]] = {}

    def reply(self, prompt: str) -> MockReply:
        prompt = prompt.strip()
        if prompt.startswith(_PREFIX):
            if reply := self._obey(prompt.removeprefix(_PREFIX).partition("\n")[0].strip()):
                return reply
        elif _PREFIX in prompt:
            self._warn(tr("`MOCK:` has no effect in the middle of a prompt. Put it at the start."))
        return MockReply(f"[MOCK] {prompt}", is_echo=True)

    def _obey(self, directive: str) -> MockReply | None:
        word = _first_word(directive)
        if word in _KEYWORD_REPLIES:
            return _KEYWORD_REPLIES[word]
        if word == "REPAIR":
            key = directive.removeprefix(word).strip()
            return MockReply("1") if self._turn("REPAIR", key) % 2 else _NEEDS_REPAIR
        name, colon, value = directive.partition(":")
        return self._obey_with_value(name, value.strip()) if colon else None

    def _obey_with_value(self, name: str, value: str) -> MockReply | None:
        match name:
            case "INT":
                return MockReply(_number(int, value))
            case "FLOAT":
                return MockReply(_number(float, value))
            case "BOOL":
                return MockReply("1" if _first_word(value) == "TRUE" else "0")
            case "STR":
                return MockReply(_quoted_or_word(value))
            case "LIST":
                return MockReply(_bracketed(value, "[", "]"))
            case "DICT":
                return MockReply(_bracketed(value, "{", "}"))
            case "REPAIR":
                if self._turn("REPAIR:", value) % 2 == 0:
                    return _NEEDS_REPAIR
                return self.reply(_PREFIX + value) if value else MockReply("1")
            case "SEQ":
                return self._next_in_sequence(value)
        return None

    def _next_in_sequence(self, value: str) -> MockReply:
        if not (value.startswith("[") and "]" in value):
            self._warn(tr("`MOCK:SEQ:` needs its items in brackets, as in `MOCK:SEQ:[a,b] key`."))
            return MockReply("")
        listed, _, key = value[1:].partition("]")
        items = [item.strip() for item in listed.split(",") if item.strip()] or [""]
        item = items[min(self._turn("SEQ", key.strip()), len(items) - 1)]
        return _KEYWORD_REPLIES.get(item, MockReply(item))

    def _turn(self, directive: str, key: str) -> int:
        """Counts the directive's uses from 0. Both steps are atomic, so threads need no lock."""
        return next(self._counters.setdefault((directive, key), count()))


def _first_word(text: str) -> str:
    return next(iter(text.split(maxsplit=1)), "")


def _number(kind: type[int] | type[float], value: str) -> str:
    word = _first_word(value)
    try:
        return str(kind(word))
    except ValueError:
        name = kind.__name__
        raise BadMock(
            tr(
                "`MOCK:{directive}:` needs a valid {kind} after it, not {word}.",
                directive=name.upper(),
                kind=name,
                word=repr(word),
            )
        ) from None


def _quoted_or_word(value: str) -> str:
    if value.startswith(("'", '"')) and value[0] in value[1:]:
        return value[1:].partition(value[0])[0]
    return _first_word(value)


def _bracketed(value: str, opener: str, closer: str) -> str:
    if value.startswith(opener):
        return "".join(value.partition(closer)[:2])
    return opener + _first_word(value) + closer
