"""Executes a step's items: as values, as commands, or on the cluster."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from ...analysis.effects import RUN_COMMAND
from ...analysis.errors import Declined, IntentlyError
from ...analysis.messages import tr
from ...analysis.text import quoted, shorten, trim
from ...analysis.vibe.evaluation.assembly import Items
from ...analysis.vibe.regex import compile_regex
from ...analysis.vibe.syntax.model import Step
from ...analysis.vibe.values import StepError, check_size
from ..host import Drafted, Exchange, ItemDone, NobodyToAsk, Question
from ..models.cluster import Cluster, ItemFailed
from ..models.provider import Requests
from ..system.shell import run_script
from ..system.threads import in_thread
from ..traces.recorder import NeverAnswered
from ..traces.records import Record, Site
from ..trust.effects import EffectRunner
from ..workflow import Invocation
from .model_steps import ModelStep
from .saved_files import SavedFiles, SaveFailed, checked_paths
from .skipped_items import SkippedItems

if TYPE_CHECKING:
    from .debugging import PipelineActivation

_SHOWN_CHARACTERS = 2000


class StepRun:
    def __init__(
        self,
        step: Step,
        site: Site,
        items: Items,
        invocation: Invocation,
        system: str,
        cluster: Cluster,
        effects: EffectRunner,
    ) -> None:
        self._step = step
        self._items = items
        self._site = site
        self._directory = invocation.directory
        self._recorder = invocation.recorder
        self._system = system
        self._cluster = cluster
        self._effects = effects
        self._host = effects.host
        self._done = self._reused = 0
        self._has_lost_text = False
        self._files: SavedFiles | None = None
        self.gives_result = False
        self.skipped = SkippedItems(step, items)

    async def outputs(self, watched: PipelineActivation | None = None) -> list[str]:
        """Returns the outputs of the items that were not skipped. Raises ItemFailed."""
        if save := self._step.save:
            directory = None if self._recorder.is_replay else self._directory
            paths = await in_thread(lambda: checked_paths(save[1], self._items, directory))
            self._files = SavedFiles(paths, self._directory, self._site, self._effects)
        try:
            outputs = await (self._watched_outputs(watched) if watched else self._all_outputs())
        except SaveFailed as failure:
            raise ItemFailed(failure.index, failure.cause) from None
        self.skipped.check_some_are_left()
        if self.skipped.failures:
            self._host.warn(self.skipped.warning(is_traced=self._recorder.capacity > 0))
        return [output for output in outputs if output is not None]

    async def _all_outputs(self) -> list[str | None]:
        indexes = range(self._items.count)
        if self._step.is_model and not self._step.ask:
            return await self._replies(indexes)
        if self._step.run == "value" and not self._step.ask:
            check_size(self._items.total_size)
            values = await in_thread(lambda: [self._value(index) for index in indexes])
            for index, value in enumerate(values) if self._files else ():
                if value is not None:
                    self._saved(index, value)
                    await asyncio.sleep(0)  # Thousands of files must not stall the language server.
            return values
        return [await self._in_turn(index) for index in indexes]

    async def _watched_outputs(self, watched: PipelineActivation) -> list[str | None]:
        """Under a debugger the items go one by one, so that the run can stop at each."""
        outputs, unanswered = [], None
        if not self._items.count:
            await watched.at_item(self._items, None)
        check_size(self._items.total_size if self._step.run == "value" else 0)
        for index in range(self._items.count):
            await watched.at_item(self._items, index)
            try:
                outputs.append(await self._in_turn(index))
            except NeverAnswered as error:
                unanswered = unanswered or (index, error)
        if unanswered:
            watched.index, first_error = unanswered
            raise first_error
        return outputs

    def _skip(self, index: int, cause: IntentlyError) -> None:
        """Raises ItemFailed if the item may not be skipped."""
        self.skipped.add(ItemFailed(index, cause))
        self._recorder.add_skipped(self._step.name, index, self._items.label(index), str(cause))
        if self._step.run == "value":
            self._recorder.add(Record("value", self._site, error=str(cause), position=self._position(index)))
        else:
            self._count()

    def _value(self, index: int) -> str | None:
        try:
            return self._checked(self._items.item(index).text)
        except StepError as error:
            self._skip(index, error)
            return None

    async def _in_turn(self, index: int) -> str | None:
        try:
            item = self._items.item(index)
            text = item.text
            if self._step.ask:
                await self._confirm(f"{item.system}\n\n{text}" if item.system else text)
            if self._step.is_model:
                return (await self._replies(range(index, index + 1)))[0]
            return (
                await self._command(index, text) if self._step.run == "cmd" else self._finished(index, text)
            )
        except (Declined, ItemFailed):
            raise
        except NobodyToAsk as error:
            raise ItemFailed(index, error) from None
        except IntentlyError as error:
            self._skip(index, error)
            return None

    async def _confirm(self, text: str) -> None:
        name = self._step.name
        questions = {
            "cmd": tr("Run this command (step `{name}`)?", name=name),
            "value": tr("Go on with this (step `{name}`)?", name=name),
        }
        question = questions.get(self._step.run, tr("Send this prompt (step `{name}`)?", name=name))
        try:
            is_confirmed = await self._host.confirm(Question("step", name, question, text))
        except NobodyToAsk:
            raise NobodyToAsk(
                tr("It asks for confirmation, and nobody can answer. Run it in a terminal, or pass --yes.")
            ) from None
        if not is_confirmed:
            raise Declined(tr("Step `{name}` was declined, so the run has ended.", name=name))

    async def _stdout_of(self, script: str) -> str:
        finished = await run_script(script, self._directory)
        if finished.status == 0:
            if "\ufffd" in finished.stdout and not self._has_lost_text:
                self._has_lost_text = True
                self._host.warn(
                    tr(
                        "The output of step `{name}` seems not to be UTF-8, so text is lost. "
                        "Convert it in the command, as `iconv` does.",
                        name=self._site.name,
                    )
                )
            return finished.stdout
        ending = (
            tr("exited with status {status}", status=finished.status)
            if finished.status > 0
            else tr("was ended by signal {number}", number=-finished.status)
        )
        said = "\n".join(
            shorten(trim(text), _SHOWN_CHARACTERS)
            for text in (finished.stdout, finished.stderr)
            if trim(text)
        )
        raise StepError(
            tr("The command {ending}:\n{output}", ending=ending, output=said)
            if said
            else tr("The command {ending} and printed nothing.", ending=ending)
        )

    def _position(self, index: int) -> str:
        return (
            tr("item {index:,} of {count:,}", index=index + 1, count=self._items.count)
            if self._items.count > 1
            else ""
        )

    async def _command(self, index: int, script: str) -> str:
        asked = {"command": script}
        record = await self._effects.perform(RUN_COMMAND, self._site, asked, lambda: self._stdout_of(script))
        record.position = self._position(index)
        try:
            return self._finished(index, record.answer)
        except StepError as error:
            self._recorder.add_failure(record, str(error))
            raise

    def _show(self, answer: str) -> None:
        self._host.report(Drafted(answer))

    async def _replies(self, indexes: range) -> list[str | None]:
        is_shown = self.gives_result and self._items.count == 1
        model_step = ModelStep(self._step, self._items, self._system, self._show if is_shown else None)

        def accept(position: int, record: Record) -> str | None:
            if not record.is_reused:
                self._host.report(Exchange.of(record))
            index = indexes[position]
            value = self._saved(index, model_step.value_of(index, record))
            self._reused += record.is_reused
            return self._counted(value)

        requests = Requests(len(indexes), lambda position: model_step.request(indexes[position]))
        return await self._recorder.replies(
            self._cluster,
            self._site,
            requests,
            accept,
            lambda at: self._position(indexes[at]),
            lambda failure: self._skip(indexes[failure.index], failure.cause),
        )

    def _count(self) -> None:
        self._done += 1
        skipped = len(self.skipped.failures)
        self._host.report(ItemDone(self._step.name, self._done, self._items.count, skipped, self._reused))

    def _counted(self, output: str) -> str:
        self._count()
        return output

    def _saved(self, index: int, output: str) -> str:
        if self._files:
            self._files.save(index, output)
        return output

    def _finished(self, index: int, output: str) -> str:
        return self._counted(self._saved(index, self._checked(output)))

    def _checked(self, output: str) -> str:
        reg = self._step.reg
        if reg is None or compile_regex(reg.value)(output):
            return output
        raise StepError(
            tr(
                "The output does not match `reg` `{reg}`. The output was {output}. "
                "Check the input, or loosen `reg`.",
                reg=reg.value,
                output=quoted(output, _SHOWN_CHARACTERS),
            )
        )
