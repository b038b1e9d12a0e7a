"""Previews a pipeline for a real invocation. It reads local files, and does nothing else."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace

from ...analysis.config.model import Config
from ...analysis.errors import IntentlyError
from ...analysis.messages import tr
from ...analysis.prompts import Plan, Preview
from ...analysis.vibe.evaluation.assembly import Items
from ...analysis.vibe.evaluation.candidates import OperatorRequest
from ...analysis.vibe.evaluation.effects import operator_effects
from ...analysis.vibe.evaluation.inputs import query_candidates
from ...analysis.vibe.evaluation.numbering import Numbering
from ...analysis.vibe.evaluation.order import run_order
from ...analysis.vibe.evaluation.plan import plan_of
from ...analysis.vibe.evaluation.preview import Knowledge, Previewer
from ...analysis.vibe.syntax.model import Pipeline, Step
from ...analysis.vibe.values import Value
from ..system.settings import max_items
from ..trust.approval import NeedsApproval
from ..workflow import Invocation
from .arguments import given_value
from .local_reads import LocalReads
from .query_tags import local_query_tag
from .system_tags import stable_facts
from .tag_values import check_not_blank


def _previewer(
    pipeline: Pipeline,
    invocation: Invocation,
    config: Config,
    reads: LocalReads,
    warn: Callable[[Step, str], None] = lambda _step, _warning: None,
) -> Previewer:
    facts = {"system_dir_pwd": str(invocation.directory)} | {
        name: given_value(pipeline.args_by_name[name], text, invocation.directory)
        for name, text in invocation.args.items()
    }
    for name in pipeline.reads if invocation.query is not None else ():
        with suppress(NeedsApproval):
            if (
                name.startswith("query_")
                and (value := local_query_tag(name, invocation.query or "", reads)) is not None
            ):
                facts[name] = value
    for step, candidate in query_candidates(pipeline):
        if candidate.tag in facts:
            check_not_blank(step, candidate, facts[candidate.tag])
    unaffected = _steps_before_changes(pipeline)

    def look(request: OperatorRequest, step: Step) -> Value | None:
        # After a command or a write, the files may no longer be what they are now.
        answer = None
        with suppress(NeedsApproval):
            answer = reads.answer(request) if step in unaffected else None
        for warning in reads.take_warnings():
            warn(step, warning)
        return answer

    known = {**stable_facts(), **facts}
    knowledge = Knowledge(
        config, known, invocation.query, look, results=invocation.samples, limit=invocation.limit
    )
    return Previewer(pipeline, knowledge)


def _steps_before_changes(pipeline: Pipeline) -> set[Step]:
    """The steps whose candidates are evaluated before the run changes any file."""
    steps = set()
    for step in run_order(pipeline):
        if any(effect.changes_files for effect, _ in operator_effects(step)):
            break
        steps.add(step)
        if step.run == "cmd" or step.save:
            break
    return steps


def _before_asking(pipeline: Pipeline, invocation: Invocation) -> Invocation:
    would_ask = not invocation.query and "query_prompt" in pipeline.reads
    return replace(invocation, query=None) if would_ask else invocation


def plan(pipeline: Pipeline, invocation: Invocation, config: Config, reads: LocalReads) -> Plan:
    return plan_of(
        pipeline, _previewer(pipeline, _before_asking(pipeline, invocation), config, reads), config
    )


def previews(pipeline: Pipeline, invocation: Invocation, config: Config, reads: LocalReads) -> list[Preview]:
    warnings: dict[Step, str] = {}
    previewer = _previewer(
        pipeline, _before_asking(pipeline, invocation), config, reads, warnings.__setitem__
    )
    found = []
    for step in run_order(pipeline):
        if (previewer.item_count(step) or 0) > max_items():
            raise IntentlyError(
                tr(
                    "Step `{name}` has more than {limit:,} items. "
                    "Narrow the input, or raise INTENTLY_MAX_ITEMS.",
                    name=step.name,
                    limit=max_items(),
                )
            )
        shown = previewer.previews(step, limit=1 if step.run == "value" else max_items())
        if step in warnings:
            shown = [replace(preview, notes=(*preview.notes, warnings[step])) for preview in shown]
        found += [
            preview
            for preview in shown
            if step.run != "value" or step.save or step in warnings or not preview.messages
        ]
    return found


def foreseen_items(
    pipeline: Pipeline,
    invocation: Invocation,
    config: Config,
    reads: LocalReads,
    finished: Mapping[Step, Value],
    numberings: Mapping[str, Numbering],
) -> list[tuple[Step, Items]]:
    """Finds the items of the steps after a model call, so that their faults show before that call."""
    order = run_order(pipeline)
    first_call = next((index for index, step in enumerate(order) if step.is_model), len(order))
    later = [
        step
        for step in order[first_call + 1 :]
        if step.save or any(candidate.each for candidate in step.candidates)
    ]
    if not later:
        return []
    previewer = _previewer(pipeline, invocation, config, reads)
    previewer.adopt(finished, numberings)
    return [(step, items) for step in later if (items := previewer.sure_items(step))]
