"""An evaluation that was started in an editor. It can stop and go on, and it holds its cells' traces."""

import asyncio
import os
import sys
import time
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from uuid import uuid4

from ...analysis.errors import IntentlyError
from ...analysis.messages import localized, tr
from ...analysis.text import printable
from ...exec.evals.evaluation import Evaluation
from ...exec.evals.report import report_of
from ...exec.evals.table import report_lines
from ...exec.system.settings import keeps_traces
from ...exec.system.threads import in_thread
from ...exec.traces import store
from ...exec.traces.records import Trace
from ..core.messages import EvaluationChangedParams, EvaluationStatus
from ..core.session import Session
from .editor_host import EditorHost
from .progress import progress_of

_SECONDS_BETWEEN_CHANGES = 0.2


def has_grid(session: Session) -> bool:
    return "evaluation" in session.capabilities.extensions


def _stored_afresh(trace: Trace) -> str:
    """Rows that start in the same millisecond have the same id, so the trace gets another."""
    stamp = time.time_ns() // 1_000_000
    while store.find(id_ := f"{stamp}-{os.getpid()}"):
        stamp += 1
    store.save(replace(trace, summary=replace(trace.summary, id=id_)))
    return id_


class EvaluationRun:
    def __init__(self, session: Session, title: str, evaluation: Evaluation) -> None:
        self.id = str(uuid4())
        self.title = title
        self.evaluation = evaluation
        self.entry = evaluation.candidates[0].entry
        self.status: EvaluationStatus = "stopped"
        self.message = ""
        """The conclusion, or why it has stopped."""
        self.total = len(evaluation.candidates) * len(evaluation.examples.expected)
        self._session = session
        self._task: asyncio.Task[None] | None = None
        self._announcement: asyncio.TimerHandle | None = None
        self._trace_ids: dict[tuple[int, int], str] = {}
        self._storing = asyncio.Lock()

    @property
    def done(self) -> int:
        return sum(len(candidate.cells) for candidate in self.evaluation.candidates)

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()

    def _announce(self) -> None:
        if self._announcement:
            self._announcement.cancel()
            self._announcement = None
        if has_grid(self._session):
            params = EvaluationChangedParams(id=self.id, title=self.title)
            self._session.server.protocol.notify("intently/evaluationChanged", params)

    def _announce_soon(self, *_: object) -> None:
        if self._announcement is None:
            loop = asyncio.get_running_loop()
            self._announcement = loop.call_later(_SECONDS_BETWEEN_CHANGES, self._announce)

    async def run(self) -> None:
        """Makes the cells that are missing. It does nothing if it runs already, or is done."""
        if self.status != "stopped":
            return
        session, evaluation = self._session, self.evaluation
        self.status, self.message, self._task = "running", "", asyncio.current_task()
        self._announce()
        try:
            with ExitStack() as anchors:
                async with progress_of(session, self.entry.title) as progress:
                    host = EditorHost(session, self.entry.title, progress, anchors)
                    evaluation.budget = progress.budget
                    await evaluation.run(host, self._announce_soon)
            report = await in_thread(lambda: report_of(evaluation))
            self.status, self.message = "done", report.conclusion
        except (IntentlyError, OSError) as error:
            self.message = str(error)
            raise
        except asyncio.CancelledError:
            if self.done and not has_grid(session):
                session.tell(
                    tr(
                        "Stopped after {done:,} of {total:,} runs. Evaluate again to go on.",
                        done=self.done,
                        total=self.total,
                    )
                )
            raise
        finally:
            # A row that was cut short may have got some of its replies.
            evaluation.reuses, self._task = True, None
            self.status = "done" if self.status == "done" else "stopped"
            self._announce()
        if not has_grid(session):
            lines = report_lines(report, evaluation.names, listed=sys.maxsize)
            await host.dialogs.show_report(
                await in_thread(lambda: printable("\n".join(map(localized, lines))))
            )

    async def trace_id(self, row: int, column: int) -> str:
        """Puts the cell's trace into the store, where the requests and commands for any run can find it."""
        candidates = self.evaluation.candidates
        cell = candidates[column].cells.get(row) if column < len(candidates) else None
        if cell is None:
            raise IntentlyError(tr("This row has not run on this model yet."))
        if not (self._session.settings.keeps_traces and keeps_traces()):
            raise IntentlyError(tr("Traces are switched off. Switch them on, and evaluate again."))
        if (trace := cell.trace) is None:
            raise IntentlyError(tr("This run has left no trace."))
        async with self._storing:
            earlier = self._trace_ids.get((row, column))
            if earlier is None or await in_thread(partial(store.find, earlier)) is None:
                self._trace_ids[row, column] = await in_thread(lambda: _stored_afresh(trace))
                self._session.announce("runs")
        return self._trace_ids[row, column]
