"""Reads an answer that is one of a few words: a bool, a choice, or nothing."""

import re
from collections.abc import Iterable, Mapping

from ..messages import tr
from ..text import shorten
from .decoration import layers_of, undecorated
from .errors import Unreadable, mismatch

_BOOLS = dict.fromkeys(("true", "yes", "1", "是", "да"), True) | dict.fromkeys(
    ("false", "no", "0", "否", "нет"), False
)
# `Yes/No`, `No-one`, `1.5` and `1. First` do not start with an answer.
_FIRST_WORD = re.compile(
    r"""[*_`"'“‘«「]*+
        (?: (?P<word>[^\W\d_]++) [*_`"'”’»」]*+ [ \t]*+ (?: [,.;:!…，。；：！、—–(（\r\n] | -\s )
          | (?P<digit>[01]) [*_`"”]*+ [,;，；] (?!\s*\d) )""",
    re.VERBOSE,
)

Choices = Mapping[str, Iterable[str]]
"""Each choice's name, with its other spellings."""


def _first_bool(answer: str) -> tuple[bool | None, str]:
    """Returns the bool that the answer starts with, and the text after it."""
    text = undecorated(answer).casefold().replace("１", "1").replace("０", "0")
    if text not in _BOOLS and (first := _FIRST_WORD.match(text)):
        return _BOOLS.get(first["word"] or first["digit"]), text[first.end() :]
    return _BOOLS.get(text), ""


def read_bool(answer: str) -> bool:
    value, rest = _first_bool(answer)
    if value is None or _first_bool(rest)[0] not in (value, None):
        raise Unreadable(tr("The reply is not true, yes, false or no."))
    return value


def _loose(word: str) -> str:
    return re.sub(r"[\s_-]+", " ", word.casefold())


def choice_for(word: str, choices: Choices) -> str | None:
    """Returns the name of the one choice that the word spells. An exact spelling wins over a loose one."""
    spellings = [(name, name) for name in choices]
    others = [(spelling, name) for name in choices for spelling in choices[name]]
    for normal, pairs in ((str, spellings), (str, others), (_loose, spellings + others)):
        if names := {name for spelling, name in pairs if normal(spelling) == normal(word)}:
            return names.pop() if len(names) == 1 else None
    return None


def not_one_of(choices: Iterable[str]) -> str:
    return tr("is not one of {choices}", choices=shorten(", ".join(choices), 500))


def read_choice(answer: str, choices: Choices) -> str:
    """Each layer is tried, because a choice such as `etc.` or `__init__` may look like decoration."""
    for text in layers_of(answer):
        if (name := choice_for(text, choices)) is not None:
            return name
    raise mismatch((), not_one_of(choices))


def is_null(answer: str) -> bool:
    return undecorated(answer).casefold() in ("null", "none")
