"""Properties that are computed on first use, for objects that several threads share.

In Python 3.11, `functools.cached_property` has one lock for all instances of a class. A thread that analyses
a large file would make every other file wait.
"""

from collections.abc import Callable
from threading import Lock
from typing import TYPE_CHECKING, Any

from .cancellation import holding, job_cache

if TYPE_CHECKING:
    from functools import cached_property as cached_property  # noqa: TID251

    locked_property = cached_property
    job_property = cached_property
else:

    class cached_property:
        """Takes no lock. It suits a value that is cheap to compute twice."""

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

    class locked_property(cached_property):
        """Computes a costly value once. Other threads wait, and take over if the first is cancelled."""

        def __get__(self, instance: object, owner: type | None = None) -> object:
            if instance is None:
                return self
            values = instance.__dict__
            with holding(values.setdefault(f"{self._name}_lock", Lock())):
                if self._name not in values:
                    values[self._name] = self._compute(instance)
            return values[self._name]

    class job_property(cached_property):
        """Gives each job its own value. It suits an object that changes as it is used."""

        def __get__(self, instance: object, owner: type | None = None) -> object:
            if instance is None:
                return self
            cache = job_cache()
            if cache is None:
                cache = instance.__dict__.setdefault("_values_without_a_job", {})
            key = id(instance), self._name
            if key not in cache:
                # The instance is kept too, so that no other object can get its id.
                cache[key] = instance, self._compute(instance)
            return cache[key][1]
