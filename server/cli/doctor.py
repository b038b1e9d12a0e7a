"""`intently doctor`."""

import asyncio
from collections.abc import Iterator

from ..analysis.messages import localized, tr
from ..analysis.text import counted, printable
from ..exec.library.library import Library
from ..exec.models.health import Finding, examine
from ..exec.system.paths import exists, shown
from ..exec.system.settings import config_path
from . import streams
from .commands import CommandParser
from .library import library_here
from .output import Output


def _library_findings(library: Library) -> Iterator[Finding]:
    for group in library.groups:
        count = len(library.in_group(group.name))
        if library.needs_clone(group):
            yield Finding(
                tr("group {name}", name=group.name),
                True,
                tr("Not cloned yet. `intently {name}` clones it.", name=group.name),
            )
        else:
            message = (
                tr("{sentence}.", sentence=counted(count, "pipeline"))
                if count
                else tr("No pipelines found. Check its `path`.")
            )
            yield Finding(tr("group {name}", name=group.name), count > 0, message)
    offered = library.offered()
    for entry in (entry for entry in offered if entry.errors):
        yield Finding(
            shown(entry.path),
            False,
            tr("{message} `intently check` shows the place.", message=entry.errors[0].message),
        )
    yield Finding(
        tr("pipelines"), True, tr("{count} can run.", count=sum(not entry.errors for entry in offered))
    )


def command_line() -> CommandParser:
    return CommandParser(
        "doctor", epilog=tr("Nothing is generated or downloaded. Exits with 1 if something needs fixing.")
    )


def main(words: list[str], output: Output) -> int:
    command_line().parse_args(words)
    library, path = library_here(), config_path()
    state = (
        tr("No errors.")
        if exists(path)
        else (tr("The file does not exist, so the defaults apply. `intently init` writes one."))
    )
    findings = [Finding(shown(path), not library.config_problem, library.config_problem or state)]
    for warning in library.config.warnings:
        output.warn(warning)
    findings += [] if library.config_problem else asyncio.run(examine(library.config))
    findings += _library_findings(library)
    for finding in findings:
        line = tr(
            "ok   {subject}: {message}" if finding.ok else "FAIL {subject}: {message}",
            subject=finding.subject,
            message=finding.message,
        )
        streams.write(printable(localized(line)))
    return 0 if all(finding.ok for finding in findings) else 1
