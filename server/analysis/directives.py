"""Comments that give intently an instruction: `# intently: WORD …`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .text import Span

_DIRECTIVE = re.compile(r"(?<![^\s\ufeff])#[ \t]*intently:[ \t]*([\w-]*)[ \t]*([^\r\n]*)")


@dataclass(frozen=True)
class Directive:
    word: str
    rest: str
    span: Span

    @property
    def rest_start(self) -> int:
        return self.span.end - len(self.rest)


def directives_in(text: str, texts: Callable[[], Sequence[Span]]) -> list[Directive]:
    """Finds the directives in `text`. `texts` gives the spans in which `#` does not start a comment."""
    found = list(_DIRECTIVE.finditer(text)) if "intently:" in text else []
    spans = texts() if found else ()
    return [
        Directive(one[1], one[2], Span(*one.span()))
        for one in found
        if not any(span.start <= one.start() < span.end for span in spans)
    ]
