"""Checks functions and llm functions, and finds the symbols that a definition declares."""

from collections.abc import Callable
from dataclasses import replace

from ...cancellation import check_cancelled
from ...messages import tr
from ..codes import IbciCode
from ..syntax import nodes as n
from ..types import (
    ANY,
    AUTO,
    FN,
    INTENT_CONTEXT,
    NONE,
    UNKNOWN,
    VOID,
    ClassOf,
    Function,
    Instance,
    Symbol,
    Type,
    is_dynamic,
    name_of,
)
from .assignability import is_assignable
from .context import CheckContext
from .endings import ends_every_path
from .environment import View
from .expressions import check_template, declare_parameters
from .scopes import Scope, Variable, declared_names, names_in_handlers
from .targets import check_mock, check_target
from .type_names import class_info_of, resolve, signature_of

CheckBlock = Callable[[CheckContext, list[n.Statement]], None]


def first_symbols(context: CheckContext, statement: n.Statement) -> list[Symbol]:
    """Returns the symbols that a statement declares, using only their written types."""
    if isinstance(statement, n.Declare):
        targets = (target for target in statement.targets if target.name.text and target.type)
        return [
            Symbol(target.name.text, "variable", resolve(context, target.type))
            for target in targets
            if target.type
        ]
    if not isinstance(statement, n.Definition | n.Class) or not statement.name.text:
        return []
    path = context.scope.child_path(statement.name.text)
    origin = (context.view.module, path)
    if isinstance(statement, n.Class):
        return [Symbol(statement.name.text, "class", ClassOf(Instance(*origin)), origin=origin)]
    return [Symbol(statement.name.text, "function", signature_of(context, statement, path), origin=origin)]


def _declare_locals(context: CheckContext, body: list[n.Statement]) -> None:
    """A typed declaration makes its name local to the whole function."""
    scope, statements = context.scope, list(n.statements_in(body))
    scope.global_names = {
        name.text for statement in statements if isinstance(statement, n.Global) for name in statement.names
    }
    scope.handler_names = names_in_handlers(statements)
    statements.sort(
        key=lambda statement: (
            not isinstance(statement, n.Class),
            any(name in scope.handler_names for name in declared_names(statement)),
        )
    )
    with context.quietly():
        for statement in statements:
            for name, symbol in zip(
                declared_names(statement), first_symbols(context, statement), strict=True
            ):
                if name.text not in scope.global_names:
                    scope.variables.setdefault(name.text, Variable(symbol, scope.node, name, name.start))
            if isinstance(statement, n.Class):
                context.view.define_class(
                    class_info_of(context, statement, scope.child_path(statement.name.text))
                )


def inferred_result(
    view: View, every_return: list[tuple[n.Return, Type]], report: Callable[[IbciCode, n.Node, str], None]
) -> Type:
    """Returns the result type of a function that does not declare one."""
    returns = [(node, type_) for node, type_ in every_return if type_ not in (VOID, NONE)]
    known = [
        (node, replace(type_, origin=None) if isinstance(type_, Function) else type_)
        for node, type_ in returns
        if not is_dynamic(type_)
    ]
    if not returns:
        return NONE if any(type_ == NONE for _, type_ in every_return) else VOID
    if not known:
        return returns[0][1]
    result = known[0][1]
    for node, type_ in known[1:]:
        check_cancelled()
        if is_assignable(view, result, type_) and not is_assignable(view, type_, result):
            result = type_
        elif isinstance(result, Function) and isinstance(type_, Function):
            result = result if str(result) == str(type_) else FN
        elif not is_assignable(view, type_, result) and node.value:
            message = tr(
                "This returns `{type}`, but an earlier `return` gives `{result}`. "
                "Make them agree, or write `-> any`.",
                type=type_,
                result=result,
            )
            report(IbciCode.SEM_026, node.value, message)
            return UNKNOWN
    return result


def report_missing_return(context: CheckContext, node: n.Func, function: Function) -> None:
    """Reports a function that can reach the end of its body, unless its result may be `None`."""
    result = function.result
    if node.result and result not in (VOID, NONE, AUTO, ANY, UNKNOWN) and name_of(result) != "Optional":
        message = tr(
            "`{name}` can end without `return`, and then gives `None`. Return a `{result}` on every path.",
            name=node.name.text,
            result=result,
        )
        context.report(IbciCode.SEM_025, node.name, message)


def check_callable(
    context: CheckContext, node: n.Definition, path: str, owner: Instance | None, check_block: CheckBlock
) -> Function:
    function = signature_of(context, node, path)
    scope = Scope(node, context.scope, path, owner, None if function.result == AUTO else function.result)
    fallible_count = context.fallible_count
    with context.inside(scope):
        if owner:
            scope.variables["self"] = Variable(Symbol("self", "parameter", owner), node)
        declare_parameters(context, node.parameters, function)
        if isinstance(node, n.Llm):
            _check_prompt(context, node, function)
        elif isinstance(node, n.Func):
            _declare_locals(context, node.body)
            check_block(context, node.body)
            if node.body and not context.chunk.problems and not ends_every_path(node.body):
                report_missing_return(context, node, function)
    context.fallible_count = fallible_count
    result = (
        inferred_result(context.view, scope.returns, context.report)
        if function.result == AUTO
        else function.result
    )
    if result == VOID and function.result == AUTO and context.chunk.problems:
        result = UNKNOWN
    function = context.facts.types[node] = replace(function, result=result, is_silent=not scope.reaches_model)
    return function


def _check_prompt(context: CheckContext, node: n.Llm, function: Function) -> None:
    context.scope.reaches_model = True
    for section in node.sections:
        check_template(context, section.template)
    if user := node.section("user"):
        check_mock(context, user.template)
    if node.result:
        check_target(context, node.result, function.result)
    used = {
        part.text for section in node.sections for part in section.template.parts if isinstance(part, n.Name)
    }
    is_sound = not context.chunk.problems and all(context.lookup(name) for name in used)
    defaults = (part for typed in node.parameters if typed.default for part in typed.default.walk())
    used |= {part.text for part in defaults if isinstance(part, n.Name)}
    for typed, parameter in zip(node.parameters, function.parameters, strict=True):
        if (
            is_sound
            and parameter.name not in used
            and parameter.type != INTENT_CONTEXT
            and not parameter.name.startswith("_")
        ):
            message = tr(
                "The prompt never uses `{name}`, so the model does not see it. Write `${name}` in it.",
                name=parameter.name,
            )
            context.report(IbciCode.UNUSED_PARAMETER, typed.name, message)


def check_function(context: CheckContext, node: n.Definition, check_block: CheckBlock) -> None:
    name = node.name.text
    path = context.scope.child_path(name)
    function = check_callable(context, node, path, None, check_block)
    if name:
        context.declare(node.name, Symbol(name, "function", function, origin=function.origin))
