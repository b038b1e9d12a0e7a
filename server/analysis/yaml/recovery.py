"""Mends half-typed YAML line by line, so that one mistake costs one diagnostic and no feature."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from yaml import CBaseLoader, MarkedYAMLError

from ..cancellation import check_cancelled
from ..messages import joined, tr
from ..text import LineIndex, Span
from .source import Source

MAX_REPAIRS = 20
_OPEN_QUOTE = re.compile(r"""(?:^|[:\-,\[{])[ \t]+(?:(')(?:[^'\r\n]|'')*|(")(?:[^"\\\r\n]|\\.)*)\r?$""", re.M)
# As pasted from a web page, in the indentation or after a key.
_ODD_SPACE = re.compile(r"[ \t-]*(?:\w+:)?([\xa0\u2000-\u200a\u202f\u3000])")
_BARE_KEY = re.compile(r"[ \t]*(?:- +)*(?P<key>[^\s:#'\"-][^\s:：]*)[ \t]*")
_TIGHT_COLON = re.compile(r"[ \t]*(?:- +)*(?P<key>\w+[:：])(?=\S)")
_ODD_ANCHOR = re.compile(r"&[A-Za-z0-9_-]*[^\sA-Za-z0-9_-]|\*[^\W\x00-\x7f]+$")
_KEY_AND_VALUE = re.compile(r"[ \t]*(?:- +)*\w+:[ \t]+(?P<value>\S.*?)[ \t]*")
# The usual phrases of libyaml's errors, so that they can be translated. Any other stays English.
_LIBYAML_WORDS = {
    phrase: phrase
    for phrase in (
        tr("block sequence entries are not allowed in this context"),
        tr("mapping keys are not allowed in this context"),
        tr("mapping values are not allowed in this context"),
        tr("could not find expected ':'"),
        tr("did not find expected key"),
        tr("did not find expected node content"),
        tr("did not find expected '-' indicator"),
        tr("did not find expected ',' or ']'"),
        tr("did not find expected ',' or '}'"),
        tr("did not find expected <document start>"),
        tr("did not find expected comment or line break"),
        tr("did not find expected alphabetic or numeric character"),
        tr("found character that cannot start any token"),
        tr("found unexpected end of stream"),
        tr("found unknown escape character"),
        tr("while parsing a block mapping"),
        tr("while parsing a block collection"),
        tr("while parsing a block node"),
        tr("while parsing a flow mapping"),
        tr("while parsing a flow sequence"),
        tr("while parsing a flow node"),
        tr("while parsing a quoted scalar"),
        tr("while scanning for the next token"),
        tr("while scanning a simple key"),
        tr("while scanning a quoted scalar"),
        tr("while scanning a block scalar"),
        tr("while scanning an alias"),
    )
}


@dataclass(frozen=True)
class Repair:
    source: Source
    span: Span
    """What to underline, in the user's text."""
    message: str
    lost: Span | None = None
    """The user's text that the parser no longer sees."""


@dataclass(frozen=True)
class _Failure:
    offset: int
    context_offset: int
    problem: str


def _first_failure(source: Source) -> _Failure | None:
    check_cancelled()
    try:
        CBaseLoader(source.text).raw_parse()
    except MarkedYAMLError as error:
        offset = error.problem_mark.index if error.problem_mark else 0
        context_offset = error.context_mark.index if error.context_mark else offset
        parts = (_LIBYAML_WORDS.get(part, part) for part in (error.problem, error.context) if part)
        return _Failure(offset, context_offset, joined(" ", parts))
    return None


def _reach(source: Source) -> int:
    """How far into the user's text the parser gets."""
    failure = _first_failure(source)
    if failure is None:
        # The same for every text that parses, so that the first such repair wins, and not the longest.
        return sys.maxsize
    is_about_context = "simple key" in failure.problem or "quoted scalar" in failure.problem
    return source.original(failure.context_offset if is_about_context else failure.offset)


def _visible_part(text: str, line: Span) -> Span:
    content = line.of(text)
    return (
        Span(line.end - len(content.lstrip()), line.start + len(content.rstrip()))
        if content.strip()
        else line
    )


def _suspect_lines(text: str, failure: _Failure) -> list[Span]:
    index = LineIndex(text)
    previous = len(text[: index.line_around(failure.offset).start].rstrip())
    offsets = [failure.offset, previous, failure.context_offset]
    if "simple key" in failure.problem or "flow" in failure.problem:
        offsets.insert(0, failure.context_offset)
    return [line for line in dict.fromkeys(map(index.line_around, offsets)) if line.of(text).strip()]


def _closing_quotes(source: Source, failure: _Failure) -> Iterator[Repair]:
    line_end = LineIndex(source.text).line_around(failure.offset).end
    for found in reversed(list(_OPEN_QUOTE.finditer(source.text, 0, line_end))[-3:]):
        group = 1 if found[1] else 2
        end = found.start() + len(found[0].rstrip())
        span = source.original_span(found.start(group), end)
        yield Repair(
            source.inserting(end, found[group]),
            span,
            tr("This quote is not closed. Add {quote}.", quote=found[group]),
        )


def _mending_line(source: Source, line: Span) -> Iterator[Repair]:
    text = source.text
    if found := _BARE_KEY.fullmatch(text, line.start, line.end):
        span = source.original_span(*found.span("key"))
        yield Repair(source.inserting(found.end("key"), ":"), span, tr("This key needs a `:` after it."))
    if found := _ODD_SPACE.match(text, line.start, line.end):
        message = tr(
            "This U+{point:04X} looks like a space, but is text. Type a plain space.", point=ord(found[1])
        )
        odd = Span(*found.span(1))
        yield Repair(source.blanking(odd), source.original_span(odd.start, odd.end), message)
    if found := _TIGHT_COLON.match(text, line.start, line.end):
        colon = Span(found.end() - 1, found.end())
        mended = source.blanking(colon).inserting(colon.start, ":")
        span = source.original_span(*found.span("key"))
        yield Repair(mended, span, tr("A key ends with a plain `:` and a space."))
    if found := _KEY_AND_VALUE.fullmatch(text, line.start, line.end):
        value = Span(*found.span("value"))
        span = source.original_span(value.start, value.end)
        if found["value"][0] == '"' and "\\" in found["value"]:
            advice = tr("Inside double quotes a backslash starts an escape. Use single quotes.")
        elif _ODD_ANCHOR.match(found["value"]):
            advice = tr(
                "An anchor's name may hold only ASCII letters, digits, `-` and `_`. "
                "If this value is text, put it in quotes."
            )
        elif found["value"][0] in "'\"":
            advice = tr("The quotes end before this value does. Inside single quotes, write ' as ''.")
        else:
            advice = tr("YAML reads a leading symbol or a `: ` as syntax. Put this value in quotes.")
        if "'" not in found["value"]:
            yield Repair(source.inserting(value.end, "'").inserting(value.start, "'"), span, advice)
        yield Repair(source.blanking(value), span, advice, lost=span)


def _dropping(source: Source, dropped: Span, line: Span, failure: _Failure) -> Repair:
    visible = _visible_part(source.text, line)
    if "Unicode character escape" in failure.problem:
        message = tr("This `\\u` escape is half of a character. Write the character itself.")
    elif "\t" in source.text[line.start : visible.start]:
        message = tr("YAML does not allow a tab in indentation. Indent with spaces.")
        if "block scalar" in failure.problem:
            message += tr(" If the text starts with a tab, give its indentation after the `|`, as in `|2`.")
    elif visible.of(source.text).startswith("```"):
        message = tr("A Markdown code fence is not YAML. Remove the lines with ```.")
    else:
        message = tr(
            "Not valid YAML: {problem}. Check this line's indentation and quotes.", problem=failure.problem
        )
    span = source.original_span(visible.start, visible.end)
    return Repair(source.blanking(dropped), span, message, source.original_span(dropped.start, dropped.end))


def _best_repair(source: Source, failure: _Failure) -> Repair | None:
    lines = _suspect_lines(source.text, failure)
    repairs = [
        *_closing_quotes(source, failure),
        *(repair for line in lines for repair in _mending_line(source, line)),
        *(_dropping(source, line, line, failure) for line in lines),
    ]
    reached = _reach(source)
    reaches = [_reach(repair.source) for repair in repairs]
    return repairs[reaches.index(max(reaches))] if reaches and max(reaches) > reached else None


def _truncation(source: Source, failure: _Failure) -> Repair:
    """Drops ever more of the end, until what is left parses."""
    index = LineIndex(source.text)
    line = blamed = index.line_around(min(failure.offset, len(source.text.rstrip())))
    while True:
        repair = _dropping(source, Span(line.start, len(source.text)), blamed, failure)
        again = _first_failure(repair.source)
        if again is None or line.start == 0:
            return repair
        line = index.line_around(min(again.context_offset, line.start - 1))


class TooDeep(Exception):
    """libyaml has a limit of its own, above ours."""


def mend(source: Source) -> tuple[Source, list[Repair]]:
    repairs: list[Repair] = []
    while failure := _first_failure(source):
        if "nesting depth" in failure.problem:
            raise TooDeep
        repair = _best_repair(source, failure) if len(repairs) < MAX_REPAIRS else None
        repairs.append(repair or _truncation(source, failure))
        source = repairs[-1].source
    return source, repairs
