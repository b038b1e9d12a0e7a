"""The values known at one point of a program. The maps of nearby points share most of their storage."""

from collections.abc import Hashable, Iterator, Mapping
from typing import Any

Values = Mapping[Hashable, object]
NOT_KNOWN = object()
_MAX_CHANGES = 64


def is_same(left: object, right: object) -> bool:
    """Compares the printed forms, because `1` and `True` are equal but differ in a prompt."""
    return left is right or repr(left) == repr(right)


class KnownValues(Values):
    def __init__(self, shared: Values | None = None, changes: Values | None = None) -> None:
        self._shared = {} if shared is None else shared
        self._changes = changes or {}

    def __getitem__(self, key: Hashable) -> object:
        value = self._changes[key] if key in self._changes else self._shared[key]
        if value is NOT_KNOWN:
            raise KeyError(key)
        return value

    def get(self, key: Hashable, default: Any = None) -> Any:
        value = self._changes[key] if key in self._changes else self._shared.get(key, NOT_KNOWN)
        return default if value is NOT_KNOWN else value

    def __contains__(self, key: object) -> bool:
        return self.get(key, NOT_KNOWN) is not NOT_KNOWN

    def __iter__(self) -> Iterator[Hashable]:
        return (key for key, value in {**self._shared, **self._changes}.items() if value is not NOT_KNOWN)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def updated(self, changes: Values) -> "KnownValues":
        changes = {**self._changes, **changes}
        if len(changes) > _MAX_CHANGES:
            return KnownValues({**self._shared, **changes})
        return KnownValues(self._shared, changes)

    def without(self, *keys: Hashable) -> "KnownValues":
        """Forgets the keys. It returns this same object if nothing changes."""
        lost = {key: NOT_KNOWN for key in keys if key in self}
        return self.updated(lost) if lost else self

    def common_with(self, other: "KnownValues") -> "KnownValues":
        """Keeps the values that both maps agree on. It returns this same object if nothing changes."""
        may_differ = {**self._changes, **other._changes} if self._shared is other._shared else self
        return self.without(
            *(key for key in may_differ if not is_same(self.get(key, NOT_KNOWN), other.get(key, NOT_KNOWN)))
        )
