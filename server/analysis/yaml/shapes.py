"""Declares what a YAML file may hold. Checks, completion, hover, schema and reference read the same table."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field

from ..diagnostics import Severity
from .nodes import Scalar

_INTEGER = re.compile(r"[-+]?[0-9]{1,30}|0x[0-9a-fA-F]{1,30}|0o[0-7]{1,30}")
_FLOAT = re.compile(r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?")


@dataclass(frozen=True, eq=False)
class Text:
    choices: Mapping[str, str] = field(default_factory=dict)
    """Maps each word to its meaning."""
    is_open: bool = False
    """If True, the choices are only suggestions, and the shape check allows any text."""
    needs_content: bool = False


@dataclass(frozen=True)
class Flag:
    pass


@dataclass(frozen=True)
class Number:
    is_whole: bool = True
    minimum: float | None = None
    maximum: float | None = None


@dataclass(frozen=True)
class ListOf:
    item: Record


@dataclass(frozen=True)
class MapOf:
    """A mapping whose keys the user chooses."""

    value: Text


@dataclass(frozen=True)
class JsonObject:
    """A mapping that may hold any JSON data."""


@dataclass(frozen=True, eq=False)
class Anything:
    """A value that has a check of its own."""

    description: str
    choices: Mapping[str, str]
    """The words that completion offers, with their meanings."""
    record: Callable[[], Record] | None = None
    """Gives the keys that completion offers in a mapping. It is a function, so a record can hold itself."""
    is_by_name: bool = False
    """If True, the user chooses the keys, and the record describes each value."""


@dataclass(frozen=True, eq=False)
class FlagOr:
    record: Record
    words: Mapping[str, str] = field(default_factory=dict)
    """Other values that it may have, with their meanings."""


@dataclass(frozen=True, eq=False)
class Field:
    name: str
    shape: Shape
    doc: str
    example: str = ""
    _: KW_ONLY
    is_required: bool = False
    is_ours: bool = False
    """The original tool ignores this key."""
    snippet: str | None = None
    """The text that completion inserts after `name:`."""


@dataclass(frozen=True, eq=False)
class Record:
    noun: str
    fields: tuple[Field, ...]
    unknown_keys: Severity = "warning"
    old_keys: Mapping[str, str] = field(default_factory=dict)
    """Maps each key of an older format to advice on what to write instead."""
    templates: Mapping[str, str] = field(default_factory=dict)
    """Snippets for a whole record, by label."""

    def field_named(self, name: str) -> Field | None:
        return next((known for known in self.fields if known.name == name), None)


Shape = Text | Flag | Number | ListOf | MapOf | JsonObject | Anything | FlagOr | Record


def number_in(scalar: Scalar) -> int | float | None:
    """Reads the scalar as a number by YAML 1.2's core schema, or returns None."""
    if scalar.is_plain and _INTEGER.fullmatch(scalar.value):
        return int(scalar.value, 0 if scalar.value[:2] in ("0x", "0o") else 10)
    return float(scalar.value) if scalar.is_plain and _FLOAT.fullmatch(scalar.value) else None


def as_list(template: str) -> str:
    """Returns the snippet for a list that holds this one item."""
    return "\n  - " + template.replace("\n", "\n    ")
