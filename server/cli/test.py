"""`intently test`."""

from argparse import Namespace
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from textwrap import indent

from ..analysis.config.model import ROLES
from ..analysis.errors import UsageError
from ..analysis.languages import CASE_SUFFIX
from ..analysis.messages import english, joined, localized, tr
from ..analysis.text import padded, printable
from ..exec.cases import testing
from ..exec.cases.testing import Trial, Verdict
from ..exec.system.paths import exists, is_folder
from . import streams
from .commands import CommandParser
from .junit import Test, junit_path, write_junit
from .library import library_here
from .output import Output
from .stoppable import until_stopped
from .terminal import Terminal

MAX_REPEAT = 1000
_STATUSES = {"passed": tr("passed"), "failed": tr("failed"), "error": tr("error")}


class _Silent(Terminal):
    """A terminal that does not show a program's output, because the output goes into the case."""

    def output(self, text: str) -> None:
        pass

    def deliver(self, output: str, text: str) -> None:
        pass


def command_line() -> CommandParser:
    parser = CommandParser(
        "test",
        epilog=tr("`intently run --record NAME{case_suffix} TARGET` makes a case.", case_suffix=CASE_SUFFIX),
    )
    parser.add_argument(
        "paths", metavar="PATH", nargs="*", type=Path, help=tr("a case or a folder; default `.`")
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--update", action="store_true", help=tr("run for real, and record again"))
    mode.add_argument(
        "--live", action="store_true", help=tr("ask the real model, and print each step's pass rate")
    )
    parser.add_argument("--repeat", metavar="N", type=int, help=tr("with --live, ask each prompt N times"))
    parser.add_argument(
        "--role", choices=ROLES, help=tr("with --live, ask this role instead of each step's own")
    )
    parser.add_argument(
        "--min-rate", metavar="PERCENT", type=float, help=tr("with --live, the rate that passes; default 100")
    )
    parser.add_argument("--junit", metavar="FILE", type=junit_path, help=tr("also write a JUnit report"))
    parser.add_argument("-y", "--yes", action="store_true", help=tr("answer yes to every question"))
    return parser


def _options(words: list[str]) -> Namespace:
    parser = command_line()
    options = parser.parse_intermixed_args(words)
    if not options.live and (options.repeat, options.role, options.min_rate) != (None, None, None):
        parser.error(tr("--repeat, --role and --min-rate need --live"))
    if options.repeat is not None and not 1 <= options.repeat <= MAX_REPEAT:
        parser.error(tr("--repeat takes a number from 1 to {maximum:,}", maximum=MAX_REPEAT))
    if options.min_rate is not None and not 0 <= options.min_rate <= 100:
        parser.error(tr("--min-rate takes a number from 0 to 100"))
    return options


def _cases(paths: list[Path]) -> list[Path]:
    found = []
    for path in paths:
        if not exists(path):
            raise UsageError(tr("There is no file or folder {path}.", path=path))
        inside = testing.cases_in(path) if is_folder(path) else [path]
        if not inside:
            raise UsageError(
                tr(
                    "{path} holds no `*{case_suffix}`. `intently run --record` makes one.",
                    path=path,
                    case_suffix=CASE_SUFFIX,
                )
            )
        found += inside
    return list(dict.fromkeys(found))


def _details(verdict: Verdict, worded: Callable[[str], str]) -> str:
    """`worded` chooses the language."""
    lines = [worded(verdict.message), verdict.diff and worded(verdict.diff)]
    for rate in verdict.rates:
        facts = " · ".join(map(worded, [*rate.models, *rate.rules]))
        share = f"{rate.passed}/{rate.tried} ({rate.passed * 100 // rate.tried}%)"
        lines += [f"{worded(rate.step)}: {share} · {facts}", indent(worded(rate.failure or ""), "  ")]
    return "\n".join(filter(None, lines))


def _count(status: str, count: int) -> str:
    if status == "error":
        return tr("{count:,} with errors", count=count)
    return tr("{count:,} passed" if status == "passed" else "{count:,} failed", count=count)


def _junit_test(path: Path, verdict: Verdict) -> Test:
    name = path.as_posix()
    return Test(
        name, verdict.status, _details(verdict, english), {"file": name, "time": f"{verdict.seconds:.3f}"}
    )


async def _verdict(path: Path, options: Namespace, output: Output) -> Verdict:
    terminal, library = _Silent(output, options.yes), library_here()
    try:
        if options.update:
            return await testing.update(path, library, terminal, options.yes)
        if options.live:
            trial = Trial(
                options.repeat or 1, options.role, 100 if options.min_rate is None else options.min_rate
            )
            return await testing.try_live(path, library, terminal, trial, options.yes)
        return await testing.replay(path, library)
    finally:
        terminal.progress.clear()


def main(words: list[str], output: Output) -> int:
    options = _options(words)
    verdicts: dict[Path, Verdict] = {}
    for path in _cases(options.paths or [Path()]):
        verdict = verdicts[path] = until_stopped(_verdict(path, options, output))
        status = padded(localized(_STATUSES[verdict.status]), 6)
        lines = [f"{status} {path}", indent(_details(verdict, localized), "  ", lambda _: True)]
        streams.write(printable("\n".join(filter(None, lines))))
    counts = Counter(verdict.status for verdict in verdicts.values())
    streams.write(joined(tr(", "), (_count(*one) for one in counts.items())))
    if any(verdict.diff for verdict in verdicts.values()):
        output.note(tr("If that is intended, `intently test --update` records the run again."))
    if options.junit:
        write_junit(options.junit, {"intently": [_junit_test(*one) for one in verdicts.items()]})
    return 0 if counts["passed"] == len(verdicts) else 1
