"""Fits one node's traffic to a rate limit that the server does not state."""

import random
from collections.abc import Callable

_SHORTEST_PAUSE = 0.1
_LONGEST_PAUSE = 30


class Throttle:
    """After a 429 the whole node pauses, and its concurrency is halved. Each success raises the concurrency.

    A *block* is the time from a first 429 until the server accepts a request again. A server's window has a
    fixed length, so the first pause is a little shorter than the previous block. Each later pause is a share
    of the block so far. The pauses thus grow, and we resume only that share too late.

    All times are seconds on one clock.
    """

    def __init__(self, parallel: int, patience: float, jitter: Callable[[], float] = random.random) -> None:
        self.paused_until = float("-inf")
        self._parallel = parallel
        self._patience = patience
        self._jitter = jitter
        self._concurrency = self._refused_concurrency = float(parallel)
        self._paused_at = float("-inf")
        self._blocked_at: float | None = None
        self._failing_since: float | None = None
        self._last_block = 0.0

    @property
    def concurrency(self) -> int:
        return int(self._concurrency)

    def succeeded(self, sent_at: float) -> None:
        self._failing_since = None
        if sent_at < self._paused_at:
            return
        if self._blocked_at is not None:
            self._last_block, self._blocked_at = sent_at - self._blocked_at, None
        # We return quickly to the level at which the server last refused, and pass it slowly.
        step = 1 if self._concurrency + 1 < self._refused_concurrency else 1 / self._concurrency
        self._concurrency = min(self._concurrency + step, self._parallel)

    def was_limited(self, sent_at: float, now: float, retry_after: float | None) -> bool:
        """Pauses the node. Returns False if it would be without a success for longer than its patience."""
        if self._failing_since is None:
            self._failing_since = now
        time_left = self._failing_since + self._patience - now
        if time_left <= (retry_after or 0):
            self._failing_since = self._blocked_at = None
            return False
        # The requests that were already on their way tell us nothing new.
        pause = self._next_pause(now) if sent_at >= self._paused_at else 0
        wait = max(retry_after, _SHORTEST_PAUSE) if retry_after else min(pause, time_left)
        self.paused_until = max(self.paused_until, now + wait)
        return True

    def _next_pause(self, now: float) -> float:
        if self._blocked_at is None:
            self._blocked_at, self._refused_concurrency = now, self._concurrency
            pause = self._last_block * 0.85
        else:
            # The first block may be long, and some servers count each refused request against the limit.
            pause = (now - self._blocked_at) / (3 if self._last_block else 1.5)
        self._paused_at, self._concurrency = now, max(self._concurrency / 2, 1)
        return min(max(pause, _SHORTEST_PAUSE), _LONGEST_PAUSE) * (0.9 + 0.2 * self._jitter())
