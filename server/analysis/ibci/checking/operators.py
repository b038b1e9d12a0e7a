"""The result types of operators and subscripts. None means that the operands do not fit."""

from ..catalogue.builtins import OPERATOR_METHODS, UNARY_METHODS
from ..types import (
    ANY,
    BOOL,
    FLOAT,
    INT,
    STR,
    UNKNOWN,
    Builtin,
    ClassOf,
    Function,
    Instance,
    Type,
    element_of,
    is_dynamic,
    name_of,
    value_of,
)
from .environment import View

_BITWISE = ("&", "|", "^", "<<", ">>")
_NUMBERS = ("int", "float", "bool")


def method_result(view: View, owner: Instance, name: str) -> Type | None:
    method = view.member(owner, name)
    if method is None:
        return UNKNOWN if view.is_open(owner) else None
    return (
        method.type.result
        if isinstance(method.type, Function) and not is_dynamic(method.type.result)
        else ANY
    )


def _dynamic(*operands: Type) -> Type | None:
    if UNKNOWN in operands:
        return UNKNOWN
    return ANY if any(map(is_dynamic, operands)) else None


def binary_result(view: View, left: Type, operator: str, right: Type) -> Type | None:
    if isinstance(left, Instance):
        return method_result(view, left, OPERATOR_METHODS[operator])
    if dynamic := _dynamic(left, right):
        # Adding any value to text or a list either gives the same type or fails.
        return left if operator == "+" and name_of(left) in ("str", "list") else dynamic
    kinds = name_of(left), name_of(right)
    if kinds[0] in _NUMBERS and kinds[1] in _NUMBERS:
        if "float" in kinds:
            return None if operator in _BITWISE else FLOAT
        return BOOL if kinds == ("bool", "bool") and operator in ("&", "|", "^") else INT
    if kinds[0] in ("str", "list") and (
        (operator == "+" and kinds[0] == kinds[1]) or (operator == "*" and right in (INT, BOOL))
    ):
        return left
    return right if operator == "*" and left == INT and kinds[1] in ("str", "list") else None


def unary_result(view: View, operator: str, operand: Type) -> Type | None:
    if operator == "not":
        return BOOL
    if isinstance(operand, Instance):
        return method_result(view, operand, UNARY_METHODS[operator])
    if operand in (INT, BOOL):
        return INT
    return FLOAT if operand == FLOAT and operator == "-" else _dynamic(operand)


def can_compare(view: View, left: Type, operator: str, right: Type) -> bool:
    if operator in ("==", "!=", "is", "is not") or _dynamic(left, right):
        return True
    if operator in ("in", "not in"):
        if isinstance(right, Instance):
            return method_result(view, right, "__contains__") is not None
        return name_of(right) in ("list", "tuple", "dict") or (
            right == STR and (left == STR or isinstance(left, Instance))
        )
    if isinstance(left, Instance):
        return view.is_enum(left) or method_result(view, left, OPERATOR_METHODS[operator]) is not None
    return (name_of(left) in _NUMBERS and name_of(right) in _NUMBERS) or left == right == STR


def subscript_result(view: View, owner: Type, position: int | None) -> Type | None:
    """`position` is the index if that is a literal."""
    if isinstance(owner, Instance):
        return method_result(view, owner, "__getitem__")
    if not isinstance(owner, Builtin):
        return None
    if owner.name == "tuple" and position is not None and len(owner.arguments) > 1:
        return owner.arguments[position] if -len(owner.arguments) <= position < len(owner.arguments) else ANY
    if owner.name == "dict":
        return value_of(owner)
    return element_of(owner) if owner.name in ("str", "list", "tuple") else _dynamic(owner)


def item_of(view: View, subject: Type) -> Type | None:
    """Returns the type of the items in a loop over this type."""
    if isinstance(subject, ClassOf) and isinstance(subject.instance, Instance):
        return subject.instance if view.is_enum(subject.instance) else None
    if isinstance(subject, Instance):
        items = method_result(view, subject, "__iter__")
        return items and element_of(items)
    return element_of(subject) if name_of(subject) in ("str", "list", "tuple", "dict") else _dynamic(subject)
