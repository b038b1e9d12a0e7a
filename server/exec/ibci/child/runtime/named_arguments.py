"""Matches named arguments to parameters. This happens at run time, since a method may be overridden."""

from collections.abc import Callable
from functools import partial
from types import FunctionType, MethodType
from typing import Any

from .....analysis.diagnostics import did_you_mean
from .....analysis.messages import tr
from ...faults import Fault
from .objects import MISSING, Class, Instance, type_name


def parameter_names(function: object) -> list[str]:
    match function:
        case Class():
            return parameter_names(function.instances.m___init__)[1:]
        case Instance():
            return parameter_names(function.method("__call__"))
        case MethodType():
            return parameter_names(function.__func__)[1:]
        case partial():
            return parameter_names(function.func)[len(function.args) :]
        case FunctionType() if "parameter_names" in vars(function):
            return list(vars(function)["parameter_names"])
        case FunctionType():
            # The compiler puts a prefix and `_` before each name.
            code = function.__code__
            return [name.partition("_")[2] or name for name in code.co_varnames[: code.co_argcount]]
    return []


def call_with_names(
    function: Callable[..., Any], ordered: tuple[object, ...], named: dict[str, object]
) -> Any:
    if not callable(function):
        raise Fault(tr("A value of type `{kind}` cannot be called.", kind=type_name(function)))
    names, arguments = parameter_names(function), dict(enumerate(ordered))
    for name, value in named.items():
        if name not in names:
            advice = did_you_mean(name, names, tr("Pass the arguments in order, without names."))
            raise Fault(
                tr("This function has no parameter named `{name}`.{advice}", name=name, advice=advice)
            )
        if (position := names.index(name)) in arguments:
            raise Fault(
                tr(
                    "`{name}` is already given as argument {position}. Remove one.",
                    name=name,
                    position=position + 1,
                )
            )
        arguments[position] = value
    return function(*[arguments.get(position, MISSING) for position in range(max(arguments) + 1)])
