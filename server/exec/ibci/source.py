"""A program's file, read and checked together with all that it imports."""

from hashlib import sha256
from pathlib import Path

from ...analysis.diagnostics import errors_in
from ...analysis.errors import IntentlyError
from ...analysis.ibci.analysis import ProgramAnalysis
from ...analysis.ibci.modules.program import Program
from ...analysis.interface import AnalysisInputs
from ..system.config_file import error_lines
from ..system.paths import is_file, real
from ..workflow import Setup
from .project import project_of


class Source:
    def __init__(self, path: Path, text: str, setup: Setup) -> None:
        self.path = real(path)
        self.text = text
        self.setup = setup
        self.project = project_of(self.path, setup)
        around = AnalysisInputs(key=str(self.path), project=self.project, predefined=setup.variables)
        self.analysis = ProgramAnalysis(text, around)

    @property
    def program(self) -> Program:
        return self.analysis.program

    def require_no_errors(self) -> None:
        """An error counts even if a comment silences it, because the compiler relies on the check."""
        entry = self.program.entry
        if errors := errors_in(self.analysis.diagnostics):
            raise IntentlyError(error_lines(self.path, self.text, errors))
        if errors := errors_in(entry.diagnostics):
            raise IntentlyError(error_lines(self.path, entry.text, errors))

    def fingerprint(self) -> str:
        """Returns a hash that changes with any module or plugin that a run would load."""
        digest = sha256()
        for key, module in sorted(self.program.modules.items()):
            digest.update(ascii((key, module.text)).encode())
        for plugin in map(Path, sorted(self.program.plugins)):
            for file in filter(is_file, [plugin, *sorted(plugin.rglob("*"))]):
                try:
                    digest.update(ascii((str(file), sha256(file.read_bytes()).digest())).encode())
                except OSError:
                    continue  # A run cannot read this file either.
        return digest.hexdigest()
