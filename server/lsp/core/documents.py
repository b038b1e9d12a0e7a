"""The open documents. We keep them ourselves, because pygls splits lines differently from editors."""

import asyncio
import os
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import unquote

from lsprotocol import types

from ...analysis.anchors import Anchor
from ...analysis.errors import IntentlyError
from ...analysis.languages import PROGRAM_SUFFIX, SUFFIXES, is_program
from ...analysis.lazy import cached_property
from ...analysis.messages import tr
from ...analysis.text import Encoding, LineIndex, Span, well_formed
from ...exec.system.paths import path_of_uri
from .change_log import ChangeLog, Revision

T = TypeVar("T")


def path_of(uri: str) -> Path | None:
    return Path(path_of_uri(uri)) if uri.startswith("file:") and "%00" not in uri else None


def _key(uri: str) -> str:
    """Normalises a URI, so that `file:///C:/a b` and `file:///c%3A/a%20b` are the same."""
    plain = unquote(uri, errors="surrogateescape")
    return re.sub(r"^file:/+([A-Za-z]:)?", lambda found: f"file:///{(found[1] or '').lower()}", plain)


class Snapshot:
    """One version of a text. It never changes, so other threads may use it."""

    def __init__(self, text: str, version: int | None, encoding: Encoding) -> None:
        """A file that is not open has no version."""
        self.text = text
        self.version = version
        self.is_in_doubt = False
        """Whether the editor may have another text for this version. Such a text never gets an edit."""
        self._encoding: Encoding = encoding

    @cached_property
    def index(self) -> LineIndex:
        return LineIndex(self.text)

    def edited(self, span: Span, inserted: str, version: int) -> "Snapshot":
        index = self.index.edited(span, inserted)
        snapshot = Snapshot(index.text, version, self._encoding)
        snapshot.index = index
        return snapshot

    def offset(self, position: types.Position) -> int:
        return self.index.offset(position.line, position.character, self._encoding)

    def span(self, range_: types.Range) -> Span:
        return Span(*sorted([self.offset(range_.start), self.offset(range_.end)]))

    def range(self, span: Span) -> types.Range:
        start, end = (
            types.Position(*self.index.position(offset, self._encoding)) for offset in (span.start, span.end)
        )
        return types.Range(start=start, end=end)


class Outdated(Exception):
    """The document changed or closed while a job worked on it."""


class TextInDoubt(IntentlyError):
    def __init__(self, uri: str) -> None:
        super().__init__(
            tr(
                "The editor sent the changes to {file} out of order, so intently is not sure of its "
                "text and will not edit it. Close the file and open it again.",
                file=unquote(uri).rpartition("/")[2],
            )
        )


class Document:
    def __init__(self, item: types.TextDocumentItem, encoding: Encoding) -> None:
        self.uri = item.uri
        lacks_suffix = item.language_id == "ibci" and not is_program(item.uri)
        self.name = item.uri + PROGRAM_SUFFIX if lacks_suffix else item.uri
        """The name's suffix gives the language, even for a new document that has no file yet."""
        self.may_be_ours = item.language_id == "yaml" or self.name.lower().endswith(SUFFIXES)
        self.path = path_of(item.uri)
        self.real_path = os.path.realpath(self.path) if self.path else None
        self.key = self.real_path or self.name
        self.snapshot = Snapshot(well_formed(item.text), item.version, encoding)
        self.changed_at = 0.0
        self.editing = asyncio.Lock()
        """Our edits take turns, because each one makes the version of the others stale."""
        self.last_own_edit: Snapshot | None = None
        self._log = ChangeLog(item.version)
        self._anchors: set[Anchor] = set()
        self._changed = asyncio.Event()
        self._jobs: dict[asyncio.Future[Any], bool] = {}
        """The unfinished jobs, and for each whether it outlives an edit."""

    def watch(self, job: asyncio.Future[T], outlives_edits: bool = False) -> asyncio.Future[T]:
        """Fails the job with `Outdated` when the document changes or closes. That stops its work."""
        self._jobs[job] = outlives_edits
        job.add_done_callback(self._jobs.pop)
        return job

    def _stop_jobs(self, is_closing: bool) -> None:
        for job, outlives_edits in self._jobs.items():
            if not job.done() and (is_closing or not outlives_edits):
                job.set_exception(Outdated())
                # This marks the exception as seen, in case the task that waits for it is cancelled first.
                job.exception()

    def change(self, version: int, changes: Sequence[types.TextDocumentContentChangeEvent]) -> None:
        """Makes the text what all changes so far give in the order of their versions."""
        revision = Revision(version, changes)
        # Some editors give several changes the same version. Those count in the order of arrival.
        if self.snapshot.version is None or version >= self.snapshot.version:
            self._apply(revision)
        else:
            self._apply_late(revision)
        if self.snapshot.is_in_doubt != self._log.is_in_doubt:
            self.snapshot = copy(self.snapshot)
            self.snapshot.is_in_doubt = self._log.is_in_doubt
        self.changed_at = time.monotonic()
        self._changed.set()
        self._stop_jobs(is_closing=False)

    def _apply(self, revision: Revision) -> None:
        for change in revision.changes:
            text, inserted = self.snapshot.text, well_formed(change.text)
            span = Span(0, len(text))
            if isinstance(change, types.TextDocumentContentChangePartial):
                span = self.snapshot.span(change.range)
            removed = span.of(text)
            for anchor in self._anchors:
                anchor.follow(span.start, removed, inserted)
            self.snapshot = self.snapshot.edited(span, inserted, revision.version)
            revision.undo.append((Span(span.start, span.start + len(inserted)), removed))
        self._log.add(revision)

    def _apply_late(self, late: Revision) -> None:
        later = self._log.take_after(late.version)
        if later or self._log.is_in_doubt:
            # They were placed or moved in a text that the editor never had.
            self._lose_anchors()
        if not later:
            return
        for revision in reversed(later):
            while revision.undo:
                self.snapshot = self.snapshot.edited(*revision.undo.pop(), late.version)
        for revision in (late, *later):
            self._apply(revision)

    def doubt(self) -> None:
        """Records that a change was lost before the document was opened."""
        self._log.is_missing_a_change = self.snapshot.is_in_doubt = True

    async def next_change(self) -> None:
        self._changed.clear()
        await self._changed.wait()

    @contextmanager
    def anchored(self, span: Span) -> Iterator[Anchor]:
        anchor = Anchor(span, span.of(self.snapshot.text), is_intact=not self.snapshot.is_in_doubt)
        self._anchors.add(anchor)
        try:
            yield anchor
        finally:
            self._anchors.discard(anchor)

    def close(self) -> None:
        self._stop_jobs(is_closing=True)
        self._lose_anchors()

    def _lose_anchors(self) -> None:
        for anchor in self._anchors:
            anchor.is_intact = False


class Documents:
    def __init__(self) -> None:
        self._open: dict[str, Document] = {}
        self._missed: dict[str, int] = {}
        """For each document that got changes while it was not open, their highest version."""

    def __iter__(self) -> Iterator[Document]:
        return iter(list(self._open.values()))

    def open(self, item: types.TextDocumentItem, encoding: Encoding) -> Document:
        self.close(item.uri)
        document = self._open[_key(item.uri)] = Document(item, encoding)
        # Neovim sends a renamed buffer's changes under the new name, and opens it later with version 0.
        if self._missed.pop(_key(item.uri), item.version) > item.version > 0:
            document.doubt()
        return document

    def change(self, params: types.DidChangeTextDocumentParams) -> Document | None:
        key, version = _key(params.text_document.uri), params.text_document.version
        if document := self._open.get(key):
            document.change(version, params.content_changes)
        else:
            self._missed[key] = max(version, self._missed.get(key, version))
        return document

    def close(self, uri: str) -> Document | None:
        document = self._open.pop(_key(uri), None)
        if document:
            document.close()
        return document

    def get(self, uri: str) -> Document | None:
        return self._open.get(_key(uri))

    def at(self, path: Path) -> Document | None:
        real_path = os.path.realpath(path)
        return next((document for document in self if document.real_path == real_path), None)

    def text_at(self, path: Path) -> str | None:
        document = self.at(path)
        return document.snapshot.text if document else None
