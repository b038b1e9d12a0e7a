"""Reads a reply as the release did that wrote version 1 of cases. Only a replay of such a case uses this.

Those cases hold results that came from these rules, so the rules must never change.
"""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from .....analysis.messages import tr
from .....analysis.replies.errors import Unreadable
from .....analysis.replies.json_text import from_json
from .....analysis.replies.python_literals import from_python_literal
from .plain_data import kind_of

_MUSING = re.compile(
    r"(?:[-*•]|\d+[.)])[\s*]*"
    r"(?:wait|consider|so|but|however|hmm|actually|maybe|perhaps|alternatively|let|ok|okay)\b",
    re.IGNORECASE,
)
_FENCE_LABEL = re.compile(r"(?P<known>(?i:json|text))(?=[\s\[{])|[A-Za-z][\w+#.-]*+(?=[ \t\r]*+\n)")
_INT = re.compile(r"-?\d+")
_FLOAT = re.compile(r"-?\d+(?:\.\d+)?")
_BOOLS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def cleaned(content: str, reasoning: str, is_scalar: bool) -> str:
    """Returns the reply without the model's reasoning."""
    text = _without_think_block(content) or _without_think_block(reasoning)
    for marker in ("ANSWER:", "Answer:"):
        if marker in text:
            return text.rpartition(marker)[2].strip()
    text = text.rpartition("Thinking Process:")[2].strip()
    if not is_scalar:
        return text
    lines = (line.strip() for line in reversed(text.splitlines()))
    return next((line for line in lines if line and not _MUSING.match(line)), text)


def parsed(text: str, type_name: str) -> object:
    return _PARSERS.get(type_name, _str)(text.strip())


def member_named(text: str, names: list[str]) -> str:
    said = text.strip()
    for name in (name for name in sorted(names, key=said.__ne__) if name.casefold() == said.casefold()):
        return name
    raise Unreadable(tr("The reply is none of {names}.", names=", ".join(names)))


def _without_think_block(text: str) -> str:
    text = text.strip()
    if text.startswith("<think>") and "</think>" in text:
        return text.partition("</think>")[2].strip()
    return text


def _int(text: str) -> int:
    if not (found := _INT.search(text)):
        raise Unreadable(tr("The reply holds no whole number."))
    try:
        return int(found[0])
    except ValueError:
        raise Unreadable(tr("The number in the reply has too many digits.")) from None


def _float(text: str) -> float:
    if not (found := _FLOAT.search(text)):
        raise Unreadable(tr("The reply holds no number."))
    if math.isinf(number := float(found[0])):
        raise Unreadable(tr("The number in the reply is too large for a float."))
    return number


def _bool(text: str) -> bool:
    if text.lower() not in _BOOLS:
        raise Unreadable(tr("The reply is not just one of true, yes, 1, false, no and 0."))
    return _BOOLS[text.lower()]


def _str(text: str) -> str:
    return next(_fences(text), text)


def _fences(text: str) -> Iterator[str]:
    """The contents of the fences labelled `json`, `text` or nothing."""
    for inside in text.split("```")[1:-1:2]:
        label = _FENCE_LABEL.match(inside)
        if label is None or label["known"]:
            yield inside[label.end() if label else 0 :].strip()


def _spans(text: str, bracket_pairs: tuple[str, ...]) -> list[str]:
    bounds = sorted((text.find(opener), text.rfind(closer)) for opener, closer in map(tuple, bracket_pairs))
    return [text[start : end + 1] for start, end in bounds if 0 <= start < end]


def _container(shapes: tuple[type, ...], bracket_pairs: tuple[str, ...], wanted: str, text: str) -> object:
    for candidate in (text, next(_fences(text), "")):
        with suppress(ValueError):
            # Valid JSON of another shape is a wrong answer. Picking a part of it would hide the mistake.
            if not isinstance(value := from_json(candidate), shapes):
                raise Unreadable(tr("The reply is {kind}, not {wanted}.", kind=kind_of(value), wanted=wanted))
            return value
    for span in _spans(text, bracket_pairs):
        for read in (from_json, from_python_literal):
            with suppress(ValueError):
                if isinstance(value := read(span), shapes):
                    return value
    raise Unreadable(tr("The reply does not hold {wanted} that can be read.", wanted=wanted))


def _tuple(text: str) -> object:
    items = _container((list, tuple), ("[]", "()"), tr("a JSON array"), text)
    return tuple(items) if isinstance(items, list) else items


_PARSERS: dict[str, Callable[[str], object]] = {
    "int": _int,
    "float": _float,
    "bool": _bool,
    "str": _str,
    "list": partial(_container, (list,), ("[]",), tr("a JSON array")),
    "tuple": _tuple,
    "dict": partial(_container, (dict,), ("{}",), tr("a JSON object")),
}
