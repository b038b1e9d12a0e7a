"""Operators, casts and checks, where the language differs from Python."""

import operator
from collections.abc import Callable
from copy import deepcopy
from typing import Any, NoReturn

from .....analysis.ibci.catalogue.printing import cast_to_text, printed
from .....analysis.messages import tr
from .....analysis.text import quoted
from ...faults import Fault
from .exceptions import EXCEPTION, is_exception
from .objects import MISSING, UNCERTAIN, Class, Instance, Shared, settled, truth, type_name

MAX_RANGE = 100_000_000
_FALSE_WORDS = ("false", "0", "no", "none", "")
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class BuiltinType(Shared):
    """A built-in type used as a value."""

    def __init__(self, name: str, casts: "Casts") -> None:
        self.name = name
        self._casts = casts

    def __call__(self, value: object = None, *_: object) -> object:
        return printed(value) if self.name == "str" else self._casts.cast(value, self)

    def __repr__(self) -> str:
        return f"<Class {self.name}>"


class Casts:
    def __init__(self, fail: Callable[[str, str], None]) -> None:
        """`fail` is called for a text that is not a number. It raises if a handler is active."""
        self._fail = fail

    def to_int(self, value: Any) -> object:
        return value if type(value) is int else self._number(int, value)

    def to_float(self, value: Any) -> object:
        return self._number(float, value)

    def _number(self, kind: type[int] | type[float], value: Any) -> object:
        if not isinstance(value, int | float | str | None):
            return _unchanged(value, kind.__name__)
        try:
            return kind(0 if value is None else value)
        except (ValueError, OverflowError):
            message = tr(
                "{value} cannot be cast to `{target}`.", value=quoted(str(value), 60), target=kind.__name__
            )
        if isinstance(value, str):
            self._fail(message, value)
        raise Fault(message)

    def cast(self, value: object, target: object) -> object:
        if isinstance(target, Class):
            return value if isinstance(value, target.instances) else _unchanged(value, target.name)
        match target.name if isinstance(target, BuiltinType) else target:
            case "int":
                return self.to_int(value)
            case "float":
                return self.to_float(value)
            case "str":
                return to_str(value)
            case "bool":
                return value.strip().lower() not in _FALSE_WORDS if isinstance(value, str) else truth(value)
            case "list" if isinstance(value, tuple):
                return list(value)
            case "list" | "dict" | "tuple" as name:
                return _unchanged(value, name)
        return value


def _unchanged(value: object, target: str) -> object:
    if isinstance(value, Instance):
        raise Fault(
            tr(
                "An object of `{kind}` cannot be cast to `{target}`.",
                kind=type_name(value),
                target=target,
            )
        )
    return value


def to_str(value: Any) -> str:
    if type(value) is int or type(value) is str:
        return str(value)
    if is_exception(value) and not value.method("__to_prompt__"):
        return printed(value.m_message)
    return cast_to_text(value)


def check_store(value: object, wanted: str, name: str) -> None:
    """Checks an assignment. It is called only if the value's type is not exactly the variable's type."""
    if value is not UNCERTAIN and not (wanted == "int" and type(value) is bool):
        raise Fault(
            tr(
                "`{name}` is `{wanted}`, but this value is `{kind}`. "
                "Cast it, or declare `{name}` as `any`. [RUN_002]",
                name=name,
                wanted=wanted,
                kind=type_name(value),
            )
        )


def not_given(name: str) -> NoReturn:
    raise Fault(tr("`{name}` has no value. Pass that argument, or assign it first.", name=name))


def misplaced(keyword: str) -> NoReturn:
    if keyword == "return":
        raise Fault(tr("`return` is not inside a function. Remove it."))
    raise Fault(tr("`{keyword}` is not inside a loop. Remove it.", keyword=keyword))


def _unfit(symbol: str, left: object, right: object) -> Fault:
    return Fault(
        tr(
            "`{symbol}` does not work on `{left}` and `{right}`.",
            symbol=symbol,
            left=type_name(left),
            right=type_name(right),
        )
    )


def divide(left: Any, right: Any) -> Any:
    return left // right if isinstance(left, int) and isinstance(right, int) else left / right


def remainder(left: Any, right: Any) -> Any:
    if type(left) is str:
        raise _unfit("%", left, right)
    return left % right


def power(left: Any, right: Any) -> Any:
    result = left**right
    if type(result) is complex:
        raise Fault(tr("A negative number has no fractional power."))
    return result


def compare(left: object, symbol: str, right: object) -> object:
    """Compares two values. Unlike Python, it never swaps them to call a method of the right operand."""
    is_reflected = isinstance(right, Instance) and not isinstance(left, Instance)
    if symbol in _ORDERINGS:
        if is_reflected:
            raise _unfit(symbol, left, right)
        return _ORDERINGS[symbol](left, right)  # type: ignore[arg-type]
    if is_reflected:
        return symbol == "!="
    return left == right if symbol == "==" else left != right


def negation(value: object) -> object:
    method = value.method("__not__") if isinstance(value, Instance) else None
    return method() if method else not truth(value)


def number_range(*bounds: Any) -> range:
    if not bounds or not all(isinstance(bound, int) for bound in bounds[:3]):
        raise Fault(tr("`range` takes one to three ints. Cast a float with `(int)`."))
    if bounds[2:3] == (0,):
        raise Fault(tr("The step of `range` cannot be 0."))
    return range(*bounds[:3])


def range_list(*bounds: object) -> list[int]:
    numbers = number_range(*bounds)
    if numbers[MAX_RANGE:]:
        raise Fault(
            tr(
                "A list from `range` holds at most {limit:,} numbers. Write `for … in range(…)` directly.",
                limit=MAX_RANGE,
            )
        )
    return list(numbers)


def items_of(value: object) -> object:
    """Returns what a loop iterates over. A dict's keys are copied, because the loop may change the dict."""
    return list(value) if isinstance(value, dict) else value


def matches(value: object, wanted: object) -> bool:
    """Whether `except wanted` catches the raised value."""
    if isinstance(wanted, tuple):
        return any(matches(value, one) for one in wanted)
    if isinstance(wanted, BuiltinType):
        return wanted.name in ("any", type_name(value))
    if not isinstance(wanted, Class):
        raise Fault(tr("`except` needs a class, not a value of type `{kind}`.", kind=type_name(wanted)))
    return isinstance(value, wanted.instances) or wanted is EXCEPTION


def captured(*readers: Callable[[], object]) -> tuple[object, ...]:
    """Copies of a snapshot's free variables."""

    def read(reader: Callable[[], object]) -> object:
        try:
            return settled(reader())
        except NameError:
            return MISSING

    return deepcopy(tuple(map(read, readers)))
