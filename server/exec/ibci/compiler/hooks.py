"""The calls that let a debugger stop at a line. Code for a run without the debugger has none of them."""

import ast
from collections.abc import Iterator

from ....analysis.ibci.modules.module import Module
from ....analysis.ibci.modules.placed import Placed
from ....analysis.ibci.syntax import nodes as n
from ....analysis.ibci.types import Symbol
from .building import Block, call
from .unit import DebugInfo, Unit

_SIMPLE = (
    n.Declare, n.Assign, n.Update, n.Evaluate, n.Return, n.Raise, n.Jump, n.Retry, n.Intent, n.Import,
    n.FromImport,
)  # fmt: skip


def is_hooked_before(node: n.Node) -> bool:
    """The other hooks are at each test of an `if` or a loop, and at each call of a lambda or an `llm`."""
    return isinstance(node, (*_SIMPLE, n.Switch)) or (isinstance(node, n.For) and bool(node.targets))


def _has_hooks(unit: Unit) -> bool:
    return unit.debug is not None and unit.debug.has_line_hooks


def _hook(unit: Unit, node: n.Node) -> ast.expr:
    return unit.located(node, call("at_line", unit.module.key, unit.line(node)))


def line_hook(unit: Unit, node: n.Node) -> Block:
    return [ast.Expr(_hook(unit, node))] if _has_hooks(unit) else []


def hooked(unit: Unit, node: n.Node, value: ast.expr) -> ast.expr:
    return ast.BoolOp(ast.Or(), [_hook(unit, node), value]) if _has_hooks(unit) else value


def hooked_items(unit: Unit, node: n.For, items: ast.expr) -> ast.expr:
    """The loop comes back to its first line after each item."""
    return call("at_each", items, unit.module.key, unit.line(node)) if _has_hooks(unit) else items


def prompts_in(module: Module) -> list[tuple[Placed, n.Behaviour | n.Llm]]:
    return [(placed, node) for placed, node in module.walk() if isinstance(node, n.Behaviour | n.Llm)]


def prompt_number(unit: Unit, node: n.Behaviour | n.Llm) -> list[int]:
    return [unit.debug.prompts[node]] if unit.debug else []


def note_variables(unit: Unit, debug: DebugInfo) -> None:
    for placed in unit.module.placed:
        for scope in placed.facts.scopes:
            if scope.node and scope.self_type:
                receiver = Symbol("self", "parameter", scope.self_type)
                debug.symbols[unit.local_name(scope.node, "self")] = receiver
        for name, found in placed.facts.variables.items():
            if found.owner:
                debug.symbols[unit.local_name(found.owner, name.text)] = found.symbol


def _hooked_nodes(module: Module) -> Iterator[tuple[Placed, n.Node]]:
    # The fields of a class are not statements that run.
    fields: set[n.Node] = set()
    for placed, node in module.walk():
        if isinstance(node, n.Class):
            members = (one for _, part in placed.body_of(node) for one in n.statements_in(part))
            fields.update(one for one in members if not isinstance(one, n.Llm))
        is_test = isinstance(node, n.Clause) and node.keyword in ("if", "elif", "while")
        is_hooked = is_test or is_hooked_before(node) or isinstance(node, n.For | n.Lambda | n.Llm)
        if is_hooked and node not in fields:
            yield placed, node


def stop_line(module: Module, line: int) -> int | None:
    """Returns the line at which a breakpoint stops: that of the statement around it, or of the next one."""
    around, following = None, None
    for placed, node in _hooked_nodes(module):
        first = module.line_of(placed.offset + node.start)
        if first >= line:
            following = min(first, following or first)
        elif isinstance(node, (*_SIMPLE, n.Llm)) and module.line_of(placed.end_of(node)) >= line:
            around = first
    return following if following == line else around or following
