"""Converts values to text. Previews and runs share this code, so that they fill a prompt in the same way."""

from functools import partial
from types import BuiltinFunctionType, FunctionType, MethodType

_FUNCTIONS = (FunctionType, BuiltinFunctionType, MethodType, partial)
_CONTAINERS = (list, tuple, dict)


def printed(value: object, _around: tuple[int, ...] = ()) -> str:
    """Returns what `print` shows: strings have no quotes, but keys do. Other objects use `__str__`."""
    if not isinstance(value, _CONTAINERS):
        return "<function>" if isinstance(value, _FUNCTIONS) else str(value)
    if id(value) in _around:
        return "..."
    around = (*_around, id(value))
    if isinstance(value, dict):
        pairs = (f'"{printed(key, around)}": {printed(item, around)}' for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    items = ", ".join([printed(item, around) for item in value])
    return f"[{items}]" if isinstance(value, list) else f"({items})"


def interpolated(value: object) -> str:
    return "null" if value is None else printed(value)


def cast_to_text(value: object) -> str:
    """Returns `(str)` of a scalar or container. Nested values are shown as in Python."""
    if isinstance(value, dict):
        return "{" + ", ".join([f"{key}: {item}" for key, item in value.items()]) + "}"
    if isinstance(value, list | tuple):
        items = ", ".join(map(str, value))
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    return printed(value)
