"""Checks a step's template, its `reg`, and how its candidates fill the template."""

import re

from ...diagnostics import Report, did_you_mean
from ...messages import tr
from ...yaml.codes import YamlCode
from ...yaml.nodes import Scalar
from ..codes import VibeCode
from ..regex import BadRegex, compile_regex
from ..shell.quoting import danger_for
from ..shell.script import placeholder_contexts
from ..syntax.model import Pipeline, Step
from ..syntax.template import Placeholder, Template
from ..tags import TAGS
from .old_format import is_old

_LOOSE_PLACEHOLDER = re.compile(r"\{\{? *(\w+) *\}\}?")
_BRACE_PAIRS = re.compile(r"\{\w+\}(?!\})|\{\{|\}\}")


def check_templates(pipeline: Pipeline, step: Step, report: Report) -> None:
    for placeholder in step.undeclared:
        _check_undeclared(pipeline, step, placeholder, report)
    near_misses = {name for scalar, _ in step.templates for name in _check_near_misses(step, scalar, report)}
    _check_candidates(step, near_misses, report)
    for scalar, template in step.templates if step.is_model else ():
        if (scalar, template) != step.save:
            _check_closing_braces(scalar, template, report)
    if step.run == "cmd":
        _check_command(step, report)
    if step.reg:
        try:
            compile_regex(step.reg.value)
        except BadRegex as error:
            report.add(VibeCode.BAD_REGEX, step.reg.span_of(), str(error))


def _check_undeclared(pipeline: Pipeline, step: Step, placeholder: Placeholder, report: Report) -> None:
    name, start, span = placeholder.name, placeholder.span.start, step.where(placeholder)
    is_tag = (
        name in TAGS or name in pipeline.args_by_name or name in pipeline.steps_by_name or name == "query"
    )
    follows_dollar = step.run == "cmd" and step.action.value[:start].endswith("$")
    reader = next((candidate for candidate in step.candidates if candidate.tag == name), None)
    if is_tag and is_old(pipeline) and name not in TAGS:
        return
    meant = reader.name.value if reader else None
    if reader:
        advice = tr(" Its candidate is `{{{name}}}`.", name=reader.name.value)
    elif is_tag:
        advice = tr(
            " A template cannot read a tag: add a candidate under `val` with `data: {name}`.", name=name
        )
    elif follows_dollar:
        advice = tr(" For the shell's variable write `${name}`.", name=name)
    else:
        literal = f"`{{{{{name}}}}}`" if step.is_model else f"`{{ {name} }}`"
        otherwise = tr("Declare it under `val`, or for literal braces write {literal}.", literal=literal)
        guess = did_you_mean(name, (candidate.name.value for candidate in step.candidates), otherwise)
        advice, meant = str(guess), guess.word
    if step.candidates:
        report.add(
            VibeCode.UNKNOWN_PLACEHOLDER,
            span,
            tr("This step has no candidate `{name}`.{advice}", name=name, advice=advice),
            write=meant and f"{{{meant}}}",
        )
    elif not follows_dollar and (is_tag or (step.run != "cmd" and not name.isdigit())):
        report.add(
            VibeCode.LITERAL_PLACEHOLDER,
            span,
            tr(
                "This step has no candidates, so `{{{name}}}` stays as written.{advice}",
                name=name,
                advice=advice,
            ),
        )


def _check_near_misses(step: Step, scalar: Scalar, report: Report) -> set[str]:
    """Finds the candidates that the template names only in the syntax of another template language."""
    unused = {candidate.name.value for candidate in step.candidates}
    unused -= {placeholder.name for placeholder in step.placeholders}
    misses = [found for found in _LOOSE_PLACEHOLDER.finditer(scalar.value) if found[1] in unused]
    for found in misses:
        message = tr(
            "`{text}` is literal text. For the candidate's value write `{{{name}}}`.",
            text=found[0],
            name=found[1],
        )
        report.add(
            VibeCode.LITERAL_PLACEHOLDER, scalar.span_of(*found.span()), message, write=f"{{{found[1]}}}"
        )
    return {found[1] for found in misses}


def _check_candidates(step: Step, near_misses: set[str], report: Report) -> None:
    used = {placeholder.name for placeholder in step.placeholders} | near_misses
    # A candidate may exist only to order the steps, to guard, to repeat the step or to write something.
    has_purpose = {
        candidate.name.value
        for candidate in step.candidates
        if candidate.when
        or candidate.fail
        or candidate.each
        or candidate.mods
        or (candidate.tag and candidate.tag not in TAGS)
    }
    always_won = set()
    for candidate in step.candidates:
        name = candidate.name.value
        if name in always_won:
            message = tr(
                "An earlier candidate for `{name}` has no `when`, so this one is never reached.", name=name
            )
            report.add(VibeCode.UNREACHABLE_CANDIDATE, candidate.name.span_of(), message)
        elif name and name not in used | has_purpose and step.action.value and not step.undeclared:
            report.add(
                VibeCode.UNUSED_CANDIDATE,
                candidate.name.span_of(),
                tr("`action` has no `{{{name}}}`.", name=name),
            )
        if candidate.when is None and name:
            always_won.add(name)
        block = candidate.node.mapping("each")
        for key in ("split", "merge") if block else ():
            if block and (separator := block.required(key)).origin and not separator.value:
                report.add(
                    YamlCode.BAD_VALUE,
                    block.key_span(key),
                    tr("`{key}` must not be empty. A space is `\\s`.", key=key),
                )


def _check_closing_braces(scalar: Scalar, template: Template, report: Report) -> None:
    text = scalar.value
    for placeholder in template.placeholders:
        start, end = placeholder.span.start, placeholder.span.end
        text = text[:start] + " " * (end - start) + text[end:]
    open_pairs = 0
    for found in _BRACE_PAIRS.finditer(text):
        open_pairs += {"{{": 1, "}}": -1}.get(found[0], 0)
        if open_pairs < 0:
            open_pairs = 0
            message = tr("In a prompt `}}` is sent as `}`. For two braces write `} }` or `}}}}`.")
            if not text.endswith("}}", 0, found.start()) and not text.startswith("}}", found.end()):
                report.add(VibeCode.COLLAPSED_BRACES, scalar.span_of(*found.span()), message, write="}}}}")


def _check_command(step: Step, report: Report) -> None:
    for placeholder, context in placeholder_contexts(step.template).items():
        span = step.where(placeholder)
        if context.danger:
            danger = danger_for(context.danger, placeholder.name)
            report.add(
                VibeCode.UNSAFE_PLACEHOLDER,
                span,
                tr("`{{{name}}}` is not safe here: {danger}", name=placeholder.name, danger=danger),
            )
        elif context.is_script and not step.ask:
            message = tr(
                "The value of `{{{name}}}` runs as a script. Add `ask: true` to see it first.",
                name=placeholder.name,
            )
            report.add(VibeCode.SHELL_RUNS_VALUE, span, message)
