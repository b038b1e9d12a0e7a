"""Puts a mark in place of each key that would be stored, and compares data that holds such marks."""

from typing import Any

from ...analysis.keys import MARK
from ...analysis.message_parts import edited
from ...analysis.text import well_formed
from ..system.secrets import Secrets, map_texts


def _storable_text(text: str, secrets: Secrets) -> str:
    # `str.__str__` makes a plain string of a message.
    return str.__str__(secrets.hide(text if text.isascii() else well_formed(text)))


def storable(data: Any, secrets: Secrets) -> Any:
    """Returns a copy without keys. Lone surrogates are replaced too, because no file could hold them."""
    return map_texts(data, lambda text: _storable_text(text, secrets))


def storable_message(text: str, secrets: Secrets) -> str:
    """Is `storable` for an error, which this process may yet show in the user's language."""
    return edited(text, lambda part: _storable_text(part, secrets))


def holds_mark(data: Any) -> bool:
    return MARK in str(data)


def _fits_text(parts: list[str], text: str) -> bool:
    reached = len(parts[0])
    for part in parts[1:-1]:
        if (found := text.find(part, reached)) < 0:
            return False
        reached = found + len(part)
    is_framed = text.startswith(parts[0]) and text.endswith(parts[-1], reached)
    return is_framed if len(parts) > 1 else text == parts[0]


def fits(stored: Any, actual: Any) -> bool:
    """Returns whether both are equal, except for the keys that were removed from `stored`."""
    if isinstance(stored, dict) and isinstance(actual, dict):
        return stored.keys() == actual.keys() and all(fits(stored[key], actual[key]) for key in stored)
    if isinstance(stored, list) and isinstance(actual, list | tuple):
        return len(stored) == len(actual) and all(map(fits, stored, actual))
    if isinstance(stored, str) and isinstance(actual, str):
        return _fits_text(stored.split(MARK), well_formed(actual))
    return bool(stored == actual)
