"""Follows what changes in the editor: documents, files and settings."""

import asyncio
from contextlib import suppress
from weakref import WeakSet

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from .diagnostics import Publisher
from .documents import Document, Snapshot, TextInDoubt
from .session import Session
from .settings import SECTION, settings_from

_WATCHED = ("**/*.ibci", "**/_spec.py", "**/.vibe-action/**")
_LATE_CHANGE_SECONDS = 1


def register(session: Session, publisher: Publisher) -> None:
    server, documents = session.server, session.documents
    warned: WeakSet[Document] = WeakSet()

    async def warn_if_unchanged(document: Document, snapshot: Snapshot) -> None:
        """Waits first, because the missing change may be about to arrive."""
        await asyncio.sleep(_LATE_CHANGE_SECONDS)
        if (
            document.snapshot is snapshot
            and documents.get(document.uri) is document
            and document not in warned
        ):
            warned.add(document)
            session.tell(str(TextInDoubt(document.uri)), types.MessageType.Warning)

    def report_doubt(document: Document) -> None:
        if not document.snapshot.is_in_doubt:
            warned.discard(document)
        elif document not in warned:
            session.spawn(warn_if_unchanged(document, document.snapshot))

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        if earlier := documents.get(params.text_document.uri):
            publisher.forget(earlier)
        document = documents.open(params.text_document, session.encoding)
        report_doubt(document)
        session.store.open(document.key)
        publisher.refresh(document)
        publisher.refresh_users(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        if document := documents.change(params):
            report_doubt(document)
            publisher.refresh(document, was_typed_in=True)
            publisher.refresh_users(document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        if document := documents.get(params.text_document.uri):
            publisher.refresh(document)
            publisher.refresh_others(document)
            publisher.refresh_users(document.uri)
            session.ask_to_refresh("inlayHint")
            if document.may_be_ours:
                session.announce("pipelines")

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        if document := documents.close(params.text_document.uri):
            session.store.close(document.key)
            publisher.refresh_others(document)
            publisher.forget(document)
            publisher.refresh_users(document.uri)

    @server.feature(types.INITIALIZED)
    async def initialized(params: types.InitializedParams) -> None:
        session.spawn(read_settings(None))
        if session.capabilities.watches_files:
            watchers = [types.FileSystemWatcher(glob_pattern=pattern) for pattern in _WATCHED]
            options = types.DidChangeWatchedFilesRegistrationOptions(watchers=watchers)
            watch = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            with suppress(JsonRpcException):
                await server.client_register_capability_async(types.RegistrationParams(registrations=[watch]))

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def did_change_files(params: types.DidChangeWatchedFilesParams) -> None:
        publisher.refresh_all()
        session.ask_to_refresh("inlayHint")
        session.announce("pipelines")

    async def read_settings(pushed: object) -> None:
        given = pushed.get(SECTION) if isinstance(pushed, dict) else None
        if session.capabilities.gives_settings:
            with suppress(JsonRpcException):
                asked = types.ConfigurationParams([types.ConfigurationItem(section=SECTION)])
                given = next(iter(await server.workspace_configuration_async(asked)), None) or given
        if given is not None and (settings := settings_from(given)) != session.settings:
            session.settings = settings
            publisher.refresh_all()
            session.ask_to_refresh("inlayHint", "codeLens")

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    async def did_change_settings(params: types.DidChangeConfigurationParams) -> None:
        await read_settings(params.settings)
