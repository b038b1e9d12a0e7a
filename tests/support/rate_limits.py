"""The ways in which servers limit requests. Each takes the time, and says whether a request may pass."""

from collections import deque


class FixedWindow:
    def __init__(self, count, seconds):
        self.count, self.seconds, self.window, self.used = count, seconds, None, 0

    def __call__(self, now):
        if self.window != now // self.seconds:
            self.window, self.used = now // self.seconds, 0
        self.used += 1
        return self.used <= self.count


class SlidingWindow:
    counts_refusals = False

    def __init__(self, count, seconds):
        self.count, self.seconds, self.times = count, seconds, deque()

    def __call__(self, now):
        while self.times and self.times[0] <= now - self.seconds:
            self.times.popleft()
        passes = len(self.times) < self.count
        if passes or self.counts_refusals:
            self.times.append(now)
        return passes


class StrictWindow(SlidingWindow):
    """A refused request uses up the allowance too."""

    counts_refusals = True


class TokenBucket:
    def __init__(self, count, seconds):
        self.size, self.rate, self.tokens, self.at = count, count / seconds, count, None

    def __call__(self, now):
        self.tokens = min(self.size, self.tokens + (0 if self.at is None else now - self.at) * self.rate)
        self.at, passes = now, self.tokens >= 1
        self.tokens -= passes
        return passes


LIMITS = [FixedWindow, SlidingWindow, StrictWindow, TokenBucket]
