"""Debugs a past run or a recorded case. Every reply, read and command comes from the record."""

from dataclasses import replace
from pathlib import Path

from ...analysis.errors import IntentlyError
from ...analysis.messages import tr
from ..debug.debugger import Debugger
from ..host import Host
from ..library.library import Library
from ..run import Run
from ..system.threads import in_thread
from ..traces import store
from ..traces.recorder import NeverAnswered, RunAborted
from ..traces.records import Record
from . import case as cases
from .case import Case
from .replay import Replay, ReplayHost, run_of


class _ReplayOfFailure(Replay):
    def _when_missing(self, record: Record) -> Record:
        """A failure cancels the calls of a step's other items, even of earlier ones."""
        if record.kind == "model" and record.position:
            raise NeverAnswered(
                tr(
                    "The past run has no reply for `{name}`, {position}. "
                    "It ended before that reply came, or the prompt has changed.",
                    name=record.site.name,
                    position=record.position,
                )
            )
        return super()._when_missing(record)


class _PrintingHost(ReplayHost):
    def __init__(self, user: Host) -> None:
        super().__init__(user)
        self._print = user.output

    def output(self, text: str) -> None:
        self._print(text)


class RecordedRun:
    def __init__(self, case: Case, run: Run, library: Library, has_succeeded: bool) -> None:
        self._case = case
        self.run = run
        self._recorder = (Replay if has_succeeded else _ReplayOfFailure)(case.records, library.config)
        self._has_succeeded = has_succeeded
        run.entry.workflow()  # A file with errors must fail the launch.

    @classmethod
    async def of_case(cls, path: Path, library: Library) -> "RecordedRun":
        case = await in_thread(lambda: cases.load(path))
        return cls(case, await run_of(case, library), library, True)

    @classmethod
    async def of_trace(cls, id_: str | None, library: Library) -> "RecordedRun":
        """Without an id, it takes the last run."""
        trace = await in_thread(lambda: store.require(id_))
        if trace.omitted:
            raise IntentlyError(
                tr("That run was too large to keep whole. Debug the workflow on a smaller input.")
            )
        # An answer that could not be used must be read again, so that the run fails where it did.
        records = [
            one if one.answer is None else replace(one, error=None)
            for one in trace.records
            if one.kind != "value"
        ]
        case = Case(trace.target, records, trace.result, trace.exit_code)
        return cls(case, await run_of(case, library), library, trace.summary.status == "ok")

    async def debug(self, debugger: Debugger, host: Host) -> str:
        """Returns the result. `host` shows what a program prints, and is asked nothing."""
        run, recorder = self.run, self._recorder

        async def check_ending(result: str) -> None:
            if self._has_succeeded and not debugger.has_typed_replies:
                recorder.check_against(self._case, "".join(recorder.printed) + result, run.exit_code)

        debugger.is_replay, debugger.check_ending = True, check_ending
        run.invocation = replace(run.invocation, debugger=debugger)
        approval = await in_thread(run.entry.approval)
        approval.waive()  # A replay performs no effect, so it needs no approval.
        try:
            return await run.through(recorder, approval, _PrintingHost(host))
        except RunAborted as error:
            raise IntentlyError(error.details) from None
