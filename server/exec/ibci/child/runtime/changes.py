"""Tells the open checkpoints of each change to a list, a dict or an object, before it is made.

A program without handlers uses none of this, and so pays nothing for it.
"""

from collections.abc import Callable
from typing import Any

from .attempts import Handlers
from .checkpoint import APPENDED, EVERYTHING, Container
from .objects import Instance

Method = Callable[..., object]
_READING_METHODS = ("index", "count", "contains", "len", "get", "keys", "values", "items")


class Changes:
    def __init__(self, handlers: Handlers) -> None:
        self._handlers = handlers

    def _announce(self, container: Container, key: object) -> None:
        for protection in self._handlers.open:
            protection.checkpoint.before_change(container, key)

    def set_item(self, value: object, owner: Any, key: object) -> None:
        """The order of the parameters is the order in which an assignment evaluates them."""
        if self._handlers.open and isinstance(owner, list | dict):
            self._announce(owner, key)
        owner[key] = value

    def watched(self, kind: type, name: str, method: Method) -> Method:
        if kind not in (list, dict) or name in _READING_METHODS:
            return method
        handlers, key = self._handlers, APPENDED if name == "append" else EVERYTHING

        def change(container: Container, *arguments: object) -> object:
            if handlers.open:
                self._announce(container, key)
            return method(container, *arguments)

        return change

    def watch_fields(self) -> None:
        """This holds for the whole process, which runs only one program."""

        def set_field(instance: Instance, name: str, value: object) -> None:
            if self._handlers.open:
                self._announce(vars(instance), name)
            object.__setattr__(instance, name, value)

        Instance.__setattr__ = set_field  # type: ignore[method-assign, assignment]
