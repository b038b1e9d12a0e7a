"""Answers the requests of a running program."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ....analysis.diagnostics import did_you_mean
from ....analysis.effects import DELIVER, EFFECTS, OWN_ENDPOINT, READ, Effect
from ....analysis.errors import Declined, IntentlyError
from ....analysis.fences import exact_text
from ....analysis.lazy import cached_property
from ....analysis.messages import tr
from ...host import Host, Output
from ...system.paths import real
from ...system.threads import in_thread
from ...traces.recorder import Recorder
from ...traces.records import Record, Site
from ...trust.approval import Approval
from ...trust.effects import EffectRunner
from ...workflow import Invocation, Setup
from ..faults import Fault
from ..source import Source
from ..wire import (
    BatchPlan,
    EditorPart,
    EffectCall,
    Endpoint,
    ModelRequest,
    ModelResponse,
    Place,
    ReplyText,
    Variables,
)
from .batch import Batch
from .children import Children, RecordOutput
from .jobs import job_of
from .permissions import permissions_of
from .process import ProgramFailed, run_job
from .recording import ProgramRecorder, site_at

if TYPE_CHECKING:
    from ...models.clusters import Clusters
    from .debugging import ProgramActivation
    from .model_service import ModelService


@dataclass
class _Shared:
    """What a program shares with all the programs that it runs through `ihost`."""

    host: Host
    closing: AsyncExitStack
    recorder: Recorder
    directory: Path
    model: str | None
    given_clusters: Clusters | None
    running_children: set[asyncio.Task[Variables]] = field(default_factory=set)

    @cached_property
    def clusters(self) -> Clusters:
        from ...models.clusters import Clusters

        own = Clusters(self.host, self.recorder.budget)
        self.closing.push_async_callback(own.aclose)
        return self.given_clusters or own

    @cached_property
    def models(self) -> ModelService:
        from .model_service import ModelService

        return ModelService(self.host, self.clusters, self.recorder, self.model)


def _text_of(record: Record) -> ReplyText:
    return ReplyText(text=record.answer, reasoning=record.reasoning, is_version1=record.is_version1)


class _Run:
    """Implements the wire's `Requests` for one process."""

    def __init__(
        self,
        source: Source,
        invocation: Invocation,
        effects: EffectRunner,
        shared: _Shared,
        handles: tuple[str, ...],
        record_output: RecordOutput,
    ) -> None:
        """`handles` leads from the main program to this one, through the children that `ihost` started."""

        def print_text(text: str) -> None:
            record_output(text)
            shared.host.output(text)

        self._source = source
        self._invocation = invocation
        self._effects = effects
        self._shared = shared
        self._host = shared.host
        self._handles = handles
        self._recording = ProgramRecorder(shared.recorder, "/".join(handles), print_text)
        self._children = Children(
            shared.running_children, len(handles), record_output, shared.recorder.capacity
        )
        self._watched: ProgramActivation | None = None
        if invocation.debugger:
            from .debugging import ProgramActivation

            self._watched = ProgramActivation(invocation.debugger, source, invocation.samples)

    async def to_end(self) -> Variables:
        recorder = self._shared.recorder
        for key, module in self._source.program.modules.items():
            await self.approve_read(key)
            recorder.add_source(key, module.text)
        watched, is_child = self._watched, bool(self._handles)
        debug = watched.modules if watched else {}
        job = await in_thread(lambda: job_of(self._source, self._invocation, is_child, recorder, debug))
        try:
            with watched.running() if watched else nullcontext():
                channel = watched.channel if watched else None
                ending = await run_job(
                    job, self, self._recording, self._host, self._shared.directory, channel
                )
            await self._finish(ending["exit_code"])
            return ending["variables"]
        finally:
            await self._children.cancel()

    async def _finish(self, exit_code: int) -> None:
        await self._children.collect_the_rest(self._host.warn)
        if self._handles and exit_code:
            raise ProgramFailed(
                tr(
                    "{name} ended with exit code {exit_code}.",
                    name=self._source.path.name,
                    exit_code=exit_code,
                )
            )
        self._invocation.set_exit_code(exit_code)

    async def at_line(self, place: Place, depth: int, is_aside: bool) -> None:
        assert self._watched
        await self._watched.at_line(place, depth, is_aside)

    async def at_failure(self, report: str) -> None:
        assert self._invocation.debugger
        await self._invocation.debugger.at_failure(report)

    async def at_end(self, exit_code: int) -> None:
        assert self._invocation.debugger
        await self._finish(exit_code)
        await self._invocation.debugger.at_end("")

    async def approve(self, effect: str, action: str) -> None:
        await self._effects.approve(EFFECTS[effect], action)

    async def approve_read(self, path: str) -> None:
        await self._effects.approve_read(Path(path))

    async def recall(self, call: EffectCall) -> Any:
        return self._recording.recall(call)

    async def _perform(
        self, effect: Effect, name: str, do: Callable[[], Awaitable[Any]], *arguments: str
    ) -> Any:
        """Performs an effect that a built-in delegates to the parent. Cases store `name`."""
        asked = {"call": name, **({"arguments": list(arguments)} if arguments else {})}
        site = Site(name, name, child=self._recording.child)
        return (await self._effects.perform(effect, site, asked, do, Fault)).answer

    async def warn(self, message: str) -> None:
        self._host.warn(message)

    async def read_buffer(self, path: str) -> str | None:
        return self._host.buffer(Path(path))

    async def write_buffer(self, path: str, text: str) -> None:
        self._host.write_buffer(Path(path), text)

    async def read_line(self, prompt: str, is_output: bool) -> str:
        line: str | None = await self._perform(READ, "input", lambda: self._host.read_line(prompt, is_output))
        if line is None:
            raise Fault(tr("The program asks for a line, but its input has ended."))
        return line

    def _refuse_child(self, module: str) -> None:
        if self._handles:
            raise Fault(
                tr(
                    "A program that `ihost` runs cannot use `{module}`. "
                    "Hand data over with `inherit_variables` and `collect`.",
                    module=module,
                )
            )

    async def read_editor(self, part: EditorPart) -> str:
        self._refuse_child("editor")
        if part == "selection":
            return self._invocation.query or ""
        return str(await self._perform(READ, f"editor.{part}", lambda: self._of_editor(part)))

    async def _of_editor(self, part: EditorPart) -> str:
        invocation, editor = self._invocation, self._invocation.editor
        if part == "project_root":
            return str((editor and editor.project) or invocation.directory)
        if editor is None:
            return ""
        return editor.text if part == "file_text" else str(editor.file or "")

    async def deliver(self, output: Output, text: str) -> None:
        self._refuse_child("editor")

        async def hand_over() -> None:
            self._host.deliver(output, text)

        await self._perform(DELIVER, f"editor.{output}", hand_over, text)

    async def run_pipeline(self, name: str, query: str | None, args: dict[str, str]) -> str:
        self._refuse_child("pipeline")
        known = {entry.title: entry for entry in await in_thread(self._source.setup.pipelines)}
        if name not in known:
            raise Fault(
                tr(
                    "No pipeline is named `{name}`.{advice}",
                    name=name,
                    advice=did_you_mean(name, known, tr("`intently` lists them.")),
                )
            )
        try:
            workflow = known[name].workflow()
            taken = [parameter.name for parameter in workflow.parameters]
            if unknown := [arg for arg in args if arg not in taken]:
                raise IntentlyError(
                    tr(
                        "It has no arg `{name}`.{advice}",
                        name=unknown[0],
                        advice=did_you_mean(unknown[0], taken),
                    )
                )
            approval = self._effects.approval.for_pipeline(known[name].approval())
            recorder, file = self._shared.recorder, str(real(known[name].path))
            recorder.add_source(file, known[name].text)
            invocation = Invocation(
                self._invocation.directory,
                query,
                args,
                recorder=recorder,
                file=file,
                model=self._shared.model,
                limit=self._invocation.limit,
                clusters=self._shared.given_clusters,
                debugger=self._invocation.debugger,
            )
            result = await workflow.run(invocation, approval, self._host)
            # A starter adds a `text` fence only for an editor's dialog.
            lines = exact_text(result) if known[name].is_starter else None
            return result if lines is None else lines
        except Declined:
            raise
        except IntentlyError as error:
            explanation = error.explanation.within(tr("pipeline `{name}`", name=name))
            raise Fault(
                tr("The pipeline `{name}` failed. {error}", name=name, error=error), explanation
            ) from None

    async def _models(self, endpoint: Endpoint | None) -> ModelService:
        from .model_service import host_of

        if endpoint and self._shared.model is None:
            await self._effects.approve(OWN_ENDPOINT, tr("send prompts to {host}", host=host_of(endpoint)))
        return self._shared.models

    async def ask_model(self, request: ModelRequest) -> ModelResponse:
        batch = self._recording.batch
        with self._watched.asking(request) if self._watched else nullcontext():
            record = await (await self._models(request["endpoint"])).ask(request, batch)
        trials = [_text_of(trial) for trial in record.trials if trial.error is None]
        ticket = self._recording.ticket_for(record)
        return ModelResponse(reply=_text_of(record), ticket=ticket, trials=trials, is_reused=record.is_reused)

    async def probe_model(self, request: ModelRequest) -> ReplyText | None:
        record = await (await self._models(request["endpoint"])).probe(request)
        return _text_of(record) if record else None

    async def start_batch(
        self, place: Place, count: int, endpoint: Endpoint | None, is_mocking: bool
    ) -> BatchPlan:
        async def no_turns_yet() -> str:
            return ""

        site = replace(site_at(self._shared.recorder, place, "ai.run_batch"), child=self._recording.child)
        record = await self._effects.perform(READ, site, {"call": site.run}, no_turns_yet, Fault)
        batch = self._recording.batch = Batch(self._host, site.name, count, record)
        slots = 1 if is_mocking else self._shared.models.slots(endpoint)
        return BatchPlan(slots=slots, turns=batch.recorded_turns)

    async def end_batch(self, turns: list[int], has_failed: bool) -> None:
        batch, self._recording.batch = self._recording.batch, None
        assert batch
        await batch.end(turns, has_failed)

    def _child_source(self, path: Path, variables: Variables) -> Source:
        setup = Setup(self._host.buffer, root=path.parent, variables=variables)
        source = Source(path, setup.text_of(path), setup)
        source.require_no_errors()
        return source

    async def _child(
        self, path: Path, policy: set[str], variables: Variables, handle: str, record_output: RecordOutput
    ) -> Variables:
        try:
            source = await in_thread(lambda: self._child_source(path, variables))
        except IntentlyError as error:
            raise ProgramFailed(str(error)) from None
        effects = self._effects.for_child(
            path, source.fingerprint(), policy, lambda: permissions_of(source.program)
        )
        handles = (*self._handles, handle)
        invocation = Invocation(path.parent, limit=self._invocation.limit, debugger=self._invocation.debugger)
        return await _Run(source, invocation, effects, self._shared, handles, record_output).to_end()

    async def spawn(self, path: str, policy: set[str], variables: Variables) -> str:
        return self._children.start(partial(self._child, Path(path), policy, variables))

    async def collect(self, handle: str) -> Variables:
        return await self._children.collect(handle)


async def run_program(source: Source, invocation: Invocation, approval: Approval, host: Host) -> None:
    recorder = invocation.recorder
    effects = EffectRunner(recorder, host, approval, lambda: permissions_of(source.program))
    async with AsyncExitStack() as closing:
        shared = _Shared(host, closing, recorder, invocation.directory, invocation.model, invocation.clusters)
        await _Run(source, invocation, effects, shared, (), recorder.add_output).to_end()
