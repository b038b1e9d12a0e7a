"""`textDocument/signatureHelp`."""

from lsprotocol import types

from ...analysis.interface import Signature
from ..core.scheduler import Priority
from ..core.session import Session


def register(session: Session) -> None:
    options = types.SignatureHelpOptions(trigger_characters=["(", ","])

    @session.server.feature(types.TEXT_DOCUMENT_SIGNATURE_HELP, options)
    async def signature_help(params: types.SignatureHelpParams) -> types.SignatureHelp | None:
        return await session.answer(
            params.text_document,
            lambda analysis, snapshot: _converted(analysis.signature(snapshot.offset(params.position))),
            Priority.CURSOR,
            outlives_edits=True,
        )


def _converted(found: Signature | None) -> types.SignatureHelp | None:
    if found is None:
        return None
    signature = types.SignatureInformation(
        label=found.label,
        documentation=types.MarkupContent(types.MarkupKind.Markdown, found.documentation)
        if found.documentation
        else None,
        parameters=[types.ParameterInformation(label=label) for label in found.parameters],
        # Without a value it is sent as null, which in LSP 3.18 means that no parameter is active.
        active_parameter=found.active,
    )
    return types.SignatureHelp(signatures=[signature], active_signature=0, active_parameter=found.active)
