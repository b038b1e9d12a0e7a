"""Imports lsprotocol quickly, by completing each of its classes only when it is first used.

To build all five hundred classes would take half of the server's start, and an editor uses few of them.
"""

from importlib import import_module
from threading import RLock
from typing import Any, get_type_hints

import attrs

_define = attrs.define
_LOCK = RLock()


def _has_same_fields(self: object, other: object) -> bool:
    return type(self) is type(other) and vars(self) == vars(other)


class _Pending:
    """Stands in for an attribute that attrs adds to a class. Its first use completes the class."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type) -> object:
        with _LOCK:
            if vars(owner)[self._name] is self:
                # The types are resolved first, so that no other thread sees a field with a forward reference.
                names = import_module("lsprotocol.types").ALL_TYPES_MAP
                owner.__annotations__ = get_type_hints(owner, dict(names), {})
                _define(owner, init=True, repr=False, eq=False, slots=False, on_setattr=attrs.setters.NO_OP)
        return getattr(owner if instance is None else instance, self._name)


def _define_lazily(class_: Any) -> Any:
    # One shared function spares attrs from compiling a comparison for each class.
    if "__eq__" not in vars(class_):
        class_.__eq__, class_.__hash__ = _has_same_fields, None
    for name in ("__init__", "__attrs_attrs__"):
        setattr(class_, name, _Pending(name))
    return class_


def preload_protocol() -> None:
    attrs.define = _define_lazily  # type: ignore[assignment]
    try:
        import_module("lsprotocol.types")
    finally:
        attrs.define = _define
    # Otherwise lsprotocol would resolve the types of every class, and so complete them all.
    vars(import_module("lsprotocol._hooks"))["_resolved_forward_references"] = True
