"""How values read as text. A hover and a run share this, so that both fill a prompt alike."""

from functools import partial
from types import BuiltinFunctionType, FunctionType, MethodType

_FUNCTIONS = (FunctionType, BuiltinFunctionType, MethodType, partial)
_CONTAINERS = (list, tuple, dict)


def printed(value: object, _around: tuple[int, ...] = ()) -> str:
    """The print form: no quotes around strings, but around every key. Other objects say it by `__str__`."""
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
    """`(str)` of a scalar or container: what is nested shows as in Python."""
    if isinstance(value, dict):
        return "{" + ", ".join([f"{key}: {item}" for key, item in value.items()]) + "}"
    if isinstance(value, list | tuple):
        items = ", ".join(map(str, value))
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    return printed(value)
