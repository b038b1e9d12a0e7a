"""The usual errors that Python itself words. They are listed here, so that they can be translated."""

import re

from .....analysis.messages import Message, message_of, tr

_PLACEHOLDER = re.compile(r"\\\{(\w+)\\\}")


def _sentences() -> tuple[str, ...]:
    return (
        tr("List index out of range."),
        tr("List assignment index out of range."),
        tr("String index out of range."),
        tr("Tuple index out of range."),
        tr("Slice step cannot be zero."),
        tr("Negative shift count."),
        tr("List indices must be integers or slices, not {kind}.", kind=""),
        tr("Tuple indices must be integers or slices, not {kind}.", kind=""),
        tr("String indices must be integers, not '{kind}'.", kind=""),
        tr("Unsupported operand type(s) for {symbol}: '{left}' and '{right}'.", symbol="", left="", right=""),
        tr(
            "'{symbol}' not supported between instances of '{left}' and '{right}'.",
            symbol="",
            left="",
            right="",
        ),
        tr("Bad operand type for unary {symbol}: '{kind}'.", symbol="", kind=""),
        tr('Can only concatenate {left} (not "{right}") to {result}.', left="", right="", result=""),
        tr("Can't multiply sequence by non-int of type '{kind}'.", kind=""),
        tr("'in <string>' requires string as left operand, not {kind}.", kind=""),
        tr("Argument of type '{kind}' is not iterable.", kind=""),
        tr("'{kind}' object is not iterable.", kind=""),
        tr("'{kind}' object is not callable.", kind=""),
        tr("'{kind}' object is not subscriptable.", kind=""),
        tr("'{kind}' object does not support item assignment.", kind=""),
        tr("Object of type '{kind}' has no len().", kind=""),
        tr("Unhashable type: '{kind}'.", kind=""),
        tr("Cannot unpack non-iterable {kind} object.", kind=""),
        tr("Too many values to unpack (expected {wanted}).", wanted=""),
        tr("Not enough values to unpack (expected {wanted}, got {given}).", wanted="", given=""),
    )


def translatable(text: str) -> str:
    """Returns the same text, as a `Message` if it is one of these errors."""
    for sentence in () if isinstance(text, Message) else _sentences():
        assert isinstance(sentence, Message)
        if found := re.fullmatch(_PLACEHOLDER.sub(r"(?P<\1>[^,]+)", re.escape(sentence.template)), text):
            return message_of(sentence.template, "", found.groupdict())
    return text
