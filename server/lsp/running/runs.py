"""The commands that start and cancel runs. Each returns at once; the run is a task of our own."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import ExitStack, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import attrs
from lsprotocol import types

from ...analysis.anchors import Anchor
from ...analysis.errors import Declined, IntentlyError
from ...analysis.languages import is_program
from ...analysis.message_parts import sentences
from ...analysis.messages import tr
from ...analysis.text import counted
from ...exec.library.entry import LibraryEntry
from ...exec.library.library import Library
from ...exec.run import Run
from ...exec.system.threads import in_thread
from ...exec.traces.kept_replies import kept_sentence
from ...exec.traces.records import Trace
from ...exec.workflow import EditorState
from ..core.diagnostics import Publisher
from ..core.documents import Document
from ..core.protocol import text_of
from ..core.session import Session
from .attention import Attention
from .delivery import Delivery
from .editor_host import EditorHost
from .failures import GO_ON, RETRY_SKIPPED, show_failure, show_with_buttons
from .invocations import editor_state, require_folder, sampled
from .printed import Printed
from .progress import progress_of
from .selections import selections_in

if TYPE_CHECKING:
    from .debugged_run import DebuggedRun

RUN = "intently.run"
RUN_FILE = "intently.runFile"
CANCEL = "intently.cancel"
CLONE = "intently.clone"
CANCEL_RUN = "intently/cancelRun"


Batch = list[tuple[Run, Anchor | None]]
"""The runs of one command, each with its selection."""
HostFor = Callable[[LibraryEntry], EditorHost]
Prepare = Callable[[HostFor], Awaitable[tuple[Batch, EditorHost]]]


@attrs.define
class FileArguments:
    uri: str
    step: str | None = None
    """The step to run up to."""


@attrs.define
class RunArguments:
    name: str
    """For a pipeline in a group, the group's name and a space come first."""
    uri: str
    range: types.Range | None = None
    """Its end is the caret."""
    ranges: list[types.Range] | None = None
    """Several selections. They take the place of `range`."""


class Runs:
    def __init__(self, session: Session, publisher: Publisher) -> None:
        self._session = session
        self._publisher = publisher
        self._tasks: set[asyncio.Task[None]] = set()
        self._tasks_by_run: dict[str, asyncio.Task[None] | None] = {}

    @property
    def are_active(self) -> bool:
        return bool(self._tasks)

    def cancel(self) -> None:
        for task in self._tasks:
            task.cancel()

    def cancel_run(self, run: str) -> None:
        if task := self._tasks_by_run.get(run):
            task.cancel()

    def _opened(self, uri: str) -> Document | None:
        document = self._session.documents.get(uri)
        if document is None:
            self._session.tell(tr("The document is not open."), types.MessageType.Error)
        return document

    def anchored(
        self, document: Document, ranges: list[types.Range], anchors: ExitStack
    ) -> dict[Anchor, EditorState]:
        """Follows the selections through the user's typing, until `anchors` is closed."""
        editors = {}
        for span, line in selections_in(document.snapshot, ranges).items():
            anchor = anchors.enter_context(document.anchored(span))
            editors[anchor] = editor_state(self._session, document, anchor.text, line)
        return editors

    @staticmethod
    def on_selections(entry: LibraryEntry, editors: dict[Anchor, EditorState]) -> Prepare:
        async def prepare(host_for: HostFor) -> tuple[Batch, EditorHost]:
            host = host_for(entry)
            workflow = await in_thread(entry.workflow)
            batch: Batch = []
            for anchor, editor in editors.items():
                host.repeat_answers()
                batch.append((Run(entry, await workflow.invocation_from(editor, host)), anchor))
            return batch, host

        return prepare

    def start(self, arguments: RunArguments) -> None:
        if (document := self._opened(arguments.uri)) is None:
            return
        ranges = arguments.ranges or ([arguments.range] if arguments.range else [])
        anchors = ExitStack()
        try:
            editors = self.anchored(document, ranges, anchors)
        except IntentlyError as error:
            show_failure(self._session, arguments.name, error)
            return

        async def prepare(host_for: HostFor) -> tuple[Batch, EditorHost]:
            entry = await self._find(self._session.library_of(document.path), arguments.name)
            return await self.on_selections(entry, editors)(host_for)

        task = self.spawn(arguments.name, self._run(arguments.name, prepare, document))
        task.add_done_callback(lambda _: anchors.close())

    def start_file(self, arguments: FileArguments) -> None:
        if (document := self._opened(arguments.uri)) is None:
            return
        editor = editor_state(self._session, document)

        async def prepare(host_for: HostFor) -> tuple[Batch, EditorHost]:
            entry, workflow, invocation = await in_thread(lambda: sampled(self._session, document, editor))
            if arguments.step is not None:
                workflow = workflow.up_to(arguments.step)
            host = host_for(entry)
            return [(Run(entry, await workflow.completed(invocation, host), arguments.step), None)], host

        name = document.path.name if document.path else "intently"
        self.spawn(name, self._run(name, prepare, None))

    async def repeat(self, trace: Trace, reuses: bool) -> None:
        async def prepare(host_for: HostFor) -> tuple[Batch, EditorHost]:
            if trace.omitted and trace.target.query is None:
                self._session.tell(tr("The run was too large to keep whole; its input may be missing."))
            library = self._session.library_of(Path(trace.target.directory))
            run = await in_thread(lambda: Run.of(trace.target, library))
            run.repeats = trace.summary.id
            if reuses:
                run.is_kept = self._session.settings.keeps_traces
                await in_thread(lambda: run.reuse(trace))
            return [(run, None)], host_for(run.entry)

        await self._run(trace.summary.title, prepare, None)

    async def debug(
        self, name: str, prepare: Prepare, document: Document | None, debugged: "DebuggedRun"
    ) -> None:
        """Runs in the debug session's own task, and also raises a failure for that session to report."""
        task = asyncio.current_task()
        assert task
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        await self._run(name, prepare, document, debugged)

    def clone(self, name: str) -> None:
        self.spawn(name, self._clone(name))

    def spawn(self, title: str, work: Coroutine[object, object, None]) -> asyncio.Task[None]:
        async def reporting() -> None:
            try:
                await work
            except Declined as reason:
                if str(reason):
                    self._session.tell(str(reason))
            except (IntentlyError, OSError) as error:
                show_failure(self._session, title, error)

        task = self._session.spawn(reporting())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _clone(self, name: str) -> None:
        library = self._session.library_of(None)
        group = library.group_named(name)
        if group is None:
            raise IntentlyError(tr("The config has no such group."))
        async with progress_of(self._session, tr("Cloning {name}", name=name)):
            entries = await library.fetch(group)
        self._session.tell(
            tr(
                "The group `{name}` is ready, with {pipelines}.",
                name=name,
                pipelines=counted(len(entries), "pipeline"),
            )
        )
        self._session.announce("pipelines")

    async def _find(self, library: Library, title: str) -> LibraryEntry:
        if group := library.group_of(title):
            await library.fetch(group)
        return await in_thread(lambda: library.titled(title))

    def _going_on(self, run: Run | None) -> Callable[[], Awaitable[None]] | None:
        """Returns what repeats an ended run with its replies, if it has any."""
        if not (run and run.kept_replies and (trace := run.trace)):
            return None

        async def go_on() -> None:
            self.spawn(trace.summary.title, self.repeat(trace, reuses=True))

        return go_on

    def _offer_to_go_on(self, run: Run | None, what_happened: str, button: str) -> None:
        if run and (go_on := self._going_on(run)):
            message = sentences(what_happened, kept_sentence(run.kept_replies))
            show_with_buttons(self._session, message, types.MessageType.Info, {button: go_on})

    async def _offer_replies_of_killed_run(self, run: Run, host: EditorHost) -> None:
        if killed := await in_thread(run.left_by_a_killed_run):
            detail = tr("If you cancel, this run asks the model for all of them again.")
            run.reuses = await host.dialogs.confirm(
                tr("{killed} Reuse them?", killed=killed), detail, tr("Reuse")
            )

    async def _run(
        self, name: str, prepare: Prepare, document: Document | None, debugged: "DebuggedRun | None" = None
    ) -> None:
        session, run = self._session, None
        attention = debugged.attention if debugged else Attention(session, time.monotonic())
        printed = debugged.printed if debugged else Printed(session, name, attention)
        shown_progress = nullcontext(debugged.progress) if debugged else progress_of(session, name)
        # A program file with errors fails before it has an entry.
        if is_program(name):
            printed.begin()
        try:
            with ExitStack() as closing:
                async with shown_progress as progress:

                    def host_for(entry: LibraryEntry) -> EditorHost:
                        if is_program(entry.path.name):
                            printed.begin()
                        return EditorHost(session, entry.title, progress, closing, attention, printed)

                    batch, host = await prepare(host_for)
                    run = batch[0][0]
                    require_folder(run.invocation.directory)
                    host.has_folder = bool(document is None or document.path or session.folders)
                    await self._offer_replies_of_killed_run(run, host)
                    closing.callback(host.end_stream)
                    self._tasks_by_run[host.run] = asyncio.current_task()
                    closing.callback(self._tasks_by_run.pop, host.run)
                    output, approval = run.entry.workflow().output, await in_thread(run.entry.approval)
                    # With no selection, nothing can be replaced. A workflow must not write into itself.
                    output = output if document or not output else "dialog"
                    # In the debugger, the user may still replace a reply.
                    host.streams = output == "dialog" and len(batch) == 1 and not debugged
                    delivery = Delivery(session, run.entry.title, host, document)
                    try:
                        for run, selection in batch:
                            run.is_kept = session.settings.keeps_traces
                            run.budget = progress.budget
                            if debugged:
                                debugged.attach(run)
                            if len(batch) > 1:
                                host.repeat_answers()
                            delivery.collect(selection, output, await run.result(approval, host))
                    except IntentlyError:
                        await host.show_unseen_output()
                        await delivery.abandon()
                        raise
                    finally:
                        session.announce("runs")
                        self._publisher.refresh_all()
                await delivery.complete(output, len(batch))
            if run.trace and run.trace.skipped:
                skipped = tr(
                    "`{name}` skipped {items}.", name=name, items=counted(len(run.trace.skipped), "item")
                )
                self._offer_to_go_on(run, skipped, RETRY_SKIPPED)
        except asyncio.CancelledError:
            if not debugged:
                self._offer_to_go_on(run, tr("`{name}` was cancelled.", name=name), GO_ON)
            raise
        except Declined:
            raise
        except (IntentlyError, OSError) as error:
            printed.write_failure(error)
            show_failure(session, name, error, run.saved_id if run else None, self._going_on(run))
            if debugged:
                raise
        finally:
            printed.end()


def register(session: Session, runs: Runs) -> None:
    @session.server.command(RUN)
    def run(arguments: RunArguments) -> None:
        runs.start(arguments)

    @session.server.command(RUN_FILE)
    def run_file(arguments: FileArguments) -> None:
        runs.start_file(arguments)

    @session.server.command(CANCEL)
    def cancel() -> None:
        runs.cancel()

    @session.server.feature(CANCEL_RUN)
    def cancel_run(params: Any) -> None:
        runs.cancel_run(text_of(params, "run") or "")

    @session.server.command(CLONE)
    def clone(name: str) -> None:
        runs.clone(name)
