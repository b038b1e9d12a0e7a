"""Matches a call's arguments to the parameters, and checks their names, their number and their types."""

from itertools import count, takewhile

from ...diagnostics import did_you_mean
from ...messages import joined, tr
from ...text import Span, counted
from ..codes import IbciCode
from ..syntax import nodes as n
from ..types import ClassOf, Function, Instance, Symbol, Type
from .assignability import mismatch_advice, suits_parameter
from .context import CheckContext
from .members import automatic_fields


def positions_by_name(function: Function) -> dict[str, int]:
    """Returns the parameters that an argument can name. A plugin's function and a cast have none."""
    if function.kind == "builtin" and function.origin is None:
        return {}
    return {one.name: at for at, one in enumerate(function.parameters) if one.name and not one.repeats}


def bound_arguments(call: n.Call, function: Function) -> dict[int, n.Expression]:
    """Returns each argument under the position of its parameter."""
    positions = positions_by_name(function) if call.named else {}
    named = {positions[one.name.text]: one.value for one in call.named if one.name.text in positions}
    return named | dict(enumerate(call.arguments))


def ordered_arguments(call: n.Call, callee: Type | None) -> list[n.Expression]:
    """Returns the arguments in the order of the parameters, up to the first one that is not given."""
    if not call.named or not isinstance(callee, Function):
        return call.arguments
    bound = bound_arguments(call, callee)
    return [bound[position] for position in takewhile(bound.__contains__, count())]


def check_order(context: CheckContext, call: n.Call) -> bool:
    """Checks what needs no signature, and says whether that is correct."""
    if call.named and call.arguments and call.arguments[-1].start > call.named[0].start:
        message = tr("This argument has no name, but follows one that has. Name it, or move it ahead.")
        context.report(IbciCode.PAR_002, call.arguments[-1], message)
        return False
    seen = set()
    for name in (argument.name for argument in call.named):
        if name.text in seen:
            context.report(IbciCode.SEM_002, name, tr("`{name}` is given twice. Remove one.", name=name.text))
            return False
        seen.add(name.text)
    return True


def check_arguments(context: CheckContext, call: n.Call, callee: Type, function: Function) -> None:
    bound = bound_arguments(call, function)
    are_known = [_check_name(context, call, function, argument.name) for argument in call.named]
    if all(are_known):
        _check_count(context, call, callee, function, bound)
    _check_types(context, function, bound)


def _check_name(context: CheckContext, call: n.Call, function: Function, name: n.Name) -> bool:
    positions = positions_by_name(function)
    if name.text not in positions:
        names = joined(tr(", "), (f"`{known}`" for known in positions))
        otherwise = (
            tr("It has {names}.", names=names)
            if positions
            else tr("Pass the arguments in order, without names.")
        )
        advice = did_you_mean(name.text, positions, otherwise)
        message = tr(
            "`{callee}` has no parameter named `{name}`.{advice}",
            callee=context.source(call.callee),
            name=name.text,
            advice=advice,
        )
        context.report(IbciCode.SEM_001, name, message, write=advice.word)
        return False
    position = positions[name.text]
    context.facts.symbols[name] = Symbol(name.text, "parameter", function.parameters[position].type)
    if position < len(call.arguments):
        message = tr(
            "`{name}` is already given as argument {position}. Remove one.",
            name=name.text,
            position=position + 1,
        )
        context.report(IbciCode.SEM_002, name, message)
    return position >= len(call.arguments)


def _check_count(
    context: CheckContext, call: n.Call, callee: Type, function: Function, bound: dict[int, n.Expression]
) -> None:
    parameters, given = function.parameters, len(bound)
    missing = [one for at, one in enumerate(parameters) if not one.is_optional and at not in bound]
    if not missing and (given <= len(parameters) or any(parameter.repeats for parameter in parameters)):
        return
    is_automatic = (
        isinstance(callee, ClassOf)
        and isinstance(callee.instance, Instance)
        and any(automatic_fields(context.view, one) for one in context.view.lineage(callee.instance))
    )
    if missing:
        span = Span(call.opener, call.end)
        advice = tr("Add `{parameter}`.", parameter=missing[0])
    else:
        span = Span(call.arguments[len(parameters)].start, call.arguments[-1].end)
        is_enforced = is_automatic or function.kind == "signature"
        advice = tr("Remove the rest.") if is_enforced else tr("The rest are ignored.")
    needed, most = sum(not one.is_optional for one in parameters), counted(len(parameters), "argument")
    takes = most if needed == len(parameters) else tr("{least} to {arguments}", least=needed, arguments=most)
    name = context.source(call.callee)
    if missing and given >= needed:
        message = tr("`{name}` lacks an argument. {advice}", name=name, advice=advice)
    else:
        message = tr(
            "`{name}` takes {arguments}, but gets {given}. {advice}",
            name=name,
            arguments=takes,
            given=given,
            advice=advice,
        )
    code = IbciCode.SEM_005 if function.kind == "signature" else IbciCode.ARGUMENT_COUNT
    context.report(code, span, message)


def _check_types(context: CheckContext, function: Function, bound: dict[int, n.Expression]) -> None:
    for position, parameter in enumerate(function.parameters):
        argument = bound.get(position)
        if argument and not suits_parameter(
            context.view, type_ := context.facts.types[argument], parameter.type
        ):
            advice = mismatch_advice(type_, parameter.type)
            if isinstance(argument, n.Behaviour):
                advice = tr(
                    " As an argument a reply stays text; write `({type}) @~ … ~`.", type=parameter.type
                )
            code = IbciCode.SEM_003 if function.kind == "signature" else IbciCode.SEM_081
            types = {"type": parameter.type, "given": type_, "advice": advice}
            if parameter.name:
                message = tr(
                    "`{name}` is `{type}`, but gets `{given}`.{advice}", name=parameter.name, **types
                )
            else:
                message = tr("This parameter is `{type}`, but gets `{given}`.{advice}", **types)
            context.report(code, argument, message)
