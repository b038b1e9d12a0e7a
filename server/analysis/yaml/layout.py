"""Parses a document's one long list item by item, so that a keystroke costs one item.

A node holds its offsets, so an edit would outdate every node after it. Here each item has a wide slot of
offsets of its own instead, which no edit elsewhere moves. `inward` and `outward` convert between those and
the text's.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import accumulate

from ..diagnostics import Diagnostic
from ..lazy import cached_property
from ..text import MAX_SOURCE_BYTES, Span, is_too_large
from .nodes import Mapping, MappingEntry, Sequence
from .parser import Document, is_well_formed, parse

_SLOT = 1 << 22
_GAP = _SLOT << 20
_TAIL = _GAP * MAX_SOURCE_BYTES
"""Where the text after the list starts."""
_LONE_CR = re.compile(r"\r(?!\n)")
_ALIAS = re.compile(r"[\s\[{,:]\*\S")


@dataclass(frozen=True, eq=False)
class _Part:
    text: str
    base: int
    document: Document
    """The item under its key, as if it were the only one."""
    node: Mapping


def _part(key_line: str, text: str, base: int) -> _Part | None:
    """None unless the text is one mapping."""
    document = parse(key_line + text, moved=(len(key_line), base - len(key_line)))
    match document.roots:
        case [Mapping([MappingEntry(value=Sequence([Mapping() as node]))])]:
            return _Part(text, base, document, node)
    return None


def _cut(text: str, key: str) -> tuple[str, list[str], str] | None:
    """What comes before the items, the items, and what follows."""
    first = re.search(rf"^{key}:[ ]*(?:#.*)?\r?\n(?:[ ]*(?:#.*)?\r?\n)*+(?=([ ]*)-[ \r\n])", text, re.M)
    if first is None or is_too_large(text) or _LONE_CR.search(text):
        return None
    last = re.compile(r"\n(?![ \t\r\n#]|-[ \r\n]|\Z)").search(text, first.end())
    end = last.end() if last else len(text)
    items = re.split(rf"\n(?={first[1]}-[ \r\n])", text[first.end() : end])
    return text[: first.end()], [*(f"{item}\n" for item in items[:-1]), items[-1]], text[end:]


def _alike(texts: Iterable[str], parts: Iterable[_Part]) -> int:
    count = 0
    for text, part in zip(texts, parts, strict=False):
        if text != part.text:
            break
        count += 1
    return count


def _parts(key_line: str, texts: list[str], earlier: list[_Part]) -> list[_Part] | None:
    front = _alike(texts, earlier)
    back = _alike(reversed(texts[front:]), reversed(earlier[front:]))
    changed, after = texts[front : len(texts) - back], earlier[len(earlier) - back :]
    low = earlier[front - 1].base if front else _SLOT
    room = (after[0].base - low) // (len(changed) + 1) if after else _GAP
    step = room if changed else _SLOT
    if step < _SLOT or low + step * (len(changed) + 1) > _TAIL:
        return _parts(key_line, texts, [])
    fresh = [_part(key_line, text, low + step * number) for number, text in enumerate(changed, 1)]
    return None if None in fresh else [*earlier[:front], *filter(None, fresh), *after]


class Layout:
    """A document whose offsets may not be those of its text. This one's are."""

    def __init__(self, document: Document) -> None:
        self.document = document

    def inward(self, offset: int) -> int:
        return offset

    def outward(self, span: Span) -> Span:
        return span

    def shown(self, found: list[Diagnostic]) -> list[Diagnostic]:
        """With the document's own problems, at the text's offsets."""
        return self.document.without_echoes(found)


class ItemLayout(Layout):
    def __init__(self, text: str, key: str, head: Document, before: str, parts: list[_Part]) -> None:
        assert isinstance(head.root, Mapping)
        self.head = head
        self.parts = parts
        self._key_line = f"{key}:\n"
        self._starts = [0, *accumulate((len(part.text) for part in parts), initial=len(before))]
        self._bases = [0, *(part.base for part in parts), _TAIL]
        items = Sequence([part.node for part in parts], Span(parts[0].base, _TAIL))
        entries = [MappingEntry(one.key, items) if one.name == key else one for one in head.root.entries]
        super().__init__(Document(text, [Mapping(entries, Span(head.root.span.start, _TAIL + _SLOT))]))

    def inward(self, offset: int) -> int:
        has_tail = self._starts[-1] < len(self.document.text)
        at = bisect_right(self._starts, offset, hi=len(self._starts) - (not has_tail)) - 1
        return self._bases[at] + offset - self._starts[at]

    def _outward(self, offset: int) -> int:
        at = bisect_right(self._bases, offset) - 1
        return min(self._starts[at] + offset - self._bases[at], len(self.document.text))

    def outward(self, span: Span) -> Span:
        return Span(self._outward(span.start), self._outward(span.end))

    @cached_property
    def _faults(self) -> Document:
        faults, length = Document(self.document.text), len(self._key_line)
        for part, start in zip(self.parts, self._starts[1:], strict=False):
            for problem in part.document.problems:
                faults.problems.append(replace(problem, span=self._from_part(problem.span, start - length)))
            for repair in part.document.repairs:
                span, lost = (
                    one and self._from_part(one, start - length) for one in (repair.span, repair.lost)
                )
                faults.repairs.append(replace(repair, span=span or repair.span, lost=lost))
        return faults

    def _from_part(self, span: Span, shift: int) -> Span:
        """The builder's spans are in the part's slot, and those of a repair in the part's own text."""
        return self.outward(span) if span.start >= _SLOT else Span(span.start + shift, span.end + shift)

    def shown(self, found: list[Diagnostic]) -> list[Diagnostic]:
        return self._faults.without_echoes([replace(one, span=self.outward(one.span)) for one in found])


def _in_items(text: str, key: str, earlier: Layout | None) -> ItemLayout | None:
    if (cut := _cut(text, key)) is None:
        return None
    before, texts, after = cut
    known = earlier if isinstance(earlier, ItemLayout) else None
    is_same = known and known.head.text == before + after and known.inward(len(before)) == known.parts[0].base
    head = (
        known.head if known and is_same else parse(before + after, moved=(len(before), _TAIL - len(before)))
    )
    entry = head.root.entry(key) if len(head.roots) == 1 and isinstance(head.root, Mapping) else None
    # The key must be the document's own, and not a line of some text.
    if (
        head.problems
        or entry is None
        or entry.value.span.start != entry.value.span.end
        or _ALIAS.search(after)
    ):
        return None
    parts = _parts(f"{key}:\n", texts, known.parts if known else [])
    if parts is None or before[entry.key.span.end :].count(f"\n{key}:"):
        return None
    broken = [part for part in parts if part.document.problems]
    # An alias or an unclosed quote may be valid in the whole file.
    if broken and (any(_ALIAS.search(part.text) for part in broken) or is_well_formed(text)):
        return None
    return ItemLayout(text, key, head, before, parts)


def lay_out(text: str, key: str, earlier: Layout | None) -> Layout:
    """`key` is the top-level key of the list. Whatever cannot be cut safely is parsed whole."""
    return _in_items(text, key, earlier) or Layout(parse(text))
