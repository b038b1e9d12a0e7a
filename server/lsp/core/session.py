"""What all handlers share: the connection, the open documents and the tasks that we own."""

import asyncio
import logging
import re
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from ...analysis.interface import Analysis, AnalysisInputs
from ...analysis.messages import localized, tr
from ...analysis.samples import Sample, SampleSources
from ...analysis.store import AnalysisStore
from ...analysis.text import Encoding, printable
from ...exec.library.library import Library
from ...exec.library.samples import read_sample
from ...exec.library.search_roots import workspace_around
from ...exec.workflow import Setup
from .capabilities import Capabilities
from .documents import Document, Documents, Snapshot, path_of
from .messages import ChangedParams
from .paused_call import PausedCall
from .scheduler import Priority, Scheduler
from .settings import Settings

# VS Code turns `[text](command:…)` in a notification into a link that runs the command.
_LINK = re.compile(r"\]\((?=command:|https?:|file:)", re.IGNORECASE)
_ENDING_SECONDS = 3

T = TypeVar("T")

logger = logging.getLogger(__name__)


def as_notification(text: str) -> str:
    return _LINK.sub("] (", printable(localized(text)))


class Session:
    def __init__(self, server: LanguageServer) -> None:
        self.server = server
        self.documents = Documents()
        self.store = AnalysisStore()
        self.scheduler = Scheduler()
        self.capabilities = Capabilities()
        self.settings = Settings()
        self.samples: dict[str, dict[str, Sample]] = {}
        """The samples that were picked in the editor, by the key of the file that they are for."""
        self.chats: dict[str, Callable[[str], None]] = {}
        """For each open request to a model of the editor, the function that takes the pieces of its reply."""
        self.paused_calls: dict[str, PausedCall] = {}
        """They are listed by the id of their debug session, the latest last."""
        self.notices: set[str] = set()
        """The messages that are shown only once, and have been shown."""
        self.encoding: Encoding = "utf-16"
        self.has_ended = asyncio.Event()
        self.was_shut_down = False
        self._tasks: set[asyncio.Task[None]] = set()

    def spawn(self, work: Coroutine[object, object, None]) -> asyncio.Task[None]:
        task = asyncio.ensure_future(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            logger.error("A task failed", exc_info=error)
            self.tell(
                tr("intently has a bug ({name}); its log has the details.", name=type(error).__name__),
                types.MessageType.Error,
            )

    async def end_tasks(self) -> None:
        for task in self._tasks:
            task.cancel()
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=_ENDING_SECONDS)

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.server.window_show_message(types.ShowMessageParams(type=kind, message=as_notification(message)))

    @property
    def folders(self) -> list[Path]:
        workspace = self.server.workspace
        uris = [folder.uri for folder in workspace.folders.values()] or [workspace.root_uri or ""]
        return [path for path in map(path_of, uris) if path]

    def project_of(self, file: Path | None) -> Path | None:
        """Returns the innermost workspace folder that holds the file, or else the first folder."""
        folders = self.folders
        holders = [folder for folder in folders if file and file.is_relative_to(folder)]
        if holders or folders:
            return max(holders, key=lambda folder: len(folder.parts)) if holders else folders[0]
        return workspace_around(file.parent) if file else None

    def directory_of(self, file: Path | None) -> Path:
        """The folder may be missing. With no file and no project, a run only reads in the home folder."""
        return self.project_of(file) or (file.parent if file else Path.home())

    def library_of(self, file: Path | None, buffer: Callable[[Path], str | None] | None = None) -> Library:
        project, setup = self.project_of(file), Setup(buffer or self.documents.text_at)
        return Library([project] if project else [], self.directory_of(file), setup)

    def inputs_of(self, library: Library, path: Path | None, document: Document | None) -> AnalysisInputs:
        """Returns the inputs of a file's analysis. `document` is None for a file that is not open."""
        picked = dict(self.samples.get(document.key, {})) if document else {}
        samples = SampleSources(picked, lambda name: read_sample(self.project_of(path), library.setup, name))
        inputs = library.inputs_for(path, samples, document.name if document else "")
        return replace(inputs, is_edited=document is not None)

    def analysis_of(self, document: Document, text: str, is_draft: bool = False) -> Analysis | None:
        """Gets the analysis from the store. This can be slow, so it must not run on the event loop."""
        if not document.may_be_ours:
            return None
        inputs = self.inputs_of(self.library_of(document.path), document.path, document)
        return self.store.analysis(text, replace(inputs, is_draft=is_draft))

    def ask_to_refresh(self, *features: str) -> None:
        """Asks the editor to request these features again, after a change that is not in the text."""

        async def ask(feature: str) -> None:
            with suppress(JsonRpcException):
                await self.server.protocol.send_request_async(f"workspace/{feature}/refresh")

        for feature in self.capabilities.refreshes.intersection(features):
            self.spawn(ask(feature))

    def announce(self, what: Literal["runs", "samples", "pipelines"]) -> None:
        if "changed" in self.capabilities.extensions:
            self.server.protocol.notify("intently/changed", ChangedParams(what=what))

    def schedule(
        self, document: Document, work: Callable[[], T], priority: Priority, outlives_edits: bool = False
    ) -> asyncio.Future[T]:
        """Runs a job on the document. The job fails with `Outdated` if the document changes or closes."""
        return document.watch(self.scheduler.submit(work, priority, document), outlives_edits)

    async def answer(
        self,
        named: types.TextDocumentIdentifier,
        ask: Callable[[Analysis, Snapshot], T | None],
        priority: Priority = Priority.DOCUMENT,
        outlives_edits: bool = False,
    ) -> T | None:
        """Calls `ask` with the document's current analysis. Returns None if the document has no analysis."""
        document = self.documents.get(named.uri)
        if document is None or not document.may_be_ours:
            return None
        snapshot = document.snapshot

        def work() -> T | None:
            analysis = self.analysis_of(document, snapshot.text)
            return ask(analysis, snapshot) if analysis else None

        return await self.schedule(document, work, priority, outlives_edits)
