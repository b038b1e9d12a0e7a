"""Lets the caller of a long analysis pause it or stop it.

Every loop whose length grows with the file calls `check_cancelled`. The call may raise `Cancelled`, so a
cache must store only finished results.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class Cancelled(BaseException):
    """Nobody needs the result any more. It is not an `Exception`, so that no error handler catches it."""


_CHECK: ContextVar[Callable[[], None] | None] = ContextVar("check", default=None)


def check_cancelled() -> None:
    if check := _CHECK.get():
        check()


@contextmanager
def cancellable(check: Callable[[], None]) -> Iterator[None]:
    """Inside the block, each `check_cancelled` calls `check`, which may wait or raise `Cancelled`."""
    token = _CHECK.set(check)
    try:
        yield
    finally:
        _CHECK.reset(token)
