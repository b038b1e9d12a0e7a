"""`sorted`, `zip` and the other built-in functions that take whatever a loop can go over."""

from collections.abc import Callable, Iterable
from typing import Any

from .....analysis.messages import joined, tr
from ...faults import Fault
from ..values.arguments import as_int
from .objects import truth, type_name


def _items(name: str, value: object) -> list[Any]:
    if not isinstance(value, Iterable):
        raise Fault(
            tr(
                "`{name}` cannot go over a value of type `{kind}`. Pass a list.",
                name=name,
                kind=type_name(value),
            )
        )
    # `iter` keeps `list` from asking an object for its length, which its class need not define.
    return list(iter(value))


def _unordered(name: str, values: list[Any]) -> Fault:
    kinds = joined(tr(" and "), sorted({f"`{type_name(value)}`" for value in values}))
    return Fault(
        tr(
            "`{name}` cannot order these values ({kinds}). Make them all numbers or all str first.",
            name=name,
            kinds=kinds,
        )
    )


def _enumerate(items: object, start: object = 0) -> list[tuple[int, object]]:
    return list(enumerate(_items("enumerate", items), as_int(start, "start")))


def _sorted(items: object, key: object = None, reverse: object = False) -> list[object]:
    keys = values = _items("sorted", items)
    if key is not None:
        if not callable(key):
            raise Fault(
                tr(
                    "The key of `sorted` must be a function, not a value of type `{kind}`.",
                    kind=type_name(key),
                )
            )
        keys = [key(value) for value in values]
    try:
        order = sorted(range(len(keys)), key=keys.__getitem__, reverse=truth(reverse))
    except TypeError:
        raise _unordered("sorted", keys) from None
    return [values[index] for index in order]


def _sum(items: object) -> object:
    numbers = _items("sum", items)
    for number in numbers:
        if not isinstance(number, int | float):
            raise Fault(
                tr(
                    "`sum` adds numbers, but one item is `{kind}`. Cast each one first.",
                    kind=type_name(number),
                )
            )
    return sum(numbers)


def _extreme(choose: Callable[[list[Any]], object]) -> Callable[..., object]:
    name = choose.__name__

    def extreme(first: object, *others: object) -> object:
        values = [first, *others] if others else _items(name, first)
        if not values:
            raise Fault(tr("`{name}` got no items. Check the length first.", name=name))
        try:
            return choose(values)
        except TypeError:
            raise _unordered(name, values) from None

    return extreme


SEQUENCE_FUNCTIONS: dict[str, Callable[..., object]] = {
    "enumerate": _enumerate,
    "zip": lambda *lists: list(zip(*[_items("zip", items) for items in lists], strict=False)),
    "sorted": _sorted,
    "reversed": lambda items: _items("reversed", items)[::-1],
    "sum": _sum,
    "all": lambda items: all(map(truth, _items("all", items))),
    "min": _extreme(min),
    "max": _extreme(max),
}
