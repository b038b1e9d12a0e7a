"""The values that can be known without running anything."""

import operator
from collections import Counter
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any

from ...cancellation import check_cancelled
from ..catalogue.modules import MODULES
from ..catalogue.printing import cast_to_text
from ..checking.calls import builtin_name
from ..checking.context import Facts
from ..checking.scopes import Variable, assigned_names, bound_names, declared_names
from ..syntax import nodes as n
from ..types import FLOAT, INT, STR, Function, Instance, Symbol
from .known_values import Values

if TYPE_CHECKING:
    from ..modules.module import Module

MAX_LENGTH = 100_000
_MAX_INTEGER = 10**100
_ARITHMETIC: dict[str, Callable[[Any, Any], object]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "/": lambda left, right: (
        left // right if isinstance(left, int) and isinstance(right, int) else left / right
    ),
}
_CASTS: dict[object, Callable[[Any], object]] = {STR: cast_to_text, INT: int, FLOAT: float}
_ONLY_READ = (".print", ".len")


class NotKnown(Exception):
    pass


def key_of(variable: Variable) -> Hashable:
    return variable if variable.owner else variable.symbol.name


def called_builtin(facts: Facts, call: n.Call) -> str:
    callee = facts.types.get(call.callee)
    return builtin_name(callee) if isinstance(callee, Function) else ""


def _binary(left: Any, symbol: str, right: Any) -> object:
    if (
        symbol == "+"
        and isinstance(left, str)
        and isinstance(right, str)
        and len(left) + len(right) <= MAX_LENGTH
    ):
        return left + right
    if symbol in _ARITHMETIC and all(
        isinstance(side, int | float) and abs(side) < _MAX_INTEGER for side in (left, right)
    ):
        return _ARITHMETIC[symbol](left, right)
    raise NotKnown


class Evaluator:
    def __init__(self, module: "Module", facts: Facts, values: Values) -> None:
        self._module = module
        self._facts = facts
        self._values = values

    def value(self, node: n.Expression) -> object:
        """Raises NotKnown."""
        try:
            return self._value(node)
        except (ArithmeticError, LookupError, TypeError, ValueError, RecursionError):
            raise NotKnown from None

    def _value(self, node: n.Expression) -> Any:
        match node:
            case n.Constant():
                return node.value
            case n.Name():
                return self._values[key_of(self._facts.variables[node])]
            case n.Binary():
                return _binary(self._value(node.left), node.operator, self._value(node.right))
            case n.Unary(operator="-"):
                return -self._value(node.operand)
            case n.Cast():
                return _CASTS[self._facts.types[node]](self._value(node.operand))
            case n.ListOf():
                return [self._value(item) for item in node.items]
            case n.TupleOf():
                return tuple(self._value(item) for item in node.items)
            case n.DictOf():
                return dict(zip(map(self._value, node.keys), map(self._value, node.values), strict=True))
            case n.Subscript():
                return self._value(node.owner)[self._value(node.index)]
            case n.Call() if (selection := self._module.program.selection) is not None:
                if called_builtin(self._facts, node) == "editor.selection":
                    return selection
            case n.Attribute():
                return self._enum_member(self._facts.symbols[node.name])
        raise NotKnown

    def _enum_member(self, member: Symbol) -> object:
        owner = member.type
        if isinstance(owner, Instance) and member.origin == (owner.module, f"{owner.path}.{member.name}"):
            found = (
                self._module.program.definition(member.origin) if self._module.view.is_enum(owner) else None
            )
            if found and isinstance(found.node, n.Declare) and isinstance(found.node.value, n.Constant):
                return found.node.value.value
        raise NotKnown


class Usage:
    """How the variables of some statements are written and passed around."""

    def __init__(self) -> None:
        self.writes: Counter[Hashable] = Counter()
        self.volatile: set[Hashable] = set()
        """Another function than their own may change them at any call."""
        self.shared: set[Hashable] = set()
        """They are handed to code that could change a container in them, or call a function in them."""

    def add(self, other: "Usage") -> None:
        self.writes.update(other.writes)
        self.volatile |= other.volatile
        self.shared |= other.shared

    def scan(self, facts: Facts, root: n.Node) -> None:
        harmless: set[n.Node] = set()
        stack: list[tuple[n.Node, n.Node | None]] = [(root, None)]
        while stack:
            check_cancelled()
            node, owner = stack.pop()
            written = [*declared_names(node), *bound_names(node)] if isinstance(node, n.Statement) else []
            written += assigned_names(node.target) if isinstance(node, n.Update) else []
            if isinstance(node, n.Definition | n.Lambda):
                parameters = (facts.variables.get(typed.name) for typed in node.parameters)
                self.writes.update(map(key_of, filter(None, parameters)))
            for variable in filter(None, map(facts.variables.get, written)):
                self.writes[key_of(variable)] += 1
                if variable.owner is not owner:
                    self.volatile.add(key_of(variable))
            harmless.update(written if not isinstance(node, n.Update) else (), _only_read(facts, node))
            if isinstance(node, n.Name) and node not in harmless and node in facts.variables:
                self.shared.add(key_of(facts.variables[node]))
            inner = node if isinstance(node, n.Definition | n.Lambda) else owner
            stack += [(child, inner) for child in node.children()]


def _only_read(facts: Facts, node: n.Node) -> list[n.Node]:
    if isinstance(node, n.Template):
        return list(node.walk())
    if isinstance(node, n.Attribute) and facts.types.get(node.owner) == MODULES["ai"].type:
        return [node.owner]
    if not isinstance(node, n.Call):
        return []
    callee = facts.types.get(node.callee)
    only_reads = called_builtin(facts, node) in _ONLY_READ or (
        isinstance(callee, Function) and callee.kind == "llm"
    )
    return [node.callee, *(node.arguments if only_reads else [])]
