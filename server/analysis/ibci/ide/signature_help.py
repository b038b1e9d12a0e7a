"""The signature of the call that the cursor is in."""

from ...interface import Signature
from ..checking.arguments import positions_by_name
from ..checking.members import function_of
from ..modules.module import Module
from ..syntax import nodes as n
from .descriptions import documentation_of, signature_text


def signature_at(module: Module, offset: int) -> Signature | None:
    placed = module.placed_at(offset)
    if placed is None:
        return None
    offset -= placed.offset
    calls = [
        node
        for statement in placed.chunk.statements
        for node in statement.walk()
        if isinstance(node, n.Call) and node.opener < offset < node.end
    ]
    call = max(calls, key=lambda call: call.opener, default=None)
    function = (
        function_of(module.view, placed.facts.types[call.callee])
        if call and call.callee in placed.facts.types
        else None
    )
    if call is None or function is None:
        return None
    name = call.callee.name if isinstance(call.callee, n.Attribute) else call.callee
    symbol = placed.facts.symbols.get(name) if isinstance(name, n.Name) else None
    label = signature_text(symbol.name if symbol else "fn", function)
    active = commas = sum(separator < offset for separator in call.separators)
    if function.parameters and function.parameters[-1].repeats:
        active = min(active, len(function.parameters) - 1)
    for argument in call.named:
        if sum(separator < argument.start for separator in call.separators) == commas:
            active = positions_by_name(function).get(argument.name.text, len(function.parameters))
    return Signature(
        label,
        tuple(map(str, function.parameters)),
        active,
        documentation_of(module, symbol) if symbol else "",
    )
