"""Removes what models put around a short answer: a fence, emphasis, quotes, a full stop and a label."""

import re
from collections.abc import Iterator
from contextlib import suppress

from ..fences import unfenced
from ..text import trim
from .json_text import compact
from .json_values import parsed, unwrapped

_PAIRS = ("**", "__", "``", '""', "''", "“”", "‘’", "«»", "「」")
_ENDS = ".!。！"
_LABEL = re.compile(
    r"^[ \t]*+(?:(?:#{1,6}|[->]) )?(?P<bold>\*{1,3}|_{1,3})?(?:(?:final )?answer|答案|ответ)"
    r"(?:(?P=bold) ?[:：]| ?[:：](?P=bold)?)"
    r"\s*+(?P<rest>[^\n]+)\Z",
    re.IGNORECASE | re.MULTILINE,
)
_MAX_LAYERS = 30


def _inside_json(text: str) -> str:
    """A constrained model writes a JSON string, or wraps its value in an object."""
    if text.startswith(('"', "{")):
        with suppress(ValueError):
            if not isinstance(value := unwrapped(parsed(text)), dict):
                return value if isinstance(value, str) else compact(value)
    return text


def _peeled(text: str) -> str:
    for peel in (unfenced, _inside_json):
        if (inner := peel(text)) != text:
            return inner
    if label := _LABEL.search(text):
        rest, bold = label["rest"], label["bold"] or ""
        is_still_bold = bold and bold not in text[label.end("bold") : label.start("rest")]
        return "".join(rest.rsplit(bold, 1)) if is_still_bold else rest
    if len(text) > 2 and text[0] + text[-1] in _PAIRS:
        return text[1:-1]
    return text[:-1] if text.endswith(tuple(_ENDS)) else text


def layers_of(answer: str) -> Iterator[str]:
    """Yields the answer, and then what is left after each layer of decoration."""
    text = trim(answer)
    for _ in range(_MAX_LAYERS):
        yield text
        if (inner := trim(_peeled(text))) == text:
            return
        text = inner


def undecorated(answer: str) -> str:
    *_, text = layers_of(answer)
    return text
