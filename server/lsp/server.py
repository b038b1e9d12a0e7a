"""Builds the language server."""

import asyncio
from typing import cast

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from .. import __version__
from ..exec.system.language import use_language
from .core import sync
from .core.capabilities import capabilities_of
from .core.diagnostics import Publisher
from .core.protocol import Protocol
from .core.session import Session
from .core.settings import settings_from
from .extensions import (
    cases,
    debugging,
    evaluations,
    live_preview,
    new_pipeline,
    offers,
    previews,
    samples,
    traces,
)
from .features import code_actions, completion, hover, navigation, signature_help, structure, symbols
from .features import code_lenses as lenses
from .features import inlay_hints as hints
from .features import semantic_tokens as tokens
from .running import language_models, runs

_POLL_SECONDS = 1


class _Server(LanguageServer):
    def report_server_error(self, error: Exception, source: object) -> None:
        """Shows no pop-up, because pygls has logged the error and has answered the request with it."""
        cast(Protocol, self.protocol).has_failed = True


async def _end_with_editor(process_id: int, session: Session) -> None:
    import psutil

    # An editor in another container or on another machine names a process that is not here.
    try:
        editor = psutil.Process(process_id)
    except (psutil.Error, ValueError):
        return
    try:
        while editor.is_running() and editor.status() != psutil.STATUS_ZOMBIE:  # noqa: ASYNC110
            await asyncio.sleep(_POLL_SECONDS)
    except psutil.AccessDenied:
        return
    except psutil.NoSuchProcess:
        pass
    session.has_ended.set()


def create_session() -> Session:
    server = _Server("intently", __version__, protocol_cls=Protocol)
    session = Session(server)

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        use_language(params.locale)
        session.capabilities = capabilities_of(
            params.capabilities, params.client_info.name if params.client_info else ""
        )
        session.settings = settings_from(params.initialization_options)
        encoding = server.workspace.position_encoding or types.PositionEncodingKind.Utf16
        session.encoding = types.PositionEncodingKind(encoding).value
        if params.process_id:
            session.spawn(_end_with_editor(params.process_id, session))

    @server.feature(types.SHUTDOWN)
    async def shutdown(params: None) -> None:
        session.was_shut_down = True
        await session.end_tasks()

    @server.feature(types.EXIT)
    def exit_(params: None) -> None:
        session.has_ended.set()

    publisher = Publisher(session)
    active = runs.Runs(session, publisher)
    for feature in (
        completion,
        hover,
        signature_help,
        navigation,
        symbols,
        structure,
        tokens,
        hints,
        lenses,
        offers,
        live_preview,
        cases,
        language_models,
    ):
        feature.register(session)
    sync.register(session, publisher)
    samples.register(session, publisher, active)
    for feature in (previews, code_actions, runs, traces, new_pipeline, evaluations, debugging):
        feature.register(session, active)
    return session
