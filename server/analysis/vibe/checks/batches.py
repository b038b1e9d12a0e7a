"""Checks the keys of a step that runs many items: `each`, `zip`, `on_error` and `save`."""

from ...diagnostics import Report
from ...messages import tr
from ...yaml.nodes import Scalar
from ..codes import VibeCode
from ..evaluation.saving import name_fault
from ..syntax.model import Pipeline, Step
from ..syntax.template import Template


def check_batch_keys(pipeline: Pipeline, step: Step, report: Report) -> None:
    fanned = list({one.name.value: one for one in step.candidates if one.each}.values())
    for candidate in () if step.is_zipped else fanned[1:]:
        message = tr(
            "`{name}` has `each` too, so the step runs for every combination of the two. "
            "For pairs, give the step `zip: true`.",
            name=fanned[0].name.value,
        )
        report.add(VibeCode.EACH_PRODUCT, candidate.node.key_span("each"), message)
    if step.is_zipped and len(fanned) < 2:
        message = tr(
            "`zip` pairs the values that have `each`, and needs two. Add `each: items` to both lists."
        )
        report.add(VibeCode.IDLE_ZIP, step.node.key_span("zip"), message)
    if step.skips_failures and not fanned:
        message = tr(
            "Without `each` the step has one item, and the run fails if that fails. "
            "Add `each` to a candidate, or remove `on_error`."
        )
        report.add(VibeCode.IDLE_SKIP, step.node.key_span("on_error"), message)
    if step.save and (fault := _save_fault(step, *step.save)):
        report.add(VibeCode.BAD_SAVE_PATH, step.save[0].span_of(), fault)


def _save_fault(step: Step, written: Scalar, template: Template) -> str | None:
    if not written.value.strip():
        return None  # The check of the file's shape reports it.
    if fault := name_fault(written.value):
        return tr("The path {fault}.", fault=fault)
    if written.value.startswith(("~/", "~\\")):
        return tr("`save` does not expand `~`. Write the full path, or a relative one.")
    if template.undeclared:
        # With candidates, the check of the templates reports it.
        return (
            None
            if step.candidates
            else tr("This step has no candidate `{name}`.", name=template.undeclared[0].name)
        )
    fanned = [one.name.value for one in step.candidates if one.each]
    if fanned and not any(one.name in fanned for one in template.placeholders):
        return tr(
            "Every item would be saved in this one file. Put `{{{name}}}` into the path, or save the "
            "whole list in a later step.",
            name=fanned[0],
        )
    return None
