"""Text and positions. A position is an offset in code points, and only this module converts it."""

import re
from bisect import bisect_right
from copy import copy
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal
from unicodedata import east_asian_width

from .messages import tr_plural

Encoding = Literal["utf-8", "utf-16", "utf-32"]

MAX_SOURCE_BYTES = 2_000_000

LINE_END = re.compile(r"\r\n|\r|\n")
# Unicode's White_Space. Python's `strip()` would take U+001C to U+001F too.
WHITE_SPACE = (
    "\t\n\x0b\x0c\r \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000"
)
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_UNIT_BYTES = {"utf-8": 1, "utf-16": 2, "utf-32": 4}
_CODECS = {"utf-8": "utf-8", "utf-16": "utf-16-le", "utf-32": "utf-32-le"}


@dataclass(frozen=True, order=True, slots=True)
class Span:
    start: int
    end: int

    def touches(self, offset: int) -> bool:
        return self.start <= offset <= self.end

    def holds(self, inner: "Span") -> bool:
        return self.start <= inner.start and inner.end <= self.end

    def shifted(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by)

    def of(self, text: str) -> str:
        return text[self.start : self.end]


def _units(text: str, encoding: Encoding) -> int:
    return len(text.encode(_CODECS[encoding], "surrogatepass")) // _UNIT_BYTES[encoding]


def line_around(text: str, offset: int) -> Span:
    """As `LineIndex` has it, without indexing the text."""
    offset -= text.startswith("\r\n", offset - 1) and offset > 0
    start = text.rfind("\n", 0, offset) + 1
    end = LINE_END.search(text, offset)
    return Span(max(start, text.rfind("\r", start, offset) + 1), end.start() if end else len(text))


class LineIndex:
    """Only LF, CRLF and CR end a line. Lines and columns count from 0, and are clamped to the text."""

    def __init__(self, text: str) -> None:
        self.text = text
        # Each kind of line end keeps its length, and one split is far quicker than a match for each line.
        lines = text.replace("\r\n", " \n").replace("\r", "\n").split("\n")
        self._starts = list(accumulate((len(line) + 1 for line in lines[:-1]), initial=0))

    def edited(self, span: Span, inserted: str) -> "LineIndex":
        """Returns the index of the text after an edit. An edit within one line only shifts later lines."""
        text = self.text[: span.start] + inserted + self.text[span.end :]
        # An edit directly after a CR can split or form a CRLF.
        if LINE_END.search(span.of(self.text) + inserted) or self.text.endswith("\r", 0, span.start):
            return LineIndex(text)
        index, kept, shift = copy(self), self.line_of(span.start) + 1, len(text) - len(self.text)
        index.text = text
        index._starts = self._starts[:kept] + [start + shift for start in self._starts[kept:]]
        return index

    def _end(self, line: int) -> int:
        if line + 1 == len(self._starts):
            return len(self.text)
        end = self._starts[line + 1] - 1
        return end - (end > 0 and self.text.startswith("\r\n", end - 1))

    def line_of(self, offset: int) -> int:
        return max(bisect_right(self._starts, offset) - 1, 0)

    def line_span(self, line: int) -> Span:
        """Without the line's end."""
        return Span(self._starts[line], self._end(line))

    def line_around(self, offset: int) -> Span:
        return self.line_span(self.line_of(offset))

    def position(self, offset: int, encoding: Encoding = "utf-32") -> tuple[int, int]:
        line = self.line_of(offset)
        return line, _units(self.text[self._starts[line] : min(offset, self._end(line))], encoding)

    def offset(self, line: int, column: int, encoding: Encoding = "utf-32") -> int:
        if line >= len(self._starts):
            return len(self.text)
        span = self.line_span(line)
        head = span.of(self.text)[:column]
        if head.isascii():
            return span.start + len(head)
        for count, character in enumerate(head):
            column -= _units(character, encoding)
            if column < 0:
                return span.start + count
        return span.start + len(head)


def trim(text: str) -> str:
    return text.strip(WHITE_SPACE)


def shorten(text: str, limit: int = 200) -> str:
    return text if len(text) <= limit else f"{text[:limit]}…"


def quoted(text: str, limit: int = 200) -> str:
    """Users' text on one line of a message, with invisible characters spelt out."""
    return repr(shorten(text, limit))


def printable(text: str) -> str:
    """Spells out the characters with which a text could redraw a terminal, or hide part of itself."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def display_width(text: str) -> int:
    """Counts the columns of a terminal. A Chinese character takes two."""
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def padded(text: str, width: int) -> str:
    return text + " " * (width - display_width(text))


def well_formed(text: str) -> str:
    """Half an emoji could be written to no file or socket. Its stand-in is as wide in every encoding."""
    return _LONE_SURROGATE.sub("\ufffd", text)


def with_pairs_joined(text: str) -> str:
    """As `well_formed`, but two halves that meet become their character."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def counted(count: int, noun: str) -> str:
    return tr_plural(f"{{count:,}} {noun}", f"{{count:,}} {noun}s", count)


def file_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2]


def is_web_address(text: str) -> bool:
    return text.startswith(("http://", "https://"))


def is_too_large(source: str) -> bool:
    return len(source.encode(errors="replace")) > MAX_SOURCE_BYTES
