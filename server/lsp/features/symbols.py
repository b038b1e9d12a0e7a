"""Document and workspace symbols."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from lsprotocol import types

from ...analysis.features import OutlineSymbol
from ...analysis.interface import Analysis
from ...analysis.languages import SUFFIXES
from ...analysis.text import Span
from ..core.documents import Snapshot
from ..core.scheduler import Priority
from ..core.session import Session
from ..core.workspace import Files

MAX_FOUND = 500


def _kind(symbol: OutlineSymbol) -> types.SymbolKind:
    return getattr(types.SymbolKind, symbol.kind.capitalize(), types.SymbolKind.Variable)


def _nested(symbols: Iterable[OutlineSymbol], snapshot: Snapshot) -> list[types.DocumentSymbol]:
    return [
        types.DocumentSymbol(
            one.name,
            _kind(one),
            # VS Code drops the whole outline if a name is not within its range. A YAML alias can cause that.
            snapshot.range(
                Span(min(one.span.start, one.name_span.start), max(one.span.end, one.name_span.end))
            ),
            snapshot.range(one.name_span),
            one.detail,
            children=_nested(one.children, snapshot),
        )
        for one in symbols
        if one.name.strip()
    ]


def _flat(
    symbols: Iterable[OutlineSymbol], snapshot: Snapshot, uri: str, container: str | None = None
) -> Iterator[types.SymbolInformation]:
    for one in (one for one in symbols if one.name.strip()):
        place = types.Location(uri, snapshot.range(one.name_span))
        yield types.SymbolInformation(
            location=place, name=one.name, kind=_kind(one), container_name=container
        )
        yield from _flat(one.children, snapshot, uri, one.name)


def _matching(files: Files, query: str) -> Iterator[types.SymbolInformation]:
    """Yields the symbols that have the query's characters, in order, within one word."""
    characters = [re.escape(one) for one in query if not one.isspace()]
    pattern = re.compile(
        "".join([*characters[:1], *(rf"[^\s{one}]{{0,40}}+{one}" for one in characters[1:])]), re.IGNORECASE
    )
    for key in files.keys(SUFFIXES):
        if pattern.search(files.text(key)) and (analysis := files.analysis(key)):
            found = _flat(analysis.features.outline(), files.snapshot(key), files.uri(key))
            yield from (symbol for symbol in found if pattern.search(symbol.name))


def register(session: Session) -> None:
    @session.server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    async def document_symbol(
        params: types.DocumentSymbolParams,
    ) -> list[types.DocumentSymbol] | list[types.SymbolInformation] | None:
        def find(
            analysis: Analysis, snapshot: Snapshot
        ) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
            if session.capabilities.nested_symbols:
                return _nested(analysis.features.outline(), snapshot)
            return list(_flat(analysis.features.outline(), snapshot, params.text_document.uri))

        return await session.answer(params.text_document, find)

    @session.server.feature(types.WORKSPACE_SYMBOL)
    async def workspace_symbol(params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
        files = Files(session)
        return await session.scheduler.submit(
            lambda: list(islice(_matching(files, params.query), MAX_FOUND)),
            Priority.BACKGROUND,
            types.WORKSPACE_SYMBOL,
        )
