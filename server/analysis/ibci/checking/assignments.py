"""Declarations and assignments."""

from dataclasses import replace

from ...messages import tr
from ..catalogue.builtins import RESERVED_NAMES
from ..codes import IbciCode
from ..syntax import nodes as n
from ..types import (
    ANY,
    AUTO,
    FN,
    NONE,
    TUPLE,
    UNKNOWN,
    VOID,
    Builtin,
    Function,
    Instance,
    Symbol,
    Type,
    element_of,
    is_dynamic,
    name_of,
)
from .assignability import is_assignable, is_callable, mismatch_advice
from .context import CheckContext
from .expressions import infer
from .operators import method_result
from .scopes import Variable
from .type_names import resolve


def check_fits(context: CheckContext, value: n.Expression, source: Type, target: Type, subject: str) -> None:
    if source == VOID:
        context.report(
            IbciCode.SEM_003, value, tr("This call returns nothing, so there is no value to assign.")
        )
    elif target == FN and not is_callable(context.view, source):
        advice = (
            tr(" Give its class a `__call__` method.")
            if isinstance(source, Instance)
            else tr(" Write `lambda: …`.")
        )
        context.report(
            IbciCode.SEM_003,
            value,
            tr("`fn` needs something to call, but this is `{source}`.{advice}", source=source, advice=advice),
        )
    elif not is_assignable(context.view, source, target):
        message = tr(
            "{subject} is `{target}`, but this is `{source}`.{advice}",
            subject=subject,
            target=target,
            source=source,
            advice=mismatch_advice(source, target),
        )
        context.report(IbciCode.SEM_003, value, message)


def fixed_type(declared: Type, value: Type) -> Type:
    """`auto` and `fn` take the type of their first value. The variable may later hold another function."""
    if declared not in (AUTO, FN) or (declared == FN and is_dynamic(value) and value != UNKNOWN):
        return declared
    if isinstance(value, Function):
        return replace(value, origin=None, is_silent=False)
    if value == VOID:
        return UNKNOWN
    return ANY if value == NONE else value


def parts_of(whole: Type, count: int) -> list[Type]:
    if isinstance(whole, Builtin) and whole.name == "tuple" and len(whole.arguments) == count:
        return list(whole.arguments)
    return [element_of(whole)] * count


def _check_not_outer(context: CheckContext, name: n.Name, variable: Variable | None) -> bool:
    """A handler may assign only what it declares."""
    scope = context.scope
    if not scope.handlers or variable is None or variable.owner is not scope.node:
        return True
    is_outer = not context.belongs_to_handlers(variable)
    if is_outer:
        message = tr(
            "A handler may not assign `{name}`, which is declared outside it: the next attempt rolls that "
            "back. Declare a new variable, or catch `LLMRetryExhaustedError` with `try`.",
            name=name.text,
        )
        context.report(IbciCode.SEM_052, name, message)
    return not is_outer


def check_declaration(context: CheckContext, node: n.Declare) -> None:
    declared = [resolve(context, target.type) if target.type else ANY for target in node.targets]
    values: list[Type] = [ANY] * len(declared)
    if node.value and node.unpacks:
        values = parts_of(infer(context, node.value, TUPLE), len(declared))
    elif node.value:
        values = [infer(context, node.value, declared[0])]
        check_fits(context, node.value, values[0], declared[0], f"`{node.targets[0].name.text}`")
    for target, type_, value in zip(node.targets, declared, values, strict=True):
        name = target.name
        if name.text and _check_not_outer(context, name, context.own_variable(name.text)):
            context.declare(name, Symbol(name.text, "variable", fixed_type(type_, value)))


def _place_type(context: CheckContext, target: n.Expression) -> Type:
    if isinstance(target, n.Name):
        variable = context.own_variable(target.text)
        type_ = variable.symbol.type if variable and variable.symbol.kind != "module" else ANY
        return FN if isinstance(type_, Function) and type_.kind != "signature" else type_
    if isinstance(target, n.TupleOf):
        return TUPLE
    if isinstance(target, n.Subscript):
        return _element_type(context, target)
    type_ = infer(context, target)
    if not isinstance(target, n.Attribute):
        context.report(IbciCode.PAR_002, target, tr("Only a name, a member or an element can be assigned."))
        return UNKNOWN
    return FN if isinstance(type_, Function) and type_.kind != "signature" else type_


def _element_type(context: CheckContext, target: n.Subscript) -> Type:
    with context.quietly():
        owner = infer(context, target.owner)
    if not isinstance(owner, Instance):
        type_ = infer(context, target)
        if name_of(owner) in ("str", "tuple"):
            context.report(
                IbciCode.SEM_003,
                target,
                tr("A `{type}` cannot be changed. Build a new one.", type=name_of(owner)),
            )
            return UNKNOWN
        return type_
    infer(context, target.owner)
    infer(context, target.index)
    if method_result(context.view, owner, "__setitem__") is None:
        context.report(
            IbciCode.SEM_003,
            target,
            tr("`{owner}` has no `__setitem__`, so its elements cannot be assigned.", owner=owner),
        )
    return ANY


def _store(context: CheckContext, target: n.Expression) -> None:
    if isinstance(target, n.TupleOf):
        for item in target.items:
            _place_type(context, item)
            _store(context, item)
    elif isinstance(target, n.Name):
        variable = context.own_variable(target.text)
        if target.text == "self":
            context.report(IbciCode.SEM_003, target, tr("`self` cannot be assigned."))
        elif context.scope.node is None and target.text in RESERVED_NAMES:
            context.report(
                IbciCode.SEM_002,
                target,
                tr("`{name}` is built in. Choose another name.", name=target.text),
            )
        _check_not_outer(context, target, variable)
        if variable:
            context.note(target, variable)
        else:
            context.define(target, Symbol(target.text, "variable", ANY, is_declared=False))


def check_assignment(context: CheckContext, node: n.Assign) -> None:
    target = context.facts.types[node] = _place_type(context, node.target)
    source = infer(context, node.value, target)
    if not isinstance(node.target, n.TupleOf):
        check_fits(context, node.value, source, target, f"`{context.source(node.target)}`")
    _store(context, node.target)


def check_update(context: CheckContext, node: n.Update) -> None:
    infer(context, node.target)
    infer(context, node.value)
    if not isinstance(node.target, n.Name | n.Attribute | n.Subscript):
        context.report(
            IbciCode.PAR_002, node.target, tr("Only a name, a member or an element can be updated.")
        )
