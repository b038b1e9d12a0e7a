"""What a program prints, on its way to the editor."""

from uuid import uuid4

from lsprotocol import types

from ...analysis.text import well_formed
from ..core.messages import OutputParams
from ..core.outgoing import Exact
from ..core.session import Session
from .attention import Attention

MAX_CHARACTERS = 1_000_000
_CUT = f"\n… The output is cut after {MAX_CHARACTERS:,} characters. A terminal shows all of it.\n"


class Printed:
    def __init__(self, session: Session, title: str, attention: Attention) -> None:
        self._attention = attention
        self._session = session
        self._title = title
        self._run = str(uuid4())
        self._unseen: list[str] = []
        self.size = 0

    @property
    def unseen(self) -> str:
        """The text that went only to the editor's log, which few users read."""
        return "".join(self._unseen)

    def write(self, text: str) -> None:
        room = MAX_CHARACTERS - self.size
        self.size += len(text)
        if room < 0 or not text:
            return
        text = well_formed(text if len(text) <= room else text[:room] + _CUT)
        if "output" in self._session.capabilities.extensions:
            self._session.server.protocol.notify(
                "intently/output",
                OutputParams(run=self._run, title=self._title, text=text, isLate=self._attention.is_lost),
            )
        else:
            self._unseen.append(text)
            self._session.server.window_log_message(
                types.LogMessageParams(types.MessageType.Log, Exact(text.removesuffix("\n")))
            )
