"""A run's progress in the editor, with a button that cancels it."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from uuid import uuid4

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from ...analysis.messages import joined, tr
from ...exec.host import Event, ItemDone, StepStarted
from ...exec.models.budget import Budget
from ...exec.models.provider import Activity
from ...exec.pace import Pace
from ..core.session import Session, as_notification

_SECONDS_BETWEEN_COUNTS = 0.1
_CREATION_SECONDS = 5


class Progress:
    def __init__(self, session: Session, token: str | None) -> None:
        self._session = session
        self._token = token
        self._items = 1
        self._percentage = 0
        self._counted_at = 0.0
        self._remark = self._label = ""
        self._pace = Pace()
        self.budget = Budget()
        """The runs under this progress bar share it, and the bar ends with what they used."""

    def report(self, event: Event) -> None:
        if isinstance(event, StepStarted):
            self._items, self._remark, self._label = event.items, "", event.label
            self._pace = Pace()
            self._send(self._count_of(0, event.items) if event.items > 1 else event.label, 0)
        elif isinstance(event, ItemDone) and event.items > 1:
            parts = [self._count_of(event.done, event.items), *self._pace.remarks(event), self._remark]
            self._count(joined(tr(", "), filter(None, parts)), event.done, event.items)
        elif isinstance(event, Activity) and event.is_lasting:
            self._remark = event.message
        elif isinstance(event, Activity) and event.total and event.done is not None:
            done, total = event.done // 10**6, event.total // 10**6
            message = tr("{label}: {done:,} of {total:,} MB", label=event.message, done=done, total=total)
            self._count(message, event.done, event.total)
        elif isinstance(event, Activity) and (event.is_notable or self._items == 1):
            self._send(event.message, None)

    def tell_status(self, status: str) -> None:
        """An empty status brings back the step's label."""
        self._send(status or self._label or tr("Running"), None)

    def end(self) -> None:
        self._token = None

    def _count_of(self, done: int, items: int) -> str:
        return tr("{label}: {done:,} of {items:,}", label=self._label, done=done, items=items)

    def _count(self, message: str, done: int, total: int) -> None:
        if done == total or time.monotonic() - self._counted_at >= _SECONDS_BETWEEN_COUNTS:
            self._counted_at = time.monotonic()
            self._send(message, min(done * 100 // total, 100))

    def _send(self, message: str, percentage: int | None) -> None:
        # A client may drop a report that lacks the percentage which the first one had.
        self._percentage = self._percentage if percentage is None else percentage
        if self._token:
            report = types.WorkDoneProgressReport(
                message=as_notification(message), percentage=self._percentage, cancellable=True
            )
            self._session.server.work_done_progress.report(self._token, report)


@asynccontextmanager
async def progress_of(session: Session, title: str) -> AsyncIterator[Progress]:
    """Shows a progress bar, whose cancel button cancels the current task."""
    tracker, token, task = session.server.work_done_progress, str(uuid4()), asyncio.current_task()
    if session.capabilities.progress:
        with suppress(JsonRpcException, TimeoutError):
            await asyncio.wait_for(tracker.create_async(token), _CREATION_SECONDS)
    if token not in tracker.tokens or task is None:
        yield Progress(session, None)
        return
    tracker.tokens[token].add_done_callback(lambda _: task.cancel())
    tracker.begin(
        token, types.WorkDoneProgressBegin(title=as_notification(title), cancellable=True, percentage=0)
    )
    progress = Progress(session, token)
    try:
        yield progress
    finally:
        progress.end()
        tracker.end(token, types.WorkDoneProgressEnd(message=progress.budget.usage.summary or None))
