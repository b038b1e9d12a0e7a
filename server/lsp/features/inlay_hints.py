"""`textDocument/inlayHint`."""

from lsprotocol import types

from ...analysis.costs import label_of
from ...analysis.interface import Analysis
from ...analysis.messages import localized
from ...analysis.text import Span, printable
from ..core.documents import Snapshot
from ..core.session import Session


def register(session: Session) -> None:
    @session.server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
    async def inlay_hint(params: types.InlayHintParams) -> list[types.InlayHint] | None:
        hidden = session.settings.hidden_hints

        def find(analysis: Analysis, snapshot: Snapshot) -> list[types.InlayHint]:
            return [
                types.InlayHint(
                    snapshot.range(Span(hint.offset, hint.offset)).start,
                    printable(" ".join(localized(label).split())),
                    tooltip=hint.tooltip,
                    padding_left=True,
                )
                for hint in analysis.features.hints(snapshot.span(params.range))
                if (
                    label := label_of({kind: text for kind, text in hint.parts.items() if kind not in hidden})
                )
            ]

        return await session.answer(params.text_document, find)
