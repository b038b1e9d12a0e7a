"""Markdown about the values inside a step: which candidate wins, and the value after each operator."""

import json

from ...markdown import code, fenced, paragraphs, sentence
from ...messages import joined, tr
from ...text import counted, shorten
from ..evaluation.candidates import Outcome
from ..evaluation.preview import Previewer
from ..syntax.model import Candidate, Step
from ..values import Unknown
from .descriptions import describe_candidate

_SHOWN_CHARACTERS = 2_000
_SHOWN_ITEMS = 30


def _titled(title: str, text: str) -> str:
    return tr("**{title}**: {text}", title=title, text=text)


def describe_value(title: str, value: Outcome) -> str:
    if isinstance(value, Unknown):
        return _titled(title, sentence(shorten(value.text, _SHOWN_CHARACTERS)))
    if isinstance(value, tuple):
        lines = [json.dumps(shorten(item), ensure_ascii=False) for item in value[:_SHOWN_ITEMS]]
        listed = "\n".join([*lines, "…"] if len(value) > _SHOWN_ITEMS else lines)
        size = tr("a list of {items}", items=counted(len(value), "item"))
        return paragraphs(_titled(title, size), listed and fenced(listed))
    size = counted(len(value), "character") + (tr(", the last a newline") if value.endswith("\n") else "")
    return paragraphs(_titled(title, size), value and fenced(shorten(value, _SHOWN_CHARACTERS)))


def describe_contest(previewer: Previewer, step: Step, name: str) -> str:
    rivals = [candidate for candidate in step.candidates if candidate.name.value == name]
    if len(rivals) == 1 and not rivals[0].when:
        return describe_candidate(rivals[0])
    lines, is_decided, is_open = [], False, False
    for candidate in rivals:
        passes = None if is_decided else previewer.passes(step, candidate)
        verdict = (
            tr("not reached, as an earlier one wins") if is_decided else _verdict(candidate, passes, is_open)
        )
        lines.append(tr("{candidate}: {verdict}", candidate=describe_candidate(candidate), verdict=verdict))
        is_decided, is_open = is_decided or passes is True, is_open or passes is None
    return joined("\n", lines)


def _verdict(candidate: Candidate, passes: bool | None, is_open: bool) -> str:
    subject = code(candidate.tag) if candidate.tag else tr("the text")
    if passes is None:
        return tr("only a run, or a sample of {subject}, can tell", subject=subject)
    if not passes:
        return tr("loses, as {subject} does not pass", subject=subject)
    reason = tr("{subject} passes", subject=subject) if candidate.when else tr("it has no `when`")
    return (
        tr("wins unless an earlier one does, as {reason}", reason=reason)
        if is_open
        else tr("**wins**, as {reason}", reason=reason)
    )
