"""Removes the code fence that models often put around a result."""

import re

from .text import WHITE_SPACE, trim

_FENCED = re.compile(r"```[^\n]*\n(.*)```", re.DOTALL)


def is_fenced(text: str) -> bool:
    return _FENCED.fullmatch(trim(text)) is not None


def unfenced(text: str) -> str:
    found = _FENCED.fullmatch(trim(text))
    return found[1].rstrip(WHITE_SPACE) if found else text
