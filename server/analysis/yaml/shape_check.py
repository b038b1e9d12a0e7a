"""Reports where a document departs from its shape."""

import re
from math import isfinite

from ..cancellation import check_cancelled
from ..diagnostics import Report, closest, did_you_mean, listed
from ..text import Span
from .codes import YamlCode
from .nodes import Mapping, MappingEntry, Node, Scalar, Sequence, is_null
from .parser import Document
from .shapes import Anything, Flag, FlagOr, JsonObject, ListOf, MapOf, Number, Record, Shape, Text, number_in

_NO_MERGING = "YAML 1.2 has no merge keys: write the keys out."


def check_shape(
    document: Document, record: Record, report: Report, checked_apart: Record | None = None
) -> None:
    """The caller checks the mappings of the kind `checked_apart`, in a top-level list, by itself."""
    if document.root is not None and not is_null(document.root):
        _check(document.root, record, f"A {record.noun}", Span(0, 0), report, checked_apart)
    elif not document.problems:
        required = listed((field.name for field in record.fields if field.is_required), "and")
        report.add(YamlCode.MISSING_KEY, Span(0, 0), f"The file is empty. A {record.noun} needs {required}.")
    for extra in document.roots[1:]:
        if not is_null(extra):
            message = f"A file holds one {record.noun}. Move this second YAML document to a file of its own."
            report.add(YamlCode.YAML_SYNTAX, _head(extra, extra.span), message)


def _head(node: Node, key: Span) -> Span:
    """The shortest thing to underline."""
    if isinstance(node, Scalar):
        return node.span if node.span.end > node.span.start else key
    if isinstance(node, Mapping):
        return node.span if node.is_flow else node.first_key
    return Span(node.span.start, node.span.start + 1)


def _check(
    node: Node, shape: Shape, subject: str, key: Span, report: Report, apart: Record | None = None
) -> None:
    match shape, node:
        case Text() as text, Scalar() as scalar:
            _check_text(scalar, text, subject, _head(node, key), report)
        case Flag() | FlagOr(), Scalar() as scalar if scalar.boolean is not None:
            pass
        case FlagOr(_, words), Scalar() as scalar if scalar.value in words:
            pass
        case Number() as number, Scalar() as scalar if number_in(scalar) is not None:
            if not _is_in_range(number_in(scalar) or 0, number):
                report.add(YamlCode.BAD_VALUE, node.span, f"{subject} must be {describe(number)}.")
        case ListOf(item), Sequence(items):
            for child in items:
                if item is not apart or not isinstance(child, Mapping):
                    _check(child, item, f"Each item of {subject}", key, report)
        case MapOf(value), Mapping(entries):
            for entry in entries:
                _check(entry.value, value, f"`{entry.name}`", entry.key.span, report)
        case (JsonObject(), Mapping()) | (Anything(), _):
            pass
        case (Record() as record) | FlagOr(record), Mapping() as mapping:
            check_record(mapping, record, report, apart)
        case _:
            message = f"{subject} must be {describe(shape)}.{_advice(node, shape)}"
            words = shape.words if isinstance(shape, FlagOr) else {}
            meant = closest(node.value, words) if isinstance(node, Scalar) else None
            report.add(YamlCode.WRONG_TYPE, _head(node, key), message, write=meant)


def _is_in_range(value: float, shape: Number) -> bool:
    return (
        isfinite(value)
        and (isinstance(value, int) or not shape.is_whole)
        and (shape.minimum is None or value >= shape.minimum)
        and (shape.maximum is None or value <= shape.maximum)
    )


def describe(shape: Shape) -> str:
    match shape:
        case Text():
            return listed(shape.choices) if shape.choices and not shape.is_open else "text"
        case Flag():
            return "`true` or `false`"
        case Number(is_whole, minimum, maximum):
            start = "" if minimum is None else f" from {minimum}"
            end = "" if maximum is None else f" to {maximum}"
            return f"a {'whole ' if is_whole else ''}number{start}{end}"
        case Anything(description):
            return description
        case ListOf():
            return "a list"
        case MapOf() | JsonObject():
            return "a block of `name: value` lines"
        case FlagOr(record, words):
            return f"{', '.join(f'`{word}`' for word in ('true', 'false', *words))} or {describe(record)}"
        case Record():
            required = [field.name for field in shape.fields if field.is_required]
            return f"a block with {listed(required, 'and')}" if required else "a block of keys"


def _advice(node: Node, shape: Shape) -> str:
    if isinstance(shape, Text) and isinstance(node, Mapping) and node.is_flow:
        return " YAML reads a leading `{` as a mapping: put the text in quotes."
    if isinstance(shape, Text):
        return " Put it in quotes, or start a block of text with `|`."
    if isinstance(shape, ListOf):
        return " Start each item with `- `."
    if isinstance(shape, Flag | Number) and isinstance(node, Scalar) and node.style in ("'", '"'):
        return " Write it without quotes."
    return ""


def _check_text(scalar: Scalar, shape: Text, subject: str, span: Span, report: Report) -> None:
    if shape.choices and not shape.is_open and scalar.value not in shape.choices:
        guess = did_you_mean(scalar.value, shape.choices)
        message = f"{subject} must be {listed(shape.choices)}.{guess}"
        report.add(YamlCode.BAD_VALUE, scalar.span_of() if scalar.value else span, message, write=guess.word)
    elif shape.needs_content and not scalar.value.strip():
        advice = " Indent its text further than its key." if scalar.style in ("|", ">") else ""
        report.add(YamlCode.BAD_VALUE, span, f"{subject} must not be blank.{advice}")


def check_record(mapping: Mapping, record: Record, report: Report, apart: Record | None = None) -> None:
    check_cancelled()
    for entry in mapping.entries:
        field = record.field_named(entry.name)
        if field is None:
            _report_unknown_key(entry, record, report)
        elif field.is_required or not is_null(entry.value):
            _check(entry.value, field.shape, f"`{field.name}`", entry.key.span, report, apart)
    missing = [field.name for field in record.fields if field.is_required and field.name not in mapping.names]
    if missing:
        advice = f" `<<` brings none in. {_NO_MERGING}" if "<<" in mapping.names else ""
        message = f"This {record.noun} needs {listed(missing, 'and')}.{advice}"
        report.add(YamlCode.MISSING_KEY, mapping.first_key, message)


def _holds_key(shape: Shape, name: str) -> bool:
    match shape:
        case ListOf(record) | FlagOr(record) | (Record() as record):
            return record.field_named(name) is not None
    return False


def _report_unknown_key(entry: MappingEntry, record: Record, report: Report) -> None:
    span, severity = entry.key.span, record.unknown_keys
    if entry.name in record.old_keys:
        message = f"`{entry.name}` belongs to the old format and has no effect. {record.old_keys[entry.name]}"
        report.add(YamlCode.OLD_FORMAT, span, message, severity)
        return
    names = [field.name for field in record.fields]
    # In `{api_key:sk-1}` the value has become part of the key, and it may be a secret.
    name, *joined = re.split(r"[\s:=]", entry.name, maxsplit=1)
    if joined and name in names:
        message = f"Write `{name}: ` with a colon and a space. As it is, the value is part of the key."
        report.add(YamlCode.UNKNOWN_KEY, span, message, severity)
        return
    match = closest(entry.name, names)
    if entry.name == "<<":
        advice = _NO_MERGING
    elif match:
        advice = f"Did you mean `{match}`?"
    elif holders := [field.name for field in record.fields if _holds_key(field.shape, entry.name)]:
        advice = f"It belongs under {listed(holders)}."
    else:
        advice = f"The keys are {listed(names, 'and')}."
    report.add(
        YamlCode.UNKNOWN_KEY,
        span,
        f"`{entry.name}` is not a key of this {record.noun}. {advice}",
        severity,
        match,
    )
