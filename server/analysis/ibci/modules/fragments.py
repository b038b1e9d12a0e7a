"""Checks an expression or a prompt's text that is not in a module, as if it stood in one of its scopes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from ...diagnostics import errors_in
from ...errors import IntentlyError
from ...messages import tr
from ..checking.context import CheckContext
from ..checking.expressions import check_template, infer
from ..checking.scopes import Scope, Variable
from ..checking.statements import reporting_deep_nesting
from ..syntax import nodes as n
from ..syntax.chunks import Chunk, chunks_of
from ..types import ANY, ClassOf, ModuleType, Symbol
from .module import Module
from .passes import KEYWORD_TYPES
from .placed import Placed
from .program import normalised


@dataclass(frozen=True)
class Fragment:
    module: Module
    placed: Placed
    node: n.Expression | n.Template
    owner: n.Node
    """It stands for the function that owns the local variables."""
    local_names: list[str]


def _at_any_time(symbol: Symbol) -> Symbol:
    """The checker knows only the last type of a variable that has no declaration."""
    return symbol if symbol.is_declared else replace(symbol, type=ANY)


def checked_fragment(
    module: Module, chunk: Chunk, node: n.Expression | n.Template, local_symbols: Mapping[str, Symbol]
) -> Fragment:
    """Raises IntentlyError with the first error."""
    context, owner = CheckContext(module.view, chunk), n.Node(0, 0)
    for name in node.walk():
        if isinstance(name, n.Name) and (symbol := context.view.own(name.text)):
            context.view.define(_at_any_time(symbol))
    variables = {name: Variable(_at_any_time(symbol), owner) for name, symbol in local_symbols.items()}
    with reporting_deep_nesting(context), context.inside(Scope(owner, context.scope, variables=variables)):
        if isinstance(node, n.Template):
            check_template(context, node)
        else:
            infer(context, node)
    if errors := errors_in(context.facts.diagnostics):
        raise IntentlyError(errors[0].message)
    placed = Placed(0, chunk)
    placed.facts = context.facts
    return Fragment(module, placed, node, owner, list(local_symbols))


def checked_expression(module: Module, text: str, local_symbols: Mapping[str, Symbol]) -> Fragment:
    """Raises IntentlyError with the first error."""

    def is_type(dotted: str) -> bool:
        first, *rest = dotted.split(".")
        symbol = local_symbols.get(first) or module.view.symbol(first)
        for name in rest:
            owner = symbol and symbol.type
            symbol = module.view.export(owner.key, name) if isinstance(owner, ModuleType) else None
        return dotted in KEYWORD_TYPES or (symbol is not None and isinstance(symbol.type, ClassOf))

    chunks = [chunk for _, chunk in chunks_of(normalised(text).strip(), is_type)]
    if errors := errors_in(problem for chunk in chunks for problem in chunk.problems):
        raise IntentlyError(errors[0].message)
    match [statement for chunk in chunks for statement in chunk.statements]:
        case [n.Evaluate(value=node)]:
            return checked_fragment(module, chunks[0], node, local_symbols)
    raise IntentlyError(tr("The debugger only looks. Write one expression, such as `len(items) > 0`."))
