"""Reads CSV as people save it, and writes CSV that a spreadsheet opens safely."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from threading import Lock
from typing import NamedTuple

from .errors import IntentlyError
from .fences import unfenced
from .messages import tr

_SEPARATORS = ",;\t"
_SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(?:\r\n|\r|\n|$)', re.IGNORECASE)
_SAMPLE_ROWS = 50
"""How many rows decide the separator and the place of the header."""
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:[.,][0-9]+)*\.?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")

_LIMIT_LOCK = Lock()


class CsvError(IntentlyError):
    """Text that is not a table, or rows that cannot be written as one."""


class _Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(1 for cell in self.cells if cell.strip())

    @property
    def is_spaced(self) -> bool:
        """Whether a space follows each separator."""
        return len(self.cells) > 1 and all(cell.startswith(" ") for cell in self.cells[1:])


@contextmanager
def _without_cell_limit() -> Iterator[None]:
    """Lifts the limit of 128 KB for a cell. It belongs to the whole process, so we put it back."""
    with _LIMIT_LOCK:
        usual = csv.field_size_limit(2**31 - 1)
        try:
            yield
        finally:
            csv.field_size_limit(usual)


@_without_cell_limit()
def read_rows(text: str) -> list[dict[str, str]]:
    """Gives one dict for each row, with the header's names as keys. Empty rows and a title are left out."""
    text = unfenced(text.removeprefix("\ufeff"))
    if "\0" in text:
        raise CsvError(
            tr("This is not CSV text, because it has NUL characters. Save the file as CSV in UTF-8.")
        )
    if declared := _SEPARATOR_LINE.match(text):
        separator, text = declared[1], "\n" + text[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(text, candidate))
    first = next(_rows(text, separator, strict=False), None)
    rows = list(_rows(text, separator, skips_spaces=bool(first and first.is_spaced)))
    if not rows:
        return []
    header, *body = rows[_header_index(rows[:_SAMPLE_ROWS]) :]
    names = _column_names(header)
    return [_record(row, names, header, separator) for row in body]


def write_rows(rows: Iterable[Mapping[str, object]]) -> str:
    """Gives a header and the rows, each ended by LF. The columns are all keys, in order of first use."""
    records = list(rows)
    names = list(dict.fromkeys(name for record in records for name in record))
    if not names:
        return ""
    return _line(names) + "".join(_line(map(record.get, names)) for record in records)


def _rows(text: str, separator: str, *, strict: bool = True, skips_spaces: bool = False) -> Iterator[_Row]:
    """The rows that are not empty, each with the line on which it starts."""
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, strict=strict, skipinitialspace=skips_spaces
    )
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield _Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        if "end of data" in str(error):
            problem = tr("The CSV row on line {line} has a quote that is never closed.", line=line)
        else:
            problem = tr(
                "The CSV row on line {line} has a quote that is followed by more text in the same cell.",
                line=line,
            )
        raise CsvError(
            tr(
                '{problem} Put the whole cell in quotes, and write each quote inside it twice ("").',
                problem=problem,
            )
        ) from None


def _fit(text: str, separator: str) -> tuple[bool, int, int]:
    """Ranks a separator: whether it splits the header, how many rows have that width, and the width."""
    rows = list(islice(_rows(text, separator, strict=False), _SAMPLE_ROWS))
    table = rows[_header_index(rows) :]
    if not table or len(table[0].cells) == 1:
        return False, 0, 0
    width = len(table[0].cells)
    return True, sum(len(row.cells) == width for row in table), width


def _header_index(rows: list[_Row]) -> int:
    """Passes over a title: lines with one filled cell above a table of several columns.

    The header of a single column looks like a title too. If in doubt, the first row is the header, and a
    wider row below it then gives an error.
    """
    index = next((index for index, row in enumerate(rows) if row.filled > 1), 0)
    if index == 0:
        return 0
    title, header, body = rows[index - 1], rows[index], rows[index + 1 :]
    if all(_NUMBER.fullmatch(cell.strip()) for cell in header.cells):
        return 0
    if len(title.cells) > 1:
        # A spreadsheet pads a title with separators. But pandas starts a header with an empty name.
        return 0 if header.cells[0].strip() and not title.cells[0].strip() else index
    # In a column of sentences, a comma is followed by a space, or some rows have none.
    is_table = bool(body) and all(len(row.cells) > 1 for row in body) and not header.is_spaced
    return index if is_table else 0


def _column_names(header: _Row) -> list[str]:
    names = [_unguarded(cell).strip() for cell in header.cells]
    for name, count in Counter(names).items():
        if name and count > 1:
            raise CsvError(
                tr(
                    "The CSV header on line {line} has the name '{name}' {count} times. "
                    "Give each column its own name.",
                    line=header.line,
                    name=name,
                    count=count,
                )
            )
    return names


def _record(row: _Row, names: list[str], header: _Row, separator: str) -> dict[str, str]:
    """A short row is filled with empty cells, because some programs leave them out."""
    if any(cell.strip() for cell in row.cells[len(names) :]):
        shown = tr("a tab") if separator == "\t" else f"'{separator}'"
        raise CsvError(
            tr(
                "The CSV row on line {line} has {cells} cells, but the header on line {header_line} has "
                "{names}. Put quotes around a cell that contains {separator}. "
                "If line {header_line} is not the header, remove it.",
                line=row.line,
                cells=len(row.cells),
                header_line=header.line,
                names=len(names),
                separator=shown,
            )
        )
    record = {}
    for column, name in enumerate(names):
        cell = row.cells[column] if column < len(row.cells) else ""
        if name:
            record[name] = _unguarded(cell).replace("\r\n", "\n")
        elif cell.strip():
            raise CsvError(
                tr(
                    "Column {column} of the CSV has a value on line {line}, but no name in the header on "
                    "line {header_line}. Give each column one name, in a header of one row.",
                    column=column + 1,
                    line=row.line,
                    header_line=header.line,
                )
            )
    return record


def _needs_guard(cell: str) -> bool:
    """Text that already starts with quotes before a formula is guarded too, so that reading gives it back."""
    bare = cell.lstrip("'")
    return bare.startswith(_FORMULA_STARTS) and not _NUMBER.fullmatch(bare)


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _needs_guard(cell) else cell


def _cell(value: object) -> str:
    if value is None:
        return ""
    try:
        text = (
            value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))
        )
    except (TypeError, ValueError, RecursionError):
        raise CsvError(tr("A CSV cell takes text, a number, a bool, or a list or dict of these.")) from None
    return f"'{text}" if _needs_guard(text) else text


def _line(values: Iterable[object]) -> str:
    cells = [_cell(value) for value in values]
    line = io.StringIO()
    # Without quotes, a reader could take `;` or a tab in the only column for the separator.
    could_be_split = len(cells) == 1 and any(separator in cells[0] for separator in _SEPARATORS)
    # The writer quotes only the characters of its own line end, so it is given both.
    csv.writer(
        line, lineterminator="\r\n", quoting=csv.QUOTE_ALL if could_be_split else csv.QUOTE_MINIMAL
    ).writerow(cells)
    return line.getvalue().removesuffix("\r\n") + "\n"
