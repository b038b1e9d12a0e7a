"""A program behind the interface that the command line and the language server call."""

from collections.abc import Mapping
from pathlib import Path

from ...analysis.errors import UsageError
from ...analysis.messages import tr
from ...analysis.prompts import Plan, Preview
from ...analysis.samples import QUERY, Sample
from ...analysis.text import LineIndex, Span
from ..host import Host
from ..system.config_file import config_or_problem
from ..trust.approval import Approval
from ..workflow import EditorState, Invocation, Setup, WorkflowParameter
from .source import Source


class ProgramWorkflow:
    takes_query = True
    output = None
    notifies = False
    editor_settings = None

    def __init__(self, path: Path, text: str, setup: Setup) -> None:
        self._source = Source(path, text, setup)
        self.analysis = self._source.analysis

    @property
    def parameters(self) -> list[WorkflowParameter]:
        return []

    @property
    def loads(self) -> str:
        return self._source.fingerprint()

    async def invocation_from(self, editor: EditorState, host: Host) -> Invocation:
        return Invocation(editor.directory, editor.selection, editor=editor)

    def sampled(self, editor: EditorState, samples: Mapping[str, Sample]) -> Invocation:
        texts = {name: sample.text for name, sample in samples.items()}
        query = texts.pop(QUERY, None)
        return Invocation(editor.directory, query, editor=editor, samples=texts)

    async def completed(self, invocation: Invocation, host: Host) -> Invocation:
        return invocation

    def up_to(self, step: str) -> "ProgramWorkflow":
        raise UsageError(tr("A program has no steps. Run all of it."))

    def stop_for(self, line: Span) -> int | None:
        from .compiler.hooks import stop_line

        # The module's own offsets do not count a BOM or a CR, but its lines are the same.
        lines = LineIndex(self._source.text)
        found = stop_line(self.analysis.program.entry, lines.line_of(line.start) + 1)
        return None if found is None else lines.line_span(found - 1).start

    def plan(self, invocation: Invocation, approval: Approval) -> Plan:
        from ...analysis.ibci.prompts.plan import plan_of

        config, _ = config_or_problem()
        return plan_of(self.analysis.program, config, invocation.query, invocation.samples)

    def preview(self, invocation: Invocation, approval: Approval) -> list[Preview]:
        from ...analysis.ibci.prompts.previews import Previewer

        config, _ = config_or_problem()
        program = self.analysis.program
        return [
            preview
            for module in program.modules.values()
            for preview in Previewer(
                module, config, invocation.query, invocation.samples if module is program.entry else {}
            ).all()
        ]

    async def run(self, invocation: Invocation, approval: Approval, host: Host) -> str:
        from .parent.services import run_program

        self._source.require_no_errors()
        await run_program(self._source, invocation, approval, host)
        return ""
