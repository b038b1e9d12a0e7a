"""Checks the keys of a step that runs many items: `each`, `zip` and `on_error`."""

from ...diagnostics import Report
from ..codes import VibeCode
from ..syntax.model import Pipeline, Step


def check_batch_keys(pipeline: Pipeline, step: Step, report: Report) -> None:
    fanned = list({one.name.value: one for one in step.candidates if one.each}.values())
    for candidate in () if step.is_zipped else fanned[1:]:
        message = (
            f"`{fanned[0].name.value}` has `each` too, so the step runs for every combination of the two. "
            "For pairs, give the step `zip: true`."
        )
        report.add(VibeCode.EACH_PRODUCT, candidate.node.key_span("each"), message)
    if step.is_zipped and len(fanned) < 2:
        message = "`zip` pairs the values that have `each`, and needs two. Add `each: items` to both lists."
        report.add(VibeCode.IDLE_ZIP, step.node.key_span("zip"), message)
    if step.skips_failures and not fanned:
        message = (
            "Without `each` the step has one item, and the run fails if that fails. "
            "Add `each` to a candidate, or remove `on_error`."
        )
        report.add(VibeCode.IDLE_SKIP, step.node.key_span("on_error"), message)
