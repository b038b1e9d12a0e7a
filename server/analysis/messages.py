"""Our own words, which are English until they are shown.

A `Message` is a string with the English text, so a model, a stored file and a program always get English.
It also remembers its template, and `localized` translates it where it leaves for the user's screen.
A message survives `tr`, `+`, `joined` and `str`. An f-string or a method of `str` gives plain English.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gettext import NullTranslations

_translations: "Callable[[], NullTranslations] | None" = None


class Message(str):
    template: str
    values: dict[str, Any]
    plural = ""
    """The English template for a `count` other than 1."""

    def __str__(self) -> str:
        return self

    def __add__(self, other: str) -> str:
        return joined("", (self, other))

    def __radd__(self, other: str) -> str:
        return joined("", (other, self))


def _filled(template: str, values: dict[str, Any]) -> str:
    return template.format_map(values) if values else template


def message_of(template: str, plural: str, values: dict[str, Any]) -> Message:
    message = Message(_filled(plural if plural and values["count"] != 1 else template, values))
    message.template, message.values = template, values
    if plural:
        message.plural = plural
    return message


def _frozen(values: dict[str, object]) -> dict[str, Any]:
    return {name: one if isinstance(one, str | int | float) else str(one) for name, one in values.items()}


def tr(template: str, /, **values: object) -> str:
    """Marks text for translation. With values, the template is filled as by `str.format`."""
    return message_of(template, "", _frozen(values))


def tr_plural(singular: str, plural: str, /, count: int, **values: object) -> str:
    """Is `tr` for text whose form depends on a number. Languages differ in how many forms they have."""
    return message_of(singular, plural, _frozen(values) | {"count": count})


def joined(separator: str, parts: Iterable[str]) -> str:
    """Is `separator.join(parts)`, but messages among them can still be translated."""
    texts = list(parts)
    if not any(isinstance(text, Message) for text in (separator, *texts)):
        return separator.join(texts)
    values = {f"part{index}": text for index, text in enumerate(texts)}
    template = "{separator}".join(f"{{{name}}}" for name in values)
    return message_of(template, "", values | {"separator": separator}) if texts else ""


def english(text: str) -> str:
    """Returns a plain string, which no exit translates."""
    return text[:]


def set_translations(load: "Callable[[], NullTranslations] | None") -> None:
    """Chooses the language of this process. `load` is called when the first message is shown."""
    global _translations
    _translations = load and cache(load)


def localized(text: str) -> str:
    """Returns a message in the user's language. Any other text stays as it is."""
    if _translations is None or not isinstance(text, Message):
        return text
    if text.plural:
        template = _translations().ngettext(text.template, text.plural, text.values["count"])
    else:
        template = _translations().gettext(text.template)
    return _filled(template, {name: localized(value) for name, value in text.values.items()})
