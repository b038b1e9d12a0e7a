"""Runs a workflow, and leaves its trace."""

import asyncio
import itertools
import os
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from ..analysis.errors import Declined, IntentlyError
from ..analysis.keys import MARK
from ..analysis.messages import tr
from .host import Host
from .library.entry import LibraryEntry
from .library.library import Library
from .models.budget import Budget, BudgetStop
from .system.config_file import config_or_problem
from .system.paths import is_file
from .system.secrets import Secrets
from .system.settings import keeps_traces
from .traces import store
from .traces.kept_replies import KeptReplies, has_kept_replies, kept_sentence, replies_of_killed_runs
from .traces.marks import holds_mark, storable, storable_message
from .traces.recorder import Recorder
from .traces.records import (
    Record,
    Site,
    Status,
    Summary,
    Target,
    Trace,
    fingerprint,
    line_hashes,
    reusable_replies,
)
from .trust.approval import Approval
from .workflow import EditorState, Invocation, Setup

TRACE_CAPACITY = 2_000_000
CASE_CAPACITY = 10_000_000
T = TypeVar("T", Trace, Target, Site)


class _TraceIds:
    """An id holds the millisecond of the start. Runs that start together take the next free ones."""

    def __init__(self) -> None:
        self._recent: deque[int] = deque(maxlen=1000)
        self._lock = Lock()

    def new(self, started: int) -> str:
        with self._lock:
            taken = set(self._recent)
            self._recent.append(
                next(one for one in itertools.count(started // 1_000_000) if one not in taken)
            )
            return f"{self._recent[-1]}-{os.getpid()}"


_IDS = _TraceIds()


def _without_keys(trace: Trace, secrets: Secrets) -> Trace:
    """Paths are not changed, because we need them to find the files again."""

    def hiding(part: T, *names: str) -> T:
        return replace(part, **{name: storable(getattr(part, name), secrets) for name in names})

    hidden_site = cache(lambda site: hiding(site, "text"))
    target = hiding(trace.target, "query", "args", "samples")
    setup = {name: storable(one, secrets) if name == "auto" else one for name, one in target.setup.items()}
    # We change the records in place, because a fan-out has thousands of them.
    for record in trace.records:
        for name in ("asked", "answer", "reasoning", "value", "authored"):
            if part := getattr(record, name):
                setattr(record, name, storable(part, secrets))
        record.site = hidden_site(record.site)
        record.error = record.error and storable_message(record.error, secrets)
        record.retries = [storable_message(retry, secrets) for retry in record.retries]
    error = trace.summary.error
    return replace(
        hiding(trace, "result"),
        summary=replace(trace.summary, error=error and storable_message(error, secrets)),
        target=replace(target, setup=setup),
        failure=trace.failure and hidden_site(trace.failure),
        callers=list(map(hidden_site, trace.callers)),
    )


def _setup_data(setup: Setup) -> dict[str, Any]:
    data = {
        "root": setup.root and str(setup.root.absolute()),
        "auto": dict(setup.variables),
        "plugins": [str(path.absolute()) for path in setup.plugin_files],
        "no_sniff": not setup.has_plugin_folders,
    }
    return {name: value for name, value in data.items() if value}


def _stored_setup(data: dict[str, Any], setup: Setup) -> Setup:
    return replace(
        setup,
        root=Path(data["root"]) if data.get("root") else None,
        variables=data.get("auto", {}),
        plugin_files=[Path(plugin) for plugin in data.get("plugins", ())],
        has_plugin_folders=not data.get("no_sniff"),
    )


def _editor_data(editor: EditorState) -> dict[str, Any]:
    """It stores no text. The selection is the query, and a program's other reads are recorded."""
    return {"file": editor.file and str(editor.file), "project": editor.project and str(editor.project)}


def _stored_editor(data: dict[str, Any], selection: str, directory: Path, library: Library) -> EditorState:
    file, project = (Path(data[name]) if data.get(name) else None for name in ("file", "project"))
    return EditorState(selection, 1, file, project, directory, library.text_of(file) if file else "")


@dataclass
class Run:
    entry: LibraryEntry
    invocation: Invocation
    step: str | None = None
    """The step to run up to."""
    reuses: bool = False
    """A request that has not changed gets its earlier reply."""
    preferred: Sequence[Record] = ()
    """The replies of a trace, which are reused before the newest ones."""
    repeats: str | None = None
    """The id of the run that this one repeats."""
    is_kept: bool = True
    is_for_a_case: bool = False
    is_stored: bool = False
    """Its input comes from a trace or a case."""
    budget: Budget = field(default_factory=Budget)
    shared_replies: KeptReplies | None = None
    """The replies of a batch of runs that this one belongs to. It must not be kept itself."""
    held_capacity: int = 0
    """The capacity of the trace, if the run is not kept."""
    trace: Trace | None = None
    """It is set when the run has ended."""
    saved_id: str | None = None
    """The trace's id, once the trace is in the store."""
    exit_code: int = 0
    """The exit code that the workflow has asked for."""
    kept_replies: int = 0
    """Once the run has ended, how many of its replies another run could reuse."""

    @classmethod
    def of(cls, target: Target, library: Library) -> "Run":
        """Makes a run of today's source on a stored input. A file that is not the user's needs approval."""
        path, directory = Path(target.file), Path(target.directory)
        library = library.with_setup(_stored_setup(target.setup, library.setup))
        if target.is_named:
            entry = library.titled(target.title)
        elif not is_file(path):
            raise IntentlyError(tr("There is no file {path} to run.", path=path))
        else:
            entry = library.opened(path)
        editor = None
        if target.editor is not None:
            editor = _stored_editor(target.editor, target.query or "", directory, library)
        invocation = Invocation(
            directory,
            target.query,
            target.args,
            editor,
            target.samples,
            model=target.model,
            has_version1_samples=target.has_version1_samples,
            limit=target.limit,
        )
        return cls(entry, invocation, target.step, is_stored=True)

    def _set_exit_code(self, code: int) -> None:
        self.exit_code = code

    def reuse(self, trace: Trace | None = None) -> bool:
        """Makes the run reuse replies, first those of `trace`. Returns False if there are none."""
        self.reuses = True
        is_stored = self.is_kept and keeps_traces() and has_kept_replies(self.entry.real_path)
        last = store.last_of(self.entry.path) if trace and is_stored else None
        if trace and not (last and last.summary.id == trace.summary.id):
            self.preferred = reusable_replies(trace.records)
        elif not is_stored:
            # A version without the database has left its replies only in traces.
            self.preferred = store.last_replies_of(self.entry.path)
        return is_stored or bool(self.preferred)

    def left_by_a_killed_run(self) -> str | None:
        """A killed run cannot say how to go on, so the next run of its workflow does, once."""
        count = replies_of_killed_runs(self.entry.real_path)
        if not count or self.reuses:
            return None
        return tr(
            "The last run of `{title}` was killed. {kept}",
            title=self.entry.title,
            kept=kept_sentence(count),
        )

    async def through(self, recorder: Recorder, approval: Approval, host: Host) -> str:
        workflow = self.entry.workflow()
        recorder.add_source(self.entry.real_path, self.entry.text)
        invocation = replace(
            self.invocation, recorder=recorder, file=self.entry.real_path, set_exit_code=self._set_exit_code
        )
        recorder.budget = self.budget
        if invocation.debugger:
            from .debug.calls import DebuggedCalls

            recorder.interceptor = DebuggedCalls(invocation.debugger, recorder)
        try:
            return await (workflow if self.step is None else workflow.up_to(self.step)).run(
                invocation, approval, host
            )
        except BudgetStop as stop:
            raise IntentlyError(str(stop)) from None

    async def result(self, approval: Approval, host: Host) -> str:
        if self.is_stored and holds_mark(
            [self.invocation.query, self.invocation.args, self.invocation.samples]
        ):
            raise IntentlyError(
                tr("Its input holds {mark}, where a key was not stored. Give the input afresh.", mark=MARK)
            )
        is_kept = self.is_kept and keeps_traces()
        trace_capacity = TRACE_CAPACITY if is_kept else self.held_capacity
        capacity = CASE_CAPACITY if self.is_for_a_case else trace_capacity
        config, _ = config_or_problem()
        for warning in (*config.warnings, *self.entry.warnings):
            host.warn(warning)
        recorder = Recorder(capacity, config)
        recorder.kept = self.shared_replies
        if is_kept or self.reuses:
            recorder.kept = KeptReplies(
                self.entry.real_path,
                recorder.secrets,
                host.warn,
                stores=is_kept,
                reuses=self.reuses,
                preferred=self.preferred,
            )
        status: Status = "failed"
        result, error, started = "", None, time.time_ns()
        try:
            result = await self.through(recorder, approval, host)
            status = "ok"
        except (asyncio.CancelledError, Declined):
            status = "cancelled"
            raise
        except (IntentlyError, OSError) as failure:
            error = str(failure)
            raise
        finally:
            if recorder.kept and not self.shared_replies:
                recorder.kept.close()
                self.kept_replies = recorder.kept.count
            if capacity:
                self.trace = self._trace(recorder, started, status, error, result)
            if self.trace and is_kept:
                try:
                    store.save(self.trace)
                    self.saved_id = self.trace.summary.id
                except OSError as fault:
                    host.warn(
                        tr(
                            "The trace could not be saved in {folder}: {cause}.",
                            folder=store.traces_folder(),
                            cause=fault.strerror,
                        )
                    )
        return result

    def _target(self, query: str | None) -> Target:
        entry, invocation = self.entry, self.invocation
        return Target(
            title=entry.title,
            file=self.entry.real_path,
            is_named=entry.search_root.origin in ("user", "group", "starter"),
            directory=str(invocation.directory),
            query=query,
            args=dict(invocation.args),
            editor=_editor_data(invocation.editor) if invocation.editor else None,
            setup=_setup_data(entry.setup),
            step=self.step,
            samples=dict(invocation.samples),
            model=invocation.model,
            limit=invocation.limit,
        )

    def _trace(
        self, recorder: Recorder, started: int, status: Status, error: str | None, result: str
    ) -> Trace:
        entry, invocation = self.entry, self.invocation
        recorder.add_output(result)
        typed = (
            one.answer for one in recorder.records if one.site.name == "query_prompt" and not one.site.file
        )
        # What the user typed for a pipeline becomes the query of a repeated run. A program keeps its query.
        query = invocation.query or (next(typed, None) if entry.loaded.workflow.output else None)
        if query and len(query) > recorder.capacity:
            query, recorder.omitted = None, recorder.omitted + 1
        when = datetime.fromtimestamp(started / 1e9, UTC).isoformat(timespec="seconds")
        summary = Summary(
            id=_IDS.new(started),
            title=entry.title,
            file=self.entry.real_path,
            started=when,
            seconds=recorder.elapsed,
            status=status,
            error=error,
            calls=recorder.calls,
            tokens=recorder.tokens,
            repeats=self.repeats,
        )
        trace = Trace(
            summary=summary,
            target=self._target(query),
            result="".join(recorder.printed),
            records=recorder.in_order(),
            omitted=recorder.omitted,
            sources={file: fingerprint(text) for file, text in recorder.sources.items()},
            failure=recorder.failure if status == "failed" else None,
            lines={file: line_hashes(text) for file, text in recorder.sources.items()},
            skipped=sorted(recorder.skipped, key=lambda one: (one.step, one.number)),
            callers=recorder.callers if status == "failed" else [],
            exit_code=self.exit_code,
        )
        return _without_keys(trace, recorder.secrets)
