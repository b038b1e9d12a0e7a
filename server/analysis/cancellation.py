"""Lets the caller of a long analysis pause it or stop it.

Every loop whose length grows with the file calls `check_cancelled`. The call may raise `Cancelled`, so a
cache must store only finished results.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Lock
from typing import NamedTuple


class Cancelled(BaseException):
    """Nobody needs the result any more. It is not an `Exception`, so that no error handler catches it."""


class _Job(NamedTuple):
    check: Callable[[], None]
    acquire: Callable[[Lock], object]
    cache: dict[object, object]


_JOB: ContextVar[_Job | None] = ContextVar("job", default=None)


def check_cancelled() -> None:
    if job := _JOB.get():
        job.check()


def _block_on(lock: Lock) -> None:
    lock.acquire()


@contextmanager
def cancellable(check: Callable[[], None], acquire: Callable[[Lock], object] = _block_on) -> Iterator[None]:
    """Runs the block as one job. Each `check_cancelled` calls `check`, which may wait or raise `Cancelled`.

    `holding` calls `acquire` for a lock that another thread has.
    """
    token = _JOB.set(_Job(check, acquire, {}))
    try:
        yield
    finally:
        _JOB.reset(token)


@contextmanager
def holding(lock: Lock) -> Iterator[None]:
    """Takes a lock whose holder may be paused. The scheduler learns of the wait, and lets the holder run."""
    if not lock.acquire(blocking=False):
        job = _JOB.get()
        (job.acquire if job else _block_on)(lock)
    try:
        yield
    finally:
        lock.release()


def job_cache() -> dict[object, object] | None:
    """A cache that lives as long as the current job, or None if no job is running."""
    job = _JOB.get()
    return job.cache if job else None
