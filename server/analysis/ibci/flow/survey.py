"""What one walk over a top-level statement finds for previews. It is kept while its facts hold."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from ...cancellation import check_cancelled
from ..checking.context import Facts
from ..modules.module import Placed
from ..syntax import nodes as n
from .constants import Usage, called_builtin, key_of
from .states import RETRY_HINT

Unit = n.Definition | n.Lambda | None
"""Code that runs as one: a function, a lambda, or with None the module's own statements."""


@dataclass
class Survey:
    facts: Facts
    usage: Usage = field(default_factory=Usage)
    units: dict[n.Node, Unit] = field(default_factory=dict)
    """What each behaviour, call, definition, lambda and `retry` belongs to."""
    names: dict[n.Lambda, n.Name] = field(default_factory=dict)
    """The variable that a lambda is declared into."""
    calls: list[tuple[Hashable, n.Call]] = field(default_factory=list)
    """Under the key of the variable that is called, and under the origin of the function."""
    builtins: list[tuple[str, n.Call | n.Retry]] = field(default_factory=list)
    """The calls of built-ins, and each `retry` outside a handler."""
    protected: dict[n.Clause, n.Statement] = field(default_factory=dict)

    def note_call(self, call: n.Call) -> None:
        variable = self.facts.variables.get(call.callee) if isinstance(call.callee, n.Name) else None
        if name := called_builtin(self.facts, call):
            self.builtins.append((name, call))
        elif origin := getattr(self.facts.types.get(call.callee), "origin", None):
            self.calls.append((origin, call))
        if variable:
            self.calls.append((key_of(variable), call))


def survey_of(placed: Placed) -> Survey:
    check_cancelled()
    kept = placed.chunk.memos.get("survey")
    if isinstance(kept, Survey) and kept.facts is placed.facts:
        return kept
    survey = Survey(placed.facts)
    for statement in placed.chunk.statements:
        survey.usage.scan(placed.facts, statement)
    stack: list[tuple[n.Node, Unit, bool]] = [(node, None, False) for node in placed.chunk.statements]
    while stack:
        check_cancelled()
        node, unit, is_in_handler = stack.pop()
        if isinstance(node, n.Behaviour | n.Call | n.Definition | n.Lambda | n.Retry):
            survey.units[node] = unit
        match node:
            case n.Call():
                survey.note_call(node)
            case n.Retry() if not is_in_handler:
                survey.builtins.append((RETRY_HINT, node))
            case n.Declare(value=n.Lambda() as function):
                survey.names[function] = node.targets[0].name
            case n.Protected():
                survey.protected[node.handler] = node.statement
        inner = node if isinstance(node, n.Definition | n.Lambda) else unit
        stack += [(child, inner, is_in_handler or child in survey.protected) for child in node.children()]
    placed.chunk.memos["survey"] = survey
    return survey
