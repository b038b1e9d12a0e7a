"""Reads and writes JSON that may come from an untrusted source."""

import json
import re
from itertools import accumulate

from ...faults import Fault

MAX_DEPTH = 200

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_BRACKET = re.compile(r"[\[\]{}]")


def from_json(text: str) -> object:
    """Parses JSON. For bad text, it raises ValueError with a one-line reason."""
    # Python's parser recurses in C, so under a raised recursion limit deep text could crash the process.
    if text.count("[") + text.count("{") > MAX_DEPTH:
        brackets = _BRACKET.findall(_STRING.sub("", text))
        if max(accumulate(1 if bracket in "[{" else -1 for bracket in brackets), default=0) > MAX_DEPTH:
            raise ValueError(f"It is nested more than {MAX_DEPTH} deep")
    return json.loads(text.removeprefix("\ufeff"))


def wrapped_in_dict(value: object) -> dict[str, object]:
    if isinstance(value, dict):
        return value
    return {"_list" if isinstance(value, list) else "_value": value}


def to_json(value: object, indent: int | None = None) -> str:
    try:
        _check_depth(value)
        return json.dumps(value, ensure_ascii=False, indent=indent, default=_refuse)
    except TypeError:
        raise Fault("A JSON key must be a scalar. Cast the dict's keys to str.") from None
    except ValueError as error:
        raise Fault(f"The value cannot be written as JSON: {error}.") from None


def _check_depth(value: object, depth: int = 1) -> None:
    if isinstance(value, list | tuple | dict):
        if depth > MAX_DEPTH:
            raise ValueError(f"it contains itself, or is nested more than {MAX_DEPTH} deep")
        for item in value.values() if isinstance(value, dict) else value:
            _check_depth(item, depth + 1)


def _refuse(value: object) -> object:
    raise Fault("JSON holds only scalars, lists and dicts. Put the object's fields in a dict first.")
