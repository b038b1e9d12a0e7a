"""A pipeline behind the interface that the command line and the language server call."""

from collections.abc import Mapping
from typing import cast

from ...analysis.config.model import Config
from ...analysis.diagnostics import did_you_mean
from ...analysis.errors import UsageError
from ...analysis.messages import tr
from ...analysis.prompts import Plan, Preview
from ...analysis.samples import Sample
from ...analysis.text import Span
from ...analysis.vibe.evaluation.inputs import is_mandatory
from ...analysis.vibe.evaluation.order import up_to
from ...analysis.vibe.evaluation.sampling import sampled_args, sampled_query, sampled_results
from ...analysis.vibe.evaluation.skipping import with_results, with_version1_results
from ...analysis.vibe.syntax.model import Pipeline
from ..host import Host, Output
from ..models.choice import with_only
from ..system.config_file import load_config
from ..trust.approval import Approval
from ..workflow import EditorState, Invocation, WorkflowParameter
from .arguments import completed, invocation_from


class PipelineWorkflow:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline

    @property
    def parameters(self) -> list[WorkflowParameter]:
        return [
            WorkflowParameter(
                arg.name.value,
                arg.kind,
                arg.short.value if arg.short else None,
                arg.help,
                arg.default,
                is_mandatory(arg),
            )
            for arg in self._pipeline.args
        ]

    @property
    def takes_query(self) -> bool:
        return self._pipeline.takes_query

    @property
    def output(self) -> Output:
        return cast(Output, self._pipeline.api.output) if self._pipeline.api else "dialog"

    @property
    def loads(self) -> str:
        return ""

    @property
    def notifies(self) -> bool:
        return self._pipeline.notify

    @property
    def editor_settings(self) -> dict[str, object] | None:
        pipeline = self._pipeline
        if pipeline.api is None:
            return None
        return {"input": pipeline.editor_input, "output": self.output, "args": pipeline.editor_args}

    def _config(self) -> Config:
        """A mistake in the config stops only the pipelines that call a model."""
        return load_config() if any(step.is_model for step in self._pipeline.steps) else Config()

    def _left_by(self, invocation: Invocation) -> Pipeline:
        """What is left to run, after the invocation's samples have replaced their steps."""
        if invocation.has_version1_samples and invocation.recorder.is_replay:
            return with_version1_results(self._pipeline, invocation.samples)
        return with_results(self._pipeline, invocation.samples)

    async def invocation_from(self, editor: EditorState, host: Host) -> Invocation:
        return await invocation_from(self._pipeline, editor, host)

    def sampled(self, editor: EditorState, samples: Mapping[str, Sample]) -> Invocation:
        pipeline = self._pipeline
        query, args = sampled_query(pipeline, samples), sampled_args(pipeline, samples)
        return Invocation(editor.directory, query, args, samples=sampled_results(pipeline, samples))

    async def completed(self, invocation: Invocation, host: Host) -> Invocation:
        return await completed(self._left_by(invocation), invocation, host)

    def up_to(self, step: str) -> "PipelineWorkflow":
        if step not in self._pipeline.steps_by_name:
            names = list(self._pipeline.steps_by_name)
            advice = did_you_mean(step, names, tr("The steps are {names}.", names=", ".join(names)))
            raise UsageError(tr("No step is named `{step}`.{advice}", step=step, advice=advice))
        return PipelineWorkflow(up_to(self._pipeline, step))

    def stop_for(self, line: Span) -> int | None:
        above = [step for step in self._pipeline.steps if step.node.span.start <= line.end]
        return above[-1].tag.span.start if above and line.start < above[-1].node.span.end else None

    def plan(self, invocation: Invocation, approval: Approval) -> Plan:
        from .local_reads import LocalReads
        from .previews import plan

        return plan(
            self._left_by(invocation), invocation, self._config(), LocalReads(invocation.directory, approval)
        )

    def preview(self, invocation: Invocation, approval: Approval) -> list[Preview]:
        from .local_reads import LocalReads
        from .previews import previews

        return previews(
            self._left_by(invocation), invocation, self._config(), LocalReads(invocation.directory, approval)
        )

    async def run(self, invocation: Invocation, approval: Approval, host: Host) -> str:
        from .runner import run_pipeline

        config = Config() if invocation.recorder.is_offline else with_only(self._config(), invocation.model)
        return await run_pipeline(self._left_by(invocation), invocation, config, approval, host)
