"""Puts the request of a stopped call into the live preview, in place of its holes and samples."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from lsprotocol import types

from ...analysis.features import Stop
from ...analysis.messages import tr
from ...analysis.pieces import Piece, pieces_of
from ...analysis.prompts import Message, Preview
from ..core.documents import Document, Snapshot
from ..core.paused_call import PausedCall
from ..core.session import Session

_NOTE = tr("The debugger has stopped at this call. This is its request.")


def call_in(session: Session, document: Document | None) -> PausedCall | None:
    """After an edit there is none, because the user then wants to see the new prompt."""
    if document is None:
        return None
    here = (call for call in reversed(session.paused_calls.values()) if call.file == document.key)
    return next((call for call in here if call.since > document.changed_at), None)


def _clues(text: str, expected: Sequence[Piece]) -> Iterator[Piece]:
    """Finds the pieces that a run does not change. The text between two of them is a value."""
    reached, value = 0, None
    for piece in expected:
        if piece.origin in ("hole", "value"):
            value = value or replace(piece, origin="value")
        elif (start := text.find(piece.text, reached)) >= 0:
            if value:
                yield replace(value, text=text[reached:start])
            yield piece
            reached, value = start + len(piece.text), None
    if value:
        yield replace(value, text=text[reached:])


def _messages(preview: Preview, call: PausedCall) -> Iterator[Message]:
    def pieces(role: str) -> list[Piece]:
        alike = (message for message in preview.messages if message.role == role)
        return [piece for one in alike for piece in pieces_of(one.text, one.clues, preview.holes)]

    system, user = call.request.system, call.request.user
    if system:
        yield Message("system", system, tuple(_clues(system, pieces("system"))))
    yield Message("user", user, tuple(_clues(user, pieces("user"))))


def with_request(preview: Preview | None, call: PausedCall) -> Preview:
    preview = preview or Preview(call.name, "")
    return Preview(
        call.name if call.name.startswith(f"{preview.step}, ") else preview.step,
        preview.run,
        tuple(_messages(preview, call)),
        preview.models,
        images=len(call.request.images),
        notes=(_NOTE,),
        role=preview.role,
        schema=call.request.schema,
        temperature=call.request.temperature,
    )


def stop_of(call: PausedCall, snapshot: Snapshot, stops: list[Stop]) -> Stop | None:
    """A frame has no column, so two calls on one line are told apart by their words."""

    def likeness(stop: Stop) -> int:
        clues = with_request(stop.preview(), call).messages[-1].clues
        return sum(len(clue.text) for clue in clues if clue.origin == "literal")

    line = snapshot.index.line_around(snapshot.offset(types.Position(call.line, 0)))
    here = (stop for stop in stops if stop.span.start <= line.end and line.start < stop.span.end)
    return max(here, key=likeness, default=None)
