"""`textDocument/semanticTokens/full`."""

from collections.abc import Iterator
from typing import get_args

from lsprotocol import types

from ...analysis.cancellation import check_cancelled
from ...analysis.features import Kind, Token
from ...analysis.interface import Analysis
from ...analysis.text import Span
from ..core.documents import Snapshot
from ..core.session import Session

_KINDS = list(get_args(Kind))
_LEGEND = types.SemanticTokensLegend(_KINDS, ["declaration", "defaultLibrary"])


def _single_lines(tokens: list[Token], snapshot: Snapshot) -> Iterator[tuple[types.Range, Token]]:
    """Splits the tokens, because some editors reject one that spans lines or overlaps another."""
    index, reached = snapshot.index, 0
    for token in sorted(tokens, key=lambda token: token.span):
        check_cancelled()
        for number in range(index.line_of(token.span.start), index.line_of(token.span.end) + 1):
            line = index.line_span(number)
            start, end = max(line.start, token.span.start, reached), min(line.end, token.span.end)
            if start < end:
                reached = end
                yield snapshot.range(Span(start, end)), token


def _encoded(analysis: Analysis, snapshot: Snapshot) -> types.SemanticTokens:
    data: list[int] = []
    before = types.Position(0, 0)
    for place, token in _single_lines(analysis.features.tokens(), snapshot):
        start, lines = place.start, place.start.line - before.line
        column = start.character if lines else start.character - before.character
        modifiers = token.is_definition | token.is_built_in << 1  # A bit for each, in the legend's order.
        data += [lines, column, place.end.character - start.character, _KINDS.index(token.kind), modifiers]
        before = start
    return types.SemanticTokens(data)


def register(session: Session) -> None:
    @session.server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, _LEGEND)
    async def semantic_tokens(params: types.SemanticTokensParams) -> types.SemanticTokens | None:
        return await session.answer(params.text_document, _encoded)
