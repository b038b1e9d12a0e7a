"""The values that can be known without running anything."""

import operator
from collections.abc import Callable, Hashable
from typing import Any

from ...cancellation import check_cancelled
from ..catalogue.printing import cast_to_text
from ..checking.calls import builtin_name
from ..checking.context import Facts
from ..checking.scopes import Variable
from ..modules.module import Module
from ..syntax import nodes as n
from ..types import FLOAT, INT, STR, Function, Instance, Symbol
from .known_values import Values
from .states import SELECTION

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


class NotKnown(Exception):
    pass


def key_of(variable: Variable) -> Hashable:
    return (variable.owner, variable.symbol.name) if variable.owner else variable.symbol.name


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
    def __init__(self, module: Module, facts: Facts, values: Values) -> None:
        self._module = module
        self._facts = facts
        self._values = values

    def value(self, node: n.Expression) -> object:
        """Returns the value of an expression, or raises `NotKnown`."""
        try:
            return self._value(node)
        except (ArithmeticError, LookupError, TypeError, ValueError, RecursionError):
            raise NotKnown from None

    def _value(self, node: n.Expression) -> Any:
        check_cancelled()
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
            case n.Call() if called_builtin(self._facts, node) == SELECTION:
                return self._values[SELECTION]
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
