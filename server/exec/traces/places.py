"""Finds a trace's sites in the text that a file has now."""

from ...analysis.text import LineIndex, Span
from .records import Site, Trace, fingerprint


class Places:
    def __init__(self, trace: Trace, file: str, text: str) -> None:
        self.is_stale = trace.sources.get(file) != fingerprint(text)
        self._text = text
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
