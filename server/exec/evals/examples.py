"""Turns the rows of a data file into the inputs of a workflow."""

from pathlib import Path

from ...analysis.diagnostics import listed
from ...analysis.errors import IntentlyError, UsageError
from ...analysis.evals.data_set import DataSet, read_data_set
from ...analysis.evals.matching import Judge, Match
from ...analysis.messages import tr
from ..library.entry import LibraryEntry
from ..system.files import read_source
from ..system.paths import exists, shown

MAX_DATA_BYTES = 100_000_000


def load_data_set(path: Path) -> DataSet:
    if not exists(path):
        raise UsageError(tr("There is no file {path}.", path=shown(path)))
    try:
        return read_data_set(path.name, read_source(path, MAX_DATA_BYTES))
    except IntentlyError as error:
        raise IntentlyError(tr("{path}: {error}", path=shown(path), error=error)) from None


class Examples:
    def __init__(
        self, data: DataSet, query: str | None, expect: str, match: Match = "equals", limit: int | None = None
    ) -> None:
        """`query` and `expect` name columns. `limit` takes only the first rows."""
        self._data = DataSet(data.name, data.rows[:limit])
        self.name = data.name
        self._expect = expect
        self.queries = None if query is None else self._data.column(query)
        self.expected = self._data.column(expect)
        self.judge = Judge(self.expected, match)
        self._others = [name for name in self._data.columns if name != expect]

    def args_of(self, row: int, entry: LibraryEntry) -> dict[str, str]:
        """An empty cell leaves the arg its default, if it has one. The expected value fills no arg."""
        cells = self._data.rows[row]
        return {
            one.name: cells.get(one.name, "")
            for one in entry.workflow().parameters
            if one.name != self._expect and (cells.get(one.name) or one.is_mandatory)
        }

    def input_of(self, row: int) -> str:
        """Stands for the row in a report."""
        if self.queries is not None:
            return self.queries[row]
        return ", ".join(filter(None, map(self._data.rows[row].get, self._others)))

    def check_fit(self, entry: LibraryEntry) -> None:
        """Raises if every row would fail, or would give the workflow the same input."""
        workflow, title = entry.workflow(), entry.title
        for parameter in workflow.parameters:
            if parameter.is_mandatory and parameter.name not in self._others:
                raise UsageError(
                    tr(
                        "`{title}` needs the arg `{name}`. Give {file} a column of that name, apart from "
                        "the one with the expected values.",
                        title=title,
                        name=parameter.name,
                        file=self._data.name,
                    )
                )
        if self.queries is not None and not workflow.takes_query:
            raise UsageError(
                tr(
                    "`{title}` takes no query. Name the columns like its args, and give no query.",
                    title=title,
                )
            )
        if self.queries is None and not any(one.name in self._others for one in workflow.parameters):
            columns = tr(": {columns}", columns=listed(self._others)) if self._others else ""
            raise UsageError(
                tr(
                    "No column gives `{title}` its input. Name one with `--query`{columns}.",
                    title=title,
                    columns=columns,
                )
            )
