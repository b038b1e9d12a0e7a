"""Checks the names of the pipeline, its args and its steps, and every reference to a name."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ...config.model import RESERVED_NAMES
from ...diagnostics import Advice, Report, did_you_mean, listed
from ...messages import tr
from ...text import Span
from ...yaml.codes import YamlCode
from ...yaml.nodes import Scalar
from ..codes import VibeCode
from ..evaluation.inputs import default_tag, usable_as_default
from ..operators.chain import NAME_IN_BRACES
from ..syntax.model import Arg, Candidate, Chain, Pipeline, Step
from ..tags import QUERY_TAGS, RESERVED_PREFIXES, TAGS
from .old_format import current_query_tag

_TAG_LIKE = re.compile(r"(?:tag|arg|query|system)_\w*")


@dataclass(frozen=True)
class _Known:
    """The names that a step may read. Its own name is left out, because reading it would be a cycle."""

    pipeline: Pipeline
    step: Step

    def __contains__(self, name: str) -> bool:
        places = (self.pipeline.args_by_name, self.pipeline.steps_by_name, TAGS)
        return name != self.step.name and any(name in place for place in places)

    def __iter__(self) -> Iterator[str]:
        names = (*self.pipeline.args_by_name, *self.pipeline.steps_by_name, *TAGS)
        return (name for name in names if name != self.step.name)


def check_names(pipeline: Pipeline, report: Report) -> None:
    if pipeline.name.value in RESERVED_NAMES:
        message = tr("`{name}` is a reserved name. Choose another.", name=pipeline.name.value)
        report.add(VibeCode.BAD_NAME, pipeline.name.span_of(), message)
    _check_declarations(pipeline, report)
    _check_flags(pipeline, report)
    _check_api(pipeline, report)
    for arg in pipeline.args:
        _check_default(pipeline, arg, report)
    for word, span in pipeline.exit_when.braced_names() if pipeline.exit_when else ():
        if word not in pipeline.tags:
            _check_unknown_word(word, span, sorted(pipeline.tags), report)


def check_step_names(pipeline: Pipeline, step: Step, report: Report) -> None:
    known = _Known(pipeline, step)
    for candidate in step.candidates:
        _check_data(step, candidate, known, report)
    if step.off and step.off.data.value.strip():
        _check_off_data(step, step.off.data, known, report)
    for chain in step.chains():
        _check_argument_tags(step, chain, known, report)


def _check_declarations(pipeline: Pipeline, report: Report) -> None:
    arg_names = [arg.name for arg in pipeline.args]
    seen = set()
    for name in sorted(
        [*arg_names, *(step.tag for step in pipeline.steps)], key=lambda name: name.span.start
    ):
        if name.origin is None:
            continue
        if not name.value:
            report.add(VibeCode.BAD_NAME, name.span, tr("This name must not be empty."))
        elif name in arg_names and not re.fullmatch(r"\w+", name.value):
            advice = re.sub(r"\W", "_", name.value)
            report.add(
                VibeCode.BAD_NAME,
                name.span_of(),
                tr("An arg's name may contain only letters, digits and `_`: `{example}`.", example=advice),
            )
        elif name.value.startswith(RESERVED_PREFIXES):
            message = tr(
                "Names that start with {prefixes} are reserved for built-in tags.",
                prefixes=listed(RESERVED_PREFIXES),
            )
            report.add(VibeCode.BAD_NAME, name.span_of(), message)
        elif name.value in seen:
            message = tr("An earlier arg or step is named `{name}`. Rename one of them.", name=name.value)
            report.add(VibeCode.DUPLICATE_NAME, name.span_of(), message)
        seen.add(name.value)


def _check_flags(pipeline: Pipeline, report: Report) -> None:
    owners: dict[str, str] = {}
    for arg in pipeline.args:
        if arg.short is None:
            continue
        letter = arg.short.value
        if not re.fullmatch("[A-Za-z]", letter):
            report.add(
                YamlCode.BAD_VALUE,
                arg.short.span_of(),
                tr("`short` must be one ASCII letter, without a dash."),
            )
        elif letter in owners:
            message = tr(
                "`-{letter}` already belongs to `{owner}`. Choose another letter.",
                letter=letter,
                owner=owners[letter],
            )
            report.add(VibeCode.FLAG_CLASH, arg.short.span_of(), message)
        owners.setdefault(letter, arg.name.value)


def _check_api(pipeline: Pipeline, report: Report) -> None:
    if pipeline.api is None:
        return
    for tag in filter(None, [pipeline.api.input, *(tag for _, tag in pipeline.api.args)]):
        if current := current_query_tag(tag.value):
            report.add(
                YamlCode.OLD_FORMAT,
                tag.span_of(),
                tr("This is the old format. Write `{current}`.", current=current),
                write=current,
            )
        elif tag.value not in QUERY_TAGS:
            advice = did_you_mean(tag.value, QUERY_TAGS, tr("Use `query_raw` for the selection."))
            report.add(
                YamlCode.BAD_VALUE,
                tag.span_of(),
                tr("`{tag}` is not a query tag.{advice}", tag=tag.value, advice=advice),
                write=advice.word,
            )
    for name, _ in pipeline.api.args:
        if name.value not in pipeline.args_by_name:
            advice = did_you_mean(name.value, pipeline.args_by_name, tr("Declare it under `args`."))
            report.add(
                VibeCode.UNKNOWN_ARG,
                name.span_of(),
                tr("No arg is named `{name}`.{advice}", name=name.value, advice=advice),
                write=advice.word,
            )


def _check_default(pipeline: Pipeline, arg: Arg, report: Report) -> None:
    default = arg.node.optional("default")
    if default is None or default_tag(pipeline, arg):
        return
    usable = usable_as_default(pipeline, arg)
    braced = NAME_IN_BRACES.search(default.value)
    word, span = (braced[1], braced.span(1)) if braced else (default.value, ())
    guess = Advice()
    if word in usable:
        advice = tr("A tag counts only as the whole default. Add the rest in a step.")
    elif word in QUERY_TAGS or (braced and word in {*pipeline.args_by_name, *pipeline.steps_by_name}):
        advice = tr("A default can name only a system tag or an earlier arg.")
    elif _TAG_LIKE.fullmatch(word) and (braced or word.startswith(RESERVED_PREFIXES)):
        guess = did_you_mean(word, usable)
        advice = tr("No system tag or earlier arg is named `{word}`.{guess}", word=word, guess=guess)
    else:
        return
    report.add(
        VibeCode.LITERAL_DATA,
        default.span_of(*span),
        tr("This default is literal text. {advice}", advice=advice),
        write=guess.word,
    )


def _is_forbidden(step: Step, data: Scalar, report: Report) -> bool:
    if data.value == "query":
        report.add(
            YamlCode.OLD_FORMAT,
            data.span_of(),
            tr("`query` is the old format. Write `query_raw`."),
            write="query_raw",
        )
    elif data.value == step.name and step.name:
        report.add(
            VibeCode.CYCLE,
            data.span_of(),
            tr("`{name}` reads its own result. Name another tag.", name=step.name),
        )
    else:
        return False
    return True


def _check_data(step: Step, candidate: Candidate, known: _Known, report: Report) -> None:
    data = candidate.data
    if data is None or _is_forbidden(step, data, report) or candidate.tag:
        return
    word = data.value.strip().strip("{}")
    if word in known:
        advice = Advice(tr("Write just `{word}`.", word=word), word)
    elif _TAG_LIKE.fullmatch(word):
        advice = did_you_mean(word, known)
    elif not (re.fullmatch(r"\w+", word) and (advice := did_you_mean(word, known, cutoff=0.85)).word):
        return
    message = tr(
        "No arg, step or tag is named `{data}`, so this is the literal text.{advice}",
        data=data.value,
        advice=advice,
    )
    report.add(VibeCode.LITERAL_DATA, data.span_of(), message, write=advice.word)


def _check_off_data(step: Step, data: Scalar, known: _Known, report: Report) -> None:
    if not _is_forbidden(step, data, report) and data.value not in known:
        advice = did_you_mean(data.value, known)
        message = tr("No arg, step or tag is named `{data}`.{advice}", data=data.value, advice=advice)
        report.add(VibeCode.UNKNOWN_TAG, data.span_of(), message, write=advice.word)


def _check_argument_tags(step: Step, chain: Chain, known: _Known, report: Report) -> None:
    candidates = {candidate.name.value: candidate for candidate in step.candidates}
    for word, span in chain.braced_names():
        if word == step.name:
            report.add(
                VibeCode.CYCLE, span, tr("`{name}` reads its own result. Name another tag.", name=step.name)
            )
        elif word in known:
            continue
        elif word in candidates and word != "query":
            advice = tr(" Write `{{{tag}}}`.", tag=candidates[word].tag) if candidates[word].tag else ""
            message = tr(
                "An operator cannot see the candidate `{word}`, so this is just the word.{advice}",
                word=word,
                advice=advice,
            )
            report.add(VibeCode.UNKNOWN_TAG, span, message, "warning", candidates[word].tag)
        else:
            _check_unknown_word(word, span, known, report)


def _check_unknown_word(word: str, span: Span, known: Iterable[str], report: Report) -> None:
    if _TAG_LIKE.fullmatch(word):
        guess = did_you_mean(word, known)
        message = tr(
            "No arg, step or tag is named `{word}`, so this is just the word.{guess}", word=word, guess=guess
        )
        report.add(VibeCode.UNKNOWN_TAG, span, message, "warning", guess.word)
