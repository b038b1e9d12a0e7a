"""A trace as text, and a record as Markdown."""

import json
from datetime import datetime
from pathlib import Path
from typing import Any

from ...analysis.markdown import code, fenced, paragraphs, sentence
from ...analysis.messages import tr
from ...analysis.text import counted, shorten
from ..system.paths import shown
from .records import Record, SkippedItem, Summary, Trace

_READ_CHARACTERS = 200
_HOVER_CHARACTERS = 10_000


def as_lines(data: Any) -> str:
    return data if isinstance(data, str) else json.dumps(data, ensure_ascii=False, default=str)


def local_time(summary: Summary) -> str:
    return f"{datetime.fromisoformat(summary.started).astimezone():%Y-%m-%d %H:%M:%S}"


def headline(summary: Summary) -> str:
    tokens = counted(summary.tokens, "token") if summary.tokens else ""
    facts = [summary.title, summary.status, local_time(summary), f"{summary.seconds:.2f}s"]
    return " · ".join(filter(None, [*facts, counted(summary.calls, "model call"), tokens]))


def _facts(record: Record) -> list[str]:
    duration = f"{record.seconds:.2f}s" if record.kind in ("model", "command") else ""
    has_tokens = record.prompt_tokens is not None and record.reply_tokens is not None
    return [
        record.position,
        record.node or "",
        tr("typed in the debugger") if record.is_typed else "",
        tr(
            "{prompt_tokens:,} + {reply_tokens:,} tokens",
            prompt_tokens=record.prompt_tokens,
            reply_tokens=record.reply_tokens,
        )
        if has_tokens
        else "",
        "reused" if record.is_reused else duration,
    ]


def _sections(record: Record) -> list[tuple[str, str]]:
    answer = "output" if record.kind == "command" else "reply"
    sections: list[tuple[str, str | None]] = [
        *((message.role, message.text) for message in record.messages),
        *(("retried", retry) for retry in record.retries),
        ("reasoning", record.reasoning or None),
        (answer, record.answer),
        ("value", None if record.value == record.answer else record.value),
        ("error", record.error),
    ]
    return [(title, text) for title, text in sections if text is not None]


def effect_summary(record: Record) -> str:
    """What a read or an effect asked for, on one line."""
    return " ".join(
        shorten(" ".join(as_lines(part).split()), _READ_CHARACTERS) for part in record.asked.values()
    )


def _record_as_text(record: Record) -> str:
    if record.kind in ("read", "effect"):
        outcome = record.error or shorten(as_lines([record.answer])[1:-1], _READ_CHARACTERS)
        return f"({'read' if record.kind == 'read' else 'did'} {effect_summary(record)} → {outcome})\n"
    site = record.site
    place = f"{shown(Path(site.file))}:{site.line}" if site.file else ""
    name = "" if place.endswith(site.name) else site.name
    lines = [f"=== {' · '.join(filter(None, [name, site.run, place, *_facts(record)]))}"]
    for title, text in _sections(record):
        lines += [f"--- {title}", text.removesuffix("\n")]
    return "\n".join(lines) + "\n"


def skipped_line(item: SkippedItem) -> str:
    return " ".join(
        tr(
            "{step}, item {number:,} ({label}): {cause}",
            step=item.step,
            number=item.number,
            label=item.label,
            cause=item.cause,
        ).split()
    )


def as_text(trace: Trace) -> str:
    summary = trace.summary
    parts = [f"{headline(summary)}\n", *map(_record_as_text, trace.records)]
    if trace.omitted:
        parts.append(tr("(The run was too large to keep whole.)\n"))
    if trace.result:
        parts.append("=== result\n" + trace.result.removesuffix("\n") + "\n")
    if summary.error:
        parts.append(f"=== error\n{summary.error}\n")
    return "\n".join(parts)


def as_markdown(record: Record, summary: Summary, is_stale: bool) -> str:
    title = tr("**Last run** (stale: the source has changed since)") if is_stale else tr("**Last run**")
    parts = [" · ".join([title, local_time(summary), *(code(fact) for fact in _facts(record) if fact)])]
    for name, text in _sections(record):
        parts += [sentence(name.capitalize()), fenced(shorten(text, _HOVER_CHARACTERS), "text")]
    return paragraphs(*parts)
