"""The language features of a pipeline."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from ...cancellation import check_cancelled
from ...costs import Cost, cost_of, has_windows, overflow, shortened
from ...diagnostics import Diagnostic
from ...directives import Directive, directives_in
from ...features import DocumentLink, Fix, Hint, Lens, Mention, OutlineSymbol, Referent, Stop, Token
from ...interface import AnalysisInputs
from ...lazy import cached_property
from ...messages import tr
from ...prompts import Preview
from ...samples import QUERY, Samples, sample_comment, samples_of
from ...text import Span
from ...yaml.features import YamlFeatures, extent
from ...yaml.parser import Document
from ..checks.portability import unportable_parts
from ..evaluation.order import run_order
from ..evaluation.preview import MAX_COSTED_ITEMS, Previewer
from ..evaluation.sampling import knowledge_from, sampled_results
from ..evaluation.skipping import skipped_steps
from ..incremental import IncrementalPipeline
from ..syntax.model import Pipeline, Step
from ..syntax.shape import RUNS
from ..tags import QUERY_TAGS
from .fixes import Fixer
from .mentions import mentions_in

_TAKES_A_PATH = ("text", "fetch", "scan", "ast", "resolve")


class PipelineFeatures(YamlFeatures):
    def __init__(self, parsed: IncrementalPipeline, inputs: AnalysisInputs) -> None:
        super().__init__(parsed.layout)
        self._parsed = parsed
        self._inputs = inputs

    @property
    def document(self) -> Document:
        return self._parsed.whole[0]

    @property
    def _pipeline(self) -> Pipeline:
        return self._parsed.whole[1]

    @cached_property
    def _directives(self) -> list[Directive]:
        return directives_in(self.text, self.texts)

    @property
    def sample_names(self) -> list[str]:
        pipeline = self._parsed.pipeline
        made_by_a_run = [step.name for step in pipeline.steps if step.run != "value" and step.name]
        takes_input = pipeline.takes_query or pipeline.editor_args
        return [*([QUERY] if takes_input else []), *pipeline.args_by_name, *made_by_a_run]

    @cached_property
    def samples(self) -> Samples:
        return samples_of(self._directives, self.sample_names, self._inputs.samples)

    def previewer_of(self, pipeline: Pipeline) -> Previewer:
        """A new one each time, as it fills in as it is used, and requests come on several threads."""
        return Previewer(pipeline, knowledge_from(pipeline, self._inputs, self.samples.by_name))

    @cached_property
    def mentions(self) -> Sequence[Mention]:
        comments = filter(None, map(sample_comment, self._directives))
        return mentions_in(self._pipeline, self._inputs.key or "pipeline", comments)

    def objection(self, referent: Referent, new_name: str) -> str | None:
        if objection := super().objection(referent, new_name):
            return objection
        if new_name == "help" and referent.name in self._pipeline.args_by_name:
            return tr("`--help` explains the pipeline. Choose another name.")
        if new_name.lower() in ("true", "false", "null"):
            return tr("YAML does not read `{new_name}` as text. Choose another name.", new_name=new_name)
        return None

    def tokens(self) -> list[Token]:
        chains = [chain for step in self._pipeline.steps for chain in step.chains()]
        chains += filter(None, [self._pipeline.exit_when])
        links = ((chain, link) for chain in chains for link in chain.links)
        operators = [
            Token(chain.where(link.stage.name_span), "function", is_built_in=True)
            for chain, link in links
            if link.call
        ]
        return [*super().tokens(), *operators]

    def outline(self) -> list[OutlineSymbol]:
        def of_step(step: Step) -> OutlineSymbol:
            check_cancelled()
            candidates = tuple(
                OutlineSymbol(
                    one.name.value, "property", one.name.span_of(), extent(self.text, one.node), one.tag or ""
                )
                for one in step.candidates
            )
            return OutlineSymbol(
                step.name, "function", step.tag.span_of(), extent(self.text, step.node), step.run, candidates
            )

        pipeline = self._pipeline
        args = [
            OutlineSymbol(
                arg.name.value, "parameter", arg.name.span_of(), extent(self.text, arg.node), arg.kind
            )
            for arg in pipeline.args
        ]
        parts = (*args, *map(of_step, pipeline.steps))
        name, whole = pipeline.name, extent(self.text, pipeline.node)
        return [OutlineSymbol(name.value or "pipeline", "namespace", name.span_of(), whole, children=parts)]

    def _paths(self) -> Iterator[DocumentLink]:
        for arg in self._pipeline.args:
            if arg.kind == "path" and (default := arg.node.optional("default")):
                yield DocumentLink(default.span_of(), default.value)
        for candidate in (one for step in self._pipeline.steps for one in step.candidates):
            data, mods = candidate.data, candidate.mods
            if data and not candidate.tag and mods and mods.links and mods.names[0] in _TAKES_A_PATH:
                yield DocumentLink(data.span_of(), data.value)
            for link in candidate.links:
                if mods and link.stage.name == "file" and link.call and not link.call.tags:
                    yield DocumentLink(mods.where(link.stage.argument_span), link.call.pattern.first)

    def links(self) -> list[DocumentLink]:
        comments = filter(None, map(sample_comment, self._directives))
        return [*self._paths(), *(DocumentLink(*one.link) for one in comments if one.is_file)]

    def fixes(self, diagnostic: Diagnostic) -> list[Fix]:
        fixer = Fixer(self.text, self._pipeline)
        plain = fixer.plain_punctuation(diagnostic)
        return [plain] if plain else [*super().fixes(diagnostic), *fixer.fixes(diagnostic)]

    def improvements(self, offset: int) -> list[Fix]:
        return list(Fixer(self.text, self._pipeline).reg_as_reply(offset))

    def unportable(self) -> list[Diagnostic]:
        return unportable_parts(self._pipeline)

    def _costs(self, within: Span) -> Iterator[tuple[Span, Cost]]:
        previewer = self.previewer_of(self._parsed.pipeline)
        for step in self._parsed.pipeline.steps:
            check_cancelled()
            run = self._layout.outward(step.node.required("run").span)
            is_wanted = step.is_model and within.touches(run.end)
            if is_wanted and (cost := cost_of(previewer.previews(step, MAX_COSTED_ITEMS))):
                yield run, cost

    def hints(self, within: Span) -> list[Hint]:
        # The role is what the hint follows.
        return [
            Hint(
                run.end,
                shortened({kind: text for kind, text in cost.parts.items() if text != cost.role}),
                cost.explanation,
            )
            for run, cost in self._costs(within)
        ]

    def late_diagnostics(self) -> list[Diagnostic]:
        config = self._inputs.config
        costs = self._costs(Span(0, len(self.text))) if has_windows(config) else ()
        return [*self.samples.problems, *(one for run, cost in costs for one in overflow(cost, config, run))]

    def lenses(self) -> list[Lens]:
        pipeline = self._pipeline
        name = pipeline.name.span
        lenses = [
            Lens(name, "run"),
            Lens(name, "preview"),
            *([Lens(name, "sample")] if QUERY in self.sample_names or pipeline.args else []),
        ]
        if (pipeline.takes_query or pipeline.args) and any(step.is_model for step in pipeline.steps):
            lenses.append(Lens(name, "evaluate"))
        # Hover already shows the result of a `value` step, and the last step is what "Run" runs up to.
        steps = [step for step in pipeline.steps if step.name in pipeline.reads and step.run != "value"]
        return [*lenses, *(Lens(step.tag.span, "run up to", step.name) for step in steps)]

    def _sampled_by(self, step: Step) -> tuple[str, ...]:
        """What it reads, itself or through `value` steps, and the step itself if it has a sample."""
        pipeline, names = self._pipeline, list(step.reads)
        for name in names:
            if (source := pipeline.steps_by_name.get(name)) and source.run == "value":
                names += [read for read in source.reads if read not in names]
        is_input = any(
            name in QUERY_TAGS or name == "query" or name in pipeline.editor_args for name in names
        )
        names += [step.name] if step.name in self.samples.by_name else []
        return tuple(name for name in self.sample_names if name in names or (name == QUERY and is_input))

    def stops(self) -> list[Stop]:
        def preview(step: Step) -> Preview | None:
            if step.run not in RUNS:
                return None
            return replace(
                self.previewer_of(self._pipeline).previews(step, limit=1)[0], sampled=self._sampled_by(step)
            )

        pipeline = self._pipeline
        skipped = skipped_steps(pipeline, sampled_results(pipeline, self.samples.by_name))
        return [
            Stop(
                step.name,
                step.run,
                step.tag.span_of(),
                Span(self.text.rfind("\n", 0, step.node.span.start) + 1, extent(self.text, step.node).end),
                partial(preview, step),
                tuple(name for name in step.reads if name in pipeline.steps_by_name),
                skipped.get(step),
            )
            # A step in a cycle has no place in the run order.
            for step in dict.fromkeys([*run_order(pipeline), *pipeline.steps])
        ]
