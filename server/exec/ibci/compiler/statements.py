"""Compiles blocks and control flow."""

import ast
from collections.abc import Callable
from dataclasses import replace

from ....analysis.ibci.syntax import nodes as n
from .building import (
    Block,
    assign,
    call,
    filled,
    finishing,
    first_of,
    load,
    negated,
    run,
    thunk,
    tree,
    tuple_of,
    variable,
    when,
)
from .definitions import define_class, define_function, import_names
from .expressions import comparison, test_of, text_of, value_of
from .hooks import hooked, hooked_items, is_hooked_before, line_hook
from .stores import assignment, store, unpack, update
from .unit import Repeat, Unit

Guard = Callable[[ast.expr], tuple[Block, ast.expr]]
"""Takes a loop's test. Returns the statements that evaluate it, and the expression for its value."""


def _unguarded(test: ast.expr) -> tuple[Block, ast.expr]:
    return [], test


def block_of(unit: Unit, statements: list[n.Statement]) -> Block:
    return [step for steps in _sequence(unit, statements) for step in steps]


def _sequence(unit: Unit, statements: list[n.Statement]) -> list[Block]:
    compiled: list[Block] = []
    for statement in reversed(statements):
        steps = _statement(unit, statement)
        if isinstance(statement, n.Intent) and statement.is_one_shot:
            steps += one_shot(unit, statement, compiled.pop() if compiled else [])
        compiled.append([unit.located(statement, step) for step in steps])
    return compiled[::-1]


def one_shot(unit: Unit, node: n.Intent, following: Block) -> Block:
    armed = unit.temporary()
    arm = assign(armed, call("live.arm", thunk(text_of(unit, node.template)), node.tag, node.operator))
    return [arm, finishing(following, [run("live.disarm", variable(armed))])]


def _optional(unit: Unit, node: n.Expression | None) -> ast.expr:
    return value_of(unit, node) if node else tree(None)


def _statement(unit: Unit, node: n.Statement, guard: Guard = _unguarded) -> Block:
    hook = line_hook(unit, node) if unit.debug and is_hooked_before(node) else []
    return hook + _steps(unit, node, guard)


def _clause_test(unit: Unit, clause: n.Clause) -> ast.expr | None:
    return hooked(unit, clause, test_of(unit, clause.value)) if clause.value else None


def _steps(unit: Unit, node: n.Statement, guard: Guard) -> Block:
    match node:
        case n.Declare() | n.Assign():
            return assignment(unit, node)
        case n.Update():
            return update(unit, node)
        case n.Evaluate():
            return [ast.Expr(value_of(unit, node.value))]
        case n.Return() if unit.frame.node is None:
            return [run("misplaced", "return")]
        case n.Return():
            return [ast.Return(_optional(unit, node.value))]
        case n.Raise():
            return [ast.Raise(call("Raised", _optional(unit, node.value)))]
        case n.Jump(keyword="break" | "continue"):
            return [_jump(unit, node.keyword)]
        case n.Retry():
            return [
                run(
                    f"{unit.frame.protection or 'handlers'}.retry",
                    value_of(unit, node.hint) if node.hint else "",
                )
            ]
        case n.Intent(operator="@+"):
            return [run("live.push", thunk(text_of(unit, node.template)), node.tag)]
        case n.Intent(operator="@-"):
            return [run("live.remove", node.tag, text_of(unit, node.template))]
        case n.Jump() | n.Global() | n.Intent():
            return []
        case n.Import() | n.FromImport():
            return import_names(unit, node)
        case n.Definition():
            return define_function(unit, node, block_of)
        case n.Class():
            return define_class(unit, node, block_of)
        case n.If():
            return first_of([(_clause_test(unit, one), block_of(unit, one.body)) for one in node.clauses])
        case n.Switch():
            return _switch(unit, node)
        case n.Try():
            return _try(unit, node)
        case n.Clause(value=n.Expression() as condition):
            return _while(unit, node, [condition], guard)
        case n.For(targets=[]):
            return _while(unit, node, [node.subject, *([node.filter] if node.filter else [])], guard)
        case n.For():
            return _for(unit, node, guard)
        case n.Protected():
            return _protected(unit, node)
    raise AssertionError(f"A checked program cannot contain a {type(node).__name__}.")


def _switch(unit: Unit, node: n.Switch) -> Block:
    subject = unit.temporary()

    def test(case: n.Expression) -> ast.expr:
        return unit.located(case, comparison(unit, variable(subject), "==", value_of(unit, case), case))

    arms = [
        (test(clause.value) if clause.value else None, block_of(unit, clause.body)) for clause in node.clauses
    ]
    return [assign(subject, value_of(unit, node.subject)), *first_of(arms)]


def _try(unit: Unit, node: n.Try) -> Block:
    error, value = unit.temporary(), unit.temporary()
    parts: dict[str, Block] = {}
    arms: list[tuple[ast.expr | None, Block]] = []
    for clause in node.clauses:
        body = filled(block_of(unit, clause.body))
        if clause.keyword != "except":
            parts[clause.keyword] = body
            continue
        binding = [assign(unit.stored_name(clause.name), variable(value))] if clause.name else []
        arms.append(
            (
                call("matches", variable(value), value_of(unit, clause.value)) if clause.value else None,
                binding + body,
            )
        )
    choice = [assign(value, call("caught", variable(error))), *first_of([*arms, (None, [ast.Raise()])])]
    handler = ast.ExceptHandler(load("Exception"), error, choice)
    return [ast.Try(parts["try"], [handler], parts.get("else", []), parts.get("finally", []))]


def _loop_body(unit: Unit, statements: list[n.Statement]) -> Block:
    unit.frame.enclosing.append(None)
    body = block_of(unit, statements)
    unit.frame.enclosing.pop()
    return filled(body)


def _unless(unit: Unit, condition: n.Expression, jump: ast.stmt, guard: Guard) -> Block:
    steps, test = guard(test_of(unit, condition))
    return [*steps, when(negated(test), [jump])]


def _while(unit: Unit, node: n.Clause | n.For, conditions: list[n.Expression], guard: Guard) -> Block:
    tests = [step for one in conditions for step in _unless(unit, one, ast.Break(), guard)]
    return [ast.While(tree(True), line_hook(unit, node) + tests + _loop_body(unit, node.body), [])]


def _items(unit: Unit, node: n.Expression) -> ast.expr:
    match node:
        case n.Call(callee=n.Name(text="range") as callee, named=[]) if (
            found := unit.variable_of(callee)
        ) and not found.owner:
            return call("number_range", *(value_of(unit, bound) for bound in node.arguments))
    return call("items_of", value_of(unit, node))


def _for(unit: Unit, node: n.For, guard: Guard) -> Block:
    item = unit.temporary()
    start = (
        unpack(unit, [*node.targets], variable(item))
        if node.unpacks
        else store(unit, node.targets[0], variable(item))
    )
    if node.filter:
        start += _unless(unit, node.filter, ast.Continue(), guard)
    items = hooked_items(unit, node, _items(unit, node.subject))
    return [ast.For(ast.Name(item, ast.Store()), items, start + _loop_body(unit, node.body), [])]


def _jump(unit: Unit, keyword: str) -> ast.stmt:
    enclosing = unit.frame.enclosing
    if None not in enclosing:
        return run("misplaced", keyword)
    if repeat := enclosing[-1]:
        repeat.jumps.add(keyword)
        return ast.Raise(load(keyword.title()))
    return ast.Break() if keyword == "break" else ast.Continue()


def _scope(unit: Unit) -> ast.expr:
    """Builds the object that a checkpoint uses to read and restore the current scope's variables."""
    owner = unit.frame.node
    if owner is None:
        return call("globals")
    scope = next(scope for scope in unit.placed.scopes if scope.node is owner)
    return thunk(tuple_of(variable(unit.local_name(owner, name)) for name in scope.variables))


def _attempts(unit: Unit, node: n.Protected, attempt: Block) -> ast.stmt:
    protection = unit.temporary()
    with unit.inside(replace(unit.frame, protection=protection)):
        handler = block_of(unit, node.handler.body)
    attempts = call(
        "handlers.protect", _scope(unit), unit.line(node.statement), type(node.statement).__name__.lower()
    )
    body = [
        ast.With([ast.withitem(variable(protection))], filled(attempt)),
        when(negated(load(f"{protection}.failure")), [ast.Break()]),
        *handler,
    ]
    return ast.For(ast.Name(protection, ast.Store()), attempts, body, [])


def _protected(unit: Unit, node: n.Protected) -> Block:
    def guard(test: ast.expr) -> tuple[Block, ast.expr]:
        """If a loop's test fails, only the test is repeated."""
        held = unit.temporary()
        return [_attempts(unit, node, [assign(held, test)])], variable(held)

    unit.protections[f"line {unit.line(node.statement)}"] = f"line {unit.line(node.handler)}"
    repeat = Repeat()
    unit.frame.enclosing.append(repeat)
    loop = _attempts(unit, node, _statement(unit, node.statement, guard))
    unit.frame.enclosing.pop()
    jumps = [
        ast.ExceptHandler(load(keyword.title()), None, [_jump(unit, keyword)])
        for keyword in sorted(repeat.jumps)
    ]
    return [ast.Try([loop], jumps, [], []) if jumps else loop]
