"""Reads marker files. tests/analysis/ibci/markers/README.md describes their syntax."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from markdown_it import MarkdownIt

from intently.analysis.text import Span, line_around

_MARK = re.compile(r"[ \t]*#: (\S+) ?(.*)")
_RANGE_SIGNS = re.compile("(«|»|<CURSOR>)")


class MarkerSyntaxError(Exception):
    pass


@dataclass(frozen=True)
class Mark:
    operation: str
    argument: str
    file: str
    span: Span
    line: int
    """The mark's line in the marker file."""


@dataclass
class Example:
    """One section of a marker file, which is a whole project."""

    title: str
    line: int
    files: dict[str, str] = field(default_factory=dict)
    marks: list[Mark] = field(default_factory=list)
    after: dict[str, str] = field(default_factory=dict)
    """The files that a fix or a rename changes, with their new text."""
    outline: str | None = None


def examples_in(markdown, line_end="\n", start=""):
    """Each program in the result begins with `start`, and its lines end with `line_end`."""
    examples = []
    for token, following in pairwise([*MarkdownIt().parse(markdown), None]):
        if token.type == "heading_open":
            examples.append(Example(following.content, token.map[0] + 1))
        elif token.type == "fence":
            _add_block(examples[-1], token, line_end, start)
    return [example for example in examples if example.files or example.after or example.outline]


def _add_block(example, fence, line_end, start):
    match fence.info.split():
        case ["outline"]:
            example.outline = fence.content
        case ["ibci", "after", *name]:
            example.after[name[0] if name else "main.ibci"] = fence.content
        case ["ibci", *name] if (file := name[0] if name else "main.ibci") not in example.files:
            example.files[file], marks = _without_marks(file, fence, line_end, start)
            example.marks += marks
        case ["python", file]:
            example.files[file] = fence.content
        case _:
            raise MarkerSyntaxError(f"Line {fence.map[0] + 1}: this block is unknown, or repeats a file.")


def _without_marks(file, fence, line_end, text):
    groups = [([], [])]  # Each group has some lines of code, and the marks below them.
    for number, line in enumerate(fence.content.splitlines(), fence.map[0] + 2):
        if found := _MARK.fullmatch(line):
            groups[-1][1].append((*found.groups(), number))
        elif groups[-1][1]:
            groups.append(([line], []))
        else:
            groups[-1][0].append(line)
    marks = []
    for lines, written in groups:
        text, spans = _appended(text, "".join(line + line_end for line in lines))
        if written and len(spans) <= 1:
            spans = (spans or [line_around(text, len(text) - len(line_end))]) * len(written)
        if len(spans) != len(written):
            raise MarkerSyntaxError(f"Line {fence.map[0] + 1}: `{lines[-1]}` needs one mark for each range.")
        marks += [
            Mark(operation, argument, file, span, number)
            for (operation, argument, number), span in zip(written, spans, strict=True)
        ]
    return text, marks


def _appended(text, code):
    """Returns the text with the code at its end, and the ranges that the code marks."""
    spans, opened = [], []
    for piece in _RANGE_SIGNS.split(code):
        if piece == "«":
            opened.append(len(text))
        elif piece == "»":
            spans.append(Span(opened.pop(), len(text)))
        elif piece == "<CURSOR>":
            spans.append(Span(len(text), len(text)))
        else:
            text += piece
    if opened:
        raise MarkerSyntaxError(f"A range is not closed in `{code}`.")
    return text, sorted(spans)
