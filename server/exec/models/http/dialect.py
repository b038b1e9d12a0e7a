"""Learns which fields of a request one server refuses. Servers of the same API differ in that."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .events import Json


@dataclass(frozen=True)
class OptionalField:
    """A field of the body without which the request still makes sense."""

    name: str
    setting: str | None = None
    """The node's key that asks for the field. The user is told if that key has no effect."""
    other_name: str | None = None
    """A field with another name is renamed, and never left out."""
    words: str = ""
    """A regex for other words that a server uses when it refuses the field."""
    is_rare: bool = False
    """Many servers do not know the field, so it is the suspect if a refusal names no field."""

    def mention_in(self, refusal: str) -> int | None:
        found = re.search(rf"\b(?:{self.name}|{self.words or '(?!)'})\b", refusal, re.IGNORECASE)
        return found.start() if found else None


class Dialect:
    def __init__(self, fields: tuple[OptionalField, ...]) -> None:
        self._fields = fields
        self.refused: set[OptionalField] = set()

    def adapted(self, body: Json, suspects: frozenset[OptionalField] = frozenset()) -> Json:
        """Returns the body without the refused fields and the `suspects`."""
        changes = {field.name: field.other_name for field in self.refused | suspects}
        return {new: value for name, value in body.items() if (new := changes.get(name, name))}

    def named_in(self, refusal: str, sent: set[str]) -> OptionalField | None:
        """Returns the field that the refusal names first. Later ones may be in an echo of the request."""
        mentions = {field: field.mention_in(refusal) for field in self._fields if field.name in sent}
        named = {field: place for field, place in mentions.items() if place is not None}
        return min(named, key=named.__getitem__, default=None)

    def rare_in(self, sent: set[str]) -> frozenset[OptionalField]:
        return frozenset(field for field in self._fields if field.is_rare and field.name in sent)


def merged(body: Mapping[str, Any], extra: Mapping[str, Any]) -> Json:
    """Adds a node's `extra_body`. Objects are merged, and null removes a field."""
    result = dict(body)
    for name, value in extra.items():
        if value is None:
            result.pop(name, None)
        elif isinstance(value, dict) and isinstance(result.get(name), dict):
            result[name] = merged(result[name], value)
        else:
            result[name] = value
    return result
