"""`intently run`, and `intently [group] name`."""

import time
from dataclasses import asdict, replace
from pathlib import Path

from ..analysis.errors import IntentlyError, UsageError
from ..analysis.languages import CASE_SUFFIX, is_case, is_program
from ..analysis.messages import localized, tr
from ..exec.models.budget import Budget, Usage
from ..exec.models.choice import with_only
from ..exec.run import Run
from ..exec.system.config_file import load_config
from ..exec.traces.kept_replies import kept_sentence, nothing_to_reuse
from .batch_flags import add_batch_flags
from .commands import CommandParser
from .library import library_here
from .output import Output
from .progress import duration
from .stoppable import until_stopped
from .targets import add_target, parse_options, resolve_target
from .terminal import Terminal

_WITH_REUSE = tr("repeat the command with `--reuse` before the workflow's name")


async def _result(run: Run, terminal: Terminal, assumes_yes: bool) -> str:
    approval = run.entry.approval()
    if assumes_yes:
        approval.waive()
    # A program may still read its input, and a pipeline that has no query may still refuse it.
    if run.entry.workflow().output and run.invocation.query is not None:
        terminal.warn_of_unread_input()
    try:
        result = await run.result(approval, terminal)
        terminal.warn_of_unread_input()  # A slow command may have written it only now.
        return result
    except IntentlyError as error:
        # The cause may be a missing query. A usage error has already said what to do.
        if run.entry.workflow().output and not isinstance(error, UsageError):
            terminal.warn_of_unread_input()
        raise
    finally:
        terminal.progress.clear()


def _report_usage(usage: Usage, output: Output) -> None:
    if output.mode != "json":
        output.close_with(usage.summary)
    elif usage.summary:
        # It has a level of its own, so that a reader of the other records is not misled.
        output.record("usage", asdict(usage))


def _record(run: Run, path: Path, output: Output) -> None:
    from ..exec.cases import saving

    assert run.trace
    until_stopped(saving.save(run.trace, path, library_here()))
    output.note(tr("Recorded {path}.", path=path))


def command_line() -> CommandParser:
    parser = CommandParser("run", epilog=tr("A query of `-` is read from standard input."))
    add_batch_flags(parser, tr("run only the first N items of each fan-out"))
    parser.add_argument("--record", metavar="NAME.case.yaml", type=Path, help=tr("save the run as a test"))
    parser.add_argument(
        "--model", metavar="NAME", help=tr("send every request to the config's nodes of this model")
    )
    parser.add_argument("--up-to", metavar="STEP", help=tr("run only this step and those that it needs"))
    add_target(parser)
    return parser


def main(words: list[str], output: Output) -> int:
    parser = command_line()
    options = parse_options(parser, words)
    if options.record and not is_case(options.record.name):
        parser.error(tr("the name after --record must end in `{suffix}`", suffix=CASE_SUFFIX))
    target = resolve_target(options, output, may_clone=True)
    if target is None:
        return 0
    entry, invocation = target
    if options.model is not None:
        with_only(load_config(), options.model)  # A wrong name must fail before the first step.
        invocation = replace(invocation, model=options.model)
    if options.limit is not None:
        invocation = replace(invocation, limit=options.limit)
        if is_program(entry.path.name):
            output.note(
                tr(
                    "`--limit` shortens `ai.run_batch` and pipelines, but no loop. "
                    "`--max-calls` stops a loop."
                )
            )
    if options.up_to is not None:
        entry.workflow().up_to(options.up_to)  # A wrong name must leave no trace of a run.
    started = time.monotonic()
    if output.mode == "json":
        output.record("info", {"name": entry.name})
    terminal = Terminal(output, options.yes)
    run = Run(entry, invocation, options.up_to, is_for_a_case=bool(options.record))
    run.budget = Budget(options.max_calls, options.max_cost)
    if options.reuse and not run.reuse():
        output.note(nothing_to_reuse(entry.title))
    if killed := run.left_by_a_killed_run():
        output.note(
            tr(
                "{killed} To use them, stop this run, and {with_reuse}.",
                killed=killed,
                with_reuse=_WITH_REUSE,
            )
        )
    try:
        result = until_stopped(_result(run, terminal, options.yes))
    except (IntentlyError, OSError, KeyboardInterrupt):
        if run.kept_replies:
            output.close_with(
                tr(
                    "{kept_replies} To go on from here, {with_reuse}.",
                    kept_replies=kept_sentence(run.kept_replies),
                    with_reuse=_WITH_REUSE,
                )
            )
        raise
    finally:
        _report_usage(run.budget.usage, output)
    if run.kept_replies and run.trace and run.trace.skipped:
        output.note(tr("To ask again for only the skipped items, {with_reuse}.", with_reuse=_WITH_REUSE))
    if output.mode == "json":
        output.record("info", {"duration": duration(time.monotonic() - started)})
    if entry.workflow().output:
        output.result(result)
    elif output.mode == "json":
        output.result("".join(terminal.delivered))
    if options.record:
        _record(run, options.record, output)
    if output.mode == "cli" and entry.workflow().notifies:
        from ..exec.desktop.notices import notify

        notify("intently", localized(tr("{title} has finished.", title=entry.title)))
    return run.exit_code
