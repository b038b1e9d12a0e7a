"""Changes to a `Message` that a method of `str` cannot make without losing the translation."""

from collections.abc import Callable
from typing import Any

from .messages import Message


def english(text: str) -> str:
    """Returns an exact `str`. A program must never hold a `Message`, which is not of its type `str`."""
    return str.__str__(text)


def edited(text: str, edit: Callable[[str], str]) -> str:
    """Is `edit(text)`. In a translation, the edit applies to each text that fills the message."""

    def inner(value: Any) -> Any:
        return edited(value, edit) if isinstance(value, str) and value.strip() else value

    result = edit(text)
    if result == text:
        return text
    if not isinstance(text, Message):
        return result
    message = Message(result)
    vars(message).update(vars(text), values={name: inner(value) for name, value in text.values.items()})
    return message


def on_one_line(text: str) -> str:
    return edited(text, lambda whole: " ".join(whole.split()))
