"""Folding ranges and document links."""

from pathlib import Path

from lsprotocol import types

from ...analysis.interface import Analysis
from ...analysis.text import is_web_address
from ...exec.system.paths import is_file, is_folder, is_on_another_host
from ...exec.system.written_paths import expanded
from ..core.documents import Snapshot, path_of
from ..core.session import Session


def _folds(analysis: Analysis, snapshot: Snapshot) -> list[types.FoldingRange]:
    ends: dict[int, int] = {}
    for span in analysis.features.folds():
        start, end = snapshot.index.line_of(span.start), snapshot.index.line_of(span.end)
        ends[start] = max(ends.get(start, 0), end)
    return [types.FoldingRange(start, end) for start, end in sorted(ends.items()) if start < end]


def link_target(written: str, directory: Path) -> str | None:
    if is_web_address(written):
        return written
    path = expanded(written, directory)
    if written.startswith(("//", "\\\\")) or "\0" in written or is_on_another_host(path, directory):
        return None
    if is_folder(path):
        path /= "_spec.py"
    return path.as_uri() if is_file(path) else None


def register(session: Session) -> None:
    @session.server.feature(types.TEXT_DOCUMENT_FOLDING_RANGE)
    async def folding_range(params: types.FoldingRangeParams) -> list[types.FoldingRange] | None:
        return await session.answer(params.text_document, _folds)

    @session.server.feature(types.TEXT_DOCUMENT_DOCUMENT_LINK)
    async def document_link(params: types.DocumentLinkParams) -> list[types.DocumentLink] | None:
        def find(analysis: Analysis, snapshot: Snapshot) -> list[types.DocumentLink]:
            directory = session.directory_of(path_of(params.text_document.uri))
            return [
                types.DocumentLink(snapshot.range(link.span), target)
                for link in analysis.features.links()
                if (target := link_target(link.target, directory))
            ]

        return await session.answer(params.text_document, find)
