"""`math`: numbers."""

import math
from collections.abc import Callable
from typing import TypeVar

from .....analysis.messages import tr
from ...faults import Fault
from ..values.arguments import as_int, as_number

_Result = TypeVar("_Result")
_OF_ABS, _OF_MIN, _OF_MAX = (tr("argument of {name}", name=f"math.{name}") for name in ("abs", "min", "max"))
_ROUNDED = tr("value to round")
_DIGITS = tr("number of digits")
_CLAMPED = tr("value to clamp")
_LOW = tr("lower bound")
_HIGH = tr("upper bound")


def _computed(function: Callable[..., _Result], *arguments: object) -> _Result:
    for argument in arguments:
        if type(argument) is not float and not isinstance(argument, int):
            as_number(argument, tr("argument of {name}", name=f"math.{function.__name__}"))
    try:
        return function(*arguments)
    except ValueError:
        shown = ", ".join(map(str, arguments))
        raise Fault(
            tr(
                "math.{name}({arguments}) is not defined. Check the value first.",
                name=function.__name__,
                arguments=shown,
            )
        ) from None
    except OverflowError:
        raise Fault(
            tr("A number is too large for math.{name}. Pass a smaller one.", name=function.__name__)
        ) from None


class Math:
    pi = math.pi
    e = math.e
    inf = math.inf

    def sqrt(self, x: object) -> float:
        return _computed(math.sqrt, x)

    def exp(self, x: object) -> float:
        return _computed(math.exp, x)

    def log(self, x: object) -> float:
        return _computed(math.log, x)

    def log2(self, x: object) -> float:
        return _computed(math.log2, x)

    def log10(self, x: object) -> float:
        return _computed(math.log10, x)

    def sin(self, x: object) -> float:
        return _computed(math.sin, x)

    def cos(self, x: object) -> float:
        return _computed(math.cos, x)

    def tan(self, x: object) -> float:
        return _computed(math.tan, x)

    def asin(self, x: object) -> float:
        return _computed(math.asin, x)

    def acos(self, x: object) -> float:
        return _computed(math.acos, x)

    def atan(self, x: object) -> float:
        return _computed(math.atan, x)

    def degrees(self, radians: object) -> float:
        return _computed(math.degrees, radians)

    def radians(self, degrees: object) -> float:
        return _computed(math.radians, degrees)

    def atan2(self, y: object, x: object) -> float:
        return _computed(math.atan2, y, x)

    def pow(self, x: object, y: object) -> float:
        return _computed(math.pow, x, y)

    def floor(self, x: object) -> int:
        return int(_computed(math.floor, x))

    def ceil(self, x: object) -> int:
        return int(_computed(math.ceil, x))

    def abs(self, x: object) -> float:
        return abs(as_number(x, _OF_ABS))

    def min(self, a: object, b: object) -> float:
        return min(as_number(a, _OF_MIN), as_number(b, _OF_MIN))

    def max(self, a: object, b: object) -> float:
        return max(as_number(a, _OF_MAX), as_number(b, _OF_MAX))

    def round(self, x: object, digits: object) -> float:
        number, places = as_number(x, _ROUNDED), as_int(digits, _DIGITS)
        if isinstance(number, int):
            # With fewer places the result is always 0, but Python would first compute a huge 10 ** -places.
            places = max(places, -number.bit_length() - 1)
        try:
            return round(number, places)
        except OverflowError:
            raise Fault(tr("The rounded value is too large for a float. Keep more digits.")) from None

    def clamp(self, x: object, low: object, high: object) -> float:
        capped = min(as_number(high, _HIGH), as_number(x, _CLAMPED))
        return max(as_number(low, _LOW), capped)

    def random(self) -> float:
        import random

        return random.random()

    def randint(self, low: object, high: object) -> int:
        import random

        first, last = as_int(low, _LOW), as_int(high, _HIGH)
        if first > last:
            raise Fault(tr("The lower bound of math.randint is above the upper one. Swap them."))
        return random.randint(first, last)
