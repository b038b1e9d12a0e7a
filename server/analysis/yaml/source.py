"""The repaired text that the parser reads, and the mapping from its offsets to those of the user's text."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from ..text import Span

_VISIBLE = re.compile(r"[^\r\n]")


@dataclass(frozen=True)
class Source:
    text: str
    insertions: tuple[int, ...] = ()
    """Where `text` has a character that the user did not type, in ascending order."""
    stand_ins: dict[int, str] = field(default_factory=dict)
    """A table for `str.translate` that restores the characters that were hidden from the parser."""
    moved: tuple[int, int] | None = None
    """An offset and a distance. Spans from that offset on are shifted by that distance."""

    def original(self, offset: int) -> int:
        return offset - sum(1 for inserted in self.insertions if inserted < offset)

    def original_span(self, start: int, end: int) -> Span:
        if self.insertions:
            start, end = self.original(start), self.original(end)
        if self.moved:
            edge, shift = self.moved
            return Span(start + shift if start >= edge else start, end + shift if end >= edge else end)
        return Span(start, end)

    def inserting(self, offset: int, character: str) -> Source:
        moved = [inserted + (inserted >= offset) for inserted in self.insertions]
        text = self.text[:offset] + character + self.text[offset:]
        return Source(text, tuple(sorted([*moved, offset])), self.stand_ins)

    def blanking(self, span: Span) -> Source:
        text = self.text[: span.start] + _VISIBLE.sub(" ", span.of(self.text)) + self.text[span.end :]
        return Source(text, self.insertions, self.stand_ins)
