"""Saves a run as a case, but only after the case has passed a replay."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from ...analysis.config.model import Config
from ...analysis.errors import IntentlyError
from ...analysis.keys import MARK
from ...analysis.messages import tr
from ..library.library import Library
from ..system.files import write_file
from ..system.threads import in_thread
from ..traces.marks import fits, holds_mark, storable
from ..traces.recorder import RunAborted
from ..traces.records import Record, Trace, fingerprint
from . import case as cases
from .case import Case
from .matching import matches
from .replay import Replay, UnmetExpectation, run_of, verify

_FAILURES = (RunAborted, IntentlyError, OSError)


def _place(record: Record) -> object:
    return record.kind, record.site.name, record.site.child, record.subject, record.position


class _Recomputing(Replay):
    """Gives each request the answer that the real run got at that place, and keeps the new request."""

    def __init__(self, records: list[Record], config: Config) -> None:
        self.recomputed = [replace(record) for record in records]
        super().__init__(self.recomputed, config)
        self._waiting: dict[object, list[Record]] = defaultdict(list)
        for record in self.recomputed:
            self._waiting[_place(record)].append(record)

    def _recorded(self, record: Record) -> Record | None:
        if not (waiting := self._waiting[_place(record)]):
            return None
        index = next((index for index, one in enumerate(waiting) if matches(one, record)), None)
        found = waiting.pop(index or 0)
        if index is None:
            found.asked, found.authored = storable([record.asked, record.authored], self.secrets)
        return found


async def _recomputed(case: Case, library: Library) -> Case:
    """The real run worked on a key, and a replay works on the mark. Encoded or cut, the two differ."""
    recorder = _Recomputing(case.records, library.config)
    result = await recorder.result_of(await run_of(case, library))
    result = case.result if fits(case.result, result) else storable(result, recorder.secrets)
    return replace(case, records=recorder.recomputed, result=result)


def _has_changed(trace: Trace, library: Library) -> bool:
    try:
        return any(fingerprint(library.text_of(Path(file))) != old for file, old in trace.sources.items())
    except IntentlyError:
        return True


async def _verified(text: str, path: Path, library: Library) -> str:
    loaded = await in_thread(lambda: cases.from_yaml(text, path))
    await verify(loaded, await run_of(loaded, library), library.config)
    return text


def _refusal(cause: Exception, advice: str) -> IntentlyError:
    return IntentlyError(
        tr("The case was not saved, because it would fail. {cause} {advice}", cause=cause, advice=advice)
    )


async def _replaying_text(case: Case, trace: Trace, path: Path, library: Library) -> str:
    text = await in_thread(lambda: cases.as_yaml(case, path))
    try:
        return await _verified(text, path, library)
    except UnmetExpectation as failure:
        raise _refusal(failure, tr("`intently trace` shows the run.")) from None
    except _FAILURES as failure:
        if await in_thread(lambda: _has_changed(trace, library)):
            raise _refusal(failure, tr("The source has changed since that run. Run it again.")) from None
        if not holds_mark(text):
            raise _refusal(
                failure, tr("Something that a case does not hold differs from run to run.")
            ) from None
    try:
        again = await _recomputed(case, library)
        return await _verified(await in_thread(lambda: cases.as_yaml(again, path)), path, library)
    except _FAILURES as failure:
        advice = tr(
            "The run depends on a key's text, but a case holds only {mark}. Record it without the key.",
            mark=MARK,
        )
        raise _refusal(failure, advice) from None


async def save(trace: Trace, path: Path, library: Library, case: Case | None = None) -> None:
    """`case` is the trace's case, if the caller has added to it."""
    text = await _replaying_text(case or cases.case_of(trace), trace, path, library)
    await in_thread(lambda: path.parent.mkdir(parents=True, exist_ok=True))
    await in_thread(lambda: write_file(path, text))
