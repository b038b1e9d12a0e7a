"""Shows a running pipeline to the debugger. A step is a line, which is reached once for each item."""

from collections.abc import Callable, Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from ...analysis.diagnostics import did_you_mean, errors_in
from ...analysis.errors import IntentlyError
from ...analysis.interface import AnalysisInputs
from ...analysis.messages import tr
from ...analysis.text import Span, trim
from ...analysis.vibe.analysis import PipelineAnalysis
from ...analysis.vibe.evaluation.assembly import Items
from ...analysis.vibe.evaluation.candidates import (
    Evaluation,
    OperatorRequest,
    Outcome,
    Read,
    T,
    Winner,
    modified,
    passes_when,
    value_after,
    winners,
)
from ...analysis.vibe.evaluation.numbering import Numbering
from ...analysis.vibe.incremental import parse_pipeline
from ...analysis.vibe.operators import OPERATORS
from ...analysis.vibe.operators.chain import cut_outside_braces
from ...analysis.vibe.syntax.model import Candidate, Step
from ...analysis.vibe.syntax.reader import read_chain
from ...analysis.vibe.values import Unknown, Value, collapsed
from ...analysis.yaml.nodes import Scalar
from ..debug.debugger import Debugger
from ..debug.views import Frame, Variable, group, of_text, of_texts
from ..models.provider import Request
from ..system.threads import in_thread
from ..traces.records import Site
from .model_steps import ModelStep

_ITEM = "item"


def _variable(name: str, value: Outcome) -> Variable:
    if isinstance(value, Unknown):
        return Variable(name, tr("not computed yet"))
    shown = of_text(name, value) if isinstance(value, str) else of_texts(name, value)
    return replace(shown, is_true=collapsed(value) not in ("", "false"))


class PipelineActivation:
    """It is also the pipeline's one frame."""

    depth = 1

    def __init__(
        self,
        debugger: Debugger,
        tags: Mapping[str, Value],
        declared_tags: Container[str],
        numberings: Mapping[str, Numbering],
        system: str,
        source: Callable[[], str],
    ) -> None:
        """`tags` holds the values that the run has so far. `source` reads the file as it is now."""
        self._debugger = debugger
        self._tags = tags
        self._declared_tags = declared_tags
        self._numberings = numberings
        self._system = system
        self._source = source
        self._site = Site("", "")
        self._step: Step | None = None
        self._items: Items | None = None
        self.index: int | None = None
        self.performed: dict[tuple[str, object, Value], Value] = {}
        """What the current step's operators have read or done. Looking must not do it again."""

    def start_step(self, step: Step, site: Site) -> None:
        self._step, self._site, self._items, self.index = step, site, None, None
        self.performed.clear()

    def note(self, request: OperatorRequest, result: Value) -> None:
        self.performed[request.operator.name, request.arguments, request.value] = result

    async def at_item(self, items: Items, index: int | None) -> None:
        """`index` is None for a step without items."""
        self._items, self.index = items, index
        await self._debugger.at_line(self.file, self.line, is_repeat=bool(index))

    @property
    def name(self) -> str:
        if self._items and self._items.count > 1 and self.index is not None:
            return tr(
                "{name}, item {index:,} of {count:,}",
                name=self._site.name,
                index=self.index + 1,
                count=self._items.count,
            )
        return self._site.name

    @property
    def file(self) -> str:
        return self._site.file

    @property
    def line(self) -> int:
        return self._site.line

    async def frames(self) -> Sequence[Frame]:
        return [self]

    async def may_catch(self) -> bool:
        return False

    async def call_scopes(self, request: Request) -> list[Variable]:
        return []

    def _look(self, evaluation: Evaluation[T], values: Mapping[str, Value]) -> T:
        """Drives the run's own evaluation, but answers it only with what the run already knows."""
        answer: Outcome | None = None
        try:
            while True:
                need = evaluation.send(answer)
                if isinstance(need, Read):
                    answer = values.get(need.tag, Unknown.named(need.tag))
                else:
                    answer = self.performed.get((need.operator.name, need.arguments, need.value))
        except StopIteration as end:
            result: T = end.value
            return result

    def _placed(self) -> dict[str, Value]:
        """The step's names, with the values of the current item."""
        if self._items is None or self.index is None:
            return {}
        whole = (one for one in self._items.winners if not one.each)
        lists = {one.name: one.value for one in whole if isinstance(one.value, tuple)}
        return {_ITEM: str(self.index + 1), **self._items.placed(self.index), **lists}

    def _candidate(self, candidate: Candidate, won: Mapping[str, Winner]) -> Variable:
        name, mods = candidate.name.value, candidate.mods
        labels = [f"| {link.stage.span.of(mods.scalar.value)}" for link in mods.links] if mods else []
        stages = []
        for count, label in enumerate([candidate.tag or "data", *labels]):
            try:
                stages.append(_variable(label, self._look(value_after(candidate, count), self._tags)))
            except IntentlyError as error:
                stages.append(Variable(label, tr("fails: {error}", error=error)))
                break
        outcome = stages[-1].value
        with suppress(IntentlyError):
            if self._look(passes_when(candidate), self._tags) is False:
                outcome = tr("not used, because its `when` fails")
            elif name in won and won[name].candidate is not candidate:
                outcome = tr("not used, because an earlier candidate wins")
        return group(name, stages, outcome)

    def _candidates(self) -> list[Variable]:
        won = {winner.name: winner for winner in self._items.winners} if self._items else {}
        shown, counts = [], dict[str, int]()
        for candidate in self._step.candidates if self._step else ():
            one = self._candidate(candidate, won)
            counts[one.name] = count = counts.get(one.name, 0) + 1
            shown.append(one if count == 1 else replace(one, name=f"{one.name} ({count})"))
        return shown

    async def scopes(self) -> list[Variable]:
        async def candidates(part: slice) -> Sequence[Variable]:
            return (await in_thread(self._candidates))[part]

        return [
            group("Step", [_variable(*pair) for pair in self._placed().items()]),
            Variable("Candidates", children=candidates),
            group("Tags", [_variable(*pair) for pair in self._tags.items()]),
        ]

    async def evaluate(self, expression: str) -> Variable:
        """An expression is a name and a chain, as in `line|trim|upper`."""
        text, values = trim(expression), {**self._tags, **self._placed()}
        head = cut_outside_braces(text, "|")[0]
        name = trim(head.of(text)).removeprefix("{").removesuffix("}")
        chain = read_chain(Scalar(text[head.end :], Span(0, 0)), values)
        for used in (name, *(braced for braced, _ in chain.braced_names())):
            if used in self._declared_tags and used not in values:
                raise IntentlyError(tr("The run has not computed `{name}` yet.", name=used))
        if name not in values:
            advice = did_you_mean(name, values, tr("Write a name and then operators, as in `text|trim`."))
            raise IntentlyError(
                tr("`{name}` is not a name of this step, or a tag.{advice}", name=name, advice=advice)
            )
        for link in chain.links:
            if link.call is None:
                advice = did_you_mean(link.stage.name, OPERATORS)
                raise IntentlyError(
                    tr("`{name}` is not an operator.{advice}", name=link.stage.name, advice=advice)
                )
            if link.call.operator.kind == "write":
                raise IntentlyError(tr("`{name}` writes, and the debugger only looks.", name=link.stage.name))
        value = await in_thread(lambda: self._look(modified(values[name], chain, name), values))
        if isinstance(value, Unknown):
            raise IntentlyError(
                tr("The debugger reads no file or address that this step has not read itself.")
            )
        return _variable(expression, value)

    def _fresh_step(self, old: Step) -> Step:
        parsed = parse_pipeline(self._source(), self.file)
        if errors := errors_in(PipelineAnalysis(parsed, AnalysisInputs()).diagnostics):
            raise IntentlyError(tr("The file has an error. {message}", message=errors[0].message))
        step = parsed.whole[1].steps_by_name.get(old.name)

        def contract(one: Step) -> object:
            return one.run, one.reply, one.reg and one.reg.value

        if step is None or contract(step) != contract(old):
            raise IntentlyError(
                tr("The `tag`, `run`, `reply` or `reg` of `{name}` has changed. Start again.", name=old.name)
            )
        return step

    def _rebuilt(self, request: Request) -> Request:
        assert self._step
        assert self._items
        step, index = self._fresh_step(self._step), self.index or 0
        won = self._look(winners(step), self._tags)
        if unknown := next((one.name for one in won if isinstance(one.value, Unknown)), None):
            raise IntentlyError(
                tr("`{name}` now needs a value that this run has not read. Start again.", name=unknown)
            )
        items = Items(step, won, self._numberings)
        if items.full_count != self._items.full_count:
            raise IntentlyError(tr("`{name}` now has another number of items. Start again.", name=step.name))
        return ModelStep(step, items, self._system, None).reworded(index, request)

    async def rebuilt(self, request: Request) -> Request:
        return await in_thread(lambda: self._rebuilt(request))
