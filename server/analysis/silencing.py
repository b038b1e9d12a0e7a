"""Lets a comment or a setting say which warnings are meant. Errors stop a run, and so always show."""

import re
from collections.abc import Collection, Iterable

from .diagnostics import Diagnostic
from .directives import Directive, directives_in
from .features import Edit, Fix, LanguageFeatures
from .lazy import cached_property
from .messages import tr
from .text import LineIndex, Span

_INDENT = re.compile(r"(\ufeff?)([ \t]*)")


def _codes(directive: Directive) -> list[str]:
    return re.findall(r"[\w-]+", directive.rest.partition("#")[0])


class Silencer:
    def __init__(self, text: str, features: LanguageFeatures, everywhere: Collection[str] = ()) -> None:
        self._text = text
        self._features = features
        self._everywhere = everywhere

    @cached_property
    def _lines(self) -> LineIndex:
        return LineIndex(self._text)

    @cached_property
    def _texts(self) -> list[Span]:
        return sorted(self._features.texts(), reverse=True)

    def _line_of(self, offset: int) -> int:
        """No comment can stand inside a prompt, so all of it counts as the line on which it starts."""
        start = self._lines.line_around(offset).start
        for span in self._texts:
            if span.start < start <= span.end:
                start = self._lines.line_around(span.start).start
        return self._lines.line_of(start)

    def _line_meant_by(self, directive: Directive) -> int:
        line = self._lines.line_around(directive.span.start)
        if self._text[line.start : directive.span.start].strip("\ufeff \t"):
            return self._line_of(directive.span.start)
        comments = re.compile(r"(?:\s*#[^\r\n]*)*\s*").match(self._text, line.end)
        return self._lines.line_of(comments.end() if comments else line.end)

    @cached_property
    def _silenced(self) -> dict[str, set[int | None]]:
        """For each code its lines, or None for all of them."""
        silenced: dict[str, set[int | None]] = {code: {None} for code in self._everywhere}
        for directive in directives_in(self._text, lambda: self._texts):
            for code in _codes(directive) if directive.word in ("ignore", "ignore-file") else ():
                line = self._line_meant_by(directive) if directive.word == "ignore" else None
                silenced.setdefault(code, set()).add(line)
        return silenced

    def _is_silenced(self, diagnostic: Diagnostic) -> bool:
        lines = self._silenced.get(diagnostic.code.id) if diagnostic.severity != "error" else None
        return lines is not None and (None in lines or self._line_of(diagnostic.span.start) in lines)

    def shown(self, found: Iterable[Diagnostic]) -> list[Diagnostic]:
        return [one for one in found if not self._is_silenced(one)]

    def fix_for(self, diagnostic: Diagnostic) -> Fix | None:
        start = self._lines.line_span(self._line_of(diagnostic.span.start)).start
        indent = _INDENT.match(self._text, start)
        is_continued = self._text[:start].rstrip("\r\n").endswith("\\")
        if diagnostic.severity == "error" or indent is None or is_continued:
            return None
        comment = f"{indent[2]}# intently: ignore {diagnostic.code.id}\n"
        return Fix(
            tr("Ignore {code} here", code=diagnostic.code.id),
            (Edit(Span(indent.end(1), indent.end(1)), comment),),
        )
