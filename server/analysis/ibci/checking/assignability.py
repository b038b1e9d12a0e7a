"""Decides whether a value of one type can be assigned to another type."""

from ...messages import tr
from ..types import (
    BOOL,
    FLOAT,
    INT,
    NONE,
    UNKNOWN,
    Builtin,
    ClassOf,
    Function,
    Instance,
    Type,
    is_dynamic,
    name_of,
)
from .environment import View


def is_callable(view: View, type_: Type) -> bool:
    if isinstance(type_, Instance):
        return view.member(type_, "__call__") is not None or view.is_open(type_)
    return isinstance(type_, Function | ClassOf) or name_of(type_) in ("fn", "callable") or is_dynamic(type_)


def _signature_fits(view: View, source: Function, target: Function) -> bool:
    if source.kind == "lambda" or source.is_open:
        return True
    pairs = list(zip(source.parameters, target.parameters, strict=False))
    needed = sum(not parameter.default for parameter in source.parameters)
    return (
        needed <= len(target.parameters) <= len(source.parameters)
        and all(is_dynamic(given.type) or is_assignable(view, given.type, own.type) for own, given in pairs)
        and (is_dynamic(source.result) or is_assignable(view, source.result, target.result))
    )


def is_assignable(view: View, source: Type, target: Type) -> bool:
    if is_dynamic(target) or name_of(target) == "fn" or source in (UNKNOWN, target):
        return True
    if is_dynamic(source):
        return isinstance(target, Function | Instance) or name_of(target) == "callable"
    if name_of(target) == "callable":
        return is_callable(view, source)
    if isinstance(target, Function):
        # The signature of a plain `fn` is not known.
        return (
            _signature_fits(view, source, target)
            if isinstance(source, Function)
            else name_of(source) in ("fn", "callable")
        )
    if isinstance(target, Instance):
        return isinstance(source, Instance) and (view.descends(source, target) or view.is_open(source))
    if not isinstance(target, Builtin):
        return False
    if target.name == "Optional":
        inner = (
            source.arguments[0]
            if isinstance(source, Builtin) and source.name == "Optional" and source.arguments
            else source
        )
        return source == NONE or not target.arguments or is_assignable(view, inner, target.arguments[0])
    if not isinstance(source, Builtin):
        return False
    if source.name == target.name == "list" and len(source.arguments) > 1 and len(target.arguments) > 1:
        return set(source.arguments) == set(target.arguments)
    is_nothing = {source.name, target.name} == {"None", "void"}
    return source.name == target.name or (source, target) == (BOOL, INT) or is_nothing


def suits_parameter(view: View, source: Type, target: Type) -> bool:
    """This is less strict than an assignment, because arguments are not checked at run time."""
    return (
        is_dynamic(source)
        or (target == FLOAT and source in (INT, BOOL))
        or is_assignable(view, source, target)
    )


def mismatch_advice(source: Type, target: Type) -> str:
    if name_of(source) == "Optional":
        return tr(" Use `.unwrap()` or `.or_else(…)`.")
    if source == NONE:
        return tr(" To allow `None`, declare it as `Optional[{target}]`.", target=target)
    if name_of(source) == "void":
        return tr(" The function returns nothing.")
    is_castable = (
        is_dynamic(source)
        or name_of(target) == "str"
        or {name_of(source), name_of(target)} <= {"int", "float", "bool", "str"}
    )
    return tr(" Cast it with `({target})`.", target=target) if is_castable else ""
