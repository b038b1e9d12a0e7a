"""Reports where a document departs from its shape."""

import re
from math import isfinite

from ..cancellation import check_cancelled
from ..diagnostics import Report, closest, did_you_mean, listed
from ..messages import joined, tr
from ..text import Span
from .codes import YamlCode
from .nodes import Mapping, MappingEntry, Node, Scalar, Sequence, is_null
from .parser import Document
from .shapes import Anything, Flag, FlagOr, JsonObject, ListOf, MapOf, Number, Record, Shape, Text, number_in

_NO_MERGING = tr("YAML 1.2 has no merge keys: write the keys out.")


def check_shape(
    document: Document, record: Record, report: Report, checked_apart: Record | None = None
) -> None:
    """The caller checks the mappings of the kind `checked_apart`, in a top-level list, by itself."""
    if document.root is not None and not is_null(document.root):
        _check(document.root, record, tr("A {noun}", noun=record.noun), Span(0, 0), report, checked_apart)
    elif not document.problems:
        required = listed((field.name for field in record.fields if field.is_required), "and")
        report.add(
            YamlCode.MISSING_KEY,
            Span(0, 0),
            tr("The file is empty. A {noun} needs {required}.", noun=record.noun, required=required),
        )
    for extra in document.roots[1:]:
        if not is_null(extra):
            message = tr(
                "A file holds one {noun}. Move this second YAML document to a file of its own.",
                noun=record.noun,
            )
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
                report.add(
                    YamlCode.BAD_VALUE,
                    node.span,
                    tr("{subject} must be {kind}.", subject=subject, kind=describe(number)),
                )
        case ListOf(item), Sequence(items):
            for child in items:
                if item is not apart or not isinstance(child, Mapping):
                    _check(child, item, tr("Each item of {subject}", subject=subject), key, report)
        case MapOf(value), Mapping(entries):
            for entry in entries:
                _check(entry.value, value, f"`{entry.name}`", entry.key.span, report)
        case (JsonObject(), Mapping()) | (Anything(), _):
            pass
        case (Record() as record) | FlagOr(record), Mapping() as mapping:
            check_record(mapping, record, report, apart)
        case _:
            message = tr(
                "{subject} must be {kind}.{advice}",
                subject=subject,
                kind=describe(shape),
                advice=_advice(node, shape),
            )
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
            return listed(shape.choices) if shape.choices and not shape.is_open else tr("text")
        case Flag():
            return tr("`true` or `false`")
        case Number(is_whole, minimum, maximum):
            kind = tr("a whole number" if is_whole else "a number")
            if minimum is not None and maximum is not None:
                return tr("{kind} from {minimum} to {maximum}", kind=kind, minimum=minimum, maximum=maximum)
            if maximum is not None:
                return tr("{kind} to {maximum}", kind=kind, maximum=maximum)
            return kind if minimum is None else tr("{kind} from {minimum}", kind=kind, minimum=minimum)
        case Anything(description):
            return description
        case ListOf():
            return tr("a list")
        case MapOf() | JsonObject():
            return tr("a block of `name: value` lines")
        case FlagOr(record, words):
            choices = joined(tr(", "), (f"`{word}`" for word in ("true", "false", *words)))
            return tr("{choices} or {block}", choices=choices, block=describe(record))
        case Record():
            required = [field.name for field in shape.fields if field.is_required]
            return (
                tr("a block with {required}", required=listed(required, "and"))
                if required
                else tr("a block of keys")
            )


def _advice(node: Node, shape: Shape) -> str:
    if isinstance(shape, Text) and isinstance(node, Mapping) and node.is_flow:
        return tr(" YAML reads a leading `{` as a mapping: put the text in quotes.")
    if isinstance(shape, Text):
        return tr(" Put it in quotes, or start a block of text with `|`.")
    if isinstance(shape, ListOf):
        return tr(" Start each item with `- `.")
    if isinstance(shape, Flag | Number) and isinstance(node, Scalar) and node.style in ("'", '"'):
        return tr(" Write it without quotes.")
    return ""


def _check_text(scalar: Scalar, shape: Text, subject: str, span: Span, report: Report) -> None:
    if shape.choices and not shape.is_open and scalar.value not in shape.choices:
        guess = did_you_mean(scalar.value, shape.choices)
        message = tr(
            "{subject} must be {kind}.{advice}", subject=subject, kind=listed(shape.choices), advice=guess
        )
        report.add(YamlCode.BAD_VALUE, scalar.span_of() if scalar.value else span, message, write=guess.word)
    elif shape.needs_content and not scalar.value.strip():
        advice = tr(" Indent its text further than its key.") if scalar.style in ("|", ">") else ""
        report.add(
            YamlCode.BAD_VALUE,
            span,
            tr("{subject} must not be blank.{advice}", subject=subject, advice=advice),
        )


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
        advice = (
            tr(" `<<` brings none in. {no_merging}", no_merging=_NO_MERGING) if "<<" in mapping.names else ""
        )
        message = tr(
            "This {noun} needs {missing}.{advice}",
            noun=record.noun,
            missing=listed(missing, "and"),
            advice=advice,
        )
        report.add(YamlCode.MISSING_KEY, mapping.first_key, message)


def _holds_key(shape: Shape, name: str) -> bool:
    match shape:
        case ListOf(record) | FlagOr(record) | (Record() as record):
            return record.field_named(name) is not None
    return False


def _report_unknown_key(entry: MappingEntry, record: Record, report: Report) -> None:
    span, severity = entry.key.span, record.unknown_keys
    if entry.name in record.old_keys:
        message = tr(
            "`{name}` belongs to the old format and has no effect. {advice}",
            name=entry.name,
            advice=record.old_keys[entry.name],
        )
        report.add(YamlCode.OLD_FORMAT, span, message, severity)
        return
    names = [field.name for field in record.fields]
    # In `{api_key:sk-1}` the value has become part of the key, and it may be a secret.
    name, *joined = re.split(r"[\s:=]", entry.name, maxsplit=1)
    if joined and name in names:
        message = tr(
            "Write `{name}: ` with a colon and a space. As it is, the value is part of the key.", name=name
        )
        report.add(YamlCode.UNKNOWN_KEY, span, message, severity)
        return
    match = closest(entry.name, names)
    if entry.name == "<<":
        advice = _NO_MERGING
    elif match:
        advice = tr("Did you mean `{match}`?", match=match)
    elif holders := [field.name for field in record.fields if _holds_key(field.shape, entry.name)]:
        advice = tr("It belongs under {holders}.", holders=listed(holders))
    else:
        advice = tr("The keys are {names}.", names=listed(names, "and"))
    report.add(
        YamlCode.UNKNOWN_KEY,
        span,
        tr(
            "`{name}` is not a key of this {noun}. {advice}", name=entry.name, noun=record.noun, advice=advice
        ),
        severity,
        match,
    )
