"""`intently eval`."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from fractions import Fraction
from pathlib import Path
from typing import get_args

from ..analysis.errors import Declined, IntentlyError, UsageError
from ..analysis.evals.matching import Match
from ..analysis.messages import localized, tr
from ..analysis.text import counted, printable
from ..exec.evals.evaluation import Evaluation
from ..exec.evals.examples import Examples, load_data_set
from ..exec.evals.report import Report, report_of
from ..exec.evals.table import one_line, report_lines
from ..exec.library.entry import LibraryEntry
from ..exec.models.budget import Budget
from ..exec.system.paths import real
from ..exec.traces.kept_replies import kept_sentence, nothing_to_reuse
from . import streams
from .batch_flags import add_batch_flags
from .commands import BadValue, CommandParser
from .junit import Test, junit_path, write_junit
from .library import fetch_group, library_here
from .output import Output
from .setup_flags import add_setup_flags, setup_from
from .stoppable import until_stopped
from .terminal import Terminal


def _least_rate(text: str) -> Fraction:
    """As a percentage, `0.9` would be a gate that lets nearly everything through."""
    with suppress(ValueError, ZeroDivisionError):
        if 0 <= (number := Fraction(text.removesuffix("%"))) <= 100:
            return number / 100 if number > 1 or text.endswith("%") else number
    raise BadValue(tr("write a percentage such as 90, or a share such as 0.9"))


def command_line() -> CommandParser:
    parser = CommandParser("eval", epilog=tr("A column that is named like an arg fills that arg."))
    add = parser.add_argument
    add("targets", metavar="TARGET", nargs="+", help=tr("a file, a workflow's name, or a group and a name"))
    add("--data", metavar="FILE", type=Path, required=True, help=tr("the examples, as CSV or JSON Lines"))
    add("--query", metavar="COLUMN", help=tr("the column that holds each row's query"))
    add("--expect", metavar="COLUMN", required=True, help=tr("the column that holds the expected result"))
    add("--match", choices=get_args(Match), default="equals", help=tr("how to compare; default `equals`"))
    add(
        "--model",
        metavar="NAME",
        action="append",
        default=[],
        help=tr("a model to try; give it for each one"),
    )
    add(
        "--min-rate",
        metavar="RATE",
        type=_least_rate,
        help=tr("exit with 1 below this rate, such as 90 or 0.9"),
    )
    add("--format", choices=("text", "json"), default="text", help=tr("how to print the report"))
    add("--junit", metavar="FILE", type=junit_path, help=tr("also write a JUnit report"))
    add_batch_flags(parser, tr("run only the first N rows"))
    add_setup_flags(parser)
    return parser


def _targets(options: Namespace, output: Output) -> dict[str, LibraryEntry]:
    library, found = library_here(setup_from(options)), {}
    for word in (words := iter(options.targets)):
        target = f"{word} {next(words, '')}" if library.group_named(word) else word
        if group := library.group_of(target):
            fetch_group(library, group, output)
        found[target] = library.file_named(target) or library.titled(target)
    return found


def _tests(report: Report, index: int) -> Iterator[Test]:
    for row in report.rows:
        name, outcome = f"row {row.number}: {one_line(row.input)}", row.outcomes[index]
        if outcome.error is not None:
            yield Test(name, "error", outcome.error)
        elif outcome.passed:
            yield Test(name, "passed", "")
        else:
            summary = f"Expected {one_line(row.expected)}, but got {one_line(outcome.result)}"
            yield Test(name, "failed", f"{summary}\n\nExpected:\n{row.expected}\n\nGot:\n{outcome.result}")


def _run(evaluation: Evaluation, options: Namespace, output: Output) -> None:
    terminal = Terminal(output, options.yes)
    for candidate in evaluation.candidates if options.yes else ():
        candidate.approval.waive()
    try:
        until_stopped(evaluation.run(terminal))
    except (IntentlyError, OSError, KeyboardInterrupt) as error:
        if count := evaluation.kept_replies:
            output.close_with(
                tr(
                    "{kept_replies} To go on from here, repeat the command with `--reuse`.",
                    kept_replies=kept_sentence(count),
                )
            )
        if isinstance(error, Declined) and options.min_rate is not None:
            # Saying no is not an error elsewhere, but a gate must not pass without its runs.
            raise IntentlyError(str(error)) from None
        raise
    finally:
        terminal.progress.clear()
        output.close_with(evaluation.budget.usage.summary)


def _status(report: Report, names: list[str], least_rate: Fraction | None, output: Output) -> int:
    status = int(all(score.failed_runs == score.total for score in report.results))
    for index, (name, score) in enumerate(zip(names, report.results, strict=True)):
        if first := next((row for row in report.rows if row.outcomes[index].error is not None), None):
            output.warn(
                tr(
                    "With {name}, {runs} failed and counted as wrong. Row {number:,}: {error}",
                    name=name,
                    runs=counted(score.failed_runs, "run"),
                    number=first.number,
                    error=first.outcomes[index].error,
                )
            )
        if least_rate is not None and Fraction(score.passed, score.total) < least_rate:
            wanted = f"{float(least_rate * 100):g}%"
            output.error(
                tr(
                    "{name} passed {passed:,} of {total:,} rows, which is below {wanted}.",
                    name=name,
                    passed=score.passed,
                    total=score.total,
                    wanted=wanted,
                )
            )
            status = 1
    return status


def _print(report: Report, names: list[str], format_: str) -> None:
    try:
        if format_ == "json":
            streams.write_json(asdict(report))
        else:
            streams.write(printable("\n".join(map(localized, report_lines(report, names)))))
    except BrokenPipeError:
        # A reader such as `head` has seen enough. The JUnit report and the gate still count.
        streams.discard_stdout()


def main(words: list[str], output: Output) -> int:
    options = command_line().parse_intermixed_args(words)
    data, targets = load_data_set(options.data), _targets(options, output)
    inputs = [options.data, *(entry.path for entry in targets.values())]
    if options.junit and real(options.junit) in map(real, inputs):
        raise UsageError(
            tr("The JUnit report would overwrite {junit}. Give `--junit` another name.", junit=options.junit)
        )
    evaluation = Evaluation(
        Examples(data, options.query, options.expect, options.match, options.limit),
        targets,
        options.model,
        Path.cwd(),
        budget=Budget(options.max_calls, options.max_cost),
        reuses=options.reuse,
    )
    for entry in targets.values():
        if options.reuse and not evaluation.has_replies_of(entry):
            output.note(nothing_to_reuse(entry.title))
    _run(evaluation, options, output)
    report, names = report_of(evaluation), evaluation.names
    _print(report, names, options.format)
    if options.junit:
        write_junit(options.junit, {name: list(_tests(report, index)) for index, name in enumerate(names)})
    return _status(report, names, options.min_rate, output)
