"""`textDocument/hover`."""

from lsprotocol import types

from ...analysis.interface import Analysis
from ...analysis.markdown import paragraphs
from ..core.documents import Snapshot
from ..core.last_run import exchange_at
from ..core.scheduler import Priority
from ..core.session import Session


def register(session: Session) -> None:
    @session.server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        kind = (
            types.MarkupKind.Markdown
            if session.capabilities.markdown_in_hovers
            else types.MarkupKind.PlainText
        )

        def find(analysis: Analysis, snapshot: Snapshot) -> types.Hover | None:
            found = analysis.hover(snapshot.offset(params.position))
            if found is None:
                return None
            document = session.documents.get(params.text_document.uri)
            last = exchange_at(document, snapshot, found.site) if document and found.site else ""
            markdown = paragraphs(found.markdown, last and "---", last)
            return types.Hover(types.MarkupContent(kind, markdown), snapshot.range(found.span))

        return await session.answer(params.text_document, find, Priority.CURSOR)
