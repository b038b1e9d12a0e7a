"""A workflow's file, after it has been loaded."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from ...analysis.cancellation import check_cancelled
from ...analysis.diagnostics import Diagnostic, FileCode, errors_in
from ...analysis.errors import IntentlyError
from ...analysis.languages import is_program
from ...analysis.messages import tr
from ...analysis.silencing import Silencer
from ...analysis.text import Span
from ..system.config_file import error_lines, ignored_parts
from ..trust.approval import Approval
from ..workflow import Setup, Workflow
from .languages import Loaded, load
from .search_roots import SearchRoot


@dataclass
class LibraryEntry:
    path: Path
    search_root: SearchRoot
    text: str
    loaded: Loaded
    setup: Setup
    problems: list[Diagnostic] = field(default_factory=list)
    """The problems that are not in the file's own text, such as a name clash."""

    @property
    def name(self) -> str:
        return self.loaded.name or self.path.stem

    @property
    def title(self) -> str:
        """The name that runs the workflow, with its group if it has one."""
        return f"{self.search_root.group.name} {self.name}" if self.search_root.group else self.name

    @property
    def real_path(self) -> str:
        """The name of its file in traces and among the kept replies."""
        return os.path.realpath(self.path)

    @property
    def is_starter(self) -> bool:
        return self.search_root.origin == "starter"

    @property
    def why_shadowed(self) -> str | None:
        """Says what else has its name, if it cannot be run by that name."""
        return next((problem.message for problem in self.problems if problem.code is FileCode.SHADOWED), None)

    @property
    def errors(self) -> list[Diagnostic]:
        return errors_in(self.problems) or errors_in(self.loaded.analysis.diagnostics)

    @property
    def seems_runnable(self) -> bool:
        """Whether it has no error that is cheap to find. A program's check can be slow, so it is left out."""
        return not (errors_in(self.problems) if is_program(self.path.name) else self.errors)

    @property
    def warnings(self) -> list[str]:
        """The warnings that a run repeats, unless the file silences them."""
        analysis = self.loaded.analysis
        if not ignored_parts(self.path, self.text, analysis.diagnostics):
            return []
        shown = Silencer(self.text, analysis.features).shown(analysis.diagnostics)
        return ignored_parts(self.path, self.text, shown)

    def workflow(self) -> Workflow:
        if self.errors:
            raise IntentlyError(
                tr(
                    "`{title}` has errors:\n{errors}",
                    title=self.title,
                    errors=error_lines(self.path, self.text, self.errors),
                )
            )
        return self.loaded.workflow

    def approval(self) -> Approval:
        workspace = self.search_root.workspace
        return Approval(
            self.title, self.path, self.text + (self.loaded.workflow.loads if workspace else ""), workspace
        )


def entry_at(path: Path, search_root: SearchRoot, setup: Setup) -> LibraryEntry:
    check_cancelled()
    try:
        text, problems = setup.text_of(path), []
    except IntentlyError as error:
        text, problems = "", [Diagnostic(FileCode.UNREADABLE, Span(0, 0), str(error), "error")]
    return LibraryEntry(path, search_root, text, load(path, text, setup), setup, problems)
