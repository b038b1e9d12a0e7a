"""Changes and combines messages, so that they can still be translated."""

from collections.abc import Callable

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


def sentences(*parts: str) -> str:
    """Joins the parts that are not empty. Some languages put no space between sentences."""
    first, *others = [*filter(None, parts)] or [""]
    return joined("", [first, *(tr(" {sentence}", sentence=one) for one in others)])
