"""Statements and blocks."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import zip_longest

from ...cancellation import check_cancelled
from ...messages import tr
from ...text import Span
from ..codes import IbciCode
from ..syntax import nodes as n
from ..syntax.chunks import Chunk
from ..types import ANY, AUTO, EXCEPTION, NONE, UNKNOWN, VOID, ClassOf, Symbol, Type, is_dynamic, name_of
from .assignability import is_assignable, mismatch_advice
from .assignments import check_assignment, check_declaration, check_update, parts_of
from .classes import check_class
from .context import CheckContext, Facts
from .definitions import check_function
from .environment import View
from .expressions import check_template, condition, infer, loop_item
from .names import type_of_name
from .nesting import check_nesting
from .type_names import resolve

_PROTECTABLE = (n.Declare, n.Assign, n.Update, n.Evaluate, n.Return, n.If, n.Switch, n.For, n.Clause)


def check_chunk(view: View, chunk: Chunk) -> Facts:
    """Checks a top-level statement."""
    context = CheckContext(view, chunk)
    with reporting_deep_nesting(context):
        check_body(context, chunk.statements)
    return context.facts


@contextmanager
def reporting_deep_nesting(context: CheckContext) -> Iterator[None]:
    try:
        yield
        check_nesting(context)
    except RecursionError:
        message = tr("This statement is nested too deeply, or has too many operators in a row. Split it up.")
        context.facts.diagnostics.clear()
        context.report(IbciCode.PAR_002, Span(context.chunk.indent, context.chunk.indent + 1), message)


def check_body(context: CheckContext, block: list[n.Statement]) -> None:
    """Checks the body of a module, a function or a handler."""
    for statement, following in zip_longest(block, block[1:]):
        if isinstance(statement, n.Intent) and statement.is_one_shot and not context.chunk.problems:
            if following is None:
                context.report(
                    IbciCode.SEM_060,
                    statement,
                    tr("No statement follows this one-shot intent. Add one, or use `@+`."),
                )
            elif isinstance(following, n.Intent) and following.is_one_shot:
                message = tr(
                    "A statement takes only one one-shot intent. Join the two on one line, or use `@+`."
                )
                context.report(IbciCode.SEM_060, following, message)
    _check_block(context, block)


def _check_block(context: CheckContext, block: list[n.Statement]) -> None:
    for statement in block:
        check_cancelled()
        _check(context, statement)


def _check(context: CheckContext, node: n.Statement) -> bool:
    """Says whether its value or header holds something that a handler could protect."""
    before = context.fallible_count
    match node:
        case n.Declare():
            check_declaration(context, node)
        case n.Assign():
            check_assignment(context, node)
        case n.Update():
            check_update(context, node)
        case n.Evaluate(value=value) | n.Raise(value=value) | n.Retry(hint=value) if value:
            infer(context, value)
        case n.Return():
            _check_return(context, node)
        case n.Jump(keyword=keyword) if keyword != "pass" and not context.scope.loop_depth:
            context.report(
                IbciCode.NOTHING_TO_LEAVE,
                node,
                tr("`{keyword}` is not inside a loop, so it fails when it runs.", keyword=keyword),
            )
        case n.Global():
            _check_global(context, node)
        case n.Intent():
            check_template(context, node.template)
        case n.Import() | n.FromImport() if context.chunk.indent or node not in context.chunk.statements:
            context.report(
                IbciCode.PAR_002,
                node,
                tr("An import is not allowed inside a block. Move it to the top of the file."),
            )
        case n.Definition():
            check_function(context, node, check_body)
        case n.Class():
            check_class(context, node, check_body)
        case n.For():
            return _check_for(context, node)
        case n.Clause():
            return _check_clause(context, node)
        case n.If() | n.Try():
            return sum(_check_clause(context, clause) for clause in node.clauses) > 0
        case n.Switch():
            infer(context, node.subject)
            return any(
                [
                    context.fallible_count > before,
                    *(_check_clause(context, clause) for clause in node.clauses),
                ]
            )
        case n.Protected():
            _check_protected(context, node)
            return True
        case n.Broken():
            with context.quietly():
                _check_block(context, node.body)
            return True
    return context.fallible_count > before


def _check_return(context: CheckContext, node: n.Return) -> None:
    scope = context.scope
    type_ = infer(context, node.value) if node.value else VOID
    expected = scope.result
    if isinstance(node.value, n.Behaviour):
        message = tr(
            "A behaviour cannot be returned directly. Cast it, as in `return ({expected}) @~ … ~`, or "
            "assign it first.",
            expected=expected or "str",
        )
        context.report(IbciCode.SEM_003, node.value, message)
        type_ = UNKNOWN
    scope.returns.append((node, type_))
    if scope.node is None:
        context.report(
            IbciCode.NOTHING_TO_LEAVE,
            Span(node.start, node.start + len("return")),
            tr("`return` is not inside a function, so it fails when it runs."),
        )
    elif (
        expected
        and node.value is None
        and not (is_dynamic(expected) or name_of(expected) in ("void", "None", "Optional"))
    ):
        context.report(
            IbciCode.SEM_003,
            node,
            tr("This function's result is `{expected}`. Give `return` a value.", expected=expected),
        )
    elif expected and node.value and not is_assignable(context.view, type_, expected):
        advice = (
            tr(" Remove the value, or change the `->`.")
            if expected in (VOID, NONE)
            else mismatch_advice(type_, expected)
        )
        context.report(
            IbciCode.SEM_003,
            node.value,
            tr(
                "This function's result is `{expected}`, but this is `{type}`.{advice}",
                expected=expected,
                type=type_,
                advice=advice,
            ),
        )


def _check_global(context: CheckContext, node: n.Global) -> None:
    if context.scope.node is None:
        context.report(
            IbciCode.SEM_004,
            node,
            tr("`global` belongs in a function. Here every name is global: remove it."),
        )
    for name in node.names:
        type_of_name(context, name)


def _bind(context: CheckContext, name: n.Name, type_: Type, is_loop: bool) -> None:
    existing = context.own_variable(name.text)
    if existing and existing.symbol.is_declared:
        if is_loop:
            context.report(
                IbciCode.SEM_002,
                name,
                tr(
                    "`{name}` is declared elsewhere, and a loop may not reuse it. Rename one.", name=name.text
                ),
            )
        context.note(name, existing)
    elif name.text:
        context.define(
            name, Symbol(name.text, "loop variable" if is_loop else "variable", type_, is_declared=False)
        )


def _check_for(context: CheckContext, node: n.For) -> bool:
    before = context.fallible_count
    if node.targets:
        item = loop_item(context, node.subject)
        for target, part in zip(
            node.targets, parts_of(item, len(node.targets)) if node.unpacks else [item], strict=True
        ):
            declared = resolve(context, target.type) if target.type else AUTO
            _bind(context, target.name, part if declared == AUTO else declared, is_loop=True)
    else:
        condition(context, node.subject)
    if node.filter:
        condition(context, node.filter)
    is_fallible = context.fallible_count > before
    _check_loop_body(context, node.body)
    return is_fallible


def _check_loop_body(context: CheckContext, body: list[n.Statement]) -> None:
    context.scope.loop_depth += 1
    _check_block(context, body)
    context.scope.loop_depth -= 1


def _caught_type(named: Type) -> Type:
    if isinstance(named, ClassOf):
        return named.instance
    if name_of(named) == "tuple":
        return EXCEPTION
    return UNKNOWN if named == UNKNOWN else ANY


def _check_handler(context: CheckContext, name: n.Name, type_: Type, body: list[n.Statement]) -> None:
    """A declared variable has the exception's type only in the handler."""
    existing = context.own_variable(name.text)
    declared = existing.symbol if existing and existing.symbol.is_declared else None
    if declared:
        context.define(name, replace(declared, type=type_))
    else:
        _bind(context, name, type_, is_loop=False)
    _check_block(context, body)
    if declared:
        context.define(name, declared)


def _check_clause(context: CheckContext, clause: n.Clause) -> bool:
    before = context.fallible_count
    if clause.value and clause.keyword in ("if", "elif", "while"):
        condition(context, clause.value)
    elif clause.value:
        caught = infer(context, clause.value)
        if clause.name:
            _check_handler(context, clause.name, _caught_type(caught), clause.body)
            return False
    is_fallible = context.fallible_count > before
    check = _check_loop_body if clause.keyword == "while" else _check_block
    check(context, clause.body)
    return is_fallible


def _check_protected(context: CheckContext, node: n.Protected) -> None:
    statement, handler = node.statement, node.handler
    is_fallible = _check(context, statement)
    if (
        not (is_fallible and isinstance(statement, (*_PROTECTABLE, n.Protected, n.Broken)))
        and not context.chunk.problems
    ):
        if isinstance(statement, n.If | n.Switch | n.For | n.Clause | n.Try):
            message = tr(
                "The statement before this handler has no model call in its header that could fail. "
                "For a call in its body, put the handler there, right after the call."
            )
        else:
            message = tr(
                "The statement before this handler has no model call that could fail. "
                "Put it right after the model call."
            )
        context.report(IbciCode.SEM_050, handler.keyword_span, message)
    context.scope.handlers.append(handler)
    check_body(context, handler.body)
    context.scope.handlers.pop()
