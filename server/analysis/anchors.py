"""A range of text whose position is tracked through the user's edits."""

from dataclasses import dataclass

from .text import Span


def _common_prefix(left: str, right: str) -> int:
    low, high = 0, min(len(left), len(right))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if left[low:middle] == right[low:middle] else (low, middle - 1)
    return low


def _only_place(wanted: str, text: str) -> int | None:
    first = text.find(wanted)
    return first if first >= 0 and first == text.rfind(wanted) else None


@dataclass(eq=False)
class Anchor:
    span: Span
    text: str
    is_intact: bool = True
    """False once the user has typed inside it, or has closed the file."""

    def follow(self, start: int, removed: str, inserted: str) -> None:
        if not self.is_intact or self._track_outer_edit(start, len(removed), len(inserted)):
            return
        # Editors may report a small change as a change of a whole line or of the whole file.
        same_start = _common_prefix(removed, inserted)
        same_end = _common_prefix(removed[same_start:][::-1], inserted[same_start:][::-1])
        same = same_start + same_end
        if same == len(removed) == len(inserted):
            return
        if self._track_outer_edit(start + same_start, len(removed) - same, len(inserted) - same):
            return
        is_unmistakable = bool(self.text) and _only_place(self.text, removed) == self.span.start - start
        place = _only_place(self.text, inserted) if is_unmistakable else None
        if place is None:
            self.is_intact = False
        else:
            self.span = Span(start + place, start + place + len(self.text))

    def _track_outer_edit(self, start: int, removed: int, inserted: int) -> bool:
        """Tracks an edit that lies wholly before or after the range, and returns whether it does."""
        if start >= self.span.end:
            return True
        if start + removed > self.span.start:
            return False
        self.span = Span(self.span.start + inserted - removed, self.span.end + inserted - removed)
        return True
