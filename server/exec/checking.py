"""Checks files on disk, for `intently check` and for the Python API."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..analysis.diagnostics import Diagnostic, FileCode
from ..analysis.errors import IntentlyError, UsageError
from ..analysis.languages import SUFFIXES, analyse, is_program
from ..analysis.messages import tr
from ..analysis.samples import SampleSources
from ..analysis.silencing import Silencer
from ..analysis.text import LineIndex, Span
from .library.library import Library
from .library.samples import read_sample
from .system.files import SKIPPED_FOLDERS, files_in, read_source
from .system.paths import exists, is_folder


@dataclass(frozen=True)
class Finding:
    """A diagnostic and its place. Lines and columns count from 1."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    severity: str
    code: str
    message: str


class Skipped(UsageError):
    """A file is not checked, though the user may expect that it is."""


def files_to_check(paths: Iterable[Path]) -> dict[Path, bool]:
    """Searches the folders. Tells for each file whether the user has named it."""
    files: dict[Path, bool] = {}
    for given in paths:
        if not exists(given):
            raise UsageError(tr("There is no file or folder {path}.", path=given))
        files |= (
            dict.fromkeys(files_in(given, SUFFIXES, skipped=SKIPPED_FOLDERS), False)
            if is_folder(given)
            else {given: True}
        )
    return files


def _findings(path: Path, text: str, diagnostics: list[Diagnostic]) -> Iterator[Finding]:
    index = LineIndex(text)
    for diagnostic in diagnostics:
        line, column = index.position(diagnostic.span.start)
        end_line, end_column = index.position(diagnostic.span.end)
        place = (line + 1, column + 1, end_line + 1, end_column + 1)
        yield Finding(str(path), *place, diagnostic.severity, diagnostic.code.id, diagnostic.message)


@dataclass(frozen=True)
class Checker:
    library: Library
    directory: Path
    ignored: Sequence[str]
    checks_portability: bool

    def findings_in(self, path: Path, is_named: bool) -> list[Finding] | None:
        """Returns None for a file in a searched folder that is none of ours. May raise Skipped."""
        library = self.library
        location = library.locations.of(path)
        try:
            text = read_source(path)
        except IntentlyError as error:
            if is_named or location != "elsewhere" or is_program(path.name):
                unreadable = Diagnostic(FileCode.UNREADABLE, Span(0, 0), str(error), "error")
                return list(_findings(path, "", [unreadable]))
            raise Skipped(
                tr("{path} is skipped, though it may be a pipeline. {error}", path=path, error=error)
            ) from None
        samples = SampleSources(read=partial(read_sample, self.directory, library.setup))
        analysis = analyse(text, library.inputs_for(path, samples))
        if analysis is None:
            if is_named:
                raise Skipped(
                    tr(
                        "{path} is skipped: it does not look like a pipeline (`version`, `name`, `about`), "
                        "a config or an .ibci program.",
                        path=path,
                    )
                )
            return None
        clashes = library.problems_of(path) if location == "actions" else []
        found = [*clashes, *analysis.diagnostics, *analysis.features.late_diagnostics()]
        found += analysis.features.unportable() if self.checks_portability else []
        silencer = Silencer(text, analysis.features, self.ignored)
        return list(_findings(path, text, silencer.shown(sorted(found, key=lambda one: one.span))))
