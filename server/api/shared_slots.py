"""Lets the runs that overlap in one event loop share the nodes' slots and rate limits."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from ..exec.models.slots import Slots

_slots: dict[asyncio.AbstractEventLoop, Slots] = {}
_runs: Counter[asyncio.AbstractEventLoop] = Counter()


@contextmanager
def shared_slots() -> Iterator[Slots]:
    """Nothing is kept after a loop's last run, so that a loop which has ended can be freed."""
    loop = asyncio.get_running_loop()
    _runs[loop] += 1
    try:
        yield _slots.setdefault(loop, Slots())
    finally:
        _runs[loop] -= 1
        if not _runs[loop]:
            del _runs[loop], _slots[loop]
