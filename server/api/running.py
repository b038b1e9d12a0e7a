"""Runs a workflow for other software, which cannot be asked questions. The MCP server uses this too."""

from contextlib import aclosing
from dataclasses import replace

from ..analysis.errors import Declined, IntentlyError
from ..analysis.fences import printed
from ..analysis.messages import english
from ..exec.capturing_host import CapturingHost
from ..exec.host import Question
from ..exec.models.clusters import Clusters
from ..exec.models.provider import ModelError
from ..exec.run import TRACE_CAPACITY, Run
from ..exec.system.secrets import fresh_secrets
from .errors import ApprovalError, public_error
from .results import Result
from .shared_slots import shared_slots


class CallerHost(CapturingHost):
    """It gives every question the answer that the caller has chosen beforehand."""

    def __init__(self, approves: bool) -> None:
        super().__init__()
        self.approves = approves
        self.refused: Question | None = None

    def advice(self, question: Question) -> str:
        return "To allow it, pass `approve=True`."

    async def confirm(self, question: Question) -> bool:
        if not self.approves:
            self.refused = question
        return self.approves

    async def offer_download(self, question: str, detail: str) -> bool:
        raise ModelError(
            "There is no model to use, and this kind of run does not download the built-in one. "
            "`intently doctor` says how to get one."
        )


def _refusal(question: Question, host: CallerHost) -> ApprovalError:
    subject = f"`{question.subject}`" if question.kind == "trust" else f"Step `{question.subject}`"
    return ApprovalError(
        f"{subject} needs approval for this:\n{question.detail.rstrip()}\n{host.advice(question)}"
    )


def _result(run: Run, host: CallerHost, returned: str) -> Result | None:
    if run.trace is None:
        return None
    is_pipeline = run.entry.workflow().output is not None
    text = printed(returned) if is_pipeline else host.text_with(returned).removesuffix("\n")
    warnings = tuple(map(english, map(fresh_secrets().hide, host.warnings)))
    return Result(text, run.exit_code, warnings, run.budget.usage, run.trace)


async def result_of(run: Run, host: CallerHost) -> Result:
    run.held_capacity = TRACE_CAPACITY  # The caller gets the trace even if none is stored.
    try:
        approval = run.entry.approval()
        if host.approves:
            approval.waive()
        with shared_slots() as slots:
            async with aclosing(Clusters(host, run.budget, slots)) as clusters:
                run.invocation = replace(run.invocation, clusters=clusters)
                result = _result(run, host, await run.result(approval, host))
    except (IntentlyError, OSError) as error:
        cause = _refusal(host.refused, host) if host.refused and isinstance(error, Declined) else error
        failure = public_error(cause, _result(run, host, ""))
    else:
        assert result
        return result
    raise failure
