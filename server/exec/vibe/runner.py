"""Runs a pipeline. It drives the same evaluation as a preview, and answers its requests for real."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import aclosing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Generic

from ...analysis.config.model import Config
from ...analysis.errors import Declined, IntentlyError, LocatedError, UsageError
from ...analysis.message_parts import edited
from ...analysis.messages import joined, tr
from ...analysis.text import quoted, trim
from ...analysis.vibe.evaluation.assembly import Items
from ...analysis.vibe.evaluation.candidates import (
    Evaluation,
    OperatorRequest,
    Outcome,
    Read,
    T,
    is_off,
    passes_exit_when,
    winners,
)
from ...analysis.vibe.evaluation.effects import effects_of, permissions_of
from ...analysis.vibe.evaluation.numbering import Numbering
from ...analysis.vibe.evaluation.order import run_order
from ...analysis.vibe.syntax.model import Pipeline, Step
from ...analysis.vibe.values import StepError, Value, as_text
from ..host import Host, StepStarted
from ..models.cluster import Cluster, ItemFailed
from ..models.clusters import Clusters
from ..system.settings import max_items
from ..system.threads import in_thread
from ..traces.recorder import RunAborted
from ..traces.records import Record, Site
from ..trust.approval import Approval
from ..trust.effects import EffectRunner
from ..workflow import Invocation, Setup
from .local_reads import LocalReads
from .operators import RuntimeOperators
from .previews import foreseen_items
from .query_tags import QueryTags, local_query_tag
from .saved_files import checked_paths
from .steps import StepRun
from .system_tags import system_tag
from .tag_values import TagValues, check_mandatory_args, given_args

if TYPE_CHECKING:
    from ..debug.debugger import Debugger
    from .debugging import PipelineActivation

_EXIT_WHEN_CODE = 3


@dataclass(frozen=True)
class _Returned(Generic[T]):
    value: T


def _advance(evaluation: Evaluation[T], answer: Outcome | None) -> Read | OperatorRequest | _Returned[T]:
    try:
        return evaluation.send(answer)
    except StopIteration as stop:
        return _Returned(stop.value)


def _check_fan_out(count: int) -> None:
    if count > max_items():
        raise StepError(
            tr(
                "It has {count:,} items, and the limit is {limit:,}. "
                "Narrow the input, or raise INTENTLY_MAX_ITEMS.",
                count=count,
                limit=max_items(),
            )
        )


def _at_step(error: IntentlyError, step: Step, *item: str) -> LocatedError:
    place = joined(tr(", "), [f"`{step.name}`", *item])
    # An editor's user knows the step from the progress notice, which shows its `about`.
    label = joined(tr(", "), ['"' + step.about + '"', *item]) if step.about else place
    return LocatedError(
        tr("Step {place}: {error}", place=place, error=error),
        error.explanation.within(tr("step {label}", label=label)),
    )


@contextmanager
def _blaming(step: Step, items: Items | None = None) -> Iterator[None]:
    try:
        yield
    except (Declined, UsageError):
        raise
    except ItemFailed as failure:
        if items and items.count > 1:
            item = tr(
                "item {index:,} of {count:,} ({label})",
                index=failure.index + 1,
                count=items.count,
                label=quoted(items.label(failure.index), 80),
            )
            raise _at_step(failure.cause, step, item) from None
        raise _at_step(failure.cause, step) from None
    except IntentlyError as error:
        raise _at_step(error, step) from None
    except UnicodeError:
        raise _at_step(
            StepError(tr("A file name or variable is not UTF-8. Rename or change it.")), step
        ) from None


def _path_in(invocation: Invocation, approval: Approval, host: Host, tag: str) -> str | None:
    """Returns the value of a tag that names a file or a folder. Any other value may hold a key."""
    if tag in ("query_file_path", "query_project_path"):
        reads = LocalReads(invocation.directory, approval, host.buffer)
        return local_query_tag(tag, invocation.query or "", reads)
    return system_tag(tag, invocation.directory) if tag.startswith("system_dir_") else None


async def run_pipeline(
    pipeline: Pipeline, invocation: Invocation, config: Config, approval: Approval, host: Host
) -> str:
    check_mandatory_args(pipeline, invocation)
    for step in pipeline.steps:
        invocation.recorder.budget.require_prices(config.nodes_for(step.run) if step.is_model else ())
    permissions = partial(permissions_of, pipeline, partial(_path_in, invocation, approval, host))
    effects = EffectRunner(invocation.recorder, host, approval, permissions)
    args = await given_args(pipeline, invocation, effects)
    declared = [effect for effect, _ in effects_of(pipeline)]
    # We ask before the first step, so that a refusal wastes no model call.
    for effect in () if invocation.recorder.is_replay else declared:
        if effect.asks == "always":
            await effects.approve(effect)
    if any(effect.changes_files for effect in declared):
        await host.before_side_effects(invocation.recorder.files)
    query = invocation.query
    if not query and "query_prompt" in pipeline.reads:
        question = edited(pipeline.about, trim) or pipeline.name.value
        query = await effects.read("query_prompt", lambda: host.ask_text(question))
    if any(step.is_model and not step.system for step in pipeline.steps):
        # It is recorded as an input, so that a case passes on a machine with another config.
        system = await effects.read("config.system", lambda: in_thread(lambda: config.system))
        config = replace(config, system=system)
    invocation = replace(invocation, query=query or "")
    async with aclosing(Clusters(host, invocation.recorder.budget)) as own_clusters:
        cluster = (invocation.clusters or own_clusters).of(config)
        run = _Run(pipeline, invocation, args, config, cluster, effects)
        return await (run.debugged_result(invocation.debugger) if invocation.debugger else run.result())


class _Run:
    def __init__(
        self,
        pipeline: Pipeline,
        invocation: Invocation,
        args: dict[str, str],
        config: Config,
        cluster: Cluster,
        effects: EffectRunner,
    ) -> None:
        approval, host = effects.approval, effects.host
        self._pipeline = pipeline
        self._invocation = invocation
        self._recorder = invocation.recorder
        self._site = Site(pipeline.name.value, "")
        self._config = config
        self._cluster = cluster
        self._effects = effects
        self._host = host
        self._numberings: dict[str, Numbering] = {}
        self._reads = LocalReads(invocation.directory, approval, host.buffer)
        self._operators = RuntimeOperators(self._reads, approval, host)
        query_tags = QueryTags(invocation.query or "", self._reads, config, approval, host)
        self._tags = TagValues(pipeline, args, invocation.directory, query_tags, effects)
        self._watched: PipelineActivation | None = None

    async def debugged_result(self, debugger: Debugger) -> str:
        from .debugging import PipelineActivation

        path, tags = Path(self._invocation.file), self._tags.values
        source = partial(Setup(self._host.buffer).text_of, path)
        watched = self._watched = PipelineActivation(
            debugger, tags, self._pipeline.tags, self._numberings, self._config.system, source
        )
        with debugger.running(watched):
            try:
                await debugger.at_end(result := await self.result())
            except (Declined, UsageError):
                raise
            except RunAborted as error:
                if watched.file:
                    await debugger.at_abort(error)
                raise
            except IntentlyError as error:
                if watched.file:
                    await debugger.at_failure(str(error))
                raise
        return result

    async def result(self) -> str:
        await self._tags.check_query()
        await self._check_foreseen_items([])
        result: Value = ""
        order = run_order(self._pipeline)
        first_call = next((step for step in order if step.is_model), None)
        for index, step in enumerate(order):
            if index and step is first_call and any(later.save for later in order[index + 1 :]):
                # A command or a download may have given the paths only now.
                await self._check_foreseen_items(order[:index])
            site = self._start(step)
            if step.name in self._invocation.samples and step is not order[-1]:
                result = self._tags.values[step.name] = self._invocation.samples[step.name]
                self._recorder.add(Record("value", site, value=result, position="sample"))
                continue
            with _blaming(step):
                items = None if await self._drive(is_off(step)) else await self._items_of(step)
            if items is None:
                self._tags.values[step.name] = ""
                self._recorder.add(Record("value", site, position="off"))
                continue
            self._host.report(StepStarted(step.name, step.run, items.count, step.about))
            run = StepRun(
                step, site, items, self._invocation, self._config.system, self._cluster, self._effects
            )
            run.gives_result = step is order[-1]
            with _blaming(step, items):
                result = self._tags.values[step.name] = items.merge(await run.outputs(self._watched))
            self._numberings |= items.numbering_without(run.skipped.failures)
            if step.run == "value":
                self._recorder.add(Record("value", site, value=as_text(result)))
        self._recorder.failure = None
        if guard := self._pipeline.exit_when:
            passes = await self._drive(passes_exit_when(guard, result))
            self._invocation.set_exit_code(_EXIT_WHEN_CODE if passes else 0)
        return as_text(result)

    def _start(self, step: Step) -> Site:
        """Makes the step the current one, so that a failure is reported at it."""
        file = self._invocation.file
        line = self._recorder.line_of(file, step.tag.span.start)
        self._site = self._recorder.failure = self._recorder.site(step.name, step.run, file, line)
        if self._watched:
            self._watched.start_step(step, self._site)
        return self._site

    async def _check_foreseen_items(self, finished: list[Step]) -> None:
        if self._recorder.is_replay:
            return
        results = {step: self._tags.values[step.name] for step in finished}
        foreseen = await in_thread(
            lambda: foreseen_items(
                self._pipeline, self._invocation, self._config, self._reads, results, self._numberings
            )
        )
        for step, items in foreseen:
            self._start(step)
            with _blaming(step):
                _check_fan_out(items.count if items.is_count_known else 0)
                if step.save and items.count <= max_items():
                    await in_thread(partial(checked_paths, step.save[1], items, self._invocation.directory))

    async def _perform(self, request: OperatorRequest) -> Value:
        operator, arguments = request.operator, request.arguments
        # The suffix of a test only inverts its verdict, and cases do not store it.
        has_suffix = arguments.has_suffix and operator.kind != "inspect"
        suffix = operator.suffix[0] if operator.suffix and has_suffix else ""
        written = ":".join(filter(None, [operator.name, arguments.prefix, *arguments.values, suffix]))
        asked = {"operator": written, "input": request.value}
        record = await self._effects.perform(
            operator.effect, self._site, asked, lambda: self._operators.perform(request)
        )
        result = record.answer if isinstance(record.answer, str) else tuple(record.answer)
        if self._watched:
            self._watched.note(request, result)
        return result

    async def _items_of(self, step: Step) -> Items:
        won = await self._drive(winners(step))
        items = await in_thread(lambda: Items(step, won, self._numberings, self._invocation.limit))
        _check_fan_out(items.count)
        if items.count < items.full_count:
            self._host.warn(
                tr(
                    "The result is partial: the limit lets step `{name}` run {count:,} of its "
                    "{total:,} items.",
                    name=step.name,
                    count=items.count,
                    total=items.full_count,
                )
            )
        return items

    async def _drive(self, evaluation: Evaluation[T]) -> T:
        answer: Outcome | None = None
        while True:
            # It runs in a thread, so that an operator on a large text does not stall the language server.
            need = await in_thread(partial(_advance, evaluation, answer))
            if isinstance(need, _Returned):
                return need.value
            answer = await (self._tags.read(need.tag) if isinstance(need, Read) else self._perform(need))
