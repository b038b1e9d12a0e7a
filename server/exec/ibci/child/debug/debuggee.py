"""Reports the lines, model calls and endings that the debugger watches, and passes on its queries."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from queue import SimpleQueue
from threading import Event, get_ident

from .....analysis.messages import tr
from .....analysis.text import LineIndex
from ...faults import Fault
from ...wire import DebugFrame, DebuggedCall, ModelResponse, Place, Queries, QueryFrame, Requests, Watch
from ..connection import PendingResponse
from ..runtime.intents import Intent
from ..runtime.machine import Machine
from ..runtime.model_calls import ModelCall
from ..runtime.reports import failed_frames, program_frames
from ..threads import start_with_large_stack
from .frames import Frame, Scope, frame_of, is_users, running_frames
from .inspector import Inspector, statement_of


class Debuggee:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._parent = machine.parent
        self._looking = machine.parent.looking
        self._watch = Watch(lines={}, max_depth=0, item=None, holds_calls=False)
        self._lines: set[int] = set()
        """The lines that have a breakpoint in any module."""
        self._has_watch = Event()
        self._main_thread = 0
        self._last_frames: list[Frame] | None = None
        """They stand in for the running frames once the program has ended."""
        self._inspector = Inspector(machine, self._frames)
        self._queries: SimpleQueue[QueryFrame] = SimpleQueue()
        machine.observe(self, self.at_line, self.at_each)
        machine.calls.observer = self
        # With a thread of its own, the debugger gets its answers wherever the program waits.
        start_with_large_stack(self._answer_queries)

    def receive(self, frame: DebugFrame) -> None:
        if frame[1] == "query":
            self._queries.put(frame)
            return
        self._watch, self._lines = frame[2], set().union(*frame[2]["lines"].values())
        self._has_watch.set()

    def _answer_queries(self) -> None:
        queries: Queries = self._inspector
        while True:
            number, _, (method, arguments) = self._queries.get()
            try:
                self._parent.answer(("answer", number, "result", getattr(queries, method)(*arguments)))
            except Exception as error:
                problem = (
                    str(error)
                    if isinstance(error, Fault)
                    else tr("This cannot be shown: {error}.", error=error)
                )
                self._parent.answer(("answer", number, "fault", problem))

    def _frames(self) -> list[Frame]:
        return self._last_frames or running_frames(self._machine, self._main_thread)

    def at_line(self, file: str, line: int) -> None:
        # Most lines of a debugged run cost only this test.
        if line in self._lines or self._watch["max_depth"] or self._looking.thread:
            self._consider(file, line)

    def at_each(self, items: Iterable[object], file: str, line: int) -> Iterator[object]:
        for item in items:
            yield item
            self.at_line(file, line)

    def _depth(self, limit: float) -> int:
        """It counts only until it has passed the limit, because a recursion can be deep."""
        machine, batch = self._machine, self._machine.calls.batch
        tops = [sys._getframe(), *([batch.caller] if batch else [])]
        frames = (one for top in tops for one in program_frames(top, machine.job["code"]))
        own = (one for one in frames if is_users(one.f_code))
        return sum(1 for _ in islice(own, int(min(limit, sys.maxsize - 1)) + 1))

    def _consider(self, file: str, line: int) -> None:
        if self._looking.is_active:
            self._looking.require_copy()
            return
        watch, batch = self._watch, self._machine.calls.batch
        is_aside = batch is not None and batch.is_waiting(watch["item"])
        is_watched = line in watch["lines"].get(file, ()) or (
            not is_aside and self._depth(watch["max_depth"]) <= watch["max_depth"]
        )
        if is_watched:
            self._parent.request(Requests.at_line, (file, line), self._depth(sys.maxsize), is_aside)

    def _place_of(self, intent: Intent) -> Place | None:
        read = statement_of(intent, self._machine)
        return (read.__code__.co_filename, read.__code__.co_firstlineno) if read else intent.set_at

    def send(self, call: ModelCall, prompt: int, is_concurrent: bool) -> PendingResponse[ModelResponse]:
        is_held = self._watch["holds_calls"]
        intents = list(zip(call.prompt.intents, map(self._place_of, call.context.in_force), strict=True))
        call.request["debugged"] = DebuggedCall(
            prompt=prompt, intents=intents, is_held=is_held, is_concurrent=is_concurrent
        )
        self._inspector.held_call = call if is_held else None
        response = self._parent.start(Requests.ask_model, call.request)
        if is_held:
            with suppress(Fault):  # The program gets the fault where it would without a debugger.
                response.wait()
        return response

    def at_start(self) -> None:
        self._main_thread = get_ident()
        self._has_watch.wait()

    def _top_level(self) -> Frame:
        job = self._machine.job
        text = job["source"].rstrip()
        scope = Scope(job["entry"], {}, self._machine.module(job["entry"]).variables_so_far)
        return Frame(Path(job["entry"]).name, LineIndex(text).line_of(len(text)) + 1, scope, None)

    def at_end(self, exit_code: int) -> None:
        self._last_frames = [self._top_level()]
        self._parent.request(Requests.at_end, exit_code)

    def at_failure(self, error: Exception, report: str) -> None:
        failed = failed_frames(error.__traceback__, self._machine.job["code"])
        frames = [frame_of(frame, line) for frame, line in failed if is_users(frame.f_code)]
        self._last_frames = frames or [self._top_level()]
        self._parent.request(Requests.at_failure, report)
