"""Runs a pipeline: drives the evaluation that previews use too, and answers its needs for real."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import aclosing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic

from ...analysis.config.model import Config
from ...analysis.errors import Declined, IntentlyError, UsageError
from ...analysis.text import quoted, trim
from ...analysis.vibe.evaluation.assembly import Items
from ...analysis.vibe.evaluation.candidates import Effect, Evaluation, Outcome, Read, T, is_off, winners
from ...analysis.vibe.evaluation.effects import certain_deeds, changes, possible_deeds
from ...analysis.vibe.evaluation.order import run_order
from ...analysis.vibe.syntax.model import Pipeline, Step
from ...analysis.vibe.values import StepError, Value, as_text
from ..host import Host, StepStarted
from ..models.cluster import Cluster, ItemFailed
from ..system.settings import max_items
from ..system.threads import in_thread
from ..traces.records import Record, Site
from ..trust.approval import Approval, NeedsApproval
from ..workflow import Invocation
from .effects import WRITERS, Effects
from .local_reads import LocalReads
from .previews import foreseen_item_counts
from .query_tags import QueryTags
from .steps import StepRun
from .table import Table, check_mandatory_args, journalled_args


@dataclass(frozen=True)
class _Returned(Generic[T]):
    value: T


def _advance(evaluation: Evaluation[T], answer: Outcome | None) -> Read | Effect | _Returned[T]:
    try:
        return evaluation.send(answer)
    except StopIteration as stop:
        return _Returned(stop.value)


def _check_fan_out(count: int) -> None:
    if count > max_items():
        raise StepError(
            f"It has {count:,} items, and the limit is {max_items():,}. Narrow the input, "
            "or raise INTENTLY_MAX_ITEMS."
        )


@contextmanager
def _blaming(step: Step, items: Items | None = None) -> Iterator[None]:
    place = f"Step `{step.name}`"
    try:
        yield
    except (Declined, UsageError):
        raise
    except ItemFailed as failure:
        if items and items.count > 1:
            place += (
                f", item {failure.index + 1:,} of {items.count:,} ({quoted(items.label(failure.index), 80)})"
            )
        raise IntentlyError(f"{place}: {failure.cause}") from None
    except IntentlyError as error:
        raise IntentlyError(f"{place}: {error}") from None
    except UnicodeError:
        raise IntentlyError(f"{place}: A file name or variable is not UTF-8. Rename or change it.") from None


async def run_pipeline(
    pipeline: Pipeline, invocation: Invocation, config: Config, approval: Approval, host: Host
) -> str:
    check_mandatory_args(pipeline, invocation)
    recorder, args = invocation.recorder, await journalled_args(pipeline, invocation)
    if not (approval.is_open or recorder.is_replay) and (deeds := certain_deeds(pipeline)):
        await approval.ask(host, deeds + possible_deeds(pipeline))
    if changes(pipeline):
        await host.before_side_effects()
    query = invocation.query
    if not query and "query_prompt" in pipeline.reads:
        question = trim(pipeline.about) or pipeline.name.value
        query = await recorder.read("query_prompt", lambda: host.ask_text(question))
    if any(step.is_model for step in pipeline.steps):
        # Recorded like an input, so that a case passes on a machine with another config.
        system = await recorder.read("the config's system message", lambda: in_thread(lambda: config.system))
        config = replace(config, system=system)
    invocation = replace(invocation, query=query or "")
    async with aclosing(Cluster(config, host.report, host.warn)) as cluster:
        return await _Run(pipeline, invocation, args, config, cluster, approval, host).result()


class _Run:
    def __init__(
        self,
        pipeline: Pipeline,
        invocation: Invocation,
        args: dict[str, str],
        config: Config,
        cluster: Cluster,
        approval: Approval,
        host: Host,
    ) -> None:
        self._pipeline = pipeline
        self._invocation = invocation
        self._recorder = invocation.recorder
        self._site = Site(pipeline.name.value, "")
        self._config = config
        self._cluster = cluster
        self._approval = approval
        self._host = host
        self._reads = LocalReads(invocation.directory, approval, host.buffer)
        self._effects = Effects(self._reads, approval, host)
        self._table = Table(
            pipeline, args, invocation, QueryTags(invocation.query or "", self._reads, config, approval, host)
        )

    async def result(self) -> str:
        await self._once_approved(self._table.check_query)
        if not self._recorder.is_replay:
            await self._check_foreseen_counts()
        result: Value = ""
        order = run_order(self._pipeline)
        for step in order:
            site = self._start(step)
            if step.name in self._invocation.samples and step is not order[-1]:
                result = self._table.values[step.name] = self._invocation.samples[step.name]
                self._recorder.keep(Record("value", site, value=result, position="sample"))
                continue
            with _blaming(step):
                items = None if await self._drive(is_off(step)) else await self._items_of(step)
            if items is None:
                self._table.values[step.name] = ""
                self._recorder.keep(Record("value", site, position="off"))
                continue
            self._host.report(StepStarted(step.name, step.run, items.count))
            run = StepRun(step, site, items, self._invocation, self._config.system, self._cluster, self._host)
            run.gives_result = step is order[-1]
            with _blaming(step, items):
                result = self._table.values[step.name] = items.merge(await run.outputs())
            if step.run == "value":
                self._recorder.keep(Record("value", site, value=as_text(result)))
        self._recorder.failure = None
        return as_text(result)

    def _start(self, step: Step) -> Site:
        """From here on, a failure is this step's."""
        file = self._invocation.file
        line = self._recorder.line_of(file, step.tag.span.start)
        self._site = self._recorder.failure = self._recorder.site(step.name, step.run, file, line)
        return self._site

    async def _check_foreseen_counts(self) -> None:
        foreseen = await in_thread(
            lambda: foreseen_item_counts(self._pipeline, self._invocation, self._config, self._reads)
        )
        for step, count in foreseen:
            self._start(step)
            with _blaming(step):
                _check_fan_out(count)

    async def _perform(self, effect: Effect) -> Value:
        name, arguments = effect.operator.name, effect.arguments
        written = [
            arguments.prefix,
            *arguments.values,
            "append" if name == "file" and arguments.has_suffix else "",
        ]
        asked = {"operator": ":".join(filter(None, [name, *written])), "input": effect.value}
        record = await self._recorder.outcome(
            "effect" if name in WRITERS else "read", self._site, asked, lambda: self._effects.perform(effect)
        )
        return record.answer if isinstance(record.answer, str) else tuple(record.answer)

    async def _items_of(self, step: Step) -> Items:
        won = await self._drive(winners(step))
        items = await in_thread(lambda: Items(step, won))
        _check_fan_out(items.count)
        return items

    async def _drive(self, evaluation: Evaluation[T]) -> T:
        answer: Outcome | None = None
        while True:
            # In a thread, so that an operator on a large text does not stall the language server.
            need = await in_thread(partial(_advance, evaluation, answer))
            if isinstance(need, _Returned):
                return need.value
            serve = (
                partial(self._table.read, need.tag)
                if isinstance(need, Read)
                else partial(self._perform, need)
            )
            answer = await self._once_approved(serve)

    async def _once_approved(self, attempt: Callable[[], Awaitable[T]]) -> T:
        try:
            return await attempt()
        except NeedsApproval as deed:
            await self._approval.ask(self._host, [str(deed), *possible_deeds(self._pipeline)])
            return await attempt()
