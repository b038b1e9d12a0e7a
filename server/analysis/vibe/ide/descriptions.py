"""Markdown about operators, tags, args and steps, for completion, hover and the reference."""

import json

from ...markdown import code, fenced, paragraphs, sentence
from ...messages import joined, localized, tr
from ...text import shorten
from ...yaml.editing import single_quoted
from ..evaluation.inputs import is_mandatory
from ..operators.declaration import Operator
from ..syntax.model import Arg, Candidate, Pipeline, Step
from ..tags import TAGS, Tag

_KINDS = {"inspect": tr("inspect"), "transform": tr("transform"), "read": tr("read"), "write": tr("write")}


def describe_operator(operator: Operator) -> str:
    example = operator.example
    words = {**operator.prefixes}
    for parameter in operator.parameters:
        words |= (
            parameter.choices if len(parameter.choices) < 10 else dict(list(parameter.choices.items())[:3])
        )
    words |= dict([operator.suffix] if operator.suffix else [])
    value = (
        localized(example.result) if isinstance(example.result, str) else [*map(localized, example.result)]
    )
    written = f"data: {single_quoted(example.data)}\nmods: {single_quoted(example.chain)}\n# "
    return paragraphs(
        f"{code(operator.usage)} · "
        + _KINDS[operator.kind]
        + (tr(" (intently only)") if operator.is_ours else ""),
        operator.doc,
        joined(
            "\n", (tr("- {word}: {meaning}", word=code(word), meaning=one) for word, one in words.items())
        ),
        fenced(written + tr("gives {result}", result=json.dumps(value, ensure_ascii=False)), "yaml"),
    )


def describe_tag(tag: Tag) -> str:
    in_editor = (
        tr(
            "As `api.input` or in `api.args`, the editor supplies the {from_editor}.",
            from_editor=tag.from_editor,
        )
        if tag.from_editor
        else ""
    )
    example = json.dumps(tag.example, ensure_ascii=False)
    return paragraphs(
        code(tag.name),
        tag.doc,
        in_editor,
        fenced(f"data: {tag.name}\n# " + tr("such as {example}", example=example), "yaml"),
    )


def describe_arg(arg: Arg) -> str:
    flags = [f"--{arg.name.value}", *([f"-{arg.short.value}"] if arg.short else [])]
    value = "false" if arg.default is None else arg.default
    default = (
        tr("Mandatory.")
        if is_mandatory(arg)
        else tr("Default: {value}", value=code(json.dumps(value, ensure_ascii=False)))
    )
    return paragraphs(
        tr("{flags} · arg, {kind}", flags=", ".join(map(code, flags)), kind=code(arg.kind)),
        sentence(arg.help or ""),
        default,
    )


def describe_step(step: Step) -> str:
    heading = tr("{name} · step, {run}", name=code(step.name), run=code(step.run))
    return paragraphs(heading, sentence(step.about), fenced(shorten(step.action.value, 400)))


def describe_name(pipeline: Pipeline, name: str) -> str | None:
    if name in pipeline.steps_by_name:
        return describe_step(pipeline.steps_by_name[name])
    if name in pipeline.args_by_name:
        return describe_arg(pipeline.args_by_name[name])
    return describe_tag(TAGS[name]) if name in TAGS else None


def describe_candidate(candidate: Candidate) -> str:
    data = candidate.data.value if candidate.data else ""
    source = (
        code(data)
        if candidate.tag
        else tr("the text {data}", data=code(json.dumps(shorten(data, 60), ensure_ascii=False)))
    )
    mods = tr(", through {mods}", mods=code(candidate.mods.scalar.value)) if candidate.mods else ""
    each = tr(", item by item" if candidate.each.is_by_item else ", piece by piece") if candidate.each else ""
    when = tr(", if {guard}", guard=code(candidate.when.scalar.value)) if candidate.when else ""
    return tr(
        "- {name} is {source}{mods}{each}{when}",
        name=code(candidate.name.value),
        source=source,
        mods=mods,
        each=each,
        when=when,
    )


def describe_candidates(candidates: list[Candidate]) -> str:
    return joined("\n", map(describe_candidate, candidates))
