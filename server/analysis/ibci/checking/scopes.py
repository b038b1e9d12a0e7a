"""Modules, functions and lambdas have scopes. A block does not have its own scope."""

from __future__ import annotations

from collections.abc import Iterator, MutableMapping, Set
from dataclasses import dataclass, field

from ..syntax import nodes as n
from ..types import Instance, Symbol, Type


@dataclass(eq=False)
class Variable:
    symbol: Symbol
    owner: n.Node | None = None
    """The function or lambda that owns it. It is None for a module's name or a built-in."""
    declared_at: n.Name | None = None
    visible_from: int = 0


@dataclass(eq=False)
class Scope:
    node: n.Node | None = None
    parent: Scope | None = None
    path: str = ""
    self_type: Instance | None = None
    result: Type | None = None
    """The type that `return` must give. It is None if the type is inferred."""
    variables: MutableMapping[str, Variable] = field(default_factory=dict)
    global_names: Set[str] = field(default_factory=set)
    returns: list[tuple[n.Return, Type]] = field(default_factory=list)
    loop_depth: int = 0
    handlers: list[n.Clause] = field(default_factory=list)
    handler_names: set[n.Name] = field(default_factory=set)
    """The places inside handlers that declare or bind a name."""
    reaches_model: bool = False

    def outwards(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope and scope.node:
            yield scope
            scope = scope.parent

    def local(self, name: str) -> Variable | None:
        for scope in self.outwards():
            if name in scope.global_names:
                return None
            if variable := scope.variables.get(name):
                return variable
        return None

    def first_declaration(self, variable: Variable) -> n.Name | None:
        return variable.declared_at

    def is_declared_in_handler(self, variable: Variable) -> bool:
        return variable.declared_at in self.handler_names

    def child_path(self, name: str) -> str:
        return f"{self.path}.{name}" if self.path else name


def declared_names(statement: n.Statement) -> list[n.Name]:
    if isinstance(statement, n.Declare):
        return [target.name for target in statement.targets if target.name.text]
    return [statement.name] if isinstance(statement, n.Definition | n.Class) and statement.name.text else []


def assigned_names(target: n.Expression) -> list[n.Name]:
    if isinstance(target, n.TupleOf):
        return [name for item in target.items for name in assigned_names(item)]
    return [target] if isinstance(target, n.Name) else []


def bound_names(statement: n.Statement) -> list[n.Name]:
    """Returns the names that a statement assigns without declaring them."""
    if isinstance(statement, n.For):
        return [target.name for target in statement.targets]
    if isinstance(statement, n.Clause) and statement.name:
        return [statement.name]
    return assigned_names(statement.target) if isinstance(statement, n.Assign) else []


def names_in_handlers(statements: list[n.Statement]) -> set[n.Name]:
    handlers = (statement.handler for statement in statements if isinstance(statement, n.Protected))
    inside = (statement for handler in handlers for statement in n.statements_in(handler.body))
    return {name for statement in inside for name in (*declared_names(statement), *bound_names(statement))}
