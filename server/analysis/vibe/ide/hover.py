"""Hover: a step shows what it would send, and a key, tag or operator explains itself."""

from ...interface import AnalysisInputs, Hover
from ...markdown import paragraphs, sections, sentence
from ...messages import tr
from ...prompts import as_markdown, plan_as_markdown
from ...text import Span, line_around
from ...yaml.cursor import Place, field_markdown, hover_from_shape, locate
from ...yaml.nodes import Scalar
from ..evaluation.plan import plan_of
from ..evaluation.preview import Previewer
from ..incremental import IncrementalPipeline
from ..operators.chain import NAME_IN_BRACES
from ..syntax.model import Chain, Step
from ..syntax.shape import API_ARGS, ARG, CANDIDATE, OFF, PIPELINE, RUNS, STEP
from .descriptions import describe_name, describe_operator
from .stages import describe_contest, describe_value


class Hovers:
    def __init__(self, parsed: IncrementalPipeline, inputs: AnalysisInputs, previewer: Previewer) -> None:
        self._layout = parsed.layout
        self._document = parsed.layout.document
        self._pipeline = parsed.pipeline
        self._inputs = inputs
        self._previewer = previewer
        self._shown: Span | None = None

    def at(self, offset: int) -> Hover | None:
        self._shown = None
        found, outward = self._at(self._layout.inward(offset)), self._layout.outward
        return found and Hover(outward(found.span), found.markdown, self._shown and outward(self._shown))

    def _at(self, offset: int) -> Hover | None:
        place = locate(self._document.root, PIPELINE, offset)
        if place is None:
            return self._on_dash(offset)
        if place.scalar is self._pipeline.name and self._pipeline.steps:
            plan = plan_of(self._pipeline, self._previewer, self._inputs.config)
            return Hover(place.scalar.span_of(), plan_as_markdown(plan))
        step = next((step for step in self._pipeline.steps if step.node in place.parents), None)
        if step and (hover := self._in_step(step, place, offset)):
            return hover
        guard = self._pipeline.exit_when
        if guard and place.scalar is guard.scalar and (hover := self._in_chain(None, guard, offset)):
            return hover
        is_arg_key = place.is_key and place.owner is API_ARGS
        is_arg_value = not place.is_key and place.owner is ARG and place.key in ("name", "default")
        if is_arg_key or is_arg_value:
            return self._on_name(place.scalar.value.strip("{}"), place.scalar.span_of())
        return hover_from_shape(place)

    def _on_dash(self, offset: int) -> Hover | None:
        for step in self._pipeline.steps:
            dash = Span(step.node.span.start - 2, step.node.span.start)
            if dash.touches(offset):
                return Hover(dash, self._prompt(step))
        return None

    def _prompt(self, step: Step) -> str:
        if step.run not in RUNS:
            return tr("Give the step a valid `run` to see what it would send.")
        self._shown = step.tag.span
        problem = self._inputs.config_problem if step.is_model else None
        return paragraphs(as_markdown(self._previewer.previews(step, limit=1)[0]), sentence(problem or ""))

    def _on_name(self, name: str, span: Span) -> Hover | None:
        step = self._pipeline.steps_by_name.get(name)
        markdown = self._prompt(step) if step else describe_name(self._pipeline, name)
        return Hover(span, markdown) if markdown else None

    def _in_step(self, step: Step, place: Place, offset: int) -> Hover | None:
        scalar, key = place.scalar, place.key
        if (
            place.owner is STEP
            and place.field
            and key in ("tag", "action", "system", "reply", "save")
            and place.is_key
        ):
            return Hover(scalar.span, sections(self._prompt(step), field_markdown(place.field)))
        if place.is_key:
            return None
        if place.owner is STEP and key == "tag":
            return Hover(scalar.span_of(), self._prompt(step))
        if place.owner is STEP and key == "run" and step.run in RUNS:
            return Hover(scalar.span_of(), sections(self._prompt(step), RUNS[step.run]))
        if any(scalar is written for written, _ in step.templates):
            return self._in_template(step, scalar, offset)
        if place.owner is CANDIDATE and key == "name":
            return Hover(scalar.span_of(), describe_contest(self._previewer, step, scalar.value))
        if place.owner in (CANDIDATE, OFF) and key == "data":
            return self._on_name(scalar.value, scalar.span_of())
        chain = next((chain for chain in step.chains() if chain.scalar is scalar), None)
        return self._in_chain(step, chain, offset) if chain else None

    def _in_template(self, step: Step, scalar: Scalar, offset: int) -> Hover:
        for placeholder in step.placeholders:
            span = step.where(placeholder)
            if span.touches(offset):
                return Hover(
                    span,
                    sections(self._prompt(step), describe_contest(self._previewer, step, placeholder.name)),
                )
        # One line, since an editor highlights the span and puts the hover at its start.
        here = self._layout.outward(Span(offset, offset)).start
        line = line_around(self._document.text, here)
        start = max(offset + line.start - here, scalar.span.start)
        end = min(offset + line.end - here, scalar.span.end)
        return Hover(Span(start, end), self._prompt(step))

    def _in_chain(self, step: Step | None, chain: Chain, offset: int) -> Hover | None:
        for found in NAME_IN_BRACES.finditer(chain.scalar.value):
            span = chain.scalar.span_of(*found.span())
            if span.touches(offset) and (hover := self._on_name(found[1], span)):
                return hover
        for count, link in enumerate(chain.links, 1):
            span = chain.where(link.stage.span)
            if link.call and span.touches(offset):
                found_here = self._at_stage(step, chain, count) if step else ""
                return Hover(span, sections(found_here, describe_operator(link.call.operator)))
        return None

    def _at_stage(self, step: Step, chain: Chain, count: int) -> str:
        for candidate in step.candidates:
            name = candidate.name.value
            is_contested = candidate.when or sum(one.name.value == name for one in step.candidates) > 1
            contest = describe_contest(self._previewer, step, name) if is_contested else ""
            if chain is candidate.mods:
                value = self._previewer.value_after(step, candidate, count)
                return paragraphs(describe_value(tr("Value here"), value), contest)
            if chain is candidate.when:
                return paragraphs(
                    describe_value(tr("Tested"), self._previewer.value_after(step, candidate, 0)), contest
                )
        return ""
