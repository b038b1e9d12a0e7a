"""Splits a file into chunks. After an edit, only the chunks whose text changed are parsed again.

A chunk is a top-level statement. A long class or function is split further: its header is one chunk, and so
is each statement of its body.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...cancellation import check_cancelled
from ...diagnostics import Diagnostic
from ...text import Span
from .ambiguities import IsType
from .blocks import BlockBuilder, ParsedLine
from .lexer import BLANK_LINES, Line, LineLexer
from .line_parser import parse_line
from .nodes import Class, Func, Intent, Statement
from .prompt_text import Fault

# A header with no other top-level definition in the next 30 lines. This is only an estimate of the length,
# which is enough: splitting a definition does not change what it means.
LONG_DEFINITION = re.compile(r"(?:class|func)\b.*\n(?:(?!class |func |llm ).*\n){30}")
_INDENT = re.compile(r"[ \t]*")
_CLAUSE = re.compile(r"(?:elif|else|except|finally|llmexcept|llmretry)\b")


@dataclass(eq=False)
class Chunk:
    """A statement with its clauses, its handler, its one-shot intent and the comments after it."""

    text: str
    statements: list[Statement]
    problems: list[Diagnostic]
    broken: list[Span]
    """The lines that have a syntax error. Nothing else is reported on them."""
    lost_names: frozenset[str]
    """The names on the broken lines. Any of them may have been meant as a declaration."""
    missing_colons: list[int]
    """The offsets at which a header lacks its `:`."""
    type_lookups: dict[str, bool]
    """Whether each name is a type. The parser asked this to tell a cast from parentheses."""
    indent: int
    """The indentation of the long definition's body that the chunk is in, or 0 at the top level."""
    is_header: bool
    """Whether it is the header of a long definition. The body of its node is then empty."""
    is_unfinished: bool
    """Whether text that is added after the chunk could become a part of it, at any indentation."""
    first_line: str
    next_line: str
    """The line that followed the chunk when it was parsed. It is empty if that line had no line end."""
    memos: dict[Hashable, Any] = field(default_factory=dict)
    """The cached results of later passes. Threads share them, so a stored result is never changed."""


def _after_blank_lines(text: str, at: int) -> int:
    found = BLANK_LINES.match(text, at)
    return found.end() if found else at


def _indent_at(text: str, at: int) -> int:
    found = _INDENT.match(text, at)
    return found.end() - at if found else 0


def _line_at(text: str, at: int) -> str:
    """Returns the line with its line end, or empty text for a last line that has none."""
    return text[at : text.find("\n", at) + 1]


def _continues(text: str, at: int, indent: int, follows_one_shot: bool = False) -> bool:
    """Says whether the line at `at` belongs to the chunk before it."""
    own = _indent_at(text, at)
    if indent and not own:
        return False
    return follows_one_shot or own != indent or _CLAUSE.match(text, at + own) is not None


def _is_one_shot(line: Line, indent: int) -> bool:
    intent = line.tokens[0].value if line.tokens and line.indent == indent else None
    return isinstance(intent, Intent) and intent.is_one_shot


def _lines(text: str, base: int, indent: int, is_header: bool) -> tuple[list[Line], int]:
    lines: list[Line] = []
    at = base
    while True:
        own = _indent_at(text, at)
        lexer = LineLexer(text, base, at + own, own)
        lines.append(lexer.read())
        at = _after_blank_lines(text, lexer.at)
        if is_header or at == len(text) or not _continues(text, at, indent, _is_one_shot(lines[-1], indent)):
            return lines, at


def _parse(text: str, base: int, indent: int, is_header: bool, is_type: IsType) -> Chunk:
    lines, end = _lines(text, base, indent, is_header)
    source = text[base:end]
    type_lookups: dict[str, bool] = {}
    faults: list[Fault] = []
    parsed, lost_names = [], set()
    for line in lines:
        errors = [fault for fault in line.faults if fault.severity == "error"]
        statement, fault = (
            parse_line(line, source, lambda name: type_lookups.setdefault(name, is_type(name)))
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
    if not is_header:
        statements = BlockBuilder(parsed, faults).build(indent)
    elif isinstance(statement, Class | Func) and _indent_at(text, end):
        statements = [statement]
    else:
        return _parse(text, base, indent, False, is_type)
    return Chunk(
        source,
        statements,
        problems=[Diagnostic(fault.code, fault.span, fault.message, fault.severity) for fault in faults],
        broken=[line.span for line in parsed if line.is_broken],
        lost_names=frozenset(lost_names),
        missing_colons=[fault.span.end for fault in faults if fault.lacks_colon],
        type_lookups=type_lookups,
        indent=indent,
        is_header=is_header,
        is_unfinished=end == len(text) or _is_one_shot(lines[-1], indent),
        first_line=_line_at(text, base),
        next_line=_line_at(text, end),
    )


def _can_end_at(chunk: Chunk, text: str, end: int) -> bool:
    if end == len(text):
        return not chunk.is_header
    if chunk.is_unfinished or _after_blank_lines(text, end) != end:
        return False
    return _indent_at(text, end) > 0 if chunk.is_header else not _continues(text, end, chunk.indent)


def _is_reusable(chunk: Chunk, text: str, at: int, is_type: IsType) -> bool:
    # The end of a broken statement depends on text far after it.
    if chunk.problems or not text.startswith(chunk.text, at):
        return False
    end = at + len(chunk.text)
    if not (chunk.next_line and text.startswith(chunk.next_line, end)) and not _can_end_at(chunk, text, end):
        return False
    lookups = chunk.type_lookups
    return not lookups or all(is_type(name) == answer for name, answer in lookups.items())


def chunks_of(text: str, is_type: IsType, earlier: Sequence[Chunk] = ()) -> Iterator[tuple[int, Chunk]]:
    """Yields each chunk with its offset. `text` has LF line ends.

    An earlier chunk is used at most once, because nodes are compared by identity.
    """
    unused: dict[str, list[Chunk]] = defaultdict(list)
    for chunk in reversed(earlier):
        unused[chunk.first_line].append(chunk)
    at, indent = _after_blank_lines(text, 0), 0
    while at < len(text):
        check_cancelled()
        is_header = False
        if text[at] not in " \t":
            indent, is_header = 0, LONG_DEFINITION.match(text, at) is not None
        candidates = unused[_line_at(text, at)]
        for index in range(len(candidates) - 1, -1, -1):
            chunk = candidates[index]
            if (
                chunk.indent == indent
                and chunk.is_header == is_header
                and _is_reusable(chunk, text, at, is_type)
            ):
                del candidates[index]
                break
        else:
            chunk = _parse(text, at, indent, is_header, is_type)
        yield at, chunk
        at += len(chunk.text)
        if chunk.is_header:
            indent = _indent_at(text, at)
