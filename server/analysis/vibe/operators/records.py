"""Operators on records: items that are JSON objects, such as the rows of a CSV file."""

import re
from collections.abc import Iterator
from contextlib import suppress

from ...csv_text import CsvError, read_rows, write_rows
from ...exact_json import bare, read_exactly, written
from ...messages import tr
from ...replies.json_text import compact
from ...text import quoted, shorten, trim
from ..values import StepError, Value, each_of, integer_in, items_of
from .declaration import Arguments, Example, Operator, OperatorParameter

_FILE_NAME = re.compile(r"[^\n,;\t]+\.[ct]sv", re.IGNORECASE)
_PATH = OperatorParameter("PATH", "path")


def _json(operator: str, item: str) -> object:
    try:
        return read_exactly(item)
    except ValueError:
        raise StepError(
            tr(
                "`{operator}` needs JSON, but got {item}. If a model wrote it, give that step `reply`.",
                operator=operator,
                item=quoted(item),
            )
        ) from None


def _field(operator: str, item: str, path: str) -> str:
    value, parts = _json(operator, item), path.split(".")
    while parts:
        index = integer_in(parts[0])
        if isinstance(value, list) and index is not None and 0 <= index < len(value):
            value, parts = value[index], parts[1:]
            continue
        fields = value if isinstance(value, dict) else {}
        # A key may have dots of its own, as the column `No.` has.
        size = next((size for size in range(1, len(parts) + 1) if ".".join(parts[:size]) in fields), None)
        if size is None:
            names = (
                tr(" The fields are {fields}.", fields=shorten(", ".join(map(bare, fields)), 200))
                if fields
                else ""
            )
            raise StepError(
                tr(
                    "`{operator}` found no field `{path}` in {item}. Check the path.{advice}",
                    operator=operator,
                    path=path,
                    item=quoted(item),
                    advice=names,
                )
            )
        value, parts = fields[".".join(parts[:size])], parts[size:]
    return bare(value)


def _where(value: Value, arguments: Arguments) -> Value:
    path, wanted = arguments.values
    return tuple(item for item in items_of(value or ()) if _field("where", item, path) == wanted)


def _csv(value: Value, _: Arguments) -> Value:
    for text in filter(_FILE_NAME.fullmatch, items_of(value)):
        raise StepError(
            tr("`csv` needs a file's text, but got the name {text}. Put `text` before it.", text=quoted(text))
        )
    try:
        return tuple(compact(row) for text in items_of(value) for row in read_rows(text))
    except CsvError as error:
        raise StepError(str(error)) from None


def _documents(operator: str, item: str) -> list[object]:
    """An item may hold one value on each line, because that is how a template shows a list."""
    with suppress(ValueError):
        return [read_exactly(item)]
    with suppress(ValueError):
        return [read_exactly(line) for line in item.split("\n") if trim(line)]
    return [_json(operator, item)]


def _objects(operator: str, value: Value) -> Iterator[dict[str, object]]:
    for document in (one for item in items_of(value) for one in _documents(operator, item)):
        for record in document if isinstance(document, list) else [document]:
            if not isinstance(record, dict):
                raise StepError(
                    tr(
                        '`{operator}` needs objects, such as `{{"id": 1}}`, but got {record}.',
                        operator=operator,
                        record=quoted(written(record)),
                    )
                )
            yield record


def _cells(record: dict[str, object], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, field in record.items():
        if isinstance(field, dict) and field:
            yield from _cells(field, f"{prefix}{key}.")
        else:
            yield bare(prefix + key), "" if field is None else bare(field)


def _row(record: dict[str, object]) -> dict[str, str]:
    row: dict[str, str] = {}
    for name, cell in _cells(record):
        if name in row:
            raise StepError(
                tr("`format:csv` would write two columns named `{name}`. Rename one field.", name=name)
            )
        row[name] = cell
    return row


def as_csv(value: Value) -> str:
    return write_rows(map(_row, _objects("format:csv", value)))


def as_json_lines(value: Value) -> str:
    return "".join(f"{written(record)}\n" for record in _objects("format:jsonl", value))


RECORD_OPERATORS = (
    Operator(
        "csv",
        "transform",
        tr(
            "Reads CSV text, and gives a list with a JSON object for each row. "
            "The header gives the keys, and all values are text. The separator may be `,`, `;` or a tab."
        ),
        Example("id;city\n7;Bonn", "csv", ('{"id":"7","city":"Bonn"}',)),
        _csv,
        gives="list",
        is_ours=True,
    ),
    Operator(
        "get",
        "transform",
        tr(
            "A field of each item's JSON, such as `user.name` or `tags.0`. "
            "A string comes without quotes, and anything else as JSON. A missing field is an error."
        ),
        Example('{"user": {"name": "Ada"}}', "get:user.name", "Ada"),
        lambda value, arguments: each_of(value, lambda item: _field("get", item, arguments.first)),
        (_PATH,),
        is_ours=True,
    ),
    Operator(
        "where",
        "transform",
        tr("Keeps the items for which `get:PATH` gives exactly `VALUE`. A missing field is an error."),
        Example('{"id":1} {"id":2}', "split:\\s|where:id:2", ('{"id":2}',)),
        _where,
        (_PATH, OperatorParameter("VALUE")),
        gives="list",
        is_ours=True,
    ),
)
