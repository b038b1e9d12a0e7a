"""Orders the columns of a data set by how likely each is the query, or the expected value."""

from .data_set import DataSet

_QUERY_NAMES = ("query", "input", "text", "question", "prompt", "message")
_EXPECTED_NAMES = ("expected", "expect", "label", "answer", "output", "target", "category", "class")
_SAMPLED_ROWS = 100


def likely_queries(data: DataSet) -> list[str]:
    """A usual name comes first, and then the column with the most text."""

    def rank(name: str) -> tuple[bool, bool, int]:
        size = sum(len(row.get(name, "")) for row in data.rows[:_SAMPLED_ROWS])
        return name.casefold() not in _QUERY_NAMES, name.casefold() in _EXPECTED_NAMES, -size

    return sorted(data.columns, key=rank)


def likely_expectations(data: DataSet) -> list[str]:
    """A usual name comes first, and then the last column."""
    return sorted(data.columns, key=lambda name: name.casefold() in _EXPECTED_NAMES)[::-1]
