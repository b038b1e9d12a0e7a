"""Decides where a run stops, and holds it there until the user goes on."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from math import inf
from typing import Literal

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
    depth: int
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
        self._on_stop = on_stop
        self._log = log
        self._max_depth = 0.0
        """The run stops at the next line whose stack is no deeper than this."""
        self._reason: Reason = "step"
        self._turn = asyncio.Lock()
        self._watchers: list[Callable[[], None]] = []

    def set_breakpoints(self, file: str, by_line: dict[int, Breakpoint]) -> None:
        self.breakpoints[file] = by_line
        self._tell_watchers()

    def set_filters(self, filters: set[Filter]) -> None:
        self.filters = filters
        self._tell_watchers()

    def pause(self, reason: Literal["entry", "pause"] = "pause") -> None:
        self._max_depth, self._reason = inf, reason
        self._tell_watchers()

    def resume(self, move: Move) -> None:
        stop, self.stop = self.stop, None
        if stop:
            depths = {"continue": 0, "over": stop.depth, "in": inf, "out": stop.depth - 1}
            self._max_depth, self._reason = depths[move], "step"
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
        self._watchers.append(on_change)
        try:
            yield
        finally:
            self._watchers.remove(on_change)
            _ACTIVATIONS.reset(token)

    @property
    def activations(self) -> tuple[Activation, ...]:
        """The workflows of this task, the outermost first."""
        return _ACTIVATIONS.get()

    @property
    def max_depth(self) -> float:
        """A runtime need not report a line that is deeper than this and has no breakpoint."""
        return self._max_depth

    @property
    def is_pausing(self) -> bool:
        return self._reason == "pause"

    def stops_at(self, kind: Filter) -> bool:
        return not self.is_muted and (kind in self.filters or (kind == "failure" and self.is_replay))

    async def at_line(self, file: str, line: int, is_repeat: bool = False) -> None:
        """A runtime calls it before a statement. A step over passes a repeat, such as a step's next item."""

        async def frame() -> Frame:
            return (await self.activations[-1].frames())[0]

        if self.is_muted:
            return
        async with self._turn:
            point = self.breakpoints.get(file, {}).get(line)
            if point and await point.is_reached(frame, self._log):
                await self._hold("breakpoint", breakpoint=point.id)
            elif self._depth + is_repeat <= self._max_depth:
                await self._hold(self._reason)

    async def at_call(self, reason: Reason, call: StoppedCall, text: str = "") -> None:
        async with self._turn:
            await self._hold(reason, text, call)
        self.has_typed_replies |= call.is_typed

    async def at_failure(self, message: str) -> None:
        """A runtime calls it for an error that ends its workflow, while its frames still show the place."""
        if self.stops_at("failure"):
            async with self._turn:
                await self._hold("failure", message)

    async def at_end(self, result: str) -> None:
        """A runtime calls it when its workflow has succeeded. It may raise RunAborted."""
        if self.check_ending and len(self.activations) == 1:
            await self.check_ending(result)

    @property
    def _depth(self) -> int:
        return sum(activation.depth for activation in self.activations)

    async def _hold(
        self, reason: Reason, text: str = "", call: StoppedCall | None = None, breakpoint: int | None = None
    ) -> None:
        if self.is_muted:
            return
        frames = [frame for activation in reversed(self.activations) for frame in await activation.frames()]
        stop = self.stop = Stop(reason, frames, self._depth, text, call, breakpoint)
        self._on_stop(stop)
        try:
            await stop.left.wait()
        finally:
            if self.stop is stop:
                self.stop = None
