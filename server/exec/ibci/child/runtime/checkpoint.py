"""Rolls back a scope's variables and all that they hold. It works in place, so aliases stay aliases.

A checkpoint copies no data when it is made. It is told of each change beforehand, and keeps what that change
overwrites.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from types import FunctionType
from typing import Any

from .objects import PREFIX, Instance

Scope = dict[str, object] | FunctionType
"""A module's variables, or a closure over a function's."""
Container = list[Any] | dict[Any, Any]
"""An object's fields count as a dict."""

EVERYTHING, APPENDED = object(), object()
"""These stand in for the key of a change that does not set one item."""
_ABSENT = object()
_HOLDERS = (list, dict, tuple, Instance)
_MAX_UNSORTED_CHANGES = 50_000


class _Original:
    """What one container held at the checkpoint."""

    def __init__(self, container: Container) -> None:
        self.container = container
        self._length = len(container)
        self._items: dict[Any, object] = {}
        self._whole: Container | None = None

    def keep(self, key: Any) -> None:
        container = self.container
        if self._whole is not None or key is APPENDED:
            return
        if key is EVERYTHING:
            self._whole = self.contents()
        elif isinstance(container, dict):
            self._items.setdefault(key, container.get(key, _ABSENT))
        elif isinstance(key, int):
            index = key + len(container) if key < 0 else key
            if 0 <= index < self._length:
                self._items.setdefault(index, container[index])

    def _undo_in(self, container: Container) -> Container:
        if isinstance(container, list):
            del container[self._length :]
        for key, value in self._items.items():
            container[key] = value
            if value is _ABSENT:
                del container[key]
        return container

    def contents(self) -> Container:
        return self._undo_in(self.container.copy()) if self._whole is None else self._whole

    def restore(self) -> None:
        if self._whole is None:
            self._undo_in(self.container)
        elif isinstance(self.container, list):
            self.container[:] = self._whole
        else:
            self.container.clear()
            self.container.update(self._whole)


def _saves_itself(instance: Instance) -> bool:
    return bool(instance.method("__snapshot__") and instance.method("__restore__"))


class Checkpoint:
    def __init__(self, scope: Scope, finds_snapshots: bool) -> None:
        """`finds_snapshots` searches all data at once, because `__snapshot__` must be called now."""
        self._undo: list[Callable[[], object]] = []
        self._values: list[object] = []
        self._changed: dict[int, _Original] = {}
        self._in_scope: dict[int, object] | None = None
        """All that the variables held, by id, once we have had a reason to search it."""
        if isinstance(scope, dict):
            saved = {name: value for name, value in scope.items() if name.startswith(PREFIX)}
            self._undo.append(partial(scope.update, saved))
            self._values += saved.values()
        else:
            for cell in scope.__closure__ or ():
                with suppress(ValueError):
                    self._values.append(cell.cell_contents)
                    self._undo.append(partial(setattr, cell, "cell_contents", cell.cell_contents))
        if finds_snapshots:
            for value in self._search().values():
                if isinstance(value, Instance) and _saves_itself(value):
                    self._undo.append(partial(value.method("__restore__"), value.call_method("__snapshot__")))

    def _held(self) -> Iterator[object]:
        """Yields each container and object that the variables held at the checkpoint, the nearest first."""
        seen: set[int] = set()
        levels: list[Any] = [self._values]
        for value in chain.from_iterable(levels):
            if not isinstance(value, _HOLDERS) or id(value) in seen:
                continue
            seen.add(id(value))
            yield value
            if isinstance(value, Instance):
                levels.append(() if _saves_itself(value) else (vars(value),))
            else:
                original = self._changed.get(id(value))
                contents = original.contents() if original else value
                levels.append(contents.values() if isinstance(contents, dict) else contents)

    def _search(self) -> dict[int, object]:
        found = self._in_scope = {id(value): value for value in self._held()}
        self._changed = {key: original for key, original in self._changed.items() if key in found}
        return found

    def before_change(self, container: Container, key: object) -> None:
        original = self._changed.get(id(container))
        if original is None:
            # A long loop would otherwise keep alive every list that it has made and dropped.
            if self._in_scope is None and len(self._changed) >= _MAX_UNSORTED_CHANGES:
                self._search()
            if self._in_scope is not None and id(container) not in self._in_scope:
                return
            original = self._changed[id(container)] = _Original(container)
        original.keep(key)

    def _changes_in_scope(self) -> list[_Original]:
        """What only another scope holds is not rolled back."""
        if self._in_scope is not None or not self._changed:
            return list(self._changed.values())
        found = []
        for value in self._held():
            if original := self._changed.get(id(value)):
                found.append(original)
                if len(found) == len(self._changed):
                    break
        return found

    def roll_back(self) -> None:
        for original in self._changes_in_scope():
            original.restore()
        self._changed.clear()
        for undo in self._undo:
            undo()
