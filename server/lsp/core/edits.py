"""Replaces anchored text in one edit, and checks that the editor has really applied it."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from ...analysis.anchors import Anchor
from ...analysis.features import Edit, edited
from ...analysis.messages import tr
from .documents import Document, Snapshot, TextInDoubt
from .session import Session

_ATTEMPTS = 4
_QUIET_SECONDS = 0.4
_ECHO_SECONDS = 1.5
_CLOSED = tr("The file was closed.")
_KEPT_CHANGING = tr("The document kept changing.")


async def _pause_in_typing(document: Document) -> None:
    """Waits until typing stops. Some editors ignore versions, and would overwrite the latest keystrokes."""
    while document.snapshot is not document.last_own_edit:
        if (wait := document.changed_at + _QUIET_SECONDS - time.monotonic()) <= 0:
            return
        await asyncio.sleep(wait)


def workspace_edit(
    session: Session, files: Mapping[str, tuple[Snapshot, Sequence[Edit]]]
) -> types.WorkspaceEdit:
    """The keys of `files` are URIs."""
    for uri, (snapshot, _) in files.items():
        if snapshot.is_in_doubt:
            raise TextInDoubt(uri)
    changes = {
        uri: [types.TextEdit(snapshot.range(edit.span), edit.text) for edit in dict.fromkeys(edits)]
        for uri, (snapshot, edits) in files.items()
    }
    if not session.capabilities.versioned_edits:
        return types.WorkspaceEdit(changes=changes)
    return types.WorkspaceEdit(
        document_changes=[
            types.TextDocumentEdit(
                types.OptionalVersionedTextDocumentIdentifier(uri=uri, version=files[uri][0].version), edits
            )
            for uri, edits in changes.items()
        ]
    )


async def apply(session: Session, edit: types.WorkspaceEdit, label: str) -> bool:
    with suppress(JsonRpcException):
        params = types.ApplyWorkspaceEditParams(edit=edit, label=label)
        return (await session.server.workspace_apply_edit_async(params)).applied
    return False


def _shows(document: Document, before: Snapshot, edits: Sequence[Edit]) -> bool:
    return document.snapshot is not before and all(edit.text in document.snapshot.text for edit in edits)


async def replace(
    session: Session, document: Document, texts: Mapping[Anchor, str], label: str
) -> dict[Anchor, str]:
    """Replaces the anchors as one undo step. Returns those that were not replaced, each with the reason."""
    async with document.editing:
        for _ in range(_ATTEMPTS):
            await _pause_in_typing(document)
            if document.snapshot.is_in_doubt:
                return dict.fromkeys(texts, str(TextInDoubt(document.uri)))
            is_open = session.documents.get(document.uri) is document
            lost = tr("The text changed during the run, and stays as you typed it.") if is_open else _CLOSED
            refused = {anchor: lost for anchor in texts if not anchor.is_intact}
            wanted = [anchor for anchor in texts if anchor.is_intact and texts[anchor] != anchor.text]
            edits = [Edit(anchor.span, texts[anchor]) for anchor in wanted]
            reason = await _attempt(session, document, edits, label) if edits else None
            if reason != _KEPT_CHANGING:
                break
        return refused | (dict.fromkeys(wanted, reason) if reason else {})


async def _attempt(session: Session, document: Document, edits: Sequence[Edit], label: str) -> str | None:
    """Returns None if the edits were applied, and otherwise the reason why they were not."""
    before = document.snapshot
    is_applied = await apply(session, workspace_edit(session, {document.uri: (before, edits)}), label)
    with suppress(TimeoutError):
        async with asyncio.timeout(_ECHO_SECONDS if is_applied else _QUIET_SECONDS):
            while not (is_applied and _shows(document, before, edits)):
                await document.next_change()
        if document.snapshot.text == edited(before.text, edits):
            document.last_own_edit = document.snapshot
        return None
    if not is_applied and session.documents.get(document.uri) is not document:
        return _CLOSED
    if document.snapshot is before:
        return None if is_applied else tr("The editor refused the edit.")
    # Neovim skips an edit for a stale version and still says that it applied it. A second
    # attempt could then insert the text twice.
    return tr("The document changed just as the result arrived.") if is_applied else _KEPT_CHANGING
