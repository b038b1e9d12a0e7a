"""Reads and writes JSON without changing how a number is spelled, so that `1.10` stays `1.10`."""

import json
from dataclasses import dataclass

from .replies.json_text import check_depth, compact
from .text import well_formed


@dataclass(frozen=True)
class _Number:
    text: str


_DECODER = json.JSONDecoder(parse_float=_Number, parse_int=_Number, parse_constant=_Number)


def read_exactly(text: str) -> object:
    """Raises ValueError if the text is not JSON."""
    check_depth(text)
    return _DECODER.decode(text.removeprefix("\ufeff"))


def written(value: object) -> str:
    """Gives compact JSON on one line."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{written(key)}:{written(field)}" for key, field in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(written, value)) + "]"
    return value.text if isinstance(value, _Number) else well_formed(compact(value))


def bare(value: object) -> str:
    """Gives a string without quotes, and anything else as JSON."""
    return well_formed(value) if isinstance(value, str) else written(value)
