"""The parent's half of `ai.run_batch`: it shows the progress, and cancels the model calls after a failure."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from ...host import Host, ItemDone, StepStarted
from ...traces.records import Record


class Batch:
    def __init__(self, host: Host, name: str, count: int, record: Record) -> None:
        """`record` holds the order in which the items take turns, as numbers with spaces between them."""
        self._host = host
        self._name = name
        self._count = count
        self._record = record
        self._done = self._reused = 0
        self._has_failed = False
        self._calls: dict[asyncio.Timeout, asyncio.Future[None]] = {}
        host.report(StepStarted(name, "batch", count))

    @property
    def recorded_turns(self) -> list[int]:
        return [int(word) for word in str(self._record.answer).split() if word.isdecimal()]

    def finish_item(self, is_reused: bool) -> None:
        self._done += 1
        self._reused += is_reused
        self._host.report(ItemDone(self._name, self._done, self._count, reused=self._reused))

    @asynccontextmanager
    async def calling(self) -> AsyncIterator[None]:
        """Raises TimeoutError if the batch fails meanwhile."""
        async with asyncio.timeout(0 if self._has_failed else None) as deadline:
            self._calls[deadline] = asyncio.get_running_loop().create_future()
            try:
                yield
            finally:
                self._calls.pop(deadline).set_result(None)

    async def end(self, turns: list[int], has_failed: bool) -> None:
        self._record.answer = " ".join(map(str, turns))
        # A replay must still take each of these calls from its case.
        self._has_failed = has_failed and not self._record.is_reused
        if self._has_failed:
            for deadline in self._calls:
                deadline.reschedule(0)
        if has_failed and self._calls:
            await asyncio.wait(self._calls.values())
