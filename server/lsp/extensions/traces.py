"""The requests and commands that show a past run, repeat it, or save it as a test."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain, count
from pathlib import Path
from typing import Any

import attrs
from lsprotocol import types

from ...analysis.features import Stop
from ...analysis.languages import CASE_SUFFIX
from ...analysis.messages import tr
from ...analysis.text import Span
from ...exec.system.paths import exists
from ...exec.system.threads import in_thread
from ...exec.traces import store
from ...exec.traces.places import Places
from ...exec.traces.records import Record, Site, Summary, Trace
from ...exec.traces.rendering import as_lines, as_text, effect_summary
from ..core.messages import RunInfo, RunsResult, TraceEntry, TracePlace, TraceResult
from ..core.protocol import fields_of, text_of
from ..core.scratch import open_in_editor
from ..core.session import Session
from ..core.workspace import Files
from ..running.dialogs import Dialogs
from ..running.runs import Runs

RUNS, TRACE = "intently/runs", "intently/trace"
SHOW_TRACE, RUN_AGAIN, SAVE_CASE = "intently.showTrace", "intently.runAgain", "intently.saveCase"
_READ_CHARACTERS = 2000


@attrs.define
class TraceArguments:
    id: str | None = None
    reuse: bool = False


def _summary(summary: Summary) -> RunInfo:
    return {
        "id": summary.id,
        "title": summary.title,
        "uri": Path(summary.file).as_uri(),
        "started": summary.started,
        "seconds": summary.seconds,
        "status": summary.status,
        "error": summary.error,
        "calls": summary.calls,
        "tokens": summary.tokens,
        "repeats": summary.repeats,
    }


def _entry(record: Record, locate: Callable[[Site], TracePlace]) -> TraceEntry:
    is_effect = record.kind in ("read", "effect")
    return {
        "name": effect_summary(record) if is_effect else record.site.name,
        "run": record.kind if is_effect else record.site.run,
        "position": record.position,
        **locate(record.site),
        "start": record.start,
        "seconds": record.seconds,
        "messages": [{"role": message.role, "text": message.text} for message in record.messages],
        "reply": None if is_effect else record.answer,
        "reasoning": record.reasoning,
        "value": as_lines(record.answer or "")[:_READ_CHARACTERS] if is_effect else record.value,
        "error": record.error,
        "node": record.node,
        "promptTokens": record.prompt_tokens,
        "replyTokens": record.reply_tokens,
        "retries": record.retries,
        "isReused": record.is_reused,
        "isTyped": record.is_typed,
    }


def _parts_at(stops: list[Stop], line: Span) -> Iterator[Span]:
    """Yields each step or call on the line, and the text elsewhere in the file that its prompt holds."""
    for stop in stops:
        if stop.span.start <= line.end and line.start < stop.span.end:
            yield stop.span
            preview = stop.preview()
            messages = preview.messages if preview else ()
            yield from (clue.span for message in messages for clue in message.clues if clue.span)


def _whole(files: Files, trace: Trace) -> TraceResult:
    @cache
    def source(file: str) -> tuple[Places, list[Stop]]:
        places = Places(trace, file, files.text(file))
        analysis = files.analysis(file) if places.is_stale else None
        return places, (analysis.features.stops() if analysis else None) or []

    @cache
    def locate(site: Site) -> TracePlace:
        if not site.file:
            return {"location": None, "isStale": False}
        snapshot, (places, stops) = files.snapshot(site.file), source(site.file)
        line = places.span_of(site)
        location = types.Location(Path(site.file).as_uri(), snapshot.range(line))
        return {
            "location": location if snapshot.text else None,
            "isStale": places.has_changed(site, _parts_at(stops, line)) if stops else places.is_stale,
        }

    records = [record for record in trace.records if record.site.file or record.kind != "read"]
    if trace.failure and not any(record.error for record in records[-1:]):
        records.append(Record("value", trace.failure, error=trace.summary.error, start=trace.summary.seconds))
    return {
        **_summary(trace.summary),
        "query": trace.target.query or "",
        "args": trace.target.args,
        "result": trace.result,
        "omitted": trace.omitted,
        "entries": [_entry(record, locate) for record in records],
    }


def _free_case_path(session: Session, trace: Trace) -> Path:
    folder = session.directory_of(Path(trace.target.directory)) / "tests"
    name = re.sub(r"[^\w.-]+", "-", trace.summary.title).strip(".-") or "run"
    stems = chain([name], (f"{name}-{number}" for number in count(2)))
    paths = (folder / f"{stem}{CASE_SUFFIX}" for stem in stems)
    return next(path for path in paths if not exists(path))


def register(session: Session, runs: Runs) -> None:
    @session.server.feature(RUNS)
    async def list_runs(params: Any) -> RunsResult:
        return {"runs": list(map(_summary, await in_thread(store.summaries)))}

    @session.server.feature(TRACE)
    async def whole_trace(params: Any) -> TraceResult | None:
        trace = await in_thread(lambda: store.find(text_of(params, "id")))
        files = Files(session)
        return await in_thread(lambda: _whole(files, trace)) if trace else None

    async def show(id_: str | None) -> None:
        trace = await in_thread(lambda: store.require(id_))
        await Dialogs(session, tr("{title} trace", title=trace.summary.title)).show_report(as_text(trace))

    async def repeat(arguments: TraceArguments) -> None:
        await runs.repeat(await in_thread(lambda: store.require(arguments.id)), arguments.reuse)

    async def save(id_: str | None) -> None:
        from ...exec.cases import saving

        trace = await in_thread(lambda: store.require(id_))
        path = await in_thread(lambda: _free_case_path(session, trace))
        await saving.save(trace, path, await in_thread(lambda: session.library_of(path)))
        if not await open_in_editor(session, path):
            session.tell(tr("Saved {path}.", path=path))

    def given(arguments: tuple[Any, ...]) -> TraceArguments:
        """All of these commands may come without arguments."""
        fields = fields_of(arguments)
        return TraceArguments(
            None if fields.get("id") is None else str(fields["id"]), fields.get("reuse") is True
        )

    @session.server.command(SHOW_TRACE)
    def show_trace(*arguments: Any) -> None:
        runs.spawn(tr("Trace"), show(given(arguments).id))

    @session.server.command(RUN_AGAIN)
    def run_again(*arguments: Any) -> None:
        runs.spawn(tr("Run again"), repeat(given(arguments)))

    @session.server.command(SAVE_CASE)
    def save_case(*arguments: Any) -> None:
        runs.spawn(tr("Save as a test"), save(given(arguments).id))


def trace_commands(file: Path | None) -> list[types.Command]:
    """Returns the commands for the code actions of a workflow's own file."""
    trace = store.last_of(file) if file else None
    if trace is None:
        return []
    id_ = trace.summary.id
    offers = [
        (tr("intently: show the last run"), SHOW_TRACE, TraceArguments(id_)),
        (tr("intently: run again"), RUN_AGAIN, TraceArguments(id_)),
        (tr("intently: run again, reusing unchanged replies"), RUN_AGAIN, TraceArguments(id_, reuse=True)),
    ]
    if trace.summary.status == "ok":
        offers.append((tr("intently: save the last run as a test"), SAVE_CASE, TraceArguments(id_)))
    return [types.Command(title, command, arguments=[given]) for title, command, given in offers]
