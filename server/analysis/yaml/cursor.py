"""Finds what the cursor is on, and gives the completion and hover that need only a shape."""

import re
from dataclasses import dataclass

from ..interface import Completion, CompletionKind, Hover
from ..markdown import code, fenced, paragraphs
from ..messages import localized, tr
from ..text import Span, line_around
from .layout import Layout
from .nodes import Mapping, Node, Scalar, Sequence
from .parser import Document, parse
from .shapes import Anything, Field, Flag, FlagOr, ListOf, MapOf, Record, Shape, Text

# This is inserted at the cursor, so that an empty place becomes a node that the ordinary parser finds.
_MARK = "\ue000"
_BEFORE_KEY = re.compile(r"\ufeff?[ \t]*(?:- +)*\w*")
_AFTER_KEY = re.compile(r"\w*[ \t]*")
_WORD_END = re.compile(r"\w*")
_WORD_START = re.compile(r"\w*\Z")
_FLAGS = {"true": "", "false": ""}


@dataclass(frozen=True)
class Place:
    scalar: Scalar
    is_key: bool
    parents: tuple[Mapping, ...]
    """The enclosing mappings, starting at the root."""
    owner: Record | MapOf
    """The shape of the last parent."""
    field: Field | None

    @property
    def key(self) -> str | None:
        return self.field.name if self.field else None


@dataclass(frozen=True)
class Cursor:
    """A place where the user is typing."""

    document: Document
    place: Place
    text: str
    offset: int
    inner_offset: int
    """The same position as an offset in `document`."""

    @property
    def typed(self) -> str:
        """The scalar's value up to the cursor."""
        return self.place.scalar.value[: self.place.scalar.index_at(self.inner_offset)]

    def word(self, typed_length: int | None = None) -> Span:
        if typed_length is None:
            typed = _WORD_START.search(self.text, max(self.offset - 200, 0), self.offset)
            typed_length = len(typed[0]) if typed else 0
        rest = _WORD_END.match(self.text, self.offset)
        return Span(self.offset - typed_length, rest.end() if rest else self.offset)

    def offer(self, label: str, kind: CompletionKind, documentation: str, detail: str = "") -> Completion:
        """Returns a completion that replaces the whole value."""
        word = self.word(len(self.typed))
        return Completion(label, kind, word, self.spaced(word, label), documentation, detail)

    def spaced(self, word: Span, text: str) -> str:
        """Returns `text`, with a space before it if it would directly follow its key's colon."""
        return f" {text}" if self.text.endswith(":", 0, word.start) else text


def locate(node: Node | None, shape: Shape, offset: int, parents: tuple[Mapping, ...] = ()) -> Place | None:
    if isinstance(node, Sequence) and isinstance(shape, ListOf):
        places = (
            locate(item, shape.item, offset, parents) for item in node.items if item.span.touches(offset)
        )
        return next(filter(None, places), None)
    if isinstance(node, Mapping) and isinstance(shape, Anything) and shape.record:
        inner = [entry.value for entry in node.entries] if shape.is_by_name else [node]
        places = (locate(one, shape.record(), offset, parents) for one in inner if one.span.touches(offset))
        return next(filter(None, places), None)
    owner = shape.record if isinstance(shape, FlagOr) else shape
    if not isinstance(node, Mapping) or not isinstance(owner, Record | MapOf):
        return None
    parents = (*parents, node)
    for entry in node.entries:
        field = owner.field_named(entry.name) if isinstance(owner, Record) else None
        for child in (entry.key, entry.value):
            if isinstance(child, Scalar) and _is_on(child, offset):
                return Place(child, child is entry.key, parents, owner, field)
        if (
            field
            and entry.value.span.touches(offset)
            and (place := locate(entry.value, field.shape, offset, parents))
        ):
            return place
    return None


def _is_on(scalar: Scalar, offset: int) -> bool:
    # A block scalar ends where the next line, and so the next key, starts.
    return scalar.span.touches(offset) and not (scalar.style in ("|", ">") and offset == scalar.span.end)


def marked_at(text: str, offset: int) -> str:
    """Returns the text with a mark at the cursor, so that the parser finds a key or a value there."""
    line = line_around(text, offset)
    before, after = text[line.start : offset], text[offset : line.end]
    if _BEFORE_KEY.fullmatch(before) and _AFTER_KEY.fullmatch(after):
        return f"{text[:offset]}{_MARK}:{text[line.end :]}"
    return f"{text[:offset]}{_MARK}{text[offset:]}"


def cursor_in(marked: Layout, text: str, offset: int, record: Record) -> Cursor | None:
    place = locate(marked.document.root, record, marked.inward(offset))
    return Cursor(marked.document, place, text, offset, marked.inward(offset)) if place else None


def cursor_at(text: str, offset: int, record: Record) -> Cursor | None:
    return cursor_in(Layout(parse(marked_at(text, offset))), text, offset, record)


def field_markdown(field: Field) -> str:
    heading = f"**{field.name}**" + (tr(" (required)") if field.is_required else "")
    heading += tr(" (intently only)") if field.is_ours else ""
    return paragraphs(heading, field.doc, fenced(field.example, "yaml") if field.example else "")


def _choices(place: Place) -> dict[str, str]:
    of_field = place.field.shape if place.field else None
    shape = place.owner.value if isinstance(place.owner, MapOf) else of_field
    if isinstance(shape, Flag | FlagOr):
        return _FLAGS | dict(shape.words if isinstance(shape, FlagOr) else {})
    return dict(shape.choices) if isinstance(shape, Text | Anything) else {}


def _complete_keys(cursor: Cursor, record: Record) -> list[Completion]:
    word = cursor.word()
    line = line_around(cursor.text, cursor.offset)
    has_colon = cursor.text[word.end : line.end].lstrip().startswith(":")
    # Editors give a snippet's later lines the current line's indentation, but a key after `- ` needs more.
    lead = cursor.text[line.start : word.start].lstrip("\ufeff \t")
    newline = "\n" + " " * len(lead)
    mapping = cursor.place.parents[-1]
    completions = []
    for field in record.fields:
        if field.name not in mapping.names:
            text = field.name if has_colon else f"{field.name}: "
            is_bare = has_colon or mapping.is_flow or field.snippet is None
            snippet = None if is_bare else f"{field.name}:{field.snippet}".replace("\n", newline)
            detail = tr("required") if field.is_required else tr("intently only") if field.is_ours else ""
            completions.append(
                Completion(field.name, "key", word, text, field_markdown(field), detail, snippet)
            )
    if len(mapping.entries) == 1 and not has_colon and not mapping.is_flow:
        completions += _templates(record, word, newline)
    return completions


def _templates(record: Record, word: Span, newline: str) -> list[Completion]:
    completions = []
    for label, template in record.templates.items():
        example = fenced(re.sub(r"\$\{\d+[:|]([^},|]*)[^}]*\}|\$\d", r"\1", template), "yaml")
        snippet = template.replace("\n", newline)
        # What the user types here is English, even if the label is translated.
        typed = None if localized(label) == label else label
        completions.append(
            Completion(label, "snippet", word, "", example, snippet=snippet, filter_text=typed)
        )
    return completions


def complete_from_shape(cursor: Cursor) -> list[Completion]:
    place = cursor.place
    if place.is_key:
        return _complete_keys(cursor, place.owner) if isinstance(place.owner, Record) else []
    if "\n" in cursor.typed:
        return []
    return [cursor.offer(word, "value", meaning) for word, meaning in _choices(place).items()]


def hover_from_shape(place: Place) -> Hover | None:
    if place.is_key:
        return Hover(place.scalar.span, field_markdown(place.field)) if place.field else None
    meaning = _choices(place).get(place.scalar.value)
    return Hover(place.scalar.span_of(), paragraphs(code(place.scalar.value), meaning)) if meaning else None


def starts_a_value(text: str, offset: int) -> bool:
    """Whether a value starts at `offset`. A completion list after every space or `key:` would be annoying."""
    before = text[line_around(text, offset).start : offset]
    if before.endswith(("'", '"')):
        # A list after a closing quote would take the Enter that ends the line.
        return before[:-1].rstrip().endswith((":", "-", ",", "[", "{")) and before.count(before[-1]) % 2 == 1
    return before.endswith((": ", "- ", "{", "|")) or (before.endswith(":") and before.count(":") > 1)
