"""Values, and the language's rules for lines and numbers."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from math import isinf, isnan

from ..errors import IntentlyError
from ..messages import localized, tr

Value = str | tuple[str, ...]
"""Text, or a list of any length."""

MAX_CHARACTERS = 250_000_000
MAX_PIECES = 5_000_000
UNIT_SEPARATOR = "\x1f"
SEPARATORS = {
    "\\n": tr("A line end."),
    "\\t": tr("A tab."),
    "\\s": tr("A space."),
    "\\x1F": tr("The boundary between a list's items."),
}

_MNEMONICS = {"\\n": "\n", "\\t": "\t", "\\s": " ", "\\x1F": UNIT_SEPARATOR, "\\x1f": UNIT_SEPARATOR}
_MNEMONIC = re.compile("|".join(map(re.escape, _MNEMONICS)))
_NUMBER = re.compile(
    r"[-+]?(?:(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?|inf|infinity|nan)", re.I | re.A
)
_INTEGER = re.compile(r"([-+]?)0*([0-9]{1,19})")


class StepError(IntentlyError):
    """A step cannot continue. The code that catches this error adds the step's name."""


@dataclass(frozen=True)
class Unknown:
    """A text in a preview that has marked holes for the values that only a run can know."""

    text: str
    holes: tuple[str, ...]

    @staticmethod
    def named(source: str) -> "Unknown":
        """A hole is only ever shown, so it is translated before it becomes part of a longer text."""
        hole = f"‹{localized(source)}›"
        return Unknown(hole, (hole,))

    @property
    def source(self) -> str | None:
        """What the hole stands for, if the whole text is one hole."""
        return self.text[1:-1] if self.holes == (self.text,) else None


def check_size(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise StepError(
            tr(
                "A value would grow past {limit:,} characters. Work on less at a time.",
                limit=MAX_CHARACTERS,
            )
        )


def items_of(value: Value) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else value


def as_text(value: Value) -> str:
    return value if isinstance(value, str) else "\n".join(value)


def collapsed(value: Value) -> Value:
    """Turns a list of one item into that item, and an empty list into empty text."""
    return value if isinstance(value, str) or len(value) > 1 else as_text(value)


def cut(text: str, separator: str) -> list[str]:
    """Splits the text at the separator. If the separator contains LF, each CRLF counts as LF."""
    if "\r" not in separator and "\n" in separator:
        text = text.replace("\r\n", "\n")
    if len(text) > MAX_PIECES and text.count(separator) >= MAX_PIECES:
        raise StepError(
            tr(
                "The text would be cut into too many items: the limit is {limit:,}. Narrow the input.",
                limit=MAX_PIECES,
            )
        )
    return text.split(separator)


def merged(items: list[str] | tuple[str, ...], separator: str) -> Value:
    check_size(sum(map(len, items)) + len(items) * len(separator))
    return tuple(items) if separator == UNIT_SEPARATOR else separator.join(items)


def expand_mnemonics(text: str) -> str:
    return _MNEMONIC.sub(lambda found: _MNEMONICS[found[0]], text)


def number_in(text: str) -> float | None:
    return float(text) if _NUMBER.fullmatch(text) else None


def integer_in(text: str) -> int | None:
    found = _INTEGER.fullmatch(text)
    integer = int(found[1] + found[2]) if found else None
    return integer if integer is not None and -(2**63) <= integer < 2**63 else None


def number_text(number: float) -> str:
    """Formats a number in its shortest form without an exponent."""
    if isnan(number):
        return "NaN"
    return str(number) if isinf(number) else format(Decimal(repr(number)), "f").removesuffix(".0")


def each_of(value: Value, change: Callable[[str], str]) -> Value:
    return change(value) if isinstance(value, str) else tuple(map(change, value))
