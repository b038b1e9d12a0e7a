"""What a finished evaluation shows, as plain data. The table, JSON, JUnit and the editor all read it."""

from collections import Counter
from dataclasses import dataclass

from ...analysis.diagnostics import listed
from ...analysis.evals.statistics import Comparison, compared_with_leader, interval
from ...analysis.message_parts import sentences
from ...analysis.messages import tr
from ...analysis.text import counted
from .evaluation import Candidate, Evaluation


@dataclass(frozen=True)
class Confusion:
    expected: str
    got: str | None
    """It is None for a result that is not one of the labels."""
    count: int


@dataclass(frozen=True)
class Score:
    target: str
    model: str | None
    passed: int
    total: int
    failed_runs: int
    """The rows that are wrong because the run failed."""
    rate: float
    interval: tuple[float, float]
    calls: int
    reused: int
    tokens_in: int
    tokens_out: int
    is_estimated: bool
    cost: float | None
    """It is None if a call went to a node without a price."""
    seconds: float
    """The time that the model took for the calls, added up. Waiting for a free slot is not part of it."""
    confusions: list[Confusion]


@dataclass(frozen=True)
class Outcome:
    passed: bool
    result: str
    error: str | None


@dataclass(frozen=True)
class Row:
    number: int
    """Rows count from 1, without the header."""
    input: str
    expected: str
    outcomes: list[Outcome]
    """They are in the order of the results."""
    differs: bool
    """Some candidates have passed it, and others have not."""


@dataclass(frozen=True)
class Report:
    results: list[Score]
    winner: int | None
    """The index of the result that is better than each of the others, beyond chance."""
    conclusion: str
    rows: list[Row]


def _confusions(candidate: Candidate, evaluation: Evaluation) -> list[Confusion]:
    examples, hide = evaluation.examples, evaluation.without_keys
    pairs = Counter(
        (examples.expected[row].strip(), examples.judge.label_in(cell.result))
        for row, cell in sorted(candidate.cells.items())
        if examples.judge.has_labels and not cell.passed and cell.error is None
    )
    return [Confusion(hide(wanted), got and hide(got), count) for (wanted, got), count in pairs.most_common()]


def score_of(candidate: Candidate, confusions: list[Confusion]) -> Score:
    """It covers the cells that are there, so it also works while the evaluation runs."""
    cells, usage = candidate.cells.values(), candidate.usage
    passed = sum(cell.passed for cell in cells)
    return Score(
        target=candidate.target,
        model=candidate.model,
        passed=passed,
        total=len(cells),
        failed_runs=sum(cell.error is not None for cell in cells),
        rate=passed / max(len(cells), 1),
        interval=interval(passed, len(cells)) if cells else (0, 1),
        calls=usage.calls,
        reused=usage.reused,
        tokens_in=usage.tokens_in,
        tokens_out=usage.tokens_out,
        is_estimated=usage.is_estimated,
        cost=None if usage.unpriced else usage.cost,
        seconds=usage.seconds,
        confusions=confusions,
    )


def _conclusion(names: list[str], scores: list[Score], comparisons: list[Comparison]) -> str:
    if not comparisons:
        return ""
    leader, rows = names[comparisons[0].leader], counted(scores[0].total, "row")
    worse = [names[one.other] for one in comparisons if one.is_significant]
    close = [names[one.other] for one in comparisons if not one.is_significant]
    findings = []
    if worse:
        findings.append(
            tr(
                "`{leader}` is better than {worse}, by more than chance explains.",
                leader=leader,
                worse=listed(worse, "and"),
            )
        )
    if close:
        findings.append(
            tr(
                "With {rows}, chance may explain any difference between `{leader}` and {close}. "
                "More rows could tell them apart.",
                rows=rows,
                leader=leader,
                close=listed(close),
            )
        )
    if broken := [name for name, one in zip(names, scores, strict=True) if one.failed_runs == one.total]:
        findings.append(
            tr(
                "Every run of {broken} failed, and the cause may not be the model.",
                broken=listed(broken, "and"),
            )
        )
    return sentences(*findings)


def _row(evaluation: Evaluation, index: int) -> Row:
    examples, cells = evaluation.examples, (candidate.cells[index] for candidate in evaluation.candidates)
    outcomes = [Outcome(cell.passed, cell.result, cell.error) for cell in cells]
    differs = len({outcome.passed for outcome in outcomes}) > 1
    input_, expected = map(evaluation.without_keys, (examples.input_of(index), examples.expected[index]))
    return Row(index + 1, input_, expected, outcomes, differs)


def report_of(evaluation: Evaluation) -> Report:
    candidates, examples = evaluation.candidates, evaluation.examples
    rows = [_row(evaluation, index) for index in range(len(examples.expected))]
    comparisons = compared_with_leader(
        [[row.outcomes[index].passed for row in rows] for index in range(len(candidates))]
    )
    has_winner = comparisons and all(one.is_significant for one in comparisons)
    scores = [score_of(candidate, _confusions(candidate, evaluation)) for candidate in candidates]
    return Report(
        scores,
        comparisons[0].leader if has_winner else None,
        _conclusion(evaluation.names, scores, comparisons),
        rows,
    )
