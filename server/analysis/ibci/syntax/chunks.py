"""A file as its top-level statements. After an edit, only those whose text changed are parsed again."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ...cancellation import check_cancelled
from ...diagnostics import Diagnostic
from ...lazy import cached_property
from ...text import Span, line_around
from .ambiguities import IsType
from .blocks import BlockBuilder, ParsedLine
from .lexer import BLANK_LINES, Line, LineLexer
from .line_parser import parse_line
from .nodes import Intent, Statement
from .prompt_text import Fault

_INDENT = re.compile(r"[ \t]*")
_CONTINUES = re.compile(r"[ \t]|(?:elif|else|except|finally|llmexcept|llmretry)\b")


@dataclass(eq=False)
class Chunk:
    """A top-level statement with its clauses, its handler, its one-shot intent and the comments after it."""

    text: str
    statements: list[Statement]
    problems: list[Diagnostic]
    broken: list[Span]
    """The lines with a syntax error, in which nothing else is reported."""
    lost_names: frozenset[str]
    """The names on those lines, any of which may have been meant as a declaration."""
    asked: dict[str, bool]
    """The names that had to be known as types or not, to tell a cast from parentheses."""
    is_last: bool
    missing_colons: list[int]
    """The offsets at which a header lacks its `:`."""
    memos: dict[str, object] = field(default_factory=dict)
    """What later passes have worked out about it."""

    @cached_property
    def first_line(self) -> str:
        return self.text.partition("\n")[0]


def _after_blank_lines(text: str, at: int) -> int:
    found = BLANK_LINES.match(text, at)
    return found.end() if found else at


def _lines(text: str, base: int) -> tuple[list[Line], int]:
    lines: list[Line] = []
    at = base
    while at < len(text) and (not lines or _CONTINUES.match(text, at) or _is_one_shot(lines[-1])):
        indentation = _INDENT.match(text, at)
        assert indentation
        lexer = LineLexer(text, base, indentation.end(), len(indentation[0]))
        lines.append(lexer.read())
        at = _after_blank_lines(text, lexer.at)
    return lines, at


def _is_one_shot(line: Line) -> bool:
    intent = line.tokens[0].value if line.tokens and not line.indent else None
    return isinstance(intent, Intent) and intent.is_one_shot


def _parse(text: str, base: int, is_type: IsType) -> Chunk:
    lines, end = _lines(text, base)
    source = text[base:end]
    asked: dict[str, bool] = {}
    faults: list[Fault] = []
    parsed, lost_names = [], set()
    for line in lines:
        errors = [fault for fault in line.faults if fault.severity == "error"]
        statement, fault = (
            parse_line(line, source, lambda name: asked.setdefault(name, is_type(name)))
            if line.tokens
            else (None, None)
        )
        first_error = errors[0] if errors else fault
        faults += [first_error] if first_error else line.faults
        if line.tokens:
            has_body = line.tokens[-1].kind == "LLM_BODY"
            span = Span(line.start, line.tokens[-2].end if has_body and not errors else line.end)
            first = Span(line.tokens[0].start, line.tokens[0].end)
            parsed.append(ParsedLine(line.indent, span, first, statement, first_error is not None))
        if fault:
            lost_names |= {str(token.value) for token in line.tokens if token.kind == "NAME"}
    statements = BlockBuilder(parsed, faults).build()
    problems = [Diagnostic(fault.code, fault.span, fault.message, fault.severity) for fault in faults]
    broken = [line.span for line in parsed if line.is_broken]
    colons = [fault.span.end for fault in faults if fault.lacks_colon]
    return Chunk(source, statements, problems, broken, frozenset(lost_names), asked, end == len(text), colons)


def _first_line(text: str, at: int) -> str:
    return text[at : line_around(text, at).end]


def _still_holds(chunk: Chunk, text: str, at: int, is_type: IsType) -> bool:
    end = at + len(chunk.text)
    # Where a broken statement ends depends on text far beyond it.
    if chunk.problems or not text.startswith(chunk.text, at):
        return False
    is_whole = end == len(text) or (
        not chunk.is_last and not _CONTINUES.match(text, end) and _after_blank_lines(text, end) == end
    )
    return is_whole and (
        not chunk.asked or all(is_type(name) == answer for name, answer in chunk.asked.items())
    )


def chunks_of(text: str, is_type: IsType, earlier: Sequence[Chunk] = ()) -> Iterator[tuple[int, Chunk]]:
    """With their offsets. `text` has LF line ends. No earlier chunk is used twice: nodes have identity."""
    unused: dict[str, list[Chunk]] = defaultdict(list)
    for chunk in reversed(earlier):
        unused[chunk.first_line].append(chunk)
    at = _after_blank_lines(text, 0)
    while at < len(text):
        check_cancelled()
        alike = unused[_first_line(text, at)]
        for index in range(len(alike) - 1, -1, -1):
            if _still_holds(alike[index], text, at, is_type):
                chunk = alike.pop(index)
                break
        else:
            chunk = _parse(text, at, is_type)
        yield at, chunk
        at += len(chunk.text)
