"""What a running program may ask of its parent."""

from __future__ import annotations

import asyncio
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ....analysis.diagnostics import did_you_mean
from ....analysis.errors import Declined, IntentlyError
from ...host import Host, Output
from ...system.paths import real
from ...system.threads import in_thread
from ...trust.approval import Approval
from ...workflow import Invocation, Setup
from ..faults import Fault
from ..source import Source
from ..wire import Place
from .children import Children, Keep, Variables
from .jobs import job_of
from .permissions import LEAVING, LEAVING_DEED, NETWORK, Permissions, plugin_deed
from .process import ProgramFailed, Service, run_job
from .recording import ProgramRecorder

if TYPE_CHECKING:
    from .model_service import Endpoint, ModelService, Replied


@dataclass
class _Family:
    """What a program shares with all that it runs through `ihost`."""

    host: Host
    closing: AsyncExitStack
    recorder: ProgramRecorder
    directory: Path
    children: set[asyncio.Task[Variables]] = field(default_factory=set)
    """Those that are running."""
    _models: ModelService | None = None

    @property
    def models(self) -> ModelService:
        from .model_service import ModelService

        self._models = self._models or ModelService(self.host, self.closing, self.recorder)
        return self._models


class _Run:
    def __init__(
        self,
        source: Source,
        invocation: Invocation,
        permissions: Permissions,
        family: _Family,
        depth: int,
        recorder: ProgramRecorder,
        keep: Keep,
    ) -> None:
        self._source = source
        self._invocation = invocation
        self._permissions = permissions
        self._family = family
        self._host = family.host
        self._recorder = recorder
        self._keep = keep
        self._depth = depth
        self._children = Children(family.children, depth, keep, recorder.recorder.room)

    async def to_end(self) -> Variables:
        permissions = self._permissions
        services: dict[str, Service] = {
            "permit": permissions.require,
            "permit_network": lambda deed: permissions.require(deed, NETWORK),
            "permit_leaving": lambda: permissions.require(LEAVING_DEED, LEAVING),
            "permit_plugin": lambda path: permissions.require(plugin_deed(path)),
            "permit_root": lambda: permissions.require_to_read(self._source.project.root),
            "warn": self.warn,
            "buffer": self.buffer,
            "write_buffer": self.write_buffer,
            "input": self.input,
            "editor": self.editor,
            "deliver": self.deliver,
            "pipeline": self.pipeline,
            "model": self.model,
            "probe": self.probe,
            "spawn": self.spawn,
            "collect": self._children.collect,
            "recall": self._recorder.recall,
        }
        recorder = self._recorder.recorder
        for key, module in self._source.program.modules.items():
            await permissions.require_to_read(Path(key))
            recorder.add_source(key, module.text)
        job = await in_thread(lambda: job_of(self._source, self._depth > 0, recorder))
        try:
            data = await run_job(
                job,
                services,
                {"output": self.output, **self._recorder.notices},
                self._host,
                self._family.directory,
            )
            await self._children.collect_the_rest(self._host.warn)
            return data
        finally:
            await self._children.cancel()

    def output(self, text: str) -> None:
        self._keep(text)
        self._host.output(text)

    async def warn(self, message: str) -> None:
        self._host.warn(message)

    async def buffer(self, path: str) -> str | None:
        return self._host.buffer(Path(path))

    async def write_buffer(self, path: str, text: str) -> None:
        self._host.write_buffer(Path(path), text)

    async def input(self, prompt: str, is_output: bool) -> str:
        line: str | None = await self._recorder.outcome(
            "read", "input", lambda: self._host.read_line(prompt, is_output)
        )
        if line is None:
            raise Fault("The program asks for a line, but its input has ended.")
        return line

    def _refuse_child(self, module: str) -> None:
        if self._depth:
            raise Fault(
                f"A program that `ihost` runs cannot use `{module}`. Hand data over with "
                "`inherit_variables` and `collect`."
            )

    async def editor(self, part: str) -> str:
        self._refuse_child("editor")
        if part == "selection":
            return self._invocation.query or ""
        return str(await self._recorder.outcome("read", f"editor.{part}", lambda: self._of_editor(part)))

    async def _of_editor(self, part: str) -> str:
        invocation, editor = self._invocation, self._invocation.editor
        if part == "project":
            return str((editor and editor.project) or invocation.directory)
        if editor is None:
            return ""
        return editor.text if part == "text" else str(editor.file or "")

    async def deliver(self, output: Output, text: str) -> None:
        self._refuse_child("editor")

        async def hand_over() -> None:
            self._host.deliver(output, text)

        await self._recorder.outcome("effect", f"the result for `{output}`", hand_over, text)

    async def pipeline(self, name: str, query: str | None, args: dict[str, str]) -> str:
        self._refuse_child("pipeline")
        known = {entry.title: entry for entry in await in_thread(self._source.setup.pipelines)}
        if name not in known:
            raise Fault(
                f"No pipeline is named `{name}`.{did_you_mean(name, known, '`intently` lists them.')}"
            )
        try:
            workflow = known[name].workflow()
            taken = [parameter.name for parameter in workflow.parameters]
            if unknown := [arg for arg in args if arg not in taken]:
                raise IntentlyError(f"It has no arg `{unknown[0]}`.{did_you_mean(unknown[0], taken)}")
            approval = self._permissions.approval.passed_on(known[name].approval())
            recorder, file = self._recorder.recorder, str(real(known[name].path))
            recorder.add_source(file, known[name].text)
            invocation = Invocation(self._invocation.directory, query, args, recorder=recorder, file=file)
            return await workflow.run(invocation, approval, self._host)
        except Declined:
            raise
        except IntentlyError as error:
            raise Fault(f"The pipeline `{name}` failed. {error}") from None

    async def _models(self, endpoint: Endpoint | None) -> ModelService:
        from .model_service import host_of

        if endpoint:
            await self._permissions.require(f"send prompts to {host_of(endpoint)}", NETWORK)
        return self._family.models

    async def model(
        self, system: str, user: str, tag: str, endpoint: Endpoint | None, place: Place
    ) -> Replied:
        return await (await self._models(endpoint)).ask(system, user, tag, endpoint, place)

    async def probe(self, question: str, endpoint: Endpoint | None, place: Place) -> tuple[str, str] | None:
        return await (await self._models(endpoint)).probe(question, endpoint, place)

    def _child_source(self, path: Path, variables: Variables) -> Source:
        setup = Setup(self._host.buffer, root=path.parent, variables=variables)
        source = Source(path, setup.text_of(path), setup)
        source.require_no_errors()
        return source

    async def _child(
        self, path: Path, policy: set[str], variables: Variables, handle: str, keep: Keep
    ) -> Variables:
        try:
            source = await in_thread(lambda: self._child_source(path, variables))
        except IntentlyError as error:
            raise ProgramFailed(str(error)) from None
        permissions = self._permissions.of_child(source.program, path, source.fingerprint(), policy)
        recorder = self._recorder.of_child(handle)
        run = _Run(
            source, Invocation(path.parent), permissions, self._family, self._depth + 1, recorder, keep
        )
        return await run.to_end()

    async def spawn(self, path: str, policy: set[str], variables: Variables) -> str:
        return self._children.start(partial(self._child, Path(path), policy, variables))


async def run_program(source: Source, invocation: Invocation, approval: Approval, host: Host) -> None:
    async with AsyncExitStack() as closing:
        recorder = ProgramRecorder(invocation.recorder)
        permissions = Permissions(source.program, host, approval, approval)
        family = _Family(host, closing, recorder, invocation.directory)
        run = _Run(source, invocation, permissions, family, 0, recorder, invocation.recorder.keep_printed)
        await run.to_end()
