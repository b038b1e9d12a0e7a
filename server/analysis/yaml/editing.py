"""Edits that keep a YAML text valid, in block and in flow style."""

import json
import re

from ..features import Edit
from ..text import LineIndex, Span
from .features import extent
from .nodes import Mapping, Node


def single_quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def written(value: str) -> str:
    if re.fullmatch(r"[^\W\d]\w*", value) and value.lower() not in ("true", "false", "null"):
        return value
    return single_quoted(value) if value.isprintable() else json.dumps(value)


class Editor:
    def __init__(self, text: str) -> None:
        self._text = text
        self._lines = LineIndex(text)

    def indent_of(self, offset: int) -> str:
        return " " * len(self._text[self._lines.line_around(offset).start : offset].removeprefix("\ufeff"))

    def lines_after(self, node: Node, indent: str, lines: list[str]) -> Edit:
        end = self._lines.line_around(extent(self._text, node).end).end
        return Edit(Span(end, end), "".join(f"\n{indent}{line}" for line in lines))

    def new_entry(self, mapping: Mapping, key: str, value: str, after: str) -> Edit:
        """Returns an edit that adds an entry after the key `after`, or else after the first key.

        `value` must be YAML on one line.
        """
        entry = mapping.entry(after) or mapping.entries[0]
        if mapping.is_flow:
            start = mapping.entries[0].key.span.start
            return Edit(Span(start, start), f"{key}: {value}, ")
        is_alias = entry.value.span.start < entry.key.span.start
        indent = self.indent_of(entry.key.span.start)
        return self.lines_after(entry.key if is_alias else entry.value, indent, [f"{key}: {value}"])
