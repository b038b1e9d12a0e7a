"""Looks up the members of values whose type is known only at run time."""

from collections.abc import Callable
from functools import partial
from typing import Any

from .....analysis.ibci.catalogue.builtins import METHODS as DECLARED
from .....analysis.ibci.types import Function, Symbol
from .....analysis.messages import tr
from ...faults import Fault
from ..values.methods import METHODS
from .changes import Changes
from .objects import MISSING, PREFIX, Class, Instance, Module, Super, settled, truth, type_name
from .operations import Casts

Method = Callable[..., object]


def _lacking(name: str, parameter: object) -> Fault:
    return Fault(tr("`{name}` needs the argument `{parameter}`.", name=name, parameter=parameter))


def as_declared(function: Method, symbol: Symbol, receivers: int = 0) -> Method:
    """Wraps a built-in so that it ignores extra arguments and reports a missing one by name.

    The parameters come from the catalogue entry that the checker also reads.
    """
    assert isinstance(symbol.type, Function)
    parameters = symbol.type.parameters
    needed = sum(not parameter.is_optional for parameter in parameters) + receivers
    most = None if any(parameter.repeats for parameter in parameters) else len(parameters) + receivers

    def call(*arguments: object) -> object:
        if len(arguments) < needed:
            raise _lacking(symbol.name, parameters[len(arguments) - receivers])
        # Only an argument before a named one can be `MISSING`, so most calls need no search.
        if len(arguments) > 1 + receivers and any(argument is MISSING for argument in arguments):
            return function(*map(filled, arguments, range(-receivers, len(parameters))))
        return function(*arguments[:most])

    def filled(argument: object, position: int) -> object:
        if argument is MISSING and not parameters[position].is_optional:
            raise _lacking(symbol.name, parameters[position])
        return None if argument is MISSING else argument

    vars(call)["parameter_names"] = ["self"] * receivers + [one.name for one in parameters if not one.repeats]
    return call


def _unwrap(value: object) -> object:
    if value is None:
        raise Fault(tr("`unwrap` found `None`. Check `is_some` first, or use `or_else`."))
    return value


class Members:
    def __init__(self, casts: Casts, changes: Changes | None) -> None:
        self._changes = changes
        self._general: dict[str, Method] = {
            "to_bool": truth,
            "to_int": casts.to_int,
            "cast_to": casts.cast,
            "is_some": lambda value: value is not None,
            "unwrap": _unwrap,
            "or_else": lambda value, fallback: fallback if value is None else value,
        }

    def _built_in(self, kind: type, name: str) -> tuple[Method, Symbol] | None:
        own = DECLARED.get("None" if kind is type(None) else kind.__name__, {}) if kind in METHODS else {}
        symbol = own.get(name) or DECLARED["Optional"].get(name)
        if symbol is None:
            return None
        method = METHODS.get(kind, {}).get(name)
        if method and self._changes:
            method = self._changes.watched(kind, name, method)
        return method or self._general[name], symbol

    def get(self, owner: object, name: str) -> Any:
        key = PREFIX + name
        if isinstance(owner, Module):
            if key in (variables := owner.variables):
                return settled(variables[key])
            if name in owner.submodules:
                return owner.submodules[name]
            raise Fault(
                tr(
                    "The module `{module}` has no `{name}`, or has not defined it yet.",
                    module=owner.name,
                    name=name,
                )
            )
        is_object = isinstance(owner, Instance | Class | Super)
        if is_object and hasattr(owner, key):
            return getattr(owner, key)
        if found := self._built_in(type(owner), name):
            return partial(as_declared(*found, receivers=1), owner)
        if is_object:
            return None
        raise Fault(tr("A value of type `{kind}` has no member `{name}`.", kind=type_name(owner), name=name))

    def set(self, value: object, owner: object, name: str) -> None:
        if isinstance(owner, Module):
            owner.variables[PREFIX + name] = value
        elif isinstance(owner, Instance | Class):
            setattr(owner, PREFIX + name, value)
        else:
            raise Fault(
                tr(
                    "A value of type `{kind}` has no member `{name}` to set.",
                    kind=type_name(owner),
                    name=name,
                )
            )

    def table(self, name: str, count: int) -> dict[type, Method]:
        """Maps each receiver type to the function to call for this method with `count` arguments."""
        table = _Table(self, name)
        for kind in METHODS:
            if found := self._built_in(kind, name):
                function, symbol = found
                fits = isinstance(symbol.type, Function) and count == len(symbol.type.parameters)
                table[kind] = function if fits else as_declared(function, symbol, receivers=1)
        return table


class _Table(dict[type, Method]):
    def __init__(self, members: Members, name: str) -> None:
        def call(owner: object, *arguments: object) -> object:
            method = members.get(owner, name)
            if not callable(method):
                raise Fault(
                    tr("A value of type `{kind}` has no method `{name}`.", kind=type_name(owner), name=name)
                )
            return method(*arguments)

        self._call = call

    def __missing__(self, kind: type) -> Method:
        self[kind] = self._call
        return self._call
