"""Parses JSON that may come from an untrusted source."""

import json
import re
from itertools import accumulate

from ..messages import tr

MAX_DEPTH = 200

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_BRACKET = re.compile(r"[\[\]{}]")


def check_depth(text: str) -> None:
    """Python's parser recurses in C, so under a raised recursion limit deep text could crash the process."""
    if text.count("[") + text.count("{") > MAX_DEPTH:
        brackets = _BRACKET.findall(_STRING.sub("", text))
        if max(accumulate(1 if bracket in "[{" else -1 for bracket in brackets), default=0) > MAX_DEPTH:
            raise ValueError(tr("It is nested more than {max_depth} deep", max_depth=MAX_DEPTH))


def from_json(text: str) -> object:
    """For bad text, it raises ValueError with a one-line reason."""
    check_depth(text)
    return json.loads(text.removeprefix("\ufeff"))


def is_json(text: str) -> bool:
    try:
        from_json(text)
    except ValueError:
        return False
    return True


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
