"""`intently check`."""

from dataclasses import asdict
from pathlib import Path

from ..analysis.languages import is_program
from ..analysis.messages import localized, tr
from ..analysis.text import counted, printable
from ..exec.checking import Checker, Finding, Skipped, files_to_check
from . import streams
from .commands import CommandParser
from .library import library_here
from .output import Output
from .setup_flags import add_setup_flags, setup_from

_SEVERITIES = {"error": tr("error"), "warning": tr("warning"), "info": tr("info"), "hint": tr("hint")}
_GITHUB_LEVELS = {"error": "error", "warning": "warning", "info": "notice", "hint": "notice"}


def _as_text(finding: Finding) -> str:
    place = f"{finding.path}:{finding.line}:{finding.column}"
    severity, lines = localized(_SEVERITIES[finding.severity]), localized(finding.message).splitlines()
    return printable(f"{place}: {severity}: {' '.join(lines)} [{finding.code}]")


def _as_github(finding: Finding) -> str:
    def escaped(text: str) -> str:
        return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")

    path = escaped(finding.path).replace(":", "%3A").replace(",", "%2C")
    place = (
        f"line={finding.line},col={finding.column},endLine={finding.end_line},endColumn={finding.end_column}"
    )
    level, message = _GITHUB_LEVELS[finding.severity], escaped(localized(finding.message))
    return f"::{level} file={path},{place},title={finding.code}::{message}"


def command_line() -> CommandParser:
    parser = CommandParser(
        "check", epilog=tr("Exits with 0, with 1 if there are errors, or with 2 for a wrong command line.")
    )
    parser.add_argument("--format", choices=("text", "json", "github"), default="text")
    parser.add_argument(
        "paths", metavar="PATH", nargs="+", type=Path, help=tr("a file, or a folder to search")
    )
    parser.add_argument("--ignore", metavar="CODE", action="append", default=[], help=tr("hide this warning"))
    parser.add_argument(
        "--portable", action="store_true", help=tr("report what the original Vibe Action ignores")
    )
    add_setup_flags(parser)
    return parser


def main(words: list[str], output: Output) -> int:
    options = command_line().parse_intermixed_args(words)
    paths = files_to_check(options.paths)
    checker = Checker(library_here(setup_from(options)), Path.cwd(), options.ignore, options.portable)
    findings: list[Finding] = []
    passed: list[Path] = []
    checked = 0
    for path, is_named in paths.items():
        try:
            found = checker.findings_in(path, is_named)
        except Skipped as reason:
            output.note(str(reason))
            continue
        if found is not None:
            checked += 1
            findings += found
            has_errors = any(finding.severity == "error" for finding in found)
            # Scripts written for IBC-Inter's own tool look for this line, so it stays in English.
            if is_named and is_program(path.name) and options.format == "text" and not has_errors:
                passed.append(path)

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
            tr(
                "{files} checked: {errors}, {warnings}.",
                files=counted(checked, "file"),
                errors=counted(errors, "error"),
                warnings=counted(warnings, "warning"),
            )
        )
    return 1 if errors else 0
