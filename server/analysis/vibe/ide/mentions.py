"""Every place in a pipeline that names an arg, a step, a built-in tag or a candidate."""

from collections.abc import Iterable, Iterator
from typing import Literal

from ...cancellation import check_cancelled
from ...features import Kind, Mention, Referent
from ...samples import SampleComment
from ...text import Span
from ..evaluation.inputs import default_tag
from ..syntax.model import Pipeline, Step
from ..tags import TAGS

_Place = tuple[str, Span, Literal["definition", "read"]]


def _tags_in(step: Step) -> Iterator[_Place]:
    check_cancelled()
    yield step.name, step.tag.span_of(), "definition"
    for name, span in step.named_inputs():
        yield name, span, "read"


def _tags(pipeline: Pipeline) -> Iterator[_Place]:
    for arg in pipeline.args:
        yield arg.name.value, arg.name.span_of(), "definition"
        if (tag := default_tag(pipeline, arg)) and (default := arg.node.optional("default")):
            start = default.value.index(tag)
            yield tag, default.span_of(start, start + len(tag)), "read"
    if api := pipeline.api:
        for scalar in filter(None, [api.input, *(scalar for pair in api.args for scalar in pair)]):
            yield scalar.value, scalar.span_of(), "read"
    for name, span in pipeline.exit_when.braced_names() if pipeline.exit_when else ():
        yield name, span, "read"
    for step in pipeline.steps:
        yield from _tags_in(step)


def _candidates(step: Step, key: str) -> Iterator[Mention]:
    def referent(name: str) -> Referent:
        return Referent(name, key, step.action.span.start if step.action.origin else step.node.span.start)

    check_cancelled()
    for name in (candidate.name for candidate in step.candidates if candidate.name.value):
        yield Mention(name.span_of(), referent(name.value), "property", "definition")
    for placeholder in step.placeholders:
        yield Mention(step.where(placeholder, margin=1), referent(placeholder.name), "property")


def mentions_in(pipeline: Pipeline, key: str, samples: Iterable[SampleComment]) -> list[Mention]:
    kinds: dict[str, Kind] = dict.fromkeys([*TAGS, *pipeline.steps_by_name], "variable")
    kinds |= dict.fromkeys(pipeline.args_by_name, "parameter")
    places: list[_Place] = [*_tags(pipeline), *((one.name, one.name_span, "read") for one in samples)]
    found = [
        Mention(span, Referent(name, "" if name in TAGS else key), kinds[name], role)
        for name, span, role in places
        if name and name in kinds
    ]
    found += [mention for step in pipeline.steps for mention in _candidates(step, key)]
    return sorted(dict.fromkeys(found), key=lambda mention: mention.span)
