"""Shortens or flattens a message without losing its translation."""

from collections.abc import Callable
from typing import Any

from .messages import Message


def reshaped(text: str, edit: Callable[[str], str]) -> str:
    """Is `edit(text)`. A translation gets the edit only in its values, so this cannot hide a key."""

    def inner(value: Any) -> Any:
        return reshaped(value, edit) if isinstance(value, str) and value.strip() else value

    result = edit(text)
    if result == text:
        return text
    if not isinstance(text, Message):
        return result
    message = Message(result)
    vars(message).update(vars(text), values={name: inner(value) for name, value in text.values.items()})
    return message


def on_one_line(text: str) -> str:
    return reshaped(text, lambda whole: " ".join(whole.split()))
