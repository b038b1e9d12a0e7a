"""A cached property that takes no lock.

In Python 3.11, `functools.cached_property` has one lock for all instances of a class. A thread that analyses
a large file would make every other file wait.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from functools import cached_property as cached_property  # noqa: TID251
else:

    class cached_property:
        def __init__(self, compute: Callable[[Any], object]) -> None:
            self._compute = compute
            self.__doc__ = compute.__doc__

        def __set_name__(self, owner: type, name: str) -> None:
            self._name = name

        def __get__(self, instance: object, owner: type | None = None) -> object:
            if instance is None:
                return self
            # If two threads compute the value at once, both get the one that was stored first.
            return instance.__dict__.setdefault(self._name, self._compute(instance))
