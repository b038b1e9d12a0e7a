"""Finds mistakes that follow from a value's kind: a list, a path, or text that ends in a newline."""

import re
from dataclasses import dataclass, replace

from ...diagnostics import Report
from ...messages import tr
from ..codes import VibeCode
from ..operators.effects import SOURCE_EXTENSIONS
from ..syntax.model import Candidate, Chain, ChainLink, Pipeline, Step
from ..values import UNIT_SEPARATOR

_PATH_TAGS = ("query_file_path", "query_project_path", "query_clipboard_path")
_MAY_OMIT_NEWLINE = re.compile(r"\bprintf\b|\becho\s+-n\b|\btr\s+-d\b|\bhead\s+-c\b|\bcat\b|\s-[a-z]*[jz]\b")
_BEFORE_PATH = re.compile(
    r"(?:\b(?:cd|cat|ls|rm|cp|mv|mkdir|touch|head|tail|wc|find)(?:\s+-\S+)*\s+|-[Cdef]\s+|[<>]\s*)['\"]?\Z"
)
_KEEPS_NEWLINE = ("lower", "upper", "default", "file", "clipboard_text", "filter", "grep")


@dataclass(frozen=True)
class _Kind:
    is_list: bool = False
    is_path: bool = False
    ends_in_newline: bool = False


def _kind_of(pipeline: Pipeline, tag: str | None) -> _Kind:
    if step := pipeline.steps_by_name.get(tag or ""):
        is_list = any(
            candidate.each and candidate.each.merge == UNIT_SEPARATOR for candidate in step.candidates
        )
        return _Kind(is_list=is_list, ends_in_newline=_ends_in_newline(step))
    arg = pipeline.args_by_name.get(tag or "")
    return _Kind(is_path=tag in _PATH_TAGS or bool(arg and arg.kind == "path"))


def _ends_in_newline(step: Step) -> bool:
    if step.run == "cmd":
        return not _MAY_OMIT_NEWLINE.search(step.action.value)
    return step.run == "value" and step.action.value.endswith("\n")


def check_kinds(pipeline: Pipeline, step: Step, report: Report) -> None:
    if step.off:
        _check_guard(step.off.when, _kind_of(pipeline, step.off.data.value), report)
    for candidate in step.candidates:
        _check_candidate(step, candidate, _kind_of(pipeline, candidate.tag), report)
    if step.reg and _ends_in_newline(step) and _is_spoilt_by_newline(step.reg.value):
        message = tr("The output ends in a newline, and `$` matches only at the very end. Write `\\s*$`.")
        report.add(VibeCode.FINAL_NEWLINE, step.reg.span_of(len(step.reg.value) - 1), message)


def _is_spoilt_by_newline(pattern: str) -> bool:
    return pattern.endswith("$") and not re.search(r"\\[ns$]|\n|\(\?[a-z]*[ms]|\[\^|\^\$", pattern)


def _compares_exactly(link: ChainLink) -> bool:
    name, values = link.stage.name, link.call.pattern.values if link.call else ()
    if not values or "\n" in values[0]:
        return False
    if name == "is":
        return values[0] in ("bool", "num", "int", "path")
    return (
        _is_spoilt_by_newline(values[0])
        if name == "matches"
        else name in ("equals", "compare") and bool(values[0])
    )


def _check_guard(guard: Chain, kind: _Kind, report: Report) -> None:
    for link in guard.links[:1]:
        span = guard.where(link.stage.span)
        if kind.is_list and link.stage.argument != "empty:not":
            message = tr(
                "This value is a list, and on two or more items a guard always passes. `join` the list first."
            )
            report.add(VibeCode.GUARD_ON_LIST, span, message)
        elif kind.ends_in_newline and _compares_exactly(link):
            message = tr(
                "This value ends in a newline, which `{name}` does not ignore. "
                "Trim it first (for `when`, in a `value` step), or test it with `contains`.",
                name=link.stage.name,
            )
            report.add(VibeCode.FINAL_NEWLINE, span, message)


def _check_candidate(step: Step, candidate: Candidate, kind: _Kind, report: Report) -> None:
    if candidate.when:
        _check_guard(candidate.when, kind, report)
    for link in candidate.links:
        assert candidate.mods
        _check_link(candidate.mods, link, kind, report)
        kind = _after(link, kind)
    if candidate.fail:
        _check_guard(candidate.fail, kind, report)
    if candidate.each and kind.is_list and candidate.each.split == "\n":
        message = tr(
            "This value is a list, and `each` cuts only at line ends, so all its items run as one. "
            "Write `each: items`, or end `mods` with `join`."
        )
        report.add(VibeCode.EACH_ON_LIST, candidate.node.key_span("each"), message)
    if step.run == "cmd" and kind.ends_in_newline and not candidate.each:
        _check_path_use(step, candidate, report)


def _check_link(mods: Chain, link: ChainLink, kind: _Kind, report: Report) -> None:
    name, span = link.stage.name, mods.where(link.stage.span)
    values = link.call.pattern.values if link.call else ()
    if kind.is_list and name in ("split", "base64") and values != (UNIT_SEPARATOR,):
        report.add(
            VibeCode.NEEDS_TEXT,
            span,
            tr("`{name}` needs text, but this is a list. Put `join` before it.", name=name),
        )
    elif kind.is_path and name == "ast" and link.stage.argument in SOURCE_EXTENSIONS:
        message = tr(
            "`ast:{argument}` would parse the path itself as code. Write `ast` or `ast:full`.",
            argument=link.stage.argument,
        )
        report.add(VibeCode.AST_ON_PATH, span, message)
    elif kind.ends_in_newline and _compares_exactly(link):
        message = tr(
            "This value ends in a newline, which `{name}` does not ignore. Put `trim` before it.", name=name
        )
        report.add(VibeCode.FINAL_NEWLINE, span, message)


def _after(link: ChainLink, kind: _Kind) -> _Kind:
    if link.call is None:
        return _Kind()
    operator, name = link.call.operator, link.stage.name
    joins_into_list = name == "join" and link.call.pattern.values == (UNIT_SEPARATOR,)
    keeps_path = name in ("trim", "split", "filter", "grep", "sort", "uniq", "item", "take", "tail")
    return replace(
        kind,
        is_list=operator.gives == "list" or (kind.is_list and (operator.gives == "same" or joins_into_list)),
        is_path=name in ("fetch", "resolve", "scan") or (kind.is_path and keeps_path),
        ends_in_newline=kind.ends_in_newline and name in _KEEPS_NEWLINE,
    )


def _check_path_use(step: Step, candidate: Candidate, report: Report) -> None:
    text = step.action.value
    for placeholder in step.template.placeholders:
        start, end = placeholder.span.start, placeholder.span.end
        is_path = text[end:].lstrip("'\"").startswith("/") or _BEFORE_PATH.search(
            text, max(start - 80, 0), start
        )
        if placeholder.name == candidate.name.value and is_path:
            message = tr(
                "`{tag}` ends in a newline, which becomes part of this path. "
                "Add `trim` to the candidate's `mods`.",
                tag=candidate.tag,
            )
            report.add(VibeCode.FINAL_NEWLINE, step.action.span_of(start, end), message)
