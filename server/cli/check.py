"""`intently check`."""

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

from ..analysis.diagnostics import Diagnostic, FileCode, errors_in
from ..analysis.errors import IntentlyError, UsageError
from ..analysis.languages import SUFFIXES, analyse, is_program
from ..analysis.samples import SampleSources
from ..analysis.silencing import Silencer
from ..analysis.text import LineIndex, Span, counted, printable
from ..exec.library.library import Library
from ..exec.library.samples import read_sample
from ..exec.system.files import SKIPPED_FOLDERS, files_in, read_source
from ..exec.system.paths import exists, is_folder
from . import streams
from .commands import CommandParser
from .library import library_here
from .output import Output
from .setup_flags import add_setup_flags, setup_from

_GITHUB_LEVELS = {"error": "error", "warning": "warning", "info": "notice", "hint": "notice"}


@dataclass(frozen=True)
class Finding:
    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    severity: str
    code: str
    message: str


def _diagnostics(
    path: Path, is_named: bool, library: Library, options: Namespace, output: Output
) -> tuple[str, list[Diagnostic] | None]:
    """None for a file that is none of ours."""
    location = library.locations.of(path)
    try:
        text = read_source(path)
    except IntentlyError as error:
        if is_named or location != "elsewhere" or is_program(path.name):
            return "", [Diagnostic(FileCode.UNREADABLE, Span(0, 0), str(error), "error")]
        output.note(f"{path} is skipped, though it may be a pipeline. {error}")
        return "", None
    samples = SampleSources(read=partial(read_sample, Path.cwd(), library.setup))
    analysis = analyse(text, library.inputs_for(path, samples))
    if analysis is None:
        return text, None
    clashes = library.problems_of(path) if location == "actions" else []
    found = [*clashes, *analysis.diagnostics, *analysis.features.late_diagnostics()]
    found += analysis.features.unportable() if options.portable else []
    return text, Silencer(text, analysis.features, options.ignore).shown(
        sorted(found, key=lambda one: one.span)
    )


def _findings(path: Path, text: str, diagnostics: list[Diagnostic]) -> Iterator[Finding]:
    index = LineIndex(text)
    for diagnostic in diagnostics:
        line, column = index.position(diagnostic.span.start)
        end_line, end_column = index.position(diagnostic.span.end)
        place = (line + 1, column + 1, end_line + 1, end_column + 1)
        yield Finding(str(path), *place, diagnostic.severity, diagnostic.code.id, diagnostic.message)


def _as_text(finding: Finding) -> str:
    place = f"{finding.path}:{finding.line}:{finding.column}"
    return printable(
        f"{place}: {finding.severity}: {' '.join(finding.message.splitlines())} [{finding.code}]"
    )


def _as_github(finding: Finding) -> str:
    def escaped(text: str) -> str:
        return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")

    path = escaped(finding.path).replace(":", "%3A").replace(",", "%2C")
    place = (
        f"line={finding.line},col={finding.column},endLine={finding.end_line},endColumn={finding.end_column}"
    )
    return (
        f"::{_GITHUB_LEVELS[finding.severity]} "
        f"file={path},{place},title={finding.code}::{escaped(finding.message)}"
    )


def command_line() -> CommandParser:
    parser = CommandParser(
        "check", epilog="Exits with 0, with 1 if there are errors, or with 2 for a wrong command line."
    )
    parser.add_argument("--format", choices=("text", "json", "github"), default="text")
    parser.add_argument("paths", metavar="PATH", nargs="+", type=Path, help="a file, or a folder to search")
    parser.add_argument("--ignore", metavar="CODE", action="append", default=[], help="hide this warning")
    parser.add_argument(
        "--portable", action="store_true", help="report what the original Vibe Action ignores"
    )
    add_setup_flags(parser)
    return parser


def main(words: list[str], output: Output) -> int:
    options = command_line().parse_intermixed_args(words)
    paths: dict[Path, bool] = {}
    for given in options.paths:
        if not exists(given):
            raise UsageError(f"There is no file or folder {given}.")
        paths |= (
            dict.fromkeys(files_in(given, SUFFIXES, skipped=SKIPPED_FOLDERS), False)
            if is_folder(given)
            else {given: True}
        )

    library = library_here(setup_from(options))
    findings: list[Finding] = []
    passed: list[Path] = []
    checked = 0
    for path, is_named in paths.items():
        text, diagnostics = _diagnostics(path, is_named, library, options, output)
        if diagnostics is not None:
            checked += 1
            findings += _findings(path, text, diagnostics)
            # Scripts written for IBC-Inter's own tool look for this line.
            if is_named and is_program(path.name) and options.format == "text" and not errors_in(diagnostics):
                passed.append(path)
        elif is_named:
            output.note(
                f"{path} is skipped: it does not look like a pipeline (`version`, `name`, "
                "`about`), a config or an .ibci program."
            )

    if options.format == "json":
        streams.write_json([asdict(finding) for finding in findings])
    else:
        for finding in findings:
            streams.write(_as_github(finding) if options.format == "github" else _as_text(finding))
        for path in passed:
            streams.write(printable(f"Check successful: {path}"))
    errors, warnings = (
        sum(finding.severity == severity for finding in findings) for severity in ("error", "warning")
    )
    if options.format == "text":
        output.note(
            f"{counted(checked, 'file')} checked: {counted(errors, 'error')}, {counted(warnings, 'warning')}."
        )
    return 1 if errors else 0
