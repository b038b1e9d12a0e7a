"""Starts a debug session's run as any other run of the editor."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import attrs
from lsprotocol import types

from ...analysis.errors import Declined, UsageError
from ...analysis.messages import tr
from ...dap.launching import Console, Launch, Start
from ...dap.targets import entry_of, file_of, replay_of, show_ending, with_input
from ...exec.debug.debugger import Debugger
from ...exec.library.entry import LibraryEntry
from ...exec.library.library import Library
from ...exec.run import Run
from ...exec.system.threads import in_thread
from ..core.documents import Document, path_of
from ..core.session import Session
from .attention import Attention
from .debugged_run import DebuggedRun
from .editor_host import EditorHost
from .invocations import editor_state, sampled_input
from .runs import Batch, HostFor, Prepare, Runs


@attrs.define
class _Selection:
    uri: str
    version: int
    ranges: list[types.Range]


class EditorLauncher:
    def __init__(self, session: Session, runs: Runs, anchors: ExitStack) -> None:
        """`anchors` is closed when the debug session ends."""
        self.attention = Attention(session)
        self._session = session
        self._runs = runs
        self._anchors = anchors

    def entry_at(self, path: Path) -> LibraryEntry:
        return self._session.library_of(path).opened(path)

    async def prepare(self, launch: Launch, console: Console) -> Start:
        session = self._session
        document, ranges = self._selected(launch)
        editors = self._runs.anchored(document, ranges, self._anchors) if document else {}
        near = document.path if document else path_of(str(launch.others.get("folder")))
        directory = launch.directory(session.directory_of(near))
        library = await in_thread(lambda: session.library_of(file_of(launch, directory) or near))
        if replay := await replay_of(launch, directory, library, console):
            return replay
        entry = await self._entry(launch, directory, library)
        prepare = (
            self._runs.on_selections(entry, editors)
            if document
            else await self._on_samples(launch, entry, directory)
        )

        async def start(debugger: Debugger) -> int:
            debugged = DebuggedRun(session, self.attention, console, debugger)
            try:
                await self._runs.debug(entry.title, prepare, document, debugged)
            except Declined as reason:
                if str(reason):
                    session.tell(str(reason))
                raise
            return show_ending(console, debugged.runs[-1], None)

        return start

    def _selected(self, launch: Launch) -> tuple[Document | None, list[types.Range]]:
        if not (given := launch.others.get("selection")):
            return None, []
        if launch.query is not None or launch.args or launch.cwd:
            raise UsageError(
                tr("With `selection`, the editor gives the input. Remove `query`, `args` and `cwd`.")
            )
        try:
            selection = self._session.server.protocol.fm.converter.structure(given, _Selection)
        except (ExceptionGroup, TypeError):
            raise UsageError(tr("`selection` needs `uri`, `version` and `ranges`.")) from None
        document = self._session.documents.get(selection.uri)
        # An editor restarts a session with the same ranges, which may hold other text by then.
        if document is None or document.snapshot.version != selection.version:
            raise UsageError(
                tr("The selection's document has changed or closed. Select the text and start again.")
            )
        return document, selection.ranges

    async def _entry(self, launch: Launch, directory: Path, library: Library) -> LibraryEntry:
        if not file_of(launch, directory) and (group := library.group_of(launch.program or "")):
            await library.fetch(group)
        entry = await in_thread(lambda: entry_of(launch, directory, library))
        await in_thread(entry.workflow)  # A file with errors must fail the launch.
        return entry

    async def _on_samples(self, launch: Launch, entry: LibraryEntry, directory: Path) -> Prepare:
        session, workflow = self._session, entry.workflow()
        # A file that is not open has samples too, in its comments.
        closed = types.TextDocumentItem(uri=entry.path.as_uri(), language_id="", version=0, text=entry.text)
        document = session.documents.at(entry.path) or Document(closed, session.encoding)
        editor = editor_state(session, document)
        editor = replace(editor, directory=directory) if launch.cwd else editor
        invocation = await in_thread(
            lambda: with_input(launch, entry, sampled_input(session, document, workflow, editor))
        )

        async def prepare(host_for: HostFor) -> tuple[Batch, EditorHost]:
            host = host_for(entry)
            return [(Run(entry, await workflow.completed(invocation, host)), None)], host

        return prepare
