"""Replaces anchored text in one edit, and checks that the editor has really applied it."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from ...analysis.anchors import Anchor
from ...analysis.features import Edit
from .documents import Document, Snapshot
from .session import Session

_ATTEMPTS = 4
_QUIET_SECONDS = 0.4
_ECHO_SECONDS = 1.5


async def _pause_in_typing(document: Document) -> None:
    """Waits until typing stops. Some editors ignore versions, and would overwrite the latest keystrokes."""
    while (wait := document.changed_at + _QUIET_SECONDS - time.monotonic()) > 0:  # noqa: ASYNC110
        await asyncio.sleep(wait)


def workspace_edit(
    session: Session, files: Mapping[str, tuple[Snapshot, Sequence[Edit]]]
) -> types.WorkspaceEdit:
    """The keys of `files` are URIs."""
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


def _shows(document: Document, before: Snapshot, text: str) -> bool:
    return document.snapshot is not before and text in document.snapshot.text


async def replace(session: Session, document: Document, anchor: Anchor, text: str, label: str) -> str | None:
    """Returns None if the text was replaced, and otherwise the reason why it was not."""
    for _ in range(_ATTEMPTS):
        await _pause_in_typing(document)
        if not anchor.is_intact:
            is_open = session.documents.get(document.uri) is document
            return (
                "The text changed during the run, and stays as you typed it."
                if is_open
                else "The file was closed."
            )
        if text == anchor.text:
            return None
        before = document.snapshot
        edit = workspace_edit(session, {document.uri: (before, [Edit(anchor.span, text)])})
        is_applied = await apply(session, edit, label)
        with suppress(TimeoutError):
            async with asyncio.timeout(_ECHO_SECONDS if is_applied else _QUIET_SECONDS):
                while not (is_applied and _shows(document, before, text)):
                    await document.next_change()
                return None
        if document.snapshot is before:
            return None if is_applied else "The editor refused the edit."
        # Neovim skips an edit for a stale version and still says that it applied it. A second
        # attempt could then insert the text twice.
        if is_applied:
            return "The document changed just as the result arrived."
    return "The document kept changing."
