"""Calls a class's `__from_prompt__`."""

from .....analysis.ibci.catalogue.printing import printed
from .....analysis.messages import tr
from .....analysis.replies.errors import Unreadable
from .exceptions import caught, described
from .objects import ENUM, PREFIX, Class


class Rejected(Unreadable):
    """A class's own parser rejected the reply, and gave a hint for the next attempt."""


def by_own_parser(text: str, target: Class) -> object:
    try:
        value = target.m___from_prompt__(text)
    except Exception as error:
        raise Unreadable(
            tr("`{name}.__from_prompt__` failed: {error}", name=target.name, error=described(caught(error)))
        ) from None
    if isinstance(value, tuple) and len(value) == 2 and isinstance(value[0], bool):
        is_accepted, value = value
        if not is_accepted:
            raise Rejected("" if value is None else printed(value))
    return value if isinstance(value, target.instances) or target.descends(ENUM) else _wrapped(value, target)


def _wrapped(value: object, target: Class) -> object:
    # A class with no constructor would ignore the argument, and lose the value.
    if any(f"{PREFIX}__init__" in vars(kind) for kind in target.instances.__mro__[:-2]):
        try:
            return target(value)
        except Exception:
            pass
    instance = target.blank()
    for field in list(target.defaults)[:1]:
        setattr(instance, field, value)
    return instance
