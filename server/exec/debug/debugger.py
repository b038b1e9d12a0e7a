"""Decides where a run stops, and holds it there until the user goes on."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field
from functools import partial
from math import inf
from typing import Literal

from ..traces.recorder import RunAborted
from .breakpoints import Breakpoint
from .stopped_call import StoppedCall
from .views import Activation, Frame

Filter = Literal["modelCall", "modelReply", "failure"]
Reason = Literal["entry", "step", "pause", "breakpoint"] | Filter
Move = Literal["continue", "over", "in", "out"]

_ACTIVATIONS: ContextVar[tuple[Activation, ...]] = ContextVar("activations", default=())


@dataclass
class Stop:
    reason: Reason
    frames: list[Frame]
    text: str = ""
    """The message of a failure."""
    call: StoppedCall | None = None
    breakpoint: int | None = None
    left: asyncio.Event = field(default_factory=asyncio.Event)


class Debugger:
    def __init__(self, on_stop: Callable[[Stop], None], log: Callable[[str], None]) -> None:
        self.breakpoints: dict[str, dict[int, Breakpoint]] = {}
        """They are listed by a file's real path, and then by line."""
        self.filters: set[Filter] = set()
        self.stop: Stop | None = None
        self.check_ending: Callable[[str], Awaitable[None]] | None = None
        """A replay compares the result here, while the workflow's values can still be shown."""
        self.is_replay = False
        self.is_muted = False
        """The user has chosen to run without debugging, so nothing stops."""
        self.has_typed_replies = False
        self.shown_abort: RunAborted | None = None
        """It passes through every workflow on the stack, and only the first one stops."""
        self._on_stop = on_stop
        self._log = log
        self._move: Move = "continue"
        self._reason: Reason = "step"
        self._depths: dict[Activation, int] = {}
        """The workflows of the last stop that still run, the outermost first, each with its depth there."""
        self._stepped: Activation | None = None
        self.is_holding = False
        """It is set from just before a stop, while the frames are read, until the user goes on."""
        self._turn = asyncio.Lock()
        self._watchers: list[Callable[[], None]] = []

    def set_breakpoints(self, file: str, by_line: dict[int, Breakpoint]) -> None:
        self.breakpoints[file] = by_line
        self._tell_watchers()

    def set_filters(self, filters: set[Filter]) -> None:
        self.filters = filters
        self._tell_watchers()

    def pause(self, reason: Literal["entry", "pause"] = "pause") -> None:
        self._reason = reason
        self._tell_watchers()

    def resume(self, move: Move) -> None:
        stop, self.stop = self.stop, None
        if stop:
            self._move, self.is_holding = move, False
            self._tell_watchers()
            stop.left.set()

    def _tell_watchers(self) -> None:
        for watcher in self._watchers:
            watcher()

    @contextmanager
    def running(self, activation: Activation, on_change: Callable[[], None] = lambda: None) -> Iterator[None]:
        """Puts a workflow on the stack of this task, and of the tasks that it starts.

        `on_change` is called when the places where a run may stop have changed.
        """
        token = _ACTIVATIONS.set((*_ACTIVATIONS.get(), activation))
        self._watchers.append(watcher := partial(copy_context().run, on_change))
        try:
            yield
        finally:
            self._watchers.remove(watcher)
            _ACTIVATIONS.reset(token)
            if self._depths.pop(activation, None) is not None:
                self._tell_watchers()

    @property
    def activations(self) -> tuple[Activation, ...]:
        """The workflows of this task, the outermost first."""
        return _ACTIVATIONS.get()

    @property
    def max_depth(self) -> float:
        """This task's workflow need not report a line without a breakpoint, if it has more frames than this.

        During a stop every line is reported, which holds the workflows that run in the background too.
        """
        if self.is_muted:
            return 0
        if self.is_holding or self._reason != "step":
            return inf
        followed, own = next(reversed(self._depths), None), self.activations[-1]
        if self._move == "continue" or followed not in self.activations:
            return 0
        if self._move == "in":
            return inf
        return self._depths[own] - (self._move == "out" and own is self._stepped) if own is followed else 0

    @property
    def is_stepping(self) -> bool:
        return self._move != "continue" and self._reason == "step" and not self.is_holding

    @property
    def is_pausing(self) -> bool:
        return self._reason == "pause"

    def stops_at(self, kind: Filter) -> bool:
        return not self.is_muted and (kind in self.filters or (kind == "failure" and self.is_replay))

    async def at_line(self, file: str, line: int, is_repeat: bool = False, is_aside: bool = False) -> None:
        """A runtime calls it before a statement.

        A step over passes a repeat, such as a step's next item. Every step passes a line that is aside: it
        belongs to work that runs while the stepped work waits.
        """

        async def frame() -> Frame:
            return (await self.activations[-1].frames())[0]

        if self.is_muted:
            return
        async with self._turn:
            point = self.breakpoints.get(file, {}).get(line)
            if point and await point.is_reached(frame, self._log):
                await self._hold("breakpoint", breakpoint=point.id)
            elif self.activations[-1].depth + is_repeat <= self.max_depth and not (
                is_aside and self.is_stepping
            ):
                await self._hold(self._reason)

    async def at_call(self, reason: Reason, call: StoppedCall, text: str = "") -> None:
        async with self._turn:
            # Another place may have taken the pause while this call waited for its turn.
            if reason != "pause" or self.is_pausing:
                await self._hold(reason, text, call)
        self.has_typed_replies |= call.is_typed

    async def at_failure(self, message: str) -> None:
        """A runtime calls it for an error that ends its workflow, while its frames still show the place."""
        if self.stops_at("failure"):
            async with self._turn:
                # If the caller does not handle it after all, the run stops at the caller's own failure.
                if not any([await caller.may_catch() for caller in self.activations[:-1]]):
                    await self._hold("failure", message)

    async def at_abort(self, error: RunAborted) -> None:
        """It is `at_failure` for an error that no program can catch."""
        if self.stops_at("failure") and error is not self.shown_abort:
            self.shown_abort = error
            async with self._turn:
                await self._hold("failure", error.details)

    async def at_end(self, result: str) -> None:
        """A runtime calls it when its workflow has succeeded. It may raise RunAborted."""
        if self.check_ending and len(self.activations) == 1:
            await self.check_ending(result)

    async def _hold(
        self, reason: Reason, text: str = "", call: StoppedCall | None = None, breakpoint: int | None = None
    ) -> None:
        if self.is_muted:
            return
        self.is_holding = True
        self._tell_watchers()
        try:
            frames = [frame for one in reversed(self.activations) for frame in await one.frames()]
            self._depths = {one: one.depth for one in self.activations}
            self._stepped, self._reason = self.activations[-1], "step"
            stop = self.stop = Stop(reason, frames, text, call, breakpoint)
            self._on_stop(stop)
            await stop.left.wait()
        finally:
            if self.is_holding:
                self.stop, self.is_holding = None, False
                self._tell_watchers()
