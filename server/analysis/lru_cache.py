"""Keeps one result for each file. When it is full, it drops the result that was stored longest ago."""

from collections import OrderedDict
from threading import Lock
from typing import Generic, TypeVar

T = TypeVar("T")


class LruCache(Generic[T]):
    def __init__(self, files: int = 64) -> None:
        self._files = files
        self._results: OrderedDict[str, T] = OrderedDict()
        self._lock = Lock()

    def get(self, key: str) -> T | None:
        with self._lock:
            return self._results.get(key)

    def put(self, key: str, result: T) -> None:
        with self._lock:
            self._results[key] = result
            self._results.move_to_end(key)
            if len(self._results) > self._files:
                self._results.popitem(last=False)
