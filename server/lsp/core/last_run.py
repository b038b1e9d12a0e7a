"""Shows the last run in its files: a failure as a diagnostic, and the real request and reply in a hover."""

import re
from pathlib import Path

from ...analysis.diagnostics import Diagnostic, FileCode
from ...analysis.messages import localized, tr
from ...analysis.text import Span, shorten
from ...exec.traces import store
from ...exec.traces.places import Places
from ...exec.traces.records import Record
from ...exec.traces.rendering import as_markdown
from .documents import Document, Snapshot

_MESSAGE_CHARACTERS = 2000


def failure_in(document: Document, snapshot: Snapshot) -> list[Diagnostic]:
    """Returns the last run's failure, until the text changes or a later run succeeds.

    If it happened in another file, it is shown on the line that called into that file.
    """
    file = document.real_path
    trace = store.last_of(Path(file)) if file else None
    if not (file and trace and trace.failure):
        return []
    site = next((one for one in (trace.failure, *trace.callers) if one.file == file), None)
    if site is None:
        return []
    places = Places(trace, file, snapshot.text)
    message = tr(
        "The last run failed here. {error}"
        if site is trace.failure
        else "The last run failed in a call from here. {error}",
        error=shorten(localized(trace.summary.error or ""), _MESSAGE_CHARACTERS),
    )
    code = FileCode.RUN_FAILED
    return [] if places.is_stale else [Diagnostic(code, places.span_of(site), message, code.severity)]


def exchange_at(document: Document, snapshot: Snapshot, site: Span) -> str:
    """Describes the step or call that starts on the first line of `site`. It is empty if that never ran."""
    file = document.real_path
    trace = store.last_of(Path(file)) if file else None
    if not (file and trace):
        return ""
    places, line = Places(trace, file, snapshot.text), snapshot.index.line_around(site.start)
    records = [record for record in trace.records if record.messages and record.site.file == file]
    here = {one for one in {record.site for record in records} if places.span_of(one).end == line.end}
    # A recorded line with the same text is a better match than one that only has the same number.
    here = {one for one in here if one.text == line.of(snapshot.text).strip()} or here
    words = set(re.findall(r"\w+", site.of(snapshot.text)))

    def likeness(record: Record) -> tuple[int, bool]:
        """A site has no column, so two calls on one line are told apart by their words."""
        return len(words.intersection(re.findall(r"\w+", record.messages[-1].text))), bool(record.error)

    record = max((record for record in records if record.site in here), key=likeness, default=None)
    return as_markdown(record, trace.summary, places.is_stale) if record else ""
