"""The project's files at one moment, open or not, for the requests that span several files."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from dataclasses import replace
from pathlib import Path

from ...analysis.cancellation import check_cancelled
from ...analysis.errors import IntentlyError
from ...analysis.interface import Analysis
from ...analysis.languages import PROGRAM_SUFFIX, may_be_ours
from ...exec.library.library import Library
from ...exec.system.files import read_source, real_paths_in
from .documents import Document, Snapshot
from .session import Session


class Files:
    """It is created on the event loop, and then used by one job. A file's key is its real path."""

    def __init__(self, session: Session, near: Path | None = None) -> None:
        self._session = session
        self._near = near
        self._folders = session.folders
        self._documents: dict[str, Document] = {one.key: one for one in session.documents}
        self._snapshots = {key: document.snapshot for key, document in self._documents.items()}
        self._libraries: dict[Path | None, Library] = {}
        self._analyses: dict[str, Analysis | None] = {}
        self._is_draft = False

    def keys(self, suffixes: tuple[str, ...]) -> list[str]:
        folders = self._folders
        if self._near and not any(self._near.is_relative_to(folder) for folder in folders):
            folders = [self._near.parent]
        on_disk = (path for folder in folders for path in real_paths_in(folder, suffixes))
        opened = (key for key, one in self._documents.items() if one.name.lower().endswith(suffixes))
        return list(dict.fromkeys([*opened, *on_disk]))

    def keys_with(self, word: str) -> list[str]:
        return [key for key in self.keys((PROGRAM_SUFFIX,)) if word in self.text(key)]

    def uri(self, key: str) -> str:
        return self._documents[key].uri if key in self._documents else Path(key).as_uri()

    def snapshot(self, key: str) -> Snapshot:
        if key not in self._snapshots:
            check_cancelled()
            text = ""
            with suppress(IntentlyError):
                text = read_source(key) if os.path.isabs(key) else ""  # noqa: PTH117
            self._snapshots[key] = Snapshot(text, None, self._session.encoding)
        return self._snapshots[key]

    def text(self, key: str) -> str:
        return self.snapshot(key).text

    def _buffer(self, path: Path) -> str | None:
        key = os.path.realpath(path)
        snapshot = self._snapshots.get(key)
        return snapshot.text if snapshot and (snapshot.text or key in self._documents) else None

    def _library(self, path: Path | None) -> Library:
        """The files of one project share a library, which is costly to set up."""
        project = self._session.project_of(path) if len(self._folders) != 1 else self._folders[0]
        if project is None or project not in self._libraries:
            self._libraries[project] = self._session.library_of(path, self._buffer)
        return self._libraries[project]

    def analysis(self, key: str) -> Analysis | None:
        if key not in self._analyses:
            check_cancelled()
            self._analyses[key] = self._analyse(key)
        return self._analyses[key]

    def _analyse(self, key: str) -> Analysis | None:
        document, text = self._documents.get(key), self.text(key)
        if not text or (document and not document.may_be_ours):
            return None
        path = document.path if document else Path(key)
        library = self._library(path)
        # Most YAML in a workspace belongs to other tools, and this rules it out cheaply.
        if not (document or may_be_ours(key, text, library.locations.of_real(key))):
            return None
        inputs = self._session.inputs_of(library, path, document)
        return self._session.store.analysis(text, replace(inputs, is_draft=self._is_draft))

    def with_texts(self, texts: Mapping[str, str]) -> Files:
        """Returns the files as they would be after an edit. Their analyses do not go into the store."""
        changed = copy(self)
        edited = {key: Snapshot(text, None, self._session.encoding) for key, text in texts.items()}
        changed._snapshots, changed._is_draft = self._snapshots | edited, True
        changed._analyses, changed._libraries = {}, {}
        return changed
