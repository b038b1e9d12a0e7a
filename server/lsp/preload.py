"""Imports lsprotocol, whose five hundred classes would take half of the server's start."""

from importlib import import_module
from typing import Any

import attrs

_define = attrs.define


def _has_same_fields(self: object, other: object) -> bool:
    return type(self) is type(other) and vars(self) == vars(other)


def _define_plainly(class_: Any) -> Any:
    """attrs compiles each method anew for each class, and builds a class with slots twice."""
    if "__eq__" not in vars(class_):
        class_.__eq__, class_.__hash__ = _has_same_fields, None
    return _define(class_, repr=False, eq=False, slots=False, on_setattr=attrs.setters.NO_OP)


def preload_protocol() -> None:
    attrs.define = _define_plainly  # type: ignore[assignment]
    try:
        import_module("lsprotocol.types")
    finally:
        attrs.define = _define
