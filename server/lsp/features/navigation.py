"""Definition, references, highlights and rename."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from ...analysis import navigation
from ...analysis.features import Mention
from ...analysis.samples import after_renaming
from ..core.documents import TextInDoubt
from ..core.edits import workspace_edit
from ..core.scheduler import Priority
from ..core.session import Session, as_notification
from ..core.workspace import Files
from .structure import link_target

T = TypeVar("T")

_TOP = types.Range(types.Position(0, 0), types.Position(0, 0))


def _locations(files: Files, found: navigation.Found) -> list[types.Location]:
    return [
        types.Location(files.uri(key), files.snapshot(key).range(mention.span))
        for key, mentions in found.items()
        for mention in mentions
    ]


def _definitions(files: Files, key: str, mention: Mention) -> list[types.Location]:
    """The definition of a module, or of a plugin's member, is the top of its file."""
    found = _locations(files, navigation.definitions(files, key, mention.referent))
    home = mention.referent.home
    whole_file = link_target(home, Path()) if not found and home != key and Path(home).is_absolute() else None
    return [types.Location(whole_file, _TOP)] if whole_file else found


def _highlights(files: Files, key: str, mention: Mention) -> list[types.DocumentHighlight]:
    kinds, analysis = types.DocumentHighlightKind, files.analysis(key)
    return [
        types.DocumentHighlight(
            files.snapshot(key).range(one.span), kinds.Read if one.role == "read" else kinds.Write
        )
        for one in (analysis.features.mentions if analysis else ())
        if one.referent == mention.referent
    ]


def _renamable(files: Files, key: str, mention: Mention) -> types.Range:
    navigation.check_renamable(mention.referent)
    return files.snapshot(key).range(mention.span)


def register(session: Session) -> None:
    async def at(
        named: types.TextDocumentIdentifier,
        position: types.Position,
        ask: Callable[[Files, str, Mention], T],
        priority: Priority = Priority.DOCUMENT,
    ) -> T | None:
        document = session.documents.get(named.uri)
        if document is None or not document.may_be_ours:
            return None
        files, key = Files(session, document.path), document.key

        def work() -> T | None:
            analysis = files.analysis(key)
            mention = analysis and navigation.mention_at(analysis, files.snapshot(key).offset(position))
            return ask(files, key, mention) if mention else None

        try:
            return await session.schedule(document, work, priority)
        except (navigation.Refused, TextInDoubt) as reason:
            raise JsonRpcException(
                as_notification(str(reason)), types.LSPErrorCodes.RequestFailed.value
            ) from None

    @session.server.feature(types.TEXT_DOCUMENT_DEFINITION)
    async def definition(params: types.DefinitionParams) -> list[types.Location] | None:
        return await at(params.text_document, params.position, _definitions, Priority.CURSOR)

    @session.server.feature(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)
    async def highlight(params: types.DocumentHighlightParams) -> list[types.DocumentHighlight] | None:
        return await at(params.text_document, params.position, _highlights)

    @session.server.feature(types.TEXT_DOCUMENT_REFERENCES)
    async def references(params: types.ReferenceParams) -> list[types.Location] | None:
        def find(files: Files, key: str, mention: Mention) -> list[types.Location]:
            found = navigation.references(files, key, mention.referent)
            if not params.context.include_declaration:
                found = {
                    file: [one for one in ones if one.role != "definition"] for file, ones in found.items()
                }
            return _locations(files, found)

        return await at(params.text_document, params.position, find)

    @session.server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
    async def prepare_rename(params: types.PrepareRenameParams) -> types.Range | None:
        return await at(params.text_document, params.position, _renamable)

    @session.server.feature(types.TEXT_DOCUMENT_RENAME)
    async def rename(params: types.RenameParams) -> types.WorkspaceEdit | None:
        def edit(files: Files, key: str, mention: Mention) -> tuple[str, list[str], types.WorkspaceEdit]:
            edits = navigation.rename(files, key, mention.referent, params.new_name)
            by_uri = {files.uri(file): (files.snapshot(file), ones) for file, ones in edits.items()}
            return mention.referent.name, list(edits), workspace_edit(session, by_uri)

        if (found := await at(params.text_document, params.position, edit)) is None:
            return None
        old_name, keys, whole = found
        for key in session.samples.keys() & keys:
            session.samples[key] = after_renaming(session.samples[key], old_name, params.new_name)
        return whole
