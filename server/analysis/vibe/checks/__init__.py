"""Everything that can be said about a pipeline without running it."""

from ...cancellation import check_cancelled
from ...diagnostics import Diagnostic, Report
from ...yaml.codes import YamlCode
from ...yaml.nodes import Sequence
from ...yaml.parser import Document
from ...yaml.shape_check import check_record, check_shape
from ..syntax.model import Pipeline, Step
from ..syntax.shape import PIPELINE, STEP
from .batches import check_batch_keys
from .chains import check_chains, check_exit_when
from .flow import check_flow
from .kinds import check_kinds
from .names import check_names, check_step_names
from .old_format import check_old_format, check_old_step, is_old
from .replies import check_reply_keys
from .templates import check_templates

_STEP_CHECKS = (
    check_old_step,
    check_step_names,
    check_chains,
    check_templates,
    check_kinds,
    check_batch_keys,
    check_reply_keys,
)

Findings = dict[Step, tuple[tuple[object, ...], list[Diagnostic]]]
"""For each step, all else that its checks look at, and what they found."""


def _check_step(pipeline: Pipeline, step: Step) -> list[Diagnostic]:
    report = Report()
    check_record(step.node, STEP, report)
    for check in _STEP_CHECKS:
        check(pipeline, step, report)
    # An `action` that is a list has its own message, about the old format.
    action = step.node.get("action")
    start = action.span.start if isinstance(action, Sequence) else None
    return [
        one for one in report.in_order() if not (one.code is YamlCode.WRONG_TYPE and one.span.start == start)
    ]


def check_pipeline(
    document: Document, pipeline: Pipeline, earlier: Findings
) -> tuple[list[Diagnostic], Findings]:
    report = Report()
    check_shape(document, PIPELINE, report, checked_apart=STEP)
    for check in (check_old_format, check_names, check_flow, check_exit_when):
        check_cancelled()
        check(pipeline, report)
    shared = (is_old(pipeline), pipeline.tags, tuple((arg.name.value, arg.kind) for arg in pipeline.args))
    findings: Findings = {}
    for step in pipeline.steps:
        check_cancelled()
        context = (shared, *map(pipeline.steps_by_name.get, step.reads))
        known = earlier.get(step)
        findings[step] = known if known and known[0] == context else (context, _check_step(pipeline, step))
    # A node that is reached twice, through a YAML alias, is reported once.
    found = dict.fromkeys([*report.in_order(), *(one for _, ones in findings.values() for one in ones)])
    return list(found), findings
