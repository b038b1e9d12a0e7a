"""Remembers a scope's variables, and rolls them back in place so that aliases stay aliases."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import CellType, FunctionType
from typing import Any

from .objects import PREFIX, Instance

Scope = dict[str, object] | FunctionType
"""A module's variables, or a closure over a function's."""


def _refill(mapping: dict[Any, Any], items: dict[Any, Any]) -> None:
    mapping.clear()
    mapping.update(items)


class Checkpoint:
    def __init__(self, scope: Scope) -> None:
        self._undo: list[Callable[[], object]] = []
        values: list[object] = []
        if isinstance(scope, dict):
            saved = {name: value for name, value in scope.items() if name.startswith(PREFIX)}
            self._undo.append(partial(scope.update, saved))
            values += saved.values()
        else:
            for cell in scope.__closure__ or ():
                self._remember_cell(cell, values)
        self._remember(values)

    def _remember_cell(self, cell: CellType, values: list[object]) -> None:
        with suppress(ValueError):
            values.append(cell.cell_contents)
            self._undo.append(partial(setattr, cell, "cell_contents", cell.cell_contents))

    def _remember(self, values: list[object]) -> None:
        seen = set()
        for value in values:
            if not isinstance(value, list | dict | tuple | Instance) or id(value) in seen:
                continue
            seen.add(id(value))
            if isinstance(value, Instance):
                if value.method("__snapshot__") and value.method("__restore__"):
                    self._undo.append(partial(value.method("__restore__"), value.call_method("__snapshot__")))
                else:
                    values.append(vars(value))
            elif isinstance(value, dict):
                self._undo.append(partial(_refill, value, dict(value)))
                values += value.values()
            else:
                if isinstance(value, list):
                    self._undo.append(partial(value.__setitem__, slice(None), list(value)))
                values += value

    def roll_back(self) -> None:
        for undo in self._undo:
            undo()
