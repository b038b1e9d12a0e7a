"""The checker's state while it checks one chunk, and its results."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ...diagnostics import Diagnostic, Severity
from ...messages import tr
from ...text import Span
from ..catalogue.builtins import BUILTINS, RESERVED_NAMES
from ..catalogue.modules import MODULES
from ..codes import IbciCode
from ..syntax import nodes as n
from ..syntax.chunks import Chunk
from ..types import Symbol, Type
from .environment import View
from .scopes import Scope, Variable


@dataclass
class Facts:
    diagnostics: list[Diagnostic] = field(default_factory=list)
    types: dict[n.Node, Type] = field(default_factory=dict)
    variables: dict[n.Name, Variable] = field(default_factory=dict)
    symbols: dict[n.Name, Symbol] = field(default_factory=dict)
    """The symbol of each name, including the names of members and types."""
    targets: dict[n.Behaviour, Type | None] = field(default_factory=dict)
    """The type that each reply is parsed as. It is None for plain text."""
    scopes: list[Scope] = field(default_factory=list)
    reaching: set[n.Node] = field(default_factory=set)
    """The behaviours and calls that may send or read the intents."""


@dataclass
class LongDefinitionFacts:
    """The result of checking a long class or function."""

    header: Facts
    body: list[Facts]
    """The facts of each chunk of the body."""
    conflicts: list[tuple[Chunk, list[Diagnostic]]]
    """The diagnostics that come from comparing chunks with each other."""


class CheckContext:
    def __init__(self, view: View, chunk: Chunk) -> None:
        self.view = view
        self.chunk = chunk
        self.facts = Facts()
        self.scope = Scope()
        self.fallible_count = 0
        """The number of operations so far that an `llmexcept` could protect."""
        self._is_quiet = False

    def is_broken_at(self, offset: int) -> bool:
        return any(line.touches(offset) for line in self.chunk.broken)

    def report(
        self,
        code: IbciCode,
        place: n.Node | Span,
        message: str,
        severity: Severity | None = None,
        write: str | None = None,
    ) -> None:
        span = place.span if isinstance(place, n.Node) else place
        if not self._is_quiet and not self.is_broken_at(span.start):
            self.facts.diagnostics.append(Diagnostic(code, span, message, severity or code.severity, write))

    @contextmanager
    def quietly(self) -> Iterator[None]:
        was_quiet, self._is_quiet = self._is_quiet, True
        try:
            yield
        finally:
            self._is_quiet = was_quiet

    @contextmanager
    def inside(self, scope: Scope) -> Iterator[None]:
        outer, self.scope = self.scope, scope
        self.facts.scopes.append(scope)
        try:
            yield
        finally:
            self.scope = outer

    def source(self, node: n.Node) -> str:
        text = node.span.of(self.chunk.text)
        return text if len(text) <= 40 and "\n" not in text else "…"

    def lookup(self, name: str) -> Variable | None:
        if local := self.scope.local(name):
            return local
        symbol = self.view.symbol(name)
        return Variable(symbol) if symbol else None

    def own_variable(self, name: str) -> Variable | None:
        """Returns the variable that an assignment to this name would change."""
        if self.scope.node and name not in self.scope.global_names:
            return self.scope.variables.get(name)
        symbol = self.view.own(name)
        return Variable(symbol) if symbol else None

    def belongs_to_handlers(self, variable: Variable) -> bool:
        if variable.owner:
            return self.scope.is_declared_in_handler(variable)
        return not self.view.get(("outside handlers", variable.symbol.name))

    def visible_names(self, near: str) -> list[str]:
        local = [name for scope in self.scope.outwards() for name in scope.variables]
        return [*local, *self.view.names_near(near), *BUILTINS, *MODULES]

    def note(self, name: n.Name, variable: Variable) -> None:
        self.facts.variables[name] = variable
        self.facts.symbols[name] = variable.symbol
        self.facts.types[name] = variable.symbol.type

    def define(self, name: n.Name, symbol: Symbol) -> None:
        """Binds a name in the current scope for the code that follows."""
        scope = self.scope
        if scope.node is None or symbol.name in scope.global_names:
            if self.view.own(symbol.name) != symbol:
                self.view.define(symbol)
            self.note(name, Variable(symbol))
            return
        variable = scope.variables.get(symbol.name) or Variable(symbol, scope.node, name, name.start)
        variable.symbol = symbol
        scope.variables[symbol.name] = variable
        self.note(name, variable)

    def declare(self, name: n.Name, symbol: Symbol) -> None:
        """Defines a name, and reports an error if the scope already declares it."""
        existing = self.own_variable(name.text)
        if existing and existing.owner:
            is_first = self.scope.first_declaration(existing) is name
        else:
            is_first = self.view.get(("first declaration", name.text)) in (name, None)
        if self.scope.node is None and name.text in RESERVED_NAMES:
            self.report(
                IbciCode.SEM_002, name, tr("`{name}` is built in. Choose another name.", name=name.text)
            )
        # Each handler may declare the same name for itself.
        elif existing and not is_first and not (self.scope.handlers and self.belongs_to_handlers(existing)):
            advice = (
                tr("To assign it, leave out the type. A block does not have its own scope.")
                if symbol.kind == "variable"
                else tr("Rename one.")
            )
            self.report(
                IbciCode.SEM_002,
                name,
                tr("`{name}` is already declared. {advice}", name=name.text, advice=advice),
            )
            self.note(name, existing)
            return
        self.define(name, symbol)

    def reach_model(self, site: n.Node) -> None:
        self.facts.reaching.add(site)
        self.scope.reaches_model = True
