"""Scalars and containers, which are the only values that may enter or leave a program."""

from collections.abc import Callable

from .....analysis.messages import tr

SCALAR_TYPES = frozenset({int, float, bool, str, type(None)})

_KINDS = {
    int: tr("an int"),
    float: tr("a float"),
    bool: tr("a bool"),
    str: tr("a str"),
    list: tr("a list"),
    tuple: tr("a tuple"),
    dict: tr("a dict"),
    type(None): "None",
}


class NotPlain(Exception):
    """A value is, or holds, something other than scalars and containers."""

    def __init__(self, value: object) -> None:
        super().__init__()
        self.value = value


def kind_of(value: object) -> str:
    return _KINDS.get(type(value), tr("an object"))


def _refuse(value: object) -> object:
    raise NotPlain(value)


def copied(value: object, other: Callable[[object], object] = _refuse) -> object:
    """Makes a deep copy that keeps shared values and cycles. `other` handles what is not plain data."""
    copies: dict[int, object] = {}

    def copy(value: object) -> object:
        if type(value) in SCALAR_TYPES:
            return value
        if id(value) in copies:
            return copies[id(value)]
        if isinstance(value, list):
            items: list[object] = []
            copies[id(value)] = items
            items += [copy(item) for item in value]
            return items
        if isinstance(value, dict):
            pairs: dict[object, object] = {}
            copies[id(value)] = pairs
            for key, item in value.items():
                pairs[copy(key)] = copy(item)
            return pairs
        if isinstance(value, tuple):
            members = [copy(item) for item in value]
            return copies.setdefault(id(value), tuple(members))
        return other(value)

    return copy(value)
