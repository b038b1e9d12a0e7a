"""An index of one chunk for previews: its calls, and how it uses variables. It is cached with the chunk."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field

from ...cancellation import check_cancelled
from ..catalogue.modules import MODULES
from ..checking.context import Facts
from ..checking.scopes import assigned_names, bound_names, declared_names
from ..modules.placed import Placed
from ..syntax import nodes as n
from ..types import DATA_KINDS, Function, Instance
from .constants import called_builtin, key_of
from .states import RETRY_HINT, SELECTION, SETTINGS

Owner = n.Definition | n.Lambda | None
"""The function or lambda that some code belongs to. It is None for the module's own statements."""

_READ_ONLY_BUILTINS = (".print", ".len")


@dataclass
class ChunkSummary:
    facts: Facts
    owners: dict[n.Node, Owner] = field(default_factory=dict)
    """The owner of each behaviour, call, definition, lambda and `retry`."""
    lambda_names: dict[n.Lambda, n.Name] = field(default_factory=dict)
    """The variable that each lambda is declared into."""
    calls: list[tuple[Hashable, n.Call]] = field(default_factory=list)
    """Each call is listed under the key of the variable that it calls, and under the function's origin."""
    builtins: list[tuple[str, n.Call | n.Retry]] = field(default_factory=list)
    """The calls of built-ins, and each `retry` outside a handler."""
    protected: dict[n.Clause, n.Statement] = field(default_factory=dict)
    """The statement that each handler protects."""
    keys: dict[Owner, set[Hashable]] = field(default_factory=lambda: defaultdict(set))
    """The variables and settings that each owner's code may read or change."""
    writes: list[Hashable] = field(default_factory=list)
    """The key of the variable, once for each place that assigns it."""
    volatile: set[Hashable] = field(default_factory=set)
    """The variables that are assigned outside their own function, so any call may change them."""
    escaping: set[Hashable] = field(default_factory=set)
    """The variables that are passed to code which may change a container or call a function in them."""
    assigned_members: set[str] = field(default_factory=set)
    """Each `x` in `a.x = …`, where `a` may be a module."""
    escaping_members: set[str] = field(default_factory=set)
    """Each `x` in an `a.x` that escapes like a variable, where `a` may be a module."""
    field_defaults: set[n.Node] = field(default_factory=set)
    """The nodes in the defaults of fields. They run whenever an object is made."""
    reads_enum: bool = False
    """Whether a value may depend on the definition of an enum, which is in another chunk."""


def _only_read(facts: Facts, node: n.Node) -> list[n.Node]:
    """Returns the nodes below `node` whose values it uses without keeping or changing them."""
    if isinstance(node, n.Template):
        return list(node.walk())
    if not isinstance(node, n.Call):
        return []
    if isinstance(node.callee, n.Attribute) and facts.types.get(node.callee.owner) == MODULES["ai"].type:
        return [node.callee, node.callee.owner]
    callee = facts.types.get(node.callee)
    only_reads = called_builtin(facts, node) in _READ_ONLY_BUILTINS or (
        isinstance(callee, Function) and callee.kind == "llm"
    )
    return [node.callee, *(node.values if only_reads else [])]


def _places(target: n.Expression) -> list[n.Expression]:
    return (
        [one for item in target.items for one in _places(item)] if isinstance(target, n.TupleOf) else [target]
    )


class _Summariser:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self.summary = ChunkSummary(facts)
        self._not_escaping: set[n.Node] = set()

    def read(self, statements: list[n.Statement], outermost: Owner) -> None:
        stack: list[tuple[n.Node, Owner, bool]] = [(node, outermost, False) for node in statements]
        while stack:
            check_cancelled()
            node, owner, is_in_handler = stack.pop()
            if isinstance(node, n.Name):
                self._note_name(node, owner)
                continue
            self._note_writes(node, owner)
            self._note_node(node, owner, is_in_handler)
            inner = node if isinstance(node, n.Definition | n.Lambda) else owner
            protected = self.summary.protected
            stack += [(child, inner, is_in_handler or child in protected) for child in node.children()]

    def note_members(self, body: list[n.Statement]) -> None:
        for member in body:
            if not isinstance(member, n.Definition):
                self.summary.field_defaults.update(member.walk())

    def _note_name(self, name: n.Name, owner: Owner) -> None:
        if variable := self._facts.variables.get(name):
            if variable.symbol.kind in DATA_KINDS:
                self.summary.keys[owner].add(key_of(variable))
            if name not in self._not_escaping:
                self.summary.escaping.add(key_of(variable))

    def _may_be_in_module(self, node: n.Attribute) -> bool:
        owner = self._facts.types.get(node.owner)
        return not (isinstance(owner, Instance) and node.name in self._facts.symbols)

    def _note_writes(self, node: n.Node, owner: Owner) -> None:
        facts, summary = self._facts, self.summary
        written = [*declared_names(node), *bound_names(node)] if isinstance(node, n.Statement) else []
        self._not_escaping.update(written, _only_read(facts, node))
        written += assigned_names(node.target) if isinstance(node, n.Update) else []
        for variable in filter(None, map(facts.variables.get, written)):
            summary.writes.append(key_of(variable))
            if variable.owner is not owner:
                summary.volatile.add(key_of(variable))
        if isinstance(node, n.Definition | n.Lambda):
            parameters = (facts.variables.get(typed.name) for typed in node.parameters)
            summary.writes += map(key_of, filter(None, parameters))
        for place in _places(node.target) if isinstance(node, n.Assign | n.Update) else ():
            if isinstance(place, n.Attribute) and self._may_be_in_module(place):
                summary.assigned_members.add(place.name.text)

    def _note_node(self, node: n.Node, owner: Owner, is_in_handler: bool) -> None:
        facts, summary = self._facts, self.summary
        if isinstance(node, n.Behaviour | n.Call | n.Definition | n.Lambda | n.Retry):
            summary.owners[node] = owner
        if node in facts.reaching or isinstance(node, n.Retry):
            summary.keys[owner].add(RETRY_HINT)
        match node:
            case n.Call():
                self._note_call(node, owner)
            case n.Attribute() if self._may_be_in_module(node) and node not in self._not_escaping:
                summary.escaping_members.add(node.name.text)
            case n.Retry() if not is_in_handler:
                summary.builtins.append((RETRY_HINT, node))
            case n.Declare(value=n.Lambda() as function):
                summary.lambda_names[function] = node.targets[0].name
            case n.Class():
                self.note_members(node.body)
            case n.Protected():
                summary.protected[node.handler] = node.statement
        if isinstance(node, n.Attribute) and (member := facts.symbols.get(node.name)):
            summary.reads_enum |= isinstance(member.type, Instance)

    def _note_call(self, call: n.Call, owner: Owner) -> None:
        facts, summary = self._facts, self.summary
        if name := called_builtin(facts, call):
            summary.builtins.append((name, call))
            if name in (*SETTINGS, SELECTION):
                summary.keys[owner].add(name)
        elif origin := getattr(facts.types.get(call.callee), "origin", None):
            summary.calls.append((origin, call))
        if isinstance(call.callee, n.Name) and (variable := facts.variables.get(call.callee)):
            summary.calls.append((key_of(variable), call))


def summary_of(placed: Placed) -> ChunkSummary:
    check_cancelled()
    cached: ChunkSummary | None = placed.chunk.memos.get("summary")
    if cached and cached.facts is placed.facts:
        return cached
    summariser = _Summariser(placed.facts)
    definition = placed.long_definition if placed.header else None
    if isinstance(definition, n.Class):
        summariser.note_members(placed.chunk.statements)
    summariser.read(placed.chunk.statements, definition if isinstance(definition, n.Func) else None)
    placed.chunk.memos["summary"] = summariser.summary
    return summariser.summary
