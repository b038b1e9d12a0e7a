"""The members of a value of each type."""

from dataclasses import replace

from ..catalogue.builtins import METHODS
from ..types import (
    Builtin,
    ClassOf,
    Function,
    Instance,
    ModuleType,
    Parameter,
    Symbol,
    Type,
    element_of,
    is_dynamic,
    name_of,
    value_of,
)
from .environment import OPEN, View


def _specialised(type_: Type, owner: Builtin) -> Type:
    if isinstance(type_, Function):
        parameters = tuple(
            replace(parameter, type=_specialised(parameter.type, owner)) for parameter in type_.parameters
        )
        return replace(type_, parameters=parameters, result=_specialised(type_.result, owner))
    if not isinstance(type_, Builtin):
        return type_
    if type_.name in ("T", "K", "V"):
        return value_of(owner) if type_.name == "V" else element_of(owner)
    return Builtin(type_.name, tuple(_specialised(argument, owner) for argument in type_.arguments))


def member_of(view: View, owner: Type, name: str) -> Symbol | None:
    if isinstance(owner, ModuleType):
        return view.export(owner.key, name)
    if isinstance(owner, Builtin):
        method = METHODS.get(owner.name, {}).get(name)
        is_generic = owner.name in ("list", "dict", "Optional")
        return replace(method, type=_specialised(method.type, owner)) if method and is_generic else method
    instance = owner.instance if isinstance(owner, ClassOf) else owner
    if not isinstance(instance, Instance):
        return None
    member = view.member(instance, name)
    return (
        replace(member, type=instance)
        if member and member.kind == "field" and view.is_enum(instance)
        else member
    )


def member_names(view: View, owner: Type) -> list[str]:
    if isinstance(owner, ModuleType):
        return [name for name in view.suggestions(owner.key) if name != OPEN]
    if isinstance(owner, Builtin):
        return list(METHODS.get(owner.name, ()))
    instance = owner.instance if isinstance(owner, ClassOf) else owner
    lineage = view.lineage(instance) if isinstance(instance, Instance) else ()
    return list(dict.fromkeys(name for one in lineage for name in view.own_member_names(one)))


def has_unknown_members(view: View, owner: Type) -> bool:
    if isinstance(owner, ModuleType):
        return view.export(owner.key, OPEN) is not None
    instance = owner.instance if isinstance(owner, ClassOf) else owner
    return view.is_open(instance) if isinstance(instance, Instance) else is_dynamic(owner)


def automatic_fields(view: View, instance: Instance) -> list[Symbol]:
    """Returns the fields that the automatic constructor takes. A class with `__init__` has none."""
    return [] if view.own_member(instance, "__init__") else view.required_fields(instance)


def constructor_of(view: View, instance: Instance) -> Function:
    for one in view.lineage(instance):
        if fields := automatic_fields(view, one):
            parameters = tuple(Parameter(field.name, field.type) for field in fields)
            return Function("func", parameters, instance, is_open=view.is_open(instance))
        if (initialiser := view.own_member(one, "__init__")) and isinstance(initialiser.type, Function):
            return replace(initialiser.type, result=instance, is_silent=not one.module)
    return Function("func", (), instance, is_open=view.is_open(instance), is_silent=not instance.module)


def function_of(view: View, callee: Type) -> Function | None:
    """Returns the signature of a value that can be called."""
    if isinstance(callee, ClassOf) and isinstance(callee.instance, Instance):
        return constructor_of(view, callee.instance)
    if isinstance(callee, ClassOf) and name_of(callee.instance) in ("int", "float", "bool", "str"):
        return Function("builtin", (Parameter("value", Builtin("any")),), callee.instance, is_silent=True)
    method = view.member(callee, "__call__") if isinstance(callee, Instance) else None
    found = method.type if method else callee
    return found if isinstance(found, Function) else None
