"""What a program prints, on its way to the editor."""

from collections.abc import Sequence
from pathlib import Path
from uuid import uuid4

from lsprotocol import types

from ...analysis.errors import IntentlyError
from ...analysis.messages import localized, tr
from ...analysis.text import printable, well_formed
from ..core.messages import OutputLink, OutputParams
from ..core.outgoing import Exact, for_display
from ..core.session import Session
from .attention import Attention

MAX_CHARACTERS = 1_000_000
_CUT = tr(
    "\n… The output is cut after {limit:,} characters. A terminal shows all of it.\n",
    limit=MAX_CHARACTERS,
)


class Printed:
    def __init__(self, session: Session, title: str, attention: Attention) -> None:
        self._attention = attention
        self._session = session
        self._title = title
        self._run = str(uuid4())
        self._unseen: list[str] = []
        self._has_begun = False
        self._ends_line = True
        self.size = 0

    @property
    def unseen(self) -> str:
        """The text that went only to the editor's log, which few users read."""
        return "".join(self._unseen)

    @property
    def _is_live(self) -> bool:
        return "output" in self._session.capabilities.extensions

    def _send(self, text: str, links: Sequence[OutputLink] = (), is_last: bool = False) -> None:
        params = OutputParams(
            run=self._run,
            title=self._title,
            text=text,
            links=list(links),
            isLast=is_last,
            isLate=self._attention.is_lost,
        )
        self._session.server.protocol.notify("intently/output", params)

    def begin(self) -> None:
        """Says that a program starts, so that the editor drops old output even if this run prints nothing."""
        if self._is_live and not self._has_begun:
            self._has_begun = True
            self._send("")

    def end(self) -> None:
        if self._has_begun:
            self._send("", is_last=True)

    def write_failure(self, error: IntentlyError | OSError) -> None:
        """Adds the error to a program's output, even if that was cut."""
        if self._has_begun:
            named = error.explanation.source_lines if isinstance(error, IntentlyError) else ()
            links = [
                OutputLink(text=localized(text), uri=Path(file).as_uri(), line=line)
                for text, file, line in named
            ]
            report = localized(tr("The run failed.\n{error}\n", error=printable(for_display(str(error)))))
            self._send(report if self._ends_line else f"\n{report}", links)

    def write(self, text: str) -> None:
        room = MAX_CHARACTERS - self.size
        self.size += len(text)
        if room < 0 or not text:
            return
        text = well_formed(text if len(text) <= room else text[:room] + localized(_CUT))
        self._ends_line = text.endswith("\n")
        if self._is_live:
            # Outside a run that has begun, no end follows.
            self._send(text, is_last=not self._has_begun)
        else:
            self._unseen.append(text)
            self._session.server.window_log_message(
                types.LogMessageParams(types.MessageType.Log, Exact(text.removesuffix("\n")))
            )
