"""Writes a program's values as JSON."""

import json

from .....analysis.messages import tr
from .....analysis.replies.json_text import MAX_DEPTH
from ...faults import Fault


def wrapped_in_dict(value: object) -> dict[str, object]:
    if isinstance(value, dict):
        return value
    return {"_list" if isinstance(value, list) else "_value": value}


def to_json(value: object, indent: int | None = None) -> str:
    try:
        _check_depth(value)
        return json.dumps(value, ensure_ascii=False, indent=indent, default=_refuse)
    except TypeError:
        raise Fault(tr("A JSON key must be a scalar. Cast the dict's keys to str.")) from None
    except ValueError as error:
        raise Fault(tr("The value cannot be written as JSON: {error}.", error=error)) from None


def _check_depth(value: object, depth: int = 1) -> None:
    if isinstance(value, list | tuple | dict):
        if depth > MAX_DEPTH:
            raise ValueError(tr("it contains itself, or is nested more than {limit} deep", limit=MAX_DEPTH))
        for item in value.values() if isinstance(value, dict) else value:
            _check_depth(item, depth + 1)


def _refuse(value: object) -> object:
    raise Fault(tr("This JSON can hold only scalars, lists and dicts. Put the value's data in a dict first."))
