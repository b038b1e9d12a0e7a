"""Changes and combines messages, so that they can still be translated."""

from collections.abc import Callable
from typing import Any

from .messages import Message, joined, message_of, tr


def edited(text: str, edit: Callable[[str], str]) -> str:
    """Is `edit(text)`. A message stays one if editing each of its values has the same effect.

    So a key that `edit` takes out of the English is in no translation either.
    """
    english = edit(text)
    if not isinstance(text, Message):
        return english
    if english == text:
        return text
    values = {name: edited(one, edit) if isinstance(one, str) else one for name, one in text.values.items()}
    message = message_of(text.template, text.plural, values)
    return message if message == english else english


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


def refilled(text: str, **values: str) -> str:
    """Gives a message other values."""
    return message_of(text.template, text.plural, text.values | values) if isinstance(text, Message) else text


def sentences(*parts: str) -> str:
    """Joins the parts that are not empty. Some languages put no space between sentences."""
    first, *others = [*filter(None, parts)] or [""]
    return joined("", [first, *(tr(" {sentence}", sentence=one) for one in others)])
