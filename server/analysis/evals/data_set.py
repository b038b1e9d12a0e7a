"""Reads labelled examples from CSV or JSON Lines."""

import re
from dataclasses import dataclass

from ..csv_text import read_rows
from ..diagnostics import did_you_mean, listed
from ..errors import IntentlyError, UsageError
from ..exact_json import bare, read_exactly
from ..messages import tr

MAX_ROWS = 100_000
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")


@dataclass(frozen=True)
class DataSet:
    name: str
    rows: list[dict[str, str]]

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for row in self.rows for name in row))

    def column(self, name: str) -> list[str]:
        columns = self.columns
        if name not in columns:
            advice = did_you_mean(name, columns, tr("Use {names}.", names=listed(columns)))
            raise UsageError(
                tr("{file} has no column `{name}`.{advice}", file=self.name, name=name, advice=advice)
            )
        if lacking := next((number for number, row in enumerate(self.rows, 1) if name not in row), None):
            raise IntentlyError(
                tr(
                    "Row {number:,} of {file} has no `{name}`. Add it, or remove the row.",
                    number=lacking,
                    file=self.name,
                    name=name,
                )
            )
        return [row[name] for row in self.rows]


def _json_row(number: int, line: str) -> dict[str, str]:
    try:
        row = read_exactly(line)
    except ValueError:
        row = None
    if not isinstance(row, dict):
        raise IntentlyError(
            tr("Line {number:,} is not a JSON object. Write one whole object on each line.", number=number)
        )
    return {name: "" if value is None else bare(value) for name, value in row.items()}


def read_data_set(name: str, text: str) -> DataSet:
    """The end of the file's name tells its format."""
    if name.lower().endswith(_JSON_SUFFIXES):
        # `splitlines` would also split at characters that a JSON string may hold.
        lines = re.split(r"\r\n?|\n", text)
        rows = [_json_row(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    else:
        rows = read_rows(text)
    if not rows:
        raise IntentlyError(tr("It has no rows. Add examples, and in a CSV file a header above them."))
    if len(rows) > MAX_ROWS:
        raise IntentlyError(
            tr(
                "It has {count:,} rows, and the limit is {limit:,}. Use a sample.",
                count=len(rows),
                limit=MAX_ROWS,
            )
        )
    return DataSet(name, rows)
