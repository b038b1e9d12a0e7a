"""Traces on disk: a private file for each run, whose first line is its summary."""

import json
import os
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from ...analysis.errors import IntentlyError
from ...analysis.messages import Message, tr
from ..system.files import rename
from ..system.settings import state_folder
from . import version1
from .records import Record, Site, SkippedItem, Summary, Target, Trace, reusable_replies

VERSION = 2
MAX_TRACES = 50
MAX_TOTAL_BYTES = 100_000_000
_ID = re.compile(r"\d+-\d+")
_DAMAGE = (OSError, ValueError, TypeError, KeyError, RecursionError)
_messages: deque[tuple[str, dict[str, str]]] = deque(maxlen=MAX_TRACES)
"""A file holds only English. For the traces that this process has saved, we still have the messages."""


def traces_folder(version: int = VERSION) -> Path:
    return state_folder() / "traces" / f"v{version}"


def _mark_of(file: str) -> str:
    """A trace's name holds this mark for each of its files, so that we need not open every trace."""
    return sha256(os.fsencode(file)).hexdigest()[:12]


def _stored(pattern: str = "*.jsonl") -> list[Path]:
    """Lists the traces of every version, the newest first."""
    paths = (path for version in range(1, VERSION + 1) for path in traces_folder(version).glob(pattern))
    return sorted(paths, key=lambda path: path.name, reverse=True)


def plain(trace: Trace) -> dict[str, Any]:
    records = [vars(record) | {"site": vars(record.site), "trials": []} for record in trace.records]
    for record in records:
        del record["reply_key"], record["sequence"]
    summary = {name: value for name, value in vars(trace.summary).items() if value or name != "repeats"}
    parts = {"summary": summary, "target": vars(trace.target), "records": records}
    callers = {"callers": list(map(vars, trace.callers)), "skipped": list(map(vars, trace.skipped))}
    return vars(trace) | parts | callers | {"failure": trace.failure and vars(trace.failure)}


def from_plain(data: dict[str, Any]) -> Trace:
    parts: dict[str, Any] = {
        "summary": Summary(**data["summary"]),
        "target": Target(**data["target"]),
        "records": [Record(**one | {"site": Site(**one["site"])}) for one in data["records"]],
        "failure": data["failure"] and Site(**data["failure"]),
        "callers": [Site(**one) for one in data.get("callers", ())],
        "skipped": [SkippedItem(**one) for one in data.get("skipped", ())],
    }
    return Trace(**data | parts)


def _messages_in(trace: Trace) -> dict[str, str]:
    texts = (text for one in trace.records for text in (one.error, one.position, *one.retries))
    return {text: text for text in (trace.summary.error, *texts) if isinstance(text, Message)}


def _with_message(summary: Summary) -> Summary:
    known = dict(_messages).get(summary.id, {})
    return replace(summary, error=summary.error and known.get(summary.error, summary.error))


def _with_messages(trace: Trace) -> Trace:
    known = dict(_messages).get(trace.summary.id, {})
    for record in trace.records if known else ():
        record.error = record.error and known.get(record.error, record.error)
        record.position = known.get(record.position, record.position)
        record.retries = [known.get(retry, retry) for retry in record.retries]
    return replace(trace, summary=_with_message(trace.summary))


def save(trace: Trace) -> None:
    """If it raises OSError, it leaves no file behind."""
    folder = traces_folder()
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    marks = "".join(f".{_mark_of(file)}" for file in list(trace.sources)[:10])
    path = folder / f"{trace.summary.id}{marks}.jsonl"
    draft = path.with_suffix(".draft")
    _messages.append((trace.summary.id, _messages_in(trace)))
    try:
        draft.touch(mode=0o600)
        lines = (json.dumps(part, ensure_ascii=False) for part in (vars(trace.summary), plain(trace)))
        draft.write_bytes("".join(f"{line}\n" for line in lines).encode(errors="backslashreplace"))
        rename(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    _prune()


def _prune() -> None:
    """Drafts count too, because a killed run leaves its draft behind."""
    total = 0
    for count, path in enumerate(_stored("*"), 1):
        # Another run may be pruning too. Windows keeps a file that another run has open.
        with suppress(FileNotFoundError, PermissionError):
            total += path.stat().st_size
            if count > MAX_TRACES or (count > 1 and total > MAX_TOTAL_BYTES):
                path.unlink()


def forget_all() -> int:
    """Deletes the kept replies too."""
    from .reply_database import delete_database

    delete_database()
    paths = _stored("*")
    for path in paths:
        path.unlink(missing_ok=True)
    return len(paths)


def summaries() -> list[Summary]:
    found = []
    for path in _stored():
        with suppress(*_DAMAGE), path.open("rb") as file:
            found.append(_with_message(Summary(**json.loads(file.readline()))))
    return found


@lru_cache(maxsize=2)
def _read(path: Path) -> Trace:
    trace = from_plain(json.loads(path.read_bytes().partition(b"\n")[2]))
    if path.parent == traces_folder(1):
        records = list(map(version1.upgraded, trace.records))
        return replace(trace, target=version1.upgraded_target(trace.target), records=records)
    return _with_messages(trace)


def _readable(pattern: str) -> Iterator[Trace]:
    for path in _stored(f"{pattern}.jsonl"):
        with suppress(*_DAMAGE):
            yield _read(path)


def find(id_: str | None = None) -> Trace | None:
    """Without an id, it returns the last trace."""
    if id_ is not None and not _ID.fullmatch(id_):
        return None
    return next(_readable(f"{id_}.*" if id_ else "*"), None)


def require(id_: str | None = None) -> Trace:
    if trace := find(id_):
        return trace
    if id_ is None:
        raise IntentlyError(tr("No run has left a trace. Run something first, with traces switched on."))
    raise IntentlyError(
        tr("No trace has the id `{id}`. Only the last {limit} are kept.", id=id_, limit=MAX_TRACES)
    )


def _traces_of(file: Path) -> Iterator[Trace]:
    return _readable(f"*.{_mark_of(os.path.realpath(file))}*")


def last_replies_of(file: Path) -> list[Record]:
    """Returns the replies of the last run that has any, because the very last may have failed early."""
    return next(filter(None, (reusable_replies(trace.records) for trace in _traces_of(file))), [])


def last_of(file: Path) -> Trace | None:
    """The last run that the file took part in."""
    return next(_traces_of(file), None)
