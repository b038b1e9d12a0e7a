"""Finds where each piece of a prompt comes from."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from .messages import tr
from .text import Span

Origin = Literal["literal", "value", "hole", "intent", "config", "builtIn"]


@dataclass(frozen=True)
class Piece:
    text: str
    origin: Origin
    label: str = ""
    span: Span | None = None
    """The source of the piece, if it is in the current file."""
    elsewhere: tuple[str, int] | None = None
    """The source of the piece, if it is in another file: that file's key, and a line counted from 1."""


def _found(text: str, clues: Iterable[Piece]) -> Iterator[Piece]:
    reached = 0
    for clue in clues:
        # The assembler may have trimmed the text or, in a command, replaced it with a variable.
        forms = (clue.text, clue.text.lstrip())
        part = next((form for form in forms if text.startswith(form, reached)), clue.text.strip())
        if part and (start := text.find(part, reached)) >= 0:
            yield Piece(text[reached:start], "builtIn", tr("added by intently"))
            yield replace(clue, text=part)
            reached = start + len(part)
    yield Piece(text[reached:], "builtIn", tr("added by intently"))


def pieces_of(text: str, clues: Iterable[Piece], holes: Sequence[str]) -> list[Piece]:
    """Cuts the assembled text into pieces. Joined, they always equal `text`, even if a clue is wrong."""
    marks = re.compile(f"({'|'.join(map(re.escape, sorted(holes, key=len, reverse=True))) or '(?!)'})")
    return [
        replace(piece, text=part, origin="hole" if is_hole % 2 else piece.origin)
        for piece in _found(text, clues)
        for is_hole, part in enumerate(marks.split(piece.text))
        if part
    ]
