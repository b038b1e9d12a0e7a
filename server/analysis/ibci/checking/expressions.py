"""The types of expressions."""

from dataclasses import replace

from ...cancellation import check_cancelled
from ...messages import tr
from ...text import Span
from ..codes import IbciCode
from ..syntax import nodes as n
from ..types import (
    ANY,
    AUTO,
    BOOL,
    FLOAT,
    INT,
    NONE,
    STR,
    UNKNOWN,
    Builtin,
    ClassOf,
    Function,
    Instance,
    Parameter,
    Symbol,
    Type,
    is_dynamic,
    name_of,
)
from .assignability import is_assignable, mismatch_advice, suits_parameter
from .calls import check_text_for_key, type_of_call
from .context import CheckContext
from .names import type_of_member, type_of_name
from .operators import binary_result, can_compare, item_of, subscript_result, unary_result
from .scopes import Scope
from .targets import check_mock, check_target
from .type_names import parameters_of, resolve

_CONSTANTS: dict[type, Type] = {bool: BOOL, int: INT, float: FLOAT, str: STR, type(None): NONE}


def infer(
    context: CheckContext, node: n.Expression, target: Type | None = None, in_prompt: bool = False
) -> Type:
    """If the expression is a behaviour, `target` is the type that its reply is parsed as."""
    type_ = context.facts.types[node] = _infer(context, node, target, in_prompt)
    return type_


def condition(context: CheckContext, node: n.Expression) -> None:
    infer(context, node, BOOL)


def check_template(context: CheckContext, template: n.Template) -> None:
    for part in template.parts:
        if isinstance(part, n.Expression):
            infer(context, part, in_prompt=True)


def _infer(context: CheckContext, node: n.Expression, target: Type | None, in_prompt: bool) -> Type:
    check_cancelled()
    match node:
        case n.Name():
            return type_of_name(context, node, in_prompt)
        case n.Constant():
            check_text_for_key(context, node)
            return _CONSTANTS[type(node.value)]
        case n.Attribute():
            return type_of_member(
                context, infer(context, node.owner, in_prompt=in_prompt), node.name, in_prompt
            )
        case n.Call():
            callee = infer(context, node.callee)
            for argument in node.values:
                infer(context, argument)
            return type_of_call(context, node, callee)
        case n.Binary():
            return _binary(context, node)
        case n.Compare():
            return _compare(context, node)
        case n.Behaviour():
            return _behaviour(context, node, target)
        case n.Cast():
            type_ = resolve(context, node.type)
            operand = infer(context, node.operand, type_)
            return operand if type_ == AUTO else type_
        case n.Subscript():
            return _subscript(context, node, in_prompt)
        case n.Slice():
            return _slice(context, node)
        case n.Unary():
            return _unary(context, node)
        case n.Logical():
            condition(context, node.left)
            condition(context, node.right)
            return BOOL
        case n.Conditional():
            condition(context, node.test)
            then, otherwise = infer(context, node.then), infer(context, node.otherwise)
            if UNKNOWN in (then, otherwise):
                return UNKNOWN
            return then if then == otherwise else ANY
        case n.ListOf():
            return Builtin("list", tuple([infer(context, item) for item in node.items][:1]))
        case n.TupleOf():
            return Builtin("tuple", tuple(infer(context, item) for item in node.items))
        case n.DictOf():
            pairs = [
                (infer(context, key), infer(context, value))
                for key, value in zip(node.keys, node.values, strict=True)
            ]
            return Builtin("dict", pairs[0] if pairs else ())
        case n.Lambda():
            return _lambda(context, node)
    # `Uncertain` fits every type. So does an expression that is missing after a syntax error.
    return UNKNOWN


def _behaviour(context: CheckContext, node: n.Behaviour, target: Type | None) -> Type:
    check_template(context, node.template)
    check_mock(context, node.template)
    context.reach_model(node)
    context.fallible_count += 1
    is_text = (
        target is None
        or is_dynamic(target)
        or isinstance(target, Function)
        or name_of(target) in ("fn", "callable", "void")
    )
    context.facts.targets[node] = None if is_text else target
    if target is None or is_text:
        return UNKNOWN if target == UNKNOWN else STR
    check_target(context, Span(node.start, node.template.start), target)
    return target


def _operand(context: CheckContext, node: n.Expression) -> Type:
    type_ = infer(context, node)
    if isinstance(node, n.Behaviour):
        message = tr(
            "The type of this reply is not known. Cast it, as in `(int) @~ … ~`, or assign it first."
        )
        context.report(IbciCode.SEM_003, node, message)
        return UNKNOWN
    return type_


def _between(context: CheckContext, left: n.Node, right: n.Node, operator: str) -> Span:
    start = context.chunk.text.find(operator, left.end, right.start)
    return Span(start, start + len(operator)) if start >= 0 else Span(left.start, right.end)


def _binary(context: CheckContext, node: n.Binary) -> Type:
    left, right = _operand(context, node.left), _operand(context, node.right)
    _note_user_code(context, node, left)
    if result := binary_result(context.view, left, node.operator, right):
        return result
    advice = tr(" Cast the other side with `(str)`.") if node.operator == "+" and STR in (left, right) else ""
    if isinstance(node.left, n.Compare) or isinstance(node.right, n.Compare):
        advice = tr(" Comparisons bind more tightly than `&`, `|` and `^`.")
    message = tr(
        "`{operator}` does not work on `{left}` and `{right}`.{advice}",
        operator=node.operator,
        left=left,
        right=right,
        advice=advice,
    )
    context.report(IbciCode.SEM_003, _between(context, node.left, node.right, node.operator), message)
    return UNKNOWN


def _note_user_code(context: CheckContext, node: n.Node, operand: Type) -> None:
    """An operator on an object calls a method."""
    if isinstance(operand, Instance) and operand.module and not context.view.is_enum(operand):
        context.reach_model(node)
        context.fallible_count += 1


def _compare(context: CheckContext, node: n.Compare) -> Type:
    types = [
        *(_operand(context, operand) for operand in node.operands[:-1]),
        infer(context, node.operands[-1]),
    ]
    for index, operator in enumerate(node.operators):
        left, right = types[index], types[index + 1]
        if not can_compare(context.view, left, operator, right):
            span = _between(context, node.operands[index], node.operands[index + 1], operator)
            advice = (
                tr(" Cast the behaviour, as in `(int) @~ … ~`.")
                if isinstance(node.operands[index + 1], n.Behaviour)
                else ""
            )
            context.report(
                IbciCode.SEM_003,
                span,
                tr(
                    "`{operator}` does not work on `{left}` and `{right}`.{advice}",
                    operator=operator,
                    left=left,
                    right=right,
                    advice=advice,
                ),
            )
    return BOOL


def _unary(context: CheckContext, node: n.Unary) -> Type:
    operand = (
        infer(context, node.operand, BOOL) if node.operator == "not" else _operand(context, node.operand)
    )
    result = unary_result(context.view, node.operator, operand)
    if result is None:
        context.report(
            IbciCode.SEM_003,
            Span(node.start, node.start + 1),
            tr("`{operator}` does not work on `{operand}`.", operator=node.operator, operand=operand),
        )
    return result or UNKNOWN


def _literal_index(node: n.Expression) -> int | None:
    sign, number = (-1, node.operand) if isinstance(node, n.Unary) and node.operator == "-" else (1, node)
    return sign * number.value if isinstance(number, n.Constant) and isinstance(number.value, int) else None


def _subscript(context: CheckContext, node: n.Subscript, in_prompt: bool) -> Type:
    owner = infer(context, node.owner, in_prompt=in_prompt)
    infer(context, node.index)
    _note_user_code(context, node, owner)
    result = subscript_result(context.view, owner, _literal_index(node.index))
    if isinstance(owner, ClassOf) and isinstance(owner.instance, Builtin):
        return owner
    if result is None:
        advice = tr(" If the `[` is text, put a space before it.") if in_prompt else ""
        context.report(
            IbciCode.SEM_003,
            node.owner,
            tr("A value of type `{type}` cannot be subscripted.{advice}", type=owner, advice=advice),
        )
    return result or UNKNOWN


def _slice(context: CheckContext, node: n.Slice) -> Type:
    owner = infer(context, node.owner)
    for bound in filter(None, node.bounds):
        infer(context, bound)
    if isinstance(owner, Builtin) and (owner.name in ("str", "list", "tuple") or is_dynamic(owner)):
        return replace(owner, arguments=()) if owner.name == "tuple" and len(owner.arguments) > 1 else owner
    context.report(IbciCode.SEM_003, node.owner, tr("A value of type `{type}` cannot be sliced.", type=owner))
    return UNKNOWN


def _check_default(context: CheckContext, default: n.Expression, parameter: Parameter) -> None:
    type_ = infer(context, default)
    if any(isinstance(node, n.Call | n.Behaviour | n.Lambda) for node in default.walk()):
        message = tr(
            "A default cannot hold a call, a behaviour or a lambda. "
            "Put the value in a variable, and name that variable here."
        )
        context.report(IbciCode.SEM_003, default, message)
    elif not suits_parameter(context.view, type_, parameter.type):
        advice = mismatch_advice(type_, parameter.type)
        message = tr(
            "`{name}` is `{type}`, but its default is `{given}`.{advice}",
            name=parameter.name,
            type=parameter.type,
            given=type_,
            advice=advice,
        )
        context.report(IbciCode.SEM_003, default, message)


def declare_parameters(context: CheckContext, written: list[n.Typed], function: Function) -> None:
    """A default can use the parameters before it."""
    follows_default = False
    for typed, parameter in zip(written, function.parameters, strict=True):
        if typed.default:
            _check_default(context, typed.default, parameter)
            follows_default = True
        elif follows_default:
            message = tr(
                "`{name}` follows a parameter with a default. Give it one, or move it ahead.",
                name=parameter.name,
            )
            context.report(IbciCode.PAR_002, typed.name, message)
        if parameter.name in context.scope.variables:
            context.report(
                IbciCode.SEM_002,
                typed.name,
                tr("Two parameters are named `{name}`. Rename one.", name=parameter.name),
            )
        context.define(typed.name, Symbol(parameter.name, "parameter", parameter.type))


def _lambda(context: CheckContext, node: n.Lambda) -> Type:
    result = resolve(context, node.result) if node.result else AUTO
    function = Function("lambda", parameters_of(context, node.parameters), result)
    fallible_count = context.fallible_count
    with context.inside(scope := Scope(node, context.scope, context.scope.path)):
        declare_parameters(context, node.parameters, function)
        body = infer(context, node.body, result)
    context.fallible_count = fallible_count
    if not is_assignable(context.view, body, result):
        message = tr(
            "The lambda's result is `{result}`, but this is `{body}`.{advice}",
            result=result,
            body=body,
            advice=mismatch_advice(body, result),
        )
        context.report(IbciCode.SEM_003, node.body, message)
    if node.is_snapshot and scope.reaches_model:
        context.reach_model(node)
    return function


def loop_item(context: CheckContext, subject: n.Expression) -> Type:
    type_ = infer(context, subject)
    item = item_of(context.view, type_)
    if item is not None:
        return item
    advice = tr(" Write `range(…)`.") if type_ == INT else ""
    if isinstance(type_, Instance):
        advice = tr(" Give its class an `__iter__` method.")
    context.report(
        IbciCode.SEM_003,
        subject,
        tr("A loop cannot go over a value of type `{type}`.{advice}", type=type_, advice=advice),
    )
    return UNKNOWN
