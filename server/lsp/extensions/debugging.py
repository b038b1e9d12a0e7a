"""`intently/debug`: carries the messages of debug sessions, which run inside this server."""

import json
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..core.messages import DebugCall, DebugCallParams, DebugParams
from ..core.paused_call import PausedCall
from ..core.protocol import text_of
from ..core.session import Session
from ..running.runs import Runs

if TYPE_CHECKING:
    from ...exec.debug.debugger import Stop

DEBUG, END_DEBUG, DEBUG_CALL = "intently/debug", "intently/endDebug", "intently/debugCall"
DEBUG_FILE = "intently.debugFile"
"""It is the client's own command, because only the client can start a debug session."""


class _Tunnel:
    def __init__(self, session: Session, runs: Runs, id_: str) -> None:
        from ...dap.session import DebugSession
        from ..running.debug_launcher import EditorLauncher

        self._session = session
        self._id = id_
        self._anchors = ExitStack()
        self._launcher = EditorLauncher(session, runs, self._anchors)
        self._stop: Stop | None = None
        self.debug = DebugSession(self._send, self._launcher, shows_calls_as_exceptions=False)

    async def serve(self) -> None:
        """The server cancels this when it ends, and so ends the run."""
        with self._anchors:
            try:
                await self.debug.has_ended.wait()
            finally:
                await self.debug.close()

    def _send(self, message: dict[str, Any]) -> None:
        # Each stop and each move causes a message.
        if self.debug.stop is not self._stop:
            self._follow(self.debug.stop)
        self._session.server.protocol.notify(
            DEBUG, DebugParams(session=self._id, message=json.dumps(message))
        )

    def _follow(self, stop: "Stop | None") -> None:
        session, self._stop = self._session, stop
        call: DebugCall | None = None
        session.paused_calls.pop(self._id, None)
        if stop is None:
            # The user has just moved the run on, and waits for what comes next.
            self._launcher.attention.regain()
        elif stop.call:
            top = stop.frames[0]
            session.paused_calls[self._id] = PausedCall(top.name, top.file, top.line - 1, stop.call.request)
            path = Path(top.file).absolute()
            document = session.documents.at(path)
            uri = document.uri if document else path.as_uri()
            call = DebugCall(uri=uri, line=top.line - 1, canAskAgain=not stop.call.is_replay)
        session.server.protocol.notify(DEBUG_CALL, DebugCallParams(session=self._id, call=call))


def register(session: Session, runs: Runs) -> None:
    tunnels: dict[str, _Tunnel] = {}

    @session.server.feature(DEBUG)
    def receive(params: Any) -> None:
        id_, message = text_of(params, "session") or "", None
        with suppress(ValueError):
            message = json.loads(text_of(params, "message") or "")
        if not isinstance(message, dict):
            return
        if id_ not in tunnels and message.get("command") == "initialize":
            tunnels[id_] = _Tunnel(session, runs, id_)
            session.spawn(tunnels[id_].serve()).add_done_callback(lambda _: tunnels.pop(id_))
        if id_ in tunnels:
            tunnels[id_].debug.receive(message)

    @session.server.feature(END_DEBUG)
    def end(params: Any) -> None:
        if tunnel := tunnels.get(text_of(params, "session") or ""):
            tunnel.debug.has_ended.set()
