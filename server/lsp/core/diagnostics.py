"""Keeps the open documents' diagnostics current."""

import asyncio
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from lsprotocol import types

from ...analysis.diagnostics import Diagnostic
from ...analysis.interface import Analysis
from ...analysis.silencing import Silencer
from .documents import Document, Outdated, Snapshot, path_of
from .last_run import failure_in
from .scheduler import Priority
from .session import Session
from .watching import SampleWatcher

MAX_PUBLISHED = 500
_PAUSE_SECONDS = 0.4
_REQUEST_FOLLOWS_SECONDS = 0.001

_NOT_CHECKED = object()
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "info": types.DiagnosticSeverity.Information,
    "hint": types.DiagnosticSeverity.Hint,
}


def converted(diagnostic: Diagnostic, snapshot: Snapshot) -> types.Diagnostic:
    return types.Diagnostic(
        range=snapshot.range(diagnostic.span),
        message=diagnostic.message,
        severity=_SEVERITIES[diagnostic.severity],
        code=diagnostic.code.id,
        source="intently",
    )


def _clashes(session: Session, document: Document) -> list[Diagnostic]:
    """Finds name clashes with other files. This is slow, because it reads every workflow of the library."""
    path, library = document.path, session.library_of(document.path)
    return library.problems_of(path) if path and library.locations.of(path) == "actions" else []


def _shown(
    session: Session, snapshot: Snapshot, analysis: Analysis, found: list[Diagnostic]
) -> list[types.Diagnostic]:
    if found:
        found = Silencer(snapshot.text, analysis.features, session.settings.ignored).shown(found)
    errors_first = sorted(found, key=lambda diagnostic: diagnostic.severity != "error")
    return [converted(diagnostic, snapshot) for diagnostic in errors_first[:MAX_PUBLISHED]]


@dataclass
class _Progress:
    """The state of one document's diagnostics."""

    worker: asyncio.Task[None] | None = None
    is_stale: bool = False
    is_published: bool = False
    had_late: bool = False
    depends_on: Callable[[str], bool] = lambda _: False
    """Tells whether the document's last analysis read a given file."""
    sample_files: Sequence[str] = ()
    unique_title: object = _NOT_CHECKED
    """The last title that had no name clash. It is not checked again until the user changes it."""


class Publisher:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._progress: defaultdict[Document, _Progress] = defaultdict(_Progress)
        self._watcher = SampleWatcher(session)

    def refresh(self, document: Document, was_typed_in: bool = False) -> None:
        if not document.may_be_ours:
            return
        progress = self._progress[document]
        progress.is_stale = True
        if not was_typed_in:
            progress.unique_title = _NOT_CHECKED
        if progress.worker is None:
            progress.worker = self._session.spawn(self._work(document, progress))

    def refresh_others(self, document: Document) -> None:
        """Refreshes the other documents, because a new name or config can change their name clashes."""
        if document not in self._progress or not self._progress[document].is_published:
            return
        for other in self._session.documents:
            if other is not document:
                self.refresh(other)

    def refresh_users(self, uri: str) -> None:
        """Refreshes the open documents whose last analysis read that file, or looked for it."""
        if (path := path_of(uri)) is None:
            return
        file = os.path.realpath(path)
        for other, progress in self._progress.items():
            if other.uri != uri and progress.depends_on(file):
                self.refresh(other)

    def refresh_all(self) -> None:
        for document in self._session.documents:
            self.refresh(document)

    def forget(self, document: Document) -> None:
        if progress := self._progress.pop(document, None):
            if progress.worker:
                progress.worker.cancel()
            self._publish(document, progress, None, None)
            self._watch_samples()

    def _watch_samples(self) -> None:
        self._watcher.watch_only(path for one in self._progress.values() for path in one.sample_files)

    async def _work(self, document: Document, progress: _Progress) -> None:
        """Diagnoses the document until it is current. A keystroke stops the pass that is under way."""
        try:
            while progress.is_stale:
                # A completion or hover often follows a keystroke. This lets it reach the scheduler first.
                await asyncio.sleep(_REQUEST_FOLLOWS_SECONDS)
                progress.is_stale = False
                # Until the analysis has finished, we must assume that it reads every file.
                progress.depends_on = lambda _: True
                with suppress(Outdated):
                    await self._diagnose(document, progress)
        finally:
            progress.worker = None

    async def _diagnose(self, document: Document, progress: _Progress) -> None:
        """Publishes the quick diagnostics first, and the slow ones later.

        If the document had slow diagnostics, both kinds are published together, so that none flickers.
        """
        session, snapshot, waits = self._session, document.snapshot, progress.had_late

        def first() -> tuple[Analysis | None, list[Diagnostic], list[types.Diagnostic]]:
            analysis = session.analysis_of(document, snapshot.text)
            if analysis is None:
                return None, [], []
            found = list(analysis.diagnostics)
            return analysis, found, [] if waits else _shown(session, snapshot, analysis, found)

        def second(analysis: Analysis) -> tuple[bool, list[types.Diagnostic]]:
            clashes = [] if progress.unique_title == analysis.title else _clashes(session, document)
            if not clashes:
                progress.unique_title = analysis.title
            failure = failure_in(document, snapshot)
            late = [*clashes, *analysis.features.late_diagnostics(), *failure]
            return bool(late), _shown(session, snapshot, analysis, [*found, *late]) if late or waits else []

        analysis, found, shown = await session.schedule(document, first, Priority.DOCUMENT)
        if analysis is None:
            progress.depends_on = lambda _: False
            self._publish(document, progress, snapshot.version, None)
            return
        if document.snapshot is snapshot and not waits:
            self._publish(document, progress, snapshot.version, shown)
            # In a long text the slow checks would delay the next keystroke, so they wait for a pause.
            with suppress(TimeoutError):
                await asyncio.wait_for(
                    document.next_change(), min(len(snapshot.text) / 50_000, _PAUSE_SECONDS)
                )
        if document.snapshot is snapshot:
            progress.had_late, shown = await session.schedule(
                document, lambda: second(analysis), Priority.BACKGROUND
            )
            progress.depends_on = analysis.depends_on
            progress.sample_files = analysis.features.samples.files
            self._watch_samples()
            if (progress.had_late or waits) and document.snapshot is snapshot:
                self._publish(document, progress, snapshot.version, shown)

    def _publish(
        self,
        document: Document,
        progress: _Progress,
        version: int | None,
        found: list[types.Diagnostic] | None,
    ) -> None:
        """`found` is None for a document that is in none of our languages. It gets no diagnostics."""
        if found is not None or progress.is_published:
            params = types.PublishDiagnosticsParams(
                uri=document.uri, diagnostics=found or [], version=version
            )
            self._session.server.text_document_publish_diagnostics(params)
        progress.is_published = found is not None
