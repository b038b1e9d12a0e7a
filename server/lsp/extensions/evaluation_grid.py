"""One page of an evaluation's grid. The editor never gets all rows, so their number does not matter to it."""

from collections.abc import Sequence

from ...analysis.messages import localized, tr
from ...exec.evals.evaluation import Candidate, Cell
from ...exec.evals.report import score_of
from ...exec.evals.table import figures_of, one_line
from ..core.messages import EvaluationCell, EvaluationFigure, EvaluationResult, EvaluationRow
from ..running.evaluation_run import EvaluationRun

_MAX_PAGE_ROWS = 500
_SHOWN_CHARACTERS = 300
_IN_THE_HEADINGS = ("Workflow", "Model")


def _text(text: str) -> str:
    return one_line(text, _SHOWN_CHARACTERS)


def _cell(cell: Cell | None) -> EvaluationCell | None:
    if cell is None:
        return None
    if cell.error is not None:
        return {"verdict": "failed", "text": _text(localized(cell.error))}
    return {"verdict": "right" if cell.passed else "wrong", "text": _text(cell.result)}


def _figures(candidates: list[Candidate]) -> list[EvaluationFigure]:
    """A figure that no candidate has is left out. Before the first cell, they all show as a dash."""
    columns = [figures_of(score_of(candidate, [])) for candidate in candidates]
    return [
        {
            "label": label,
            "values": [
                (candidate.cells and column[label]) or "-"
                for candidate, column in zip(candidates, columns, strict=True)
            ],
        }
        for label in columns[0]
        if label not in _IN_THE_HEADINGS and any(column[label] for column in columns)
    ]


def _matching(candidates: list[Candidate], rows: int, filter_: str | None) -> Sequence[int]:
    def rows_where(passed: bool) -> set[int]:
        return {row for one in candidates for row, cell in one.cells.items() if cell.passed == passed}

    if filter_ == "failures":
        return sorted(rows_where(passed=False))
    if filter_ == "differences":
        return sorted(rows_where(passed=False) & rows_where(passed=True))
    return range(rows)


def page_of(run: EvaluationRun, filter_: str | None, start: int, limit: int) -> EvaluationResult:
    candidates, examples = run.evaluation.candidates, run.evaluation.examples
    matching = _matching(candidates, len(examples.expected), filter_)
    start = start if start < len(matching) else 0
    rows: list[EvaluationRow] = [
        {
            "row": row,
            "input": _text(run.evaluation.without_keys(examples.input_of(row))),
            "expected": _text(run.evaluation.without_keys(examples.expected[row])),
            "cells": [_cell(candidate.cells.get(row)) for candidate in candidates],
        }
        for row in matching[start : start + min(limit or _MAX_PAGE_ROWS, _MAX_PAGE_ROWS)]
    ]
    return {
        "title": run.title,
        "status": run.status,
        "done": run.done,
        "total": run.total,
        "message": run.message,
        "columns": [candidate.model or tr("Result") for candidate in candidates],
        "figures": _figures(candidates),
        "matching": len(matching),
        "start": start,
        "rows": rows,
    }
