"""The project's files at one moment, open or not, for the requests that span several."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from dataclasses import replace
from pathlib import Path

from ...analysis.errors import IntentlyError
from ...analysis.interface import Analysis
from ...analysis.languages import PROGRAM_SUFFIX, analyse
from ...exec.library.languages import analysis_inputs
from ...exec.library.search_roots import location_of
from ...exec.system.files import SKIPPED_FOLDERS, files_in, read_source
from .documents import Document, Snapshot
from .session import Session


class Files:
    """Made in the loop's thread, and then used in one other."""

    def __init__(self, session: Session, near: Path | None = None) -> None:
        self._session = session
        self._near = near
        self._documents: dict[str, Document] = {one.key: one for one in session.documents if one.may_be_ours}
        self._snapshots = {key: document.snapshot for key, document in self._documents.items()}
        self._analyses: dict[str, Analysis | None] = {}

    def keys(self, suffixes: tuple[str, ...]) -> list[str]:
        folders = self._session.folders
        if self._near and not any(self._near.is_relative_to(folder) for folder in folders):
            folders = [self._near.parent]
        paths = (path for folder in folders for path in files_in(folder, suffixes, skipped=SKIPPED_FOLDERS))
        opened = (key for key, one in self._documents.items() if one.name.lower().endswith(suffixes))
        return list(dict.fromkeys([*opened, *map(os.path.realpath, paths)]))

    def keys_with(self, word: str) -> list[str]:
        return [key for key in self.keys((PROGRAM_SUFFIX,)) if word in self.text(key)]

    def uri(self, key: str) -> str:
        return self._documents[key].uri if key in self._documents else Path(key).as_uri()

    def snapshot(self, key: str) -> Snapshot:
        if key not in self._snapshots:
            text = ""
            with suppress(IntentlyError):
                text = read_source(Path(key)) if Path(key).is_absolute() else ""
            self._snapshots[key] = Snapshot(text, None, self._session.encoding)
        return self._snapshots[key]

    def text(self, key: str) -> str:
        return self.snapshot(key).text

    def _buffer(self, path: Path) -> str | None:
        snapshot = self._snapshots.get(os.path.realpath(path))
        return snapshot.text if snapshot and snapshot.text else None

    def analysis(self, key: str) -> Analysis | None:
        if key not in self._analyses and self.text(key):
            document = self._documents.get(key)
            path = document.path if document else Path(key)
            library = self._session.library_of(path)
            location = location_of(path, library.search_roots) if path else "elsewhere"
            setup = replace(library.setup, buffer=self._buffer)
            around = analysis_inputs(location, path, setup, document.name if document else "")
            self._analyses[key] = analyse(self.text(key), around)
        return self._analyses.get(key)

    def with_texts(self, texts: Mapping[str, str]) -> Files:
        changed = copy(self)
        edited = {key: Snapshot(text, None, self._session.encoding) for key, text in texts.items()}
        changed._snapshots, changed._analyses = self._snapshots | edited, {}
        return changed
