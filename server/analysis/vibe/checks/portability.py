"""Finds what the original Vibe Action does not have, for `check --portable`."""

from ...diagnostics import Diagnostic, Report
from ...messages import tr
from ...yaml.nodes import Mapping
from ...yaml.shapes import Record
from ..codes import VibeCode
from ..operators.formats import OUR_FORMATS
from ..syntax.model import Pipeline, Step
from ..syntax.shape import ARG, PIPELINE, STEP


def unportable_parts(pipeline: Pipeline) -> list[Diagnostic]:
    report = Report()
    _check_keys(pipeline.node, PIPELINE, report)
    for arg in pipeline.args:
        _check_keys(arg.node, ARG, report)
    for step in pipeline.steps:
        _check_keys(step.node, STEP, report)
        _check_values(step, report)
    return report.in_order()


def _check_keys(node: Mapping, record: Record, report: Report) -> None:
    for name in (field.name for field in record.fields if field.is_ours and node.entry(field.name)):
        message = tr(
            "The original Vibe Action ignores `{name}`. Remove it, if the file must run there too.", name=name
        )
        report.add(VibeCode.NOT_PORTABLE, node.key_span(name), message)


def _check_values(step: Step, report: Report) -> None:
    for candidate in (one for one in step.candidates if one.each and one.each.is_by_item):
        message = tr(
            "The original Vibe Action has no `each: items`. Give `each` the keys `split: '\\x1F'` and "
            "`merge: '\\x1F'`, if the file must run there too."
        )
        report.add(VibeCode.NOT_PORTABLE, candidate.node.required("each").span, message)
    for chain in step.chains():
        for link in (link for link in chain.links if link.call and link.call.operator.is_ours):
            message = tr(
                "The original Vibe Action has no operator `{name}`. "
                "Remove it, if the file must run there too.",
                name=link.stage.name,
            )
            report.add(VibeCode.NOT_PORTABLE, chain.where(link.stage.name_span), message)
        for link in chain.links:
            if link.stage.name == "format" and link.stage.argument in OUR_FORMATS:
                message = tr(
                    "The original Vibe Action has no `format:{argument}`. "
                    "Use `format:json`, if the file must run there too.",
                    argument=link.stage.argument,
                )
                report.add(VibeCode.NOT_PORTABLE, chain.where(link.stage.argument_span), message)
