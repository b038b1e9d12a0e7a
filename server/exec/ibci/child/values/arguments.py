"""Checks what a program passes to a built-in, since the checker only warns about a wrong type.

A `role` is a parameter's name, or a message. A quick built-in makes that message once, and not at each call.
"""

from typing import Any

from .....analysis.messages import tr
from ...faults import Fault
from .plain_data import kind_of


def _wrong(role: str, wanted: str, value: object) -> Fault:
    return Fault(
        tr("The {role} must be {wanted}, not {kind}.", role=role, wanted=wanted, kind=kind_of(value))
    )


def as_text(value: object, role: str) -> str:
    if isinstance(value, str):
        return value
    raise _wrong(role, tr("a str"), value)


def as_int(value: object, role: str) -> int:
    if isinstance(value, int):
        return value
    raise _wrong(role, tr("an int"), value)


def as_number(value: object, role: str) -> float:
    """Checks that the value is a number, and returns it. An int is not converted to a float."""
    if isinstance(value, int | float):
        return value
    raise _wrong(role, tr("a number"), value)


def as_float(value: object, role: str) -> float:
    try:
        return float(as_number(value, role))
    except OverflowError:
        raise Fault(tr("The {role} is too large for a float. Pass a smaller number.", role=role)) from None


def as_list(value: object, role: str) -> list[Any] | tuple[Any, ...]:
    if isinstance(value, list | tuple):
        return value
    raise _wrong(role, tr("a list"), value)


def as_dict(value: object, role: str) -> dict[Any, Any]:
    if isinstance(value, dict):
        return value
    raise _wrong(role, tr("a dict"), value)
