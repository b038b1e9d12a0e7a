"""`intently/preview`: the prompt at the cursor, piece by piece."""

from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from ...analysis.config.model import Config
from ...analysis.costs import tightest_node, tokens_of
from ...analysis.features import Stop
from ...analysis.interface import Analysis
from ...analysis.messages import tr
from ...analysis.pieces import Piece, pieces_of
from ...analysis.prompts import HOVER_LIMIT, Preview, messages_as_text
from ...analysis.samples import QUERY
from ...analysis.text import shorten
from ...exec.models.provider import Request, SilentHost
from ...exec.system.config_file import config_or_problem
from ..core.documents import Snapshot, path_of
from ..core.messages import CurrentPrompt, PreviewMessage, PreviewResult
from ..core.paused_call import PausedCall
from ..core.protocol import text_of
from ..core.session import Session
from .paused_preview import call_in, stop_of, with_request

LIVE_PREVIEW = "intently/preview"
_SAMPLE_CHARACTERS = 50_000
_HOLES_CHARACTERS = 200
_NO_SYSTEM_ROLE = tr("If a run picks a model of VS Code, the system message is sent as a first user message.")


def _current(stops: list[Stop], offset: int) -> Stop | None:
    """Returns the innermost stop around the cursor, or else the last one before the cursor."""
    begun = sorted((stop for stop in stops if stop.span.start <= offset), key=lambda stop: stop.span.start)
    around = [stop for stop in begun if offset <= stop.span.end]
    return next(reversed(around or begun or stops[:1]), None)


def _location(piece: Piece, uri: str, snapshot: Snapshot) -> types.Location | None:
    if piece.elsewhere and Path(piece.elsewhere[0]).is_absolute():
        start = types.Position(piece.elsewhere[1] - 1, 0)
        return types.Location(Path(piece.elsewhere[0]).as_uri(), types.Range(start, start))
    return types.Location(uri, snapshot.range(piece.span)) if piece.span else None


def _curl(preview: Preview, config: Config) -> str | None:
    from ...exec.models.adapters import adapter_for

    texts = {message.role: message.text for message in preview.messages}
    if preview.role is None or preview.images or "user" not in texts or not config.nodes:
        return None
    adapter = adapter_for(config.nodes_for(preview.role)[0], SilentHost())
    return adapter.curl(
        Request(
            texts.get("system", ""), texts["user"], schema=preview.schema, temperature=preview.temperature
        )
    )


def _copy_warning(preview: Preview) -> str | None:
    text = messages_as_text(preview)
    holes = [hole for hole in dict.fromkeys(preview.holes) if hole in text]
    if not holes:
        return None
    return tr(
        "The copy holds {holes}, where a run would put a value. "
        "Type a sample, or edit the copy before you use it.",
        holes=shorten(", ".join(holes), _HOLES_CHARACTERS),
    )


def _described(preview: Preview, uri: str, snapshot: Snapshot, has_models: bool) -> CurrentPrompt:
    config, problem = config_or_problem()
    node = tightest_node(config, preview.role)
    is_model = any(message.role == "user" for message in preview.messages)
    messages: list[PreviewMessage] = [
        {
            "role": message.role,
            "pieces": [
                {
                    "text": one.text,
                    "origin": one.origin,
                    "label": one.label,
                    "location": _location(one, uri, snapshot),
                }
                for one in pieces_of(message.text[:HOVER_LIMIT], message.clues, preview.holes)
            ],
        }
        for message in preview.shown_messages
    ]
    is_cut = any(len(message.text) > HOVER_LIMIT for message in preview.messages)
    cut = tr(
        "The prompt is cut after {limit:,} characters here. A copy has all of it.",
        limit=HOVER_LIMIT,
    )
    may_use_editor = has_models and preview.role is not None and not config.nodes and not problem
    roles = _NO_SYSTEM_ROLE if may_use_editor else ""
    return {
        "name": preview.step,
        "run": preview.run,
        "models": list(preview.models),
        "position": preview.position,
        "messages": messages,
        "notes": [
            note
            for note in (*preview.notes, roles, cut if is_cut else "", problem if is_model else "")
            if note
        ],
        "tokens": tokens_of(preview) if is_model else None,
        "replyTokens": node.num_predict if node and (node.num_predict or 0) > 0 else None,
        "window": node.num_ctx if node else None,
        "text": messages_as_text(preview),
        "curl": _curl(preview, config),
        "copyWarning": _copy_warning(preview),
    }


def _answer(
    analysis: Analysis,
    snapshot: Snapshot,
    uri: str,
    position: types.Position,
    has_models: bool,
    call: PausedCall | None,
) -> PreviewResult | None:
    features, path = analysis.features, path_of(uri)
    stops = features.stops()
    if stops is None:
        return None
    stop = _current(stops, snapshot.offset(position))
    preview, samples = stop.preview() if stop else None, features.samples.by_name
    if call:
        called = stop_of(call, snapshot, stops)
        if position.line == call.line or (called and called is stop):
            stop, preview = called, with_request(called.preview() if called else None, call)
    return {
        "title": path.stem if path else tr("Untitled"),
        "steps": [
            {
                "name": one.name,
                "run": one.run,
                "range": snapshot.range(one.name_span),
                "reads": list(one.reads),
                "isCurrent": one is stop,
                "skip": one.skip,
            }
            for one in stops
        ],
        "current": _described(preview, uri, snapshot, has_models) if preview else None,
        "samples": [
            {
                "name": name,
                "label": tr("input") if name == QUERY else name,
                "text": samples[name].text[:_SAMPLE_CHARACTERS] if name in samples else None,
            }
            for name in (preview.sampled if preview else ())
        ],
    }


def register(session: Session) -> None:
    @session.server.feature(LIVE_PREVIEW)
    async def live_preview(params: Any) -> PreviewResult | None:
        uri, given = text_of(params, "uri") or "", getattr(params, "position", None)
        try:
            position = types.Position(getattr(given, "line", 0), getattr(given, "character", 0))
        except (TypeError, ValueError) as error:
            raise JsonRpcInvalidParams(str(error)) from None
        has_models = "languageModels" in session.capabilities.extensions
        call = call_in(session, session.documents.get(uri))
        return await session.answer(
            types.TextDocumentIdentifier(uri),
            lambda analysis, snapshot: _answer(analysis, snapshot, uri, position, has_models, call),
            outlives_edits=True,
        )
