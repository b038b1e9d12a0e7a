"""What differs when an editor's run is debugged: its output and its progress go to the debug console."""

from collections.abc import Sequence
from dataclasses import replace

from ...dap.launching import Console
from ...exec.debug.debugger import Debugger
from ...exec.host import Event
from ...exec.run import Run
from ..core.messages import OutputLink
from ..core.session import Session
from .attention import Attention
from .printed import Printed
from .progress import Progress


class _ConsolePrinted(Printed):
    def __init__(self, session: Session, attention: Attention, console: Console) -> None:
        super().__init__(session, "", attention)
        self._console = console

    @property
    def _is_live(self) -> bool:
        return True

    def begin(self) -> None:
        """The debug session clears its console, and writes a failure there."""

    def _send(self, text: str, links: Sequence[OutputLink] = (), is_last: bool = False) -> None:
        self._console.write(text, "stdout")


class _ConsoleProgress(Progress):
    """It has no bar, which would go on spinning while the run is stopped."""

    def __init__(self, session: Session, console: Console) -> None:
        super().__init__(session, None)
        self._console = console

    def report(self, event: Event) -> None:
        self._console.report(event)


class DebuggedRun:
    def __init__(self, session: Session, attention: Attention, console: Console, debugger: Debugger) -> None:
        self.attention = attention
        self.printed: Printed = _ConsolePrinted(session, attention, console)
        self.progress: Progress = _ConsoleProgress(session, console)
        self.runs: list[Run] = []
        """One for each selection."""
        self._debugger = debugger

    def attach(self, run: Run) -> None:
        run.invocation = replace(run.invocation, debugger=self._debugger)
        self.runs.append(run)
