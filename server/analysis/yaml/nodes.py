"""A YAML 1.2 tree in which every node has its position, and every scalar is kept as text."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass, field

from ..lazy import cached_property
from ..text import Span
from .offsets import character_spans
from .source import Source

_NULLS = {"", "~", "null", "Null", "NULL"}
_BOOLEANS = {"true": True, "True": True, "TRUE": True, "false": False, "False": False, "FALSE": False}


@dataclass(eq=False)
class Scalar:
    value: str
    span: Span
    style: str = ""
    """The quote or block indicator. It is empty for a plain scalar."""
    is_tagged_text: bool = False
    origin: tuple[Source, int, int] | None = field(default=None, repr=False)
    """Where the parser read this scalar."""

    @property
    def is_plain(self) -> bool:
        return not self.style and not self.is_tagged_text

    @property
    def is_null(self) -> bool:
        return self.is_plain and self.value in _NULLS

    @property
    def boolean(self) -> bool | None:
        return _BOOLEANS.get(self.value) if self.is_plain else None

    @cached_property
    def _characters(self) -> list[Span]:
        if self.origin is None:
            return []
        source, start, end = self.origin
        spans = character_spans(source.text, start, end, self.style, self.value)
        return [source.original_span(*span) for span in spans]

    def span_of(self, start: int = 0, end: int | None = None) -> Span:
        """Returns the source span of `value[start:end]`, allowing for quotes, escapes, folds and indents."""
        end = len(self.value) if end is None else min(end, len(self.value))
        if self.is_plain and start < end and len(self.value) == self.span.end - self.span.start:
            return Span(self.span.start + start, self.span.start + end)
        if not self._characters:
            return self.span
        if start >= end:
            start, end = max(end - 1, 0), max(end, 1)
        return Span(self._characters[start].start, self._characters[end - 1].end)

    def index_at(self, offset: int) -> int:
        """How many of the value's characters lie before `offset`."""
        return bisect_left(self._characters, offset, key=lambda span: span.start)


@dataclass(eq=False)
class Sequence:
    items: list[Node]
    span: Span


@dataclass(eq=False)
class MappingEntry:
    key: Node
    value: Node
    name: str = field(init=False)

    def __post_init__(self) -> None:
        self.name = self.key.value if isinstance(self.key, Scalar) else ""


@dataclass(eq=False)
class Mapping:
    """A YAML mapping.

    Its accessors treat a value of the wrong kind as absent, because the shape check reports that value.
    """

    entries: list[MappingEntry]
    span: Span
    is_flow: bool = False

    @property
    def names(self) -> set[str]:
        return {entry.name for entry in self.entries}

    @property
    def first_key(self) -> Span:
        return self.entries[0].key.span if self.entries else self.span

    def entry(self, name: str) -> MappingEntry | None:
        for entry in self.entries:
            if entry.name == name:
                return entry
        return None

    def key_span(self, name: str) -> Span:
        entry = self.entry(name)
        return entry.key.span if entry else self.first_key

    def get(self, name: str) -> Node | None:
        entry = self.entry(name)
        return entry.value if entry and not is_null(entry.value) else None

    def optional(self, name: str) -> Scalar | None:
        node = self.get(name)
        return node if isinstance(node, Scalar) else None

    def required(self, name: str) -> Scalar:
        """Returns the scalar as written, even `null`.

        If it is missing, returns an empty scalar with no `origin`.
        """
        entry = self.entry(name)
        return entry.value if entry and isinstance(entry.value, Scalar) else Scalar("", self.first_key)

    def text(self, name: str) -> str | None:
        scalar = self.optional(name)
        return scalar.value if scalar else None

    def flag(self, name: str) -> bool:
        scalar = self.optional(name)
        return bool(scalar and scalar.boolean)

    def mapping(self, name: str) -> Mapping | None:
        node = self.get(name)
        return node if isinstance(node, Mapping) else None

    def mappings(self, name: str) -> list[Mapping]:
        node = self.get(name)
        items = node.items if isinstance(node, Sequence) else []
        return [item for item in items if isinstance(item, Mapping)]


Node = Scalar | Sequence | Mapping


def is_null(node: Node) -> bool:
    return isinstance(node, Scalar) and node.is_null
