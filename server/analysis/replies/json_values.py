"""Finds the JSON value in an answer. It accepts JSON5 and Python's spelling, but never completes a value."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from ..fences import code_blocks
from ..messages import tr
from .errors import Unreadable, shown
from .json_text import check_depth
from .python_literals import from_python_literal

WRAPPER_KEY = "value"
"""Some providers enforce only a schema of an object, so there we ask for `{"value": …}`."""

_MAX_JSON5_CHARACTERS = 100_000
"""The parser of JSON5 takes some seconds for this much."""
_MAX_UNCLOSED_BRACKETS = 100
_DOUBLE_QUOTED = r'"(?:[^"\\]++|\\.)*+"'
_SINGLE_QUOTED = r"'(?:[^'\\\n]++|\\.)*+'"
_PYTHON_WORD = re.compile(rf"{_DOUBLE_QUOTED}|{_SINGLE_QUOTED}|\b(True|False|None)\b", re.DOTALL)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ESCAPE_LETTERS = "\r\n\\/'\"bfnrtux"
"""JSON5 drops the backslash before another character, which would spoil `C:\\dir` and `\\d+`."""
_JSON_WORDS = {"True": "true", "False": "false", "None": "null"}
# A quote starts a string only where a value can start. Elsewhere it may be an apostrophe.
_TOKEN = re.compile(
    rf"(?<=[\[{{(,:])\s*+(?:{_DOUBLE_QUOTED}|{_SINGLE_QUOTED}|\".*+)"
    rf"|(?<=\s)//[^\n]*+|^[ \t]*+{_DOUBLE_QUOTED}|(?P<open>[\[{{])|(?P<close>[\]}}])",
    re.DOTALL | re.MULTILINE,
)
_OPENER = re.compile(r"[\[{]")
_INDEX_OR_CHECKBOX = re.compile(r"(?:(?<=[A-Za-z0-9_)])\[-?\d++\]|(?<=[-*] )\[ \](?= \w))")
_CITATION = re.compile(r"\[\d{1,3}\]")
_GOES_ON_AS_JSON = re.compile(rf"\s*+,\s*+(?:{_DOUBLE_QUOTED}|{_SINGLE_QUOTED}|-?\d[\d.]*+)\s*+[:,\]]")
_STARTS_AS_JSON = re.compile(r"""\[\s*(?:["'\[{\d-]|true|false|null|\Z)|\{\s*(?:["']|\w+\s*:|\Z)""")


def _are_same(one: object, other: object) -> bool:
    """`1 == True` in Python, so the texts are compared too."""
    return one is other or (one == other and sorted(repr(one)) == sorted(repr(other)))


def _object(pairs: Iterable[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in pairs:
        if not _are_same(found.setdefault(key, value), value):
            raise Unreadable(tr("The reply gives the key {key} two different values.", key=shown(key)))
    return found


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise Unreadable(tr("The reply holds `{text}`, which is not a finite number.", text=text[:20]))
    return number


def parsed(text: str) -> object:
    """Raises ValueError if the text is not one whole value."""
    check_depth(text)
    with suppress(ValueError):
        return json.loads(
            text, strict=False, object_pairs_hook=_object, parse_float=_finite, parse_constant=_finite
        )
    if text.startswith(("[", "{", "//", "/*")) and len(text) <= _MAX_JSON5_CHARACTERS:
        import json5

        source = _PYTHON_WORD.sub(lambda found: _JSON_WORDS.get(found[1], found[0]), text)
        source = _ESCAPE.sub(lambda pair: pair[0] if pair[1] in _ESCAPE_LETTERS else "\\" + pair[0], source)
        with suppress(ValueError, RecursionError):
            return json5.loads(source, object_pairs_hook=_object, parse_float=_finite, parse_constant=_finite)
    if not text.startswith(("[", "{", "(")):
        raise ValueError("It is not JSON.")
    return from_python_literal(text, is_strict=True)


def unwrapped(value: object) -> object:
    return value[WRAPPER_KEY] if isinstance(value, dict) and value.keys() == {WRAPPER_KEY} else value


def _end_of_brackets(text: str, start: int) -> int | None:
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth += bool(token["open"]) - bool(token["close"])
        if depth == 0:
            return token.end()
    return None


def _is_part_of_broken_json(text: str, start: int, end: int) -> bool:
    """A bracket too many ends a value early, and a missing first bracket makes a part look like the whole."""
    follows_a_key = text.endswith(('":', '": '), 0, start) and text[end : end + 20].lstrip().startswith("}")
    return follows_a_key or bool(_STARTS_AS_JSON.match(text, start) and _GOES_ON_AS_JSON.match(text, end))


def _top_level_spans(text: str) -> Iterator[str]:
    at = unclosed = 0
    while opener := _OPENER.search(text, at):
        if end := _end_of_brackets(text, opener.start()):
            if _is_part_of_broken_json(text, opener.start(), end):
                raise Unreadable(tr("The JSON in the reply is not valid."))
            if not _INDEX_OR_CHECKBOX.match(text, opener.start()):
                yield text[opener.start() : end]
        elif (
            _STARTS_AS_JSON.match(text, opener.start()) or (unclosed := unclosed + 1) > _MAX_UNCLOSED_BRACKETS
        ):
            raise Unreadable(tr("The JSON in the reply is cut short."))
        at = end or opener.end()


def _values_in_prose(text: str, shapes: tuple[type, ...], may_hold_numbers: bool) -> Iterator[object]:
    for span in _top_level_spans(text):
        if not may_hold_numbers and _CITATION.fullmatch(span):
            continue
        try:
            yield parsed(span)
        except ValueError:
            # A broken value may be the answer, and then another value is only a remark. `[1, ...]` is a
            # sketch.
            is_wanted = (list if span.startswith("[") else dict) in shapes
            if is_wanted and _STARTS_AS_JSON.match(span) and not re.search(r"\.\.\.|…", span):
                raise Unreadable(tr("The JSON in the reply is not valid.")) from None


def json_in(
    answer: str, shapes: tuple[type, ...], plain: Callable[[object], object], may_hold_numbers: bool
) -> object:
    """Returns the whole answer, else its one code block, else the one value of those shapes in its prose.

    The first two may have another shape, because a part of them would hide that they are wrong.
    If the wanted array cannot hold numbers, a `[1]` in the prose is a citation. `plain` removes a wrapper.
    """
    blocks = list(code_blocks(answer))
    for text in [answer, *(block.text.strip() for block in blocks if len(blocks) == 1)]:
        with suppress(ValueError):
            return plain(parsed(text))
    found = _values_in_prose(answer, shapes, may_hold_numbers)
    values = [value for value in map(plain, found) if isinstance(value, shapes)]
    if not values:
        if list not in shapes:
            raise Unreadable(tr("The reply holds no JSON object."))
        raise Unreadable(
            tr("The reply holds no JSON value." if dict in shapes else "The reply holds no JSON array.")
        )
    if other := [one for one in values if not _are_same(one, values[0])]:
        raise Unreadable(
            tr(
                "The reply holds two different values, {first} and {other}.",
                first=shown(values[0]),
                other=shown(other[0]),
            )
        )
    return values[0]
