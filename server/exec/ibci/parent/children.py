"""The programs that one program runs through `ihost`."""

import asyncio
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from itertools import count

from ....analysis.messages import tr
from ..faults import Fault
from ..wire import Variables
from .process import ProgramFailed

MAX_DEPTH = 8
MAX_CHILDREN = 32

RecordOutput = Callable[[str], None]


@dataclass
class _Printed:
    capacity: int
    texts: list[str] = field(default_factory=list)

    def add(self, text: str) -> None:
        if self.capacity >= 0:
            self.texts.append(text)
        self.capacity -= len(text)


class Children:
    def __init__(
        self, running: set[asyncio.Task[Variables]], depth: int, record_output: RecordOutput, capacity: int
    ) -> None:
        """All programs of a run share `running`. `capacity` is how much output the trace can hold."""
        self._running = running
        self._depth = depth
        self._record_output = record_output
        self._capacity = capacity
        self._uncollected: dict[str, tuple[asyncio.Task[Variables], _Printed]] = {}
        self._numbers = count(1)

    def start(self, run: Callable[[str, RecordOutput], Coroutine[object, object, Variables]]) -> str:
        if self._depth >= MAX_DEPTH:
            raise Fault(
                tr(
                    "Programs run one another more than {limit} deep. Check that the chain ends.",
                    limit=MAX_DEPTH,
                )
            )
        if len(self._running) >= MAX_CHILDREN:
            raise Fault(
                tr(
                    "{count} children are running already. `collect` one first.",
                    count=MAX_CHILDREN,
                )
            )
        handle, printed = f"child-{next(self._numbers)}", _Printed(self._capacity)
        child = asyncio.create_task(run(handle, printed.add))
        self._uncollected[handle] = child, printed
        self._running.add(child)
        child.add_done_callback(self._running.discard)
        return handle

    async def collect(self, handle: str) -> Variables:
        if handle not in self._uncollected:
            raise Fault(tr("No child has the handle `{handle}`, or it was collected already.", handle=handle))
        child, printed = self._uncollected[handle]
        await asyncio.wait([child])
        del self._uncollected[handle]
        # Its output is recorded only now, so that a replay gets the same order.
        self._record_output("".join(printed.texts))
        try:
            return child.result()
        except ProgramFailed as failure:
            raise Fault(str(failure), failure.explanation) from None

    async def collect_the_rest(self, warn: Callable[[str], None]) -> None:
        for handle in list(self._uncollected):
            try:
                await self.collect(handle)
            except Fault as fault:
                warn(tr("A child that was never collected failed. {fault}", fault=fault))

    async def cancel(self) -> None:
        children = [child for child, _ in self._uncollected.values()]
        for child in children:
            child.cancel()
        await asyncio.gather(*children, return_exceptions=True)
