"""A trace as text, and a record as Markdown. They are only ever shown, so they are in the user's language."""

import json
import re
from datetime import datetime
from pathlib import Path
from typing import Any

from ...analysis.markdown import code, fenced, paragraphs, sentence
from ...analysis.messages import localized, tr
from ...analysis.text import counted, shorten
from ..system.paths import shown
from .records import Record, SkippedItem, Summary, Trace

_READ_CHARACTERS = 200
_HOVER_CHARACTERS = 10_000
_STATUSES = {"ok": tr("ok"), "failed": tr("failed"), "cancelled": tr("cancelled")}
_ROLES = {"system": tr("system"), "user": tr("user"), "command": tr("command")}
_STORED_POSITION = re.compile(r"item ([\d,]+) of ([\d,]+)")


def as_lines(data: Any) -> str:
    return data if isinstance(data, str) else json.dumps(data, ensure_ascii=False, default=str)


def local_time(summary: Summary) -> str:
    return f"{datetime.fromisoformat(summary.started).astimezone():%Y-%m-%d %H:%M:%S}"


def _dotted(*facts: str) -> str:
    return " · ".join(localized(fact) for fact in facts if fact)


def headline(summary: Summary) -> str:
    tokens = counted(summary.tokens, "token") if summary.tokens else ""
    facts = [summary.title, _STATUSES.get(summary.status, ""), local_time(summary), f"{summary.seconds:.2f}s"]
    return _dotted(*facts, counted(summary.calls, "model call"), tokens)


def _position(record: Record) -> str:
    found = _STORED_POSITION.fullmatch(record.position)
    return tr("item {number} of {total}", number=found[1], total=found[2]) if found else record.position


def _facts(record: Record) -> list[str]:
    duration = f"{record.seconds:.2f}s" if record.kind in ("model", "command") else ""
    has_tokens = record.prompt_tokens is not None and record.reply_tokens is not None
    return [
        _position(record),
        record.node or "",
        tr("typed in the debugger") if record.is_typed else "",
        tr(
            "{prompt_tokens:,} + {reply_tokens:,} tokens",
            prompt_tokens=record.prompt_tokens,
            reply_tokens=record.reply_tokens,
        )
        if has_tokens
        else "",
        tr("reused") if record.is_reused else duration,
    ]


def _sections(record: Record) -> list[tuple[str, str]]:
    answer = tr("output") if record.kind == "command" else tr("reply")
    sections: list[tuple[str, str | None]] = [
        *((_ROLES.get(message.role, message.role), message.text) for message in record.messages),
        *((tr("retried"), retry) for retry in record.retries),
        (tr("reasoning"), record.reasoning or None),
        (answer, record.answer),
        (tr("value"), None if record.value == record.answer else record.value),
        (tr("error"), record.error),
    ]
    return [(localized(title), localized(text)) for title, text in sections if text is not None]


def effect_summary(record: Record) -> str:
    """What a read or an effect asked for, on one line."""
    return " ".join(
        shorten(" ".join(as_lines(part).split()), _READ_CHARACTERS) for part in record.asked.values()
    )


def _record_as_text(record: Record) -> str:
    if record.kind in ("read", "effect"):
        outcome = record.error or shorten(as_lines([record.answer])[1:-1], _READ_CHARACTERS)
        line = tr(
            "(read {request} → {outcome})" if record.kind == "read" else "(did {request} → {outcome})",
            request=effect_summary(record),
            outcome=outcome,
        )
        return localized(line) + "\n"
    site = record.site
    place = f"{shown(Path(site.file))}:{site.line}" if site.file else ""
    name = "" if place.endswith(site.name) else site.name
    lines = [f"=== {_dotted(name, site.run, place, *_facts(record))}"]
    for title, text in _sections(record):
        lines += [f"--- {title}", text.removesuffix("\n")]
    return "\n".join(lines) + "\n"


def skipped_line(item: SkippedItem) -> str:
    line = tr(
        "{step}, item {number:,} ({label}): {cause}",
        step=item.step,
        number=item.number,
        label=item.label,
        cause=item.cause,
    )
    return " ".join(localized(line).split())


def as_text(trace: Trace) -> str:
    summary = trace.summary
    parts = [f"{headline(summary)}\n", *map(_record_as_text, trace.records)]
    if trace.omitted:
        parts.append(tr("(The run was too large to keep whole.)") + "\n")
    if trace.result:
        parts.append("=== " + tr("result") + "\n" + trace.result.removesuffix("\n") + "\n")
    if summary.error:
        parts.append("=== " + tr("error") + "\n" + summary.error + "\n")
    return "\n".join(map(localized, parts))


def as_markdown(record: Record, summary: Summary, is_stale: bool) -> str:
    title = tr("**Last run** (stale: the source has changed since)") if is_stale else tr("**Last run**")
    parts = [_dotted(title, local_time(summary), *(code(fact) for fact in _facts(record) if fact))]
    for name, text in _sections(record):
        parts += [sentence(name.capitalize()), fenced(shorten(text, _HOVER_CHARACTERS), "text")]
    return paragraphs(*parts)
