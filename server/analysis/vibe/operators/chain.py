"""Parses operator chains. `grammars/chain.lark` has the same syntax, and a test checks that they agree."""

import re
from dataclasses import dataclass

from ...text import WHITE_SPACE, Span

NAME_IN_BRACES = re.compile(r"\{(\w+)\}")
_BRACED = re.compile(r"\{\{(.*?)(\}\}|\Z)|\{(.*?)(?:\}|\Z)", re.DOTALL)


@dataclass(frozen=True)
class Stage:
    """One operator as written. The spans index the chain's text."""

    name: str
    argument: str
    name_span: Span
    argument_span: Span

    @property
    def span(self) -> Span:
        return Span(self.name_span.start, self.argument_span.end if self.argument else self.name_span.end)


def cut_outside_braces(text: str, separator: str) -> list[Span]:
    spans = []
    start = depth = 0
    for index, character in enumerate(text):
        if character == "{":
            depth += 1
        elif character == "}":
            depth = max(depth - 1, 0)
        elif character == separator and depth == 0:
            spans.append(Span(start, index))
            start = index + 1
    return [*spans, Span(start, len(text))]


def _trimmed(text: str, start: int, end: int) -> Span:
    start = end - len(text[start:end].lstrip(WHITE_SPACE))
    return Span(start, start + len(text[start:end].rstrip(WHITE_SPACE)))


def parse_chain(text: str) -> list[Stage]:
    stages = []
    for part in cut_outside_braces(text, "|"):
        if part.of(text).strip(WHITE_SPACE):
            colon = part.start + cut_outside_braces(part.of(text), ":")[0].end
            name = _trimmed(text, part.start, colon)
            argument = _trimmed(text, min(colon + 1, part.end), part.end)
            stages.append(Stage(name.of(text), argument.of(text), name, argument))
    return stages


def _without_outer_braces(found: re.Match[str]) -> str:
    return found[3] if found[1] is None else "{" + found[1] + found[2][:1]


def unbrace(text: str) -> str:
    return _BRACED.sub(_without_outer_braces, text)
