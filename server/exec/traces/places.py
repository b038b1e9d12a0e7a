"""Finds a trace's sites in the text that a file has now."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from ...analysis.lazy import cached_property
from ...analysis.text import LineIndex, Span
from .records import Site, Trace, fingerprint, line_hashes


class Places:
    def __init__(self, trace: Trace, file: str, text: str) -> None:
        self.is_stale = trace.sources.get(file) != fingerprint(text)
        self._text = text
        self._old_lines = trace.lines.get(file, [])
        self._index = LineIndex(text)
        self._count = self._index.line_of(len(text)) + 1
        self._numbers: dict[str, list[int]] = {}
        for number in range(self._count) if self.is_stale else ():
            self._numbers.setdefault(self._index.line_span(number).of(text).strip(), []).append(number)

    def span_of(self, site: Site) -> Span:
        """Returns the site's line without its indentation. After an edit, it is the nearest equal line."""
        old = min(max(site.line - 1, 0), self._count - 1)
        line = self._index.line_span(min(self._numbers.get(site.text, [old]), key=lambda new: abs(new - old)))
        return Span(line.end - len(line.of(self._text).lstrip()), line.end)

    @cached_property
    def _changed_lines(self) -> tuple[set[int], set[int]]:
        """The numbers of the changed lines in the old text and in the new one."""
        old, new = set[int](), set[int]()
        matcher = SequenceMatcher(None, self._old_lines, line_hashes(self._text))
        for kind, old_start, old_end, start, end in matcher.get_opcodes():
            if kind != "equal":
                old.update(range(old_start, old_end))
                # Deleted lines may have been the end of the step before them.
                new.update(range(start, end) or [start - 1])
        return old, new

    def has_changed(self, site: Site, parts: Iterable[Span]) -> bool:
        """Says whether the site's line has changed since the run, or a line of one of its parts."""
        if not (self.is_stale and self._old_lines):
            return self.is_stale
        (old, new), line_of = self._changed_lines, self._index.line_of
        return site.line - 1 in old or any(
            not new.isdisjoint(range(line_of(part.start), line_of(max(part.end - 1, part.start)) + 1))
            for part in parts
        )
