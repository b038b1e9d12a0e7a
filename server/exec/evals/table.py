"""The report of an evaluation, as text for a terminal or an editor."""

from collections.abc import Iterator, Sequence
from math import floor

from ...analysis.messages import localized, tr
from ...analysis.text import counted, display_width, padded, shorten
from ...analysis.totals import money
from .report import Outcome, Report, Row, Score

_LISTED = 10
_TEXT_CHARACTERS = 100


def one_line(text: str, limit: int = _TEXT_CHARACTERS) -> str:
    return shorten(" ".join(text.split()), limit) or tr("(empty)")


def percent(rate: float) -> str:
    """Only a rate with no miss shows as 100%."""
    return f"{min(round(rate * 100), 99 + floor(rate))}%"


def _aligned(table: Sequence[Sequence[str]]) -> Iterator[str]:
    table = [list(map(localized, cells)) for cells in table]
    widths = [max(map(display_width, column)) for column in zip(*table, strict=True)]
    for cells in table:
        yield "  ".join(map(padded, cells, widths)).rstrip()


def figures_of(score: Score) -> dict[str, str]:
    about = "~" * score.is_estimated
    low, high = map(percent, score.interval)
    return {
        tr("Workflow"): score.target,
        tr("Model"): score.model or "",
        tr("Passed"): f"{score.passed:,}/{score.total:,}",
        tr("Rate"): percent(score.rate),
        tr("95% interval"): tr("{low} to {high}", low=low, high=high),
        tr("Failed runs"): f"{score.failed_runs:,}" if score.failed_runs else "",
        tr("Reused"): f"{score.reused:,}" if score.reused else "",
        tr("Tokens in"): f"{about}{score.tokens_in:,}",
        tr("Tokens out"): f"{about}{score.tokens_out:,}",
        tr("Cost"): "" if score.cost is None or not score.calls else f"{about}{money(score.cost)}",
        tr("Model time"): tr("{seconds} s", seconds=f"{score.seconds:,.1f}"),
    }


def _table(scores: list[Score]) -> Iterator[str]:
    """A column that is empty in every line is left out."""
    lines = list(map(figures_of, scores))
    titles = [title for title in lines[0] if any(line[title] for line in lines)]
    return _aligned([titles, *([line[title] or "-" for title in titles] for line in lines)])


def _confusions(name: str, score: Score, listed: int) -> Iterator[str]:
    if score.confusions:
        yield "\n" + tr("Labels that {name} confused:", name=name)
        for one in score.confusions[:listed]:
            got = tr("something that is not a label") if one.got is None else one_line(one.got)
            yield tr(
                "  {times:>9} {expected}, but it gave {got}",
                times=counted(one.count, "time"),
                expected=one_line(one.expected),
                got=got,
            )
        yield from _rest(len(score.confusions) - listed)


def _rest(count: int) -> Iterator[str]:
    if count > 0:
        yield tr("  `--format json` lists the other {count:,}.", count=count)


def _outcome(outcome: Outcome) -> list[str]:
    if outcome.error is not None:
        return [tr("failed"), one_line(localized(outcome.error))]
    return [tr("right") if outcome.passed else tr("wrong"), one_line(outcome.result)]


def _rows(title: str, rows: list[Row], names: list[str], listed: int) -> Iterator[str]:
    if rows:
        yield "\n" + title
    for row in rows[:listed]:
        yield tr("  Row {number:,}: {input}", number=row.number, input=one_line(row.input))
        outcomes = ([name, *_outcome(outcome)] for name, outcome in zip(names, row.outcomes, strict=True))
        yield from (
            f"    {line}" for line in _aligned([[tr("expected"), "", one_line(row.expected)], *outcomes])
        )
    yield from _rest(len(rows) - listed)


def _lines(report: Report, names: list[str], listed: int) -> Iterator[str]:
    yield from _table(report.results)
    if report.conclusion:
        yield "\n" + report.conclusion
    for name, score in zip(names, report.results, strict=True):
        yield from _confusions(name, score, listed)
    differing = [row for row in report.rows if row.differs]
    yield from _rows(
        tr("They differ on {rows}:", rows=counted(len(differing), "row")), differing, names, listed
    )
    missed = [row for row in report.rows if not any(outcome.passed for outcome in row.outcomes)]
    title = tr(
        "All of them missed {rows}:" if len(names) > 1 else "It missed {rows}:",
        rows=counted(len(missed), "row"),
    )
    yield from _rows(title, missed, names, listed)


def report_lines(report: Report, names: list[str], listed: int = _LISTED) -> Iterator[str]:
    """The lines are in the user's language. `listed` is the most entries that each of its lists shows."""
    return map(localized, _lines(report, names, listed))
