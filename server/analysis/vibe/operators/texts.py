"""Operators that change each item's text."""

import base64
import re
from collections.abc import Callable

from ...messages import tr
from ...text import WHITE_SPACE, trim
from ..values import StepError, Value, check_size, collapsed, each_of, items_of
from .declaration import Arguments, Example, Operator, OperatorParameter
from .formats import FORMATS, reformat

_WRAPPERS = re.compile(r'```[^\n]*\n(.*)```|~~~[^\n]*\n(.*)~~~|`([^`\n][^\n]*)(?<!`)`|"""(.*)"""', re.DOTALL)


def _each(change: Callable[[str, Arguments], str]) -> Callable[[Value, Arguments], Value]:
    return lambda value, arguments: each_of(value, lambda item: change(item, arguments))


def _trim(value: Value, arguments: Arguments) -> Value:
    trimmed = _each(lambda item, _: item.strip(WHITE_SPACE + arguments.first))(value, arguments)
    return trimmed if isinstance(trimmed, str) or arguments.first else tuple(filter(None, trimmed))


def _strip(item: str, _: Arguments) -> str:
    wrapped = _WRAPPERS.fullmatch(trim(item))
    return trim(wrapped[wrapped.lastindex or 0] if wrapped else item)


def _replace(value: Value, arguments: Arguments) -> Value:
    old, new = arguments.values
    check_size(sum(len(item) + item.count(old) * (len(new) - len(old)) for item in items_of(value)))
    return _each(lambda item, _: item.replace(old, new))(value, arguments)


def _default(value: Value, arguments: Arguments) -> Value:
    return _each(lambda item, _: item or arguments.first)(value or "", arguments)


def _base64(value: Value, arguments: Arguments) -> Value:
    text = collapsed(value)
    if isinstance(text, tuple):
        raise StepError(tr("`base64` needs text, but got a list. Put `join` before it."))
    if arguments.first == "encode":
        check_size(len(text) * 4 // 3)
        return base64.b64encode(text.encode()).decode()
    try:
        data = base64.b64decode(text, validate=True)
    except ValueError:
        return ""
    is_canonical = base64.b64encode(data).decode() == text
    return data.decode(errors="replace") if is_canonical else ""


TEXT_OPERATORS = (
    Operator(
        "trim",
        "transform",
        tr(
            "Trims white space, and drops a list's empty items. With `CHARS` it trims those too, "
            "and drops nothing."
        ),
        Example("- buy milk.", "trim:-.", "buy milk"),
        _trim,
        (OperatorParameter("CHARS", default=""),),
    ),
    Operator(
        "strip",
        "transform",
        tr('Trims, then unwraps a code fence, single backticks or `"""` around the whole text.'),
        Example("`git status`", "strip", "git status"),
        _each(_strip),
    ),
    Operator(
        "lower",
        "transform",
        tr("Lower case."),
        Example("ÉTÉ", "lower", "été"),
        _each(lambda item, _: item.lower()),
    ),
    Operator(
        "upper",
        "transform",
        tr("Upper case."),
        Example("été", "upper", "ÉTÉ"),
        _each(lambda item, _: item.upper()),
    ),
    Operator(
        "replace",
        "transform",
        tr("Replaces every `OLD` by `NEW`, literally. Put a part with `:`, `|` or outer spaces in braces."),
        Example("09:30", "replace:{:}:h", "09h30"),
        _replace,
        (OperatorParameter("OLD"), OperatorParameter("NEW")),
    ),
    Operator(
        "default",
        "transform",
        tr("Turns empty text, an empty item or an empty list into `TEXT`."),
        Example("", "default:nothing found", "nothing found"),
        _default,
        (OperatorParameter("TEXT"),),
    ),
    Operator(
        "base64",
        "transform",
        tr("Standard, padded base64. Invalid input, even a final newline, decodes to empty text."),
        Example("tea", "base64:encode", "dGVh"),
        _base64,
        (
            OperatorParameter(
                "DIRECTION", "choice", {"encode": tr("Text to base64."), "decode": tr("Base64 to text.")}
            ),
        ),
        gives="text",
    ),
    Operator(
        "format",
        "transform",
        tr(
            "Reads each item as JSON, JSON5, YAML or TOML, and writes them in one format. "
            "`csv` and `jsonl` read only JSON objects, or arrays of them."
        ),
        Example("port: 80", "format:json", '[{"port":80}]'),
        lambda value, arguments: reformat(value, arguments.first),
        (OperatorParameter("FORMAT", "choice", FORMATS, default="json"),),
        gives="text",
    ),
)
