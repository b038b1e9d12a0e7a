"""Runs analysis work on a bounded pool of threads, the most urgent work first.

Python's threads share one core, so the order in which jobs start is not enough. A running job also pauses at
`check_cancelled` while a more urgent job runs.
"""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from threading import Condition, Lock
from typing import Any, TypeVar

from ...analysis.cancellation import Cancelled, cancellable

T = TypeVar("T")

THREADS_PER_PRIORITY = 4
_LOCK_POLL_SECONDS = 0.02
_REPLY_SECONDS = 0.001


class Priority(IntEnum):
    CURSOR = 0
    """The user waits at the cursor: completion, hover, signature help and definition."""
    DOCUMENT = 1
    """Diagnostics and the other requests."""
    BACKGROUND = 2
    """Slow warnings, and searches of the whole workspace."""


@dataclass(eq=False)
class _Job:
    work: Callable[[], object]
    priority: Priority
    subject: Hashable
    result: asyncio.Future[Any]
    is_stopped: bool = False
    is_finished: bool = False
    waits_for_lock: bool = False
    runs_until: float = 0.0
    """The job does not pause again before this time."""


class Scheduler:
    """Each priority has its own threads, so paused jobs cannot keep an urgent job from starting.

    A job that has paused for `longest_pause` seconds runs for `turn` seconds, so no job starves.
    """

    def __init__(self, longest_pause: float = 0.5, turn: float = 0.1) -> None:
        self._longest_pause = longest_pause
        self._turn = turn
        self._pool = ThreadPoolExecutor(THREADS_PER_PRIORITY * len(Priority), "analysis")
        self._changed = Condition()
        self._queued: list[_Job] = []
        self._running: list[_Job] = []
        self._most_urgent = Priority.BACKGROUND

    def submit(
        self, work: Callable[[], T], priority: Priority, subject: Hashable = None
    ) -> asyncio.Future[T]:
        """Returns the future result of the work. Cancelling or failing that future stops the work.

        Jobs with the same priority and `subject` run one after another, so that one large file cannot take
        every thread.
        """
        job = _Job(work, priority, subject, asyncio.get_running_loop().create_future())
        job.result.add_done_callback(lambda _: self._stop(job))
        with self._changed:
            self._queued.append(job)
            self._update()
        return job.result

    def _stop(self, job: _Job) -> None:
        if job.is_finished:
            return
        with self._changed:
            job.is_stopped = True
            if job in self._queued:
                self._queued.remove(job)
            self._update()

    def _can_start(self, job: _Job) -> bool:
        peers = [other for other in self._running if other.priority == job.priority]
        is_next = job.subject is None or all(other.subject != job.subject for other in peers)
        return is_next and len(peers) < THREADS_PER_PRIORITY

    def _update(self) -> None:
        """Starts the jobs that can start, and wakes the paused ones. The caller holds `_changed`."""
        for job in list(self._queued):
            if self._can_start(job):
                self._queued.remove(job)
                self._running.append(job)
                self._pool.submit(self._run, job)
        # A job that waits for a lock pauses nobody, because a paused job may hold that lock.
        active = (job for job in self._running if not (job.is_stopped or job.waits_for_lock))
        self._most_urgent = min((job.priority for job in active), default=Priority.BACKGROUND)
        self._changed.notify_all()

    def _run(self, job: _Job) -> None:
        value, error = None, None
        try:
            with cancellable(partial(self._check, job), partial(self._acquire, job)):
                self._check(job)
                value = job.work()
        except BaseException as raised:
            error = raised
        # The loop is closed if the server has ended meanwhile.
        with suppress(RuntimeError):
            job.result.get_loop().call_soon_threadsafe(self._finish, job, value, error)

    def _finish(self, job: _Job, value: object, error: BaseException | None) -> None:
        job.is_finished = True
        if not job.result.done():
            if error:
                job.result.set_exception(error)
            else:
                job.result.set_result(value)
        # Less urgent jobs stay paused for a moment, so that they do not delay the sending of the reply.
        job.result.get_loop().call_later(_REPLY_SECONDS, self._remove, job)

    def _remove(self, job: _Job) -> None:
        with self._changed:
            self._running.remove(job)
            self._update()

    def _check(self, job: _Job) -> None:
        if self._most_urgent < job.priority and time.monotonic() >= job.runs_until:
            with self._changed:
                if not self._changed.wait_for(
                    lambda: job.is_stopped or self._most_urgent >= job.priority, self._longest_pause
                ):
                    job.runs_until = time.monotonic() + self._turn
        if job.is_stopped:
            raise Cancelled

    def _acquire(self, job: _Job, lock: Lock) -> None:
        self._set_waiting(job, True)
        try:
            while not lock.acquire(timeout=_LOCK_POLL_SECONDS):
                if job.is_stopped:
                    raise Cancelled
        finally:
            self._set_waiting(job, False)

    def _set_waiting(self, job: _Job, waits_for_lock: bool) -> None:
        with self._changed:
            job.waits_for_lock = waits_for_lock
            self._update()
