"""`ai.run_batch`. Each item has a thread, but only one runs at a time, until it has to wait for a model.

So a program needs no locks. The order of the turns is recorded, and a replay follows it. Whatever the items
print, write or share then happens in the same order again.
"""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from queue import SimpleQueue

from .....analysis.messages import tr
from ...faults import Fault
from ...wire import ModelResponse, Notifications, Requests
from ..connection import PendingResponse
from ..threads import start_with_large_stack
from .exceptions import Stopped
from .machine import Machine

_MAX_THREADS = 512


class _ItemState:
    """The parts of the machine that each item has for itself. It starts as a copy of the current ones."""

    def __init__(self, machine: Machine) -> None:
        handlers = machine.handlers
        self._machine = machine
        self._context, self._last_call = machine.live.context, machine.calls.last
        self._retries = handlers.limit, handlers.next_hint, handlers.item
        self._protections = [*handlers.attempting], [*handlers.open]

    def activate(self) -> None:
        machine, handlers = self._machine, self._machine.handlers
        machine.live.context, machine.calls.last = self._context, self._last_call
        handlers.limit, handlers.next_hint, handlers.item = self._retries
        handlers.attempting, handlers.open = map(list, self._protections)


class Batch:
    def __init__(
        self, machine: Machine, function: Callable[[object], object], items: Sequence[object]
    ) -> None:
        self._machine = machine
        self._function = function
        self.caller = machine.frame()
        self._callers_state = _ItemState(machine)
        settings = machine.calls.settings
        plan = machine.parent.request(
            Requests.start_batch, machine.place(), len(items), settings.endpoint, settings.is_mocking
        )
        self._items = items
        self.count = len(items)
        self.turn: tuple[int, int] | None = None
        self._width = min(plan["slots"], _MAX_THREADS)
        self._recorded_turns = plan["turns"]
        self._turns: list[int] = []
        self._results: list[object] = [None] * len(self._items)
        self._started = self._done = 0
        self._failure: BaseException | None = None
        self._waiting: dict[int, SimpleQueue[int | None]] = {}
        """The items that wait for a reply, each with the inbox of its thread."""
        self._is_reused: dict[int, bool] = {}
        """For each item under way, whether all its replies so far were reused."""
        self._idle: list[SimpleQueue[int | None]] = []
        self._answered: SimpleQueue[int] = SimpleQueue()
        self._turn_ended: SimpleQueue[None] = SimpleQueue()
        self._current: tuple[int, SimpleQueue[int | None]]

    def run(self) -> list[object]:
        machine = self._machine
        machine.calls.batch = self
        try:
            for index in self._replayed_turns() if machine.effects.is_replay else self._live_turns():
                self._turns.append(index)
                self._give_turn(index)
                if self._failure:
                    raise self._failure
            return self._results
        except BaseException as error:
            self._failure = error
            raise
        finally:
            machine.parent.request(Requests.end_batch, self._turns, self._failure is not None)
            for index in sorted(self._waiting):
                self._give_turn(index)
            for inbox in self._idle:
                inbox.put(None)
            if self._failure:
                machine.calls.forget_calls_of(self)
            machine.calls.batch = None
            self._callers_state.activate()

    def _can_start(self) -> bool:
        return self._started < len(self._items) and len(self._waiting) < self._width

    def _live_turns(self) -> Iterator[int]:
        while self._done < len(self._items):
            yield self._started if self._can_start() else self._answered.get()

    def _replayed_turns(self) -> Iterator[int]:
        """If the program has changed, some recorded turns no longer fit, and others may be missing."""
        recorded = deque(self._recorded_turns)
        while self._done < len(self._items):
            index = recorded.popleft() if recorded else next(iter(self._waiting), self._started)
            if index in self._waiting or index == self._started < len(self._items):
                yield index

    def _give_turn(self, index: int) -> None:
        inbox = self._waiting.pop(index, None)
        if inbox is None:
            inbox = self._idle.pop() if self._idle else self._new_thread()
            self._started += 1
        self._current = index, inbox
        inbox.put(index)
        self._turn_ended.get()

    def _new_thread(self) -> SimpleQueue[int | None]:
        inbox: SimpleQueue[int | None] = SimpleQueue()
        try:
            start_with_large_stack(lambda: self._work(inbox))
        except RuntimeError:
            raise Fault(
                tr(
                    "The system allows only {count} threads. Lower `parallel` in the config.",
                    count=threading.active_count(),
                )
            ) from None
        return inbox

    def _work(self, inbox: SimpleQueue[int | None]) -> None:
        while (index := inbox.get()) is not None:
            self._callers_state.activate()
            self._machine.handlers.item = index
            self.turn = index, threading.get_ident()
            try:
                self._results[index] = self._function(self._items[index])
                self._done += 1
                self._machine.parent.notify(Notifications.finish_item, self._is_reused.pop(index, False))
            except BaseException as error:
                self._failure = self._failure or error
            self._idle.append(inbox)
            self._turn_ended.put(None)

    def is_waiting(self, index: int | None) -> bool:
        return index in self._waiting

    def stop_if_failed(self) -> None:
        if self._failure:
            raise Stopped

    def pause_for(self, response: PendingResponse[ModelResponse]) -> None:
        """Lets other items run, even if the response is here, so that a replay has the same turns."""
        self.stop_if_failed()
        index, inbox = self._current
        state = _ItemState(self._machine)
        self._waiting[index] = inbox
        response.on_arrival(lambda: self._answered.put(index))
        self._turn_ended.put(None)
        inbox.get()
        state.activate()
        self.turn = index, threading.get_ident()
        self.stop_if_failed()
        is_reused = False
        with suppress(Fault):
            is_reused = response.wait()["is_reused"]
        self._is_reused[index] = is_reused and self._is_reused.get(index, True)


def run_batch(
    machine: Machine, function: Callable[[object], object], items: Sequence[object]
) -> list[object]:
    """A batch inside an item takes its own items one by one, because the outer batch fills the slots."""
    items = items[: machine.job["limit"]]
    if machine.calls.batch is None:
        return Batch(machine, function, items).run()
    return [function(item) for item in items]
