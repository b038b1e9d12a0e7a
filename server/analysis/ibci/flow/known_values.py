"""The values known at one point of a program. Each point has its own, so they share most storage."""

from collections.abc import Hashable, Iterator, Mapping

Values = Mapping[Hashable, object]
_GONE = object()
_MAX_CHANGES = 64


def is_same(left: object, right: object) -> bool:
    """`1` and `True` are equal, but read differently."""
    return left is right or repr(left) == repr(right)


class KnownValues(Values):
    def __init__(self, shared: Values | None = None, changes: Values | None = None) -> None:
        self._shared = {} if shared is None else shared
        self._changes = changes or {}

    def __getitem__(self, key: Hashable) -> object:
        value = self._changes[key] if key in self._changes else self._shared[key]
        if value is _GONE:
            raise KeyError(key)
        return value

    def __iter__(self) -> Iterator[Hashable]:
        return (key for key, value in {**self._shared, **self._changes}.items() if value is not _GONE)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def updated(self, changes: Values) -> "KnownValues":
        changes = {**self._changes, **changes}
        if len(changes) > _MAX_CHANGES:
            return KnownValues({**self._shared, **changes})
        return KnownValues(self._shared, changes)

    def without(self, *keys: Hashable) -> "KnownValues":
        """Itself, if it knows none of them."""
        lost = {key: _GONE for key in keys if key in self}
        return self.updated(lost) if lost else self

    def common_with(self, other: "KnownValues") -> "KnownValues":
        """Itself, if the other agrees with all of it."""
        may_differ = {**self._changes, **other._changes} if self._shared is other._shared else self
        return self.without(
            *(key for key in may_differ if not is_same(self.get(key, _GONE), other.get(key, _GONE)))
        )
