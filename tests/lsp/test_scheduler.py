import asyncio
from threading import Event, Lock

import pytest
from lsprotocol import types

from intently.analysis.cancellation import Cancelled, check_cancelled, holding
from intently.analysis.lazy import job_property, locked_property
from intently.lsp.core.documents import Document, Outdated
from intently.lsp.core.scheduler import THREADS_PER_PRIORITY, Priority, Scheduler
from support.editor import until

NEVER = 3600


class Work:
    """A job that stands still until `go` is set, and then calls `check_cancelled` once."""

    def __init__(self, log=None, name=""):
        self.started, self.go, self.stopped = Event(), Event(), Event()
        self.log, self.name = [] if log is None else log, name

    def __call__(self):
        self.started.set()
        self.go.wait(60)
        try:
            check_cancelled()
        except Cancelled:
            self.stopped.set()
            raise
        self.log.append(self.name)
        return self.name


@pytest.fixture
def scheduler():
    return Scheduler(longest_pause=NEVER)


async def started(scheduler, priority, subject=None, log=None, name=""):
    work = Work(log, name)
    job = scheduler.submit(work, priority, subject)
    await until(work.started.is_set)
    return work, job


def paused_jobs(scheduler):
    return len(scheduler._changed._waiters)


async def test_a_job_gives_its_result_or_its_error(scheduler):
    assert await scheduler.submit(lambda: 6 * 7, Priority.DOCUMENT) == 42
    with pytest.raises(ZeroDivisionError):
        await scheduler.submit(lambda: 1 / 0, Priority.DOCUMENT)


async def test_a_running_job_pauses_until_the_more_urgent_one_ends(scheduler):
    log = []
    load, load_job = await started(scheduler, Priority.DOCUMENT, log=log, name="load")
    hover, _ = await started(scheduler, Priority.CURSOR, log=log, name="hover")
    load.go.set()
    await until(lambda: paused_jobs(scheduler) == 1)
    hover.go.set()
    await load_job
    assert log == ["hover", "load"]


async def test_a_job_that_has_paused_too_long_gets_a_turn():
    scheduler = Scheduler(longest_pause=0, turn=NEVER)
    hover, hover_job = await started(scheduler, Priority.CURSOR)
    assert await scheduler.submit(lambda: check_cancelled() or "done", Priority.DOCUMENT) == "done"
    assert not hover_job.done()
    hover.go.set()
    await hover_job


async def test_cancelling_stops_a_running_job_and_drops_a_queued_one(scheduler):
    running, running_job = await started(scheduler, Priority.DOCUMENT, "file")
    queued = Work()
    scheduler.submit(queued, Priority.DOCUMENT, "file").cancel()
    running_job.cancel()
    await asyncio.sleep(0)
    running.go.set()
    assert await scheduler.submit(lambda: "next", Priority.DOCUMENT, "file") == "next"
    assert running.stopped.is_set()
    assert not queued.started.is_set()


async def test_cancelling_wakes_a_paused_job(scheduler):
    load, load_job = await started(scheduler, Priority.DOCUMENT)
    hover, hover_job = await started(scheduler, Priority.CURSOR)
    load.go.set()
    await until(lambda: paused_jobs(scheduler) == 1)
    load_job.cancel()
    await until(load.stopped.is_set)
    hover.go.set()
    await hover_job


async def test_many_jobs_on_one_file_leave_threads_for_other_files(scheduler):
    works = [Work() for _ in range(20)]
    jobs = [scheduler.submit(work, Priority.DOCUMENT, "large") for work in works]
    await until(works[0].started.is_set)
    assert await scheduler.submit(lambda: "small", Priority.DOCUMENT, "small") == "small"
    assert sum(work.started.is_set() for work in works) == 1
    for work in works:
        work.go.set()
    await asyncio.gather(*jobs)


async def test_the_pool_is_bounded_and_has_room_for_an_urgent_job(scheduler):
    works = [Work() for _ in range(20)]
    jobs = [scheduler.submit(work, Priority.BACKGROUND) for work in works]
    await until(lambda: all(work.started.is_set() for work in works[:THREADS_PER_PRIORITY]))
    assert await scheduler.submit(lambda: "hover", Priority.CURSOR) == "hover"
    assert sum(work.started.is_set() for work in works) == THREADS_PER_PRIORITY
    for work in works:
        work.go.set()
    await asyncio.gather(*jobs)


class Costly:
    def __init__(self):
        self.work, self.attempts = Work(name="value"), 0

    @locked_property
    def value(self):
        self.attempts += 1
        return self.work()

    @job_property
    def scratch(self):
        return object()


@pytest.mark.parametrize(("is_cancelled", "attempts"), [(False, 1), (True, 2)])
async def test_an_urgent_job_shares_or_takes_over_a_value_in_progress(scheduler, is_cancelled, attempts):
    costly = Costly()
    load = scheduler.submit(lambda: costly.value, Priority.BACKGROUND)
    await until(costly.work.started.is_set)
    hover = scheduler.submit(lambda: costly.value, Priority.CURSOR)
    if is_cancelled:
        load.cancel()
        await asyncio.sleep(0)
    costly.work.go.set()
    assert await hover == "value"
    assert costly.attempts == attempts


async def test_cancelling_stops_a_job_that_waits_for_a_lock(scheduler):
    lock, is_waiting = Lock(), Event()

    def wait():
        is_waiting.set()
        with holding(lock):
            pass

    with lock:
        job = scheduler.submit(wait, Priority.CURSOR, "file")
        await until(is_waiting.is_set)
        job.cancel()
        assert await scheduler.submit(lambda: "next", Priority.CURSOR, "file") == "next"


async def test_each_job_has_its_own_value_of_a_job_property(scheduler):
    costly = Costly()
    first, again = await scheduler.submit(lambda: (costly.scratch, costly.scratch), Priority.CURSOR)
    assert first is again
    assert await scheduler.submit(lambda: costly.scratch, Priority.CURSOR) is not first


@pytest.mark.parametrize(
    ("event", "outlives_edits", "is_stopped"),
    [("edit", False, True), ("edit", True, False), ("close", False, True), ("close", True, True)],
)
async def test_an_edit_or_a_close_stops_the_documents_jobs(scheduler, event, outlives_edits, is_stopped):
    document = Document(types.TextDocumentItem("untitled:a", "ibci", 1, "a"), "utf-16")
    work, job = await started(scheduler, Priority.DOCUMENT)
    document.watch(job, outlives_edits)
    if event == "edit":
        document.change(2, [types.TextDocumentContentChangeWholeDocument("b")])
    else:
        document.close()
    await asyncio.sleep(0)
    work.go.set()
    await until(lambda: work.stopped.is_set() or work.log)
    (outcome,) = await asyncio.gather(job, return_exceptions=True)
    assert (work.stopped.is_set(), isinstance(outcome, Outdated)) == (is_stopped, is_stopped)
