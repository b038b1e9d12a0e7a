"""Checks how steps depend on each other and on the query."""

from ...diagnostics import Report
from ...messages import tr
from ...text import Span
from ..codes import VibeCode
from ..evaluation.inputs import query_candidates
from ..evaluation.order import cycles, run_order
from ..syntax.model import Candidate, Pipeline, Step
from ..tags import QUERY_TAGS, TAGS


def check_flow(pipeline: Pipeline, report: Report) -> None:
    found = cycles(pipeline)
    for cycle in (cycle for cycle in found if len(cycle) > 1):
        names = [step.name for step in cycle]
        for index, step in enumerate(cycle):
            loop = [*names[index:], *names[: index + 1]] if len(cycle) < 20 else [step.name, "…", step.name]
            message = tr("These steps wait for each other: {loop}. Break the cycle.", loop=" → ".join(loop))
            report.add(VibeCode.CYCLE, _mention(step, names[(index + 1) % len(names)]), message)
    if not found:
        _check_unread_steps(pipeline, report)
    _check_query(pipeline, report)
    _check_missing_input(pipeline, report)


def _mention(step: Step, tag: str) -> Span:
    return next(span for name, span in step.named_inputs() if name == tag)


def _check_unread_steps(pipeline: Pipeline, report: Report) -> None:
    # A step with `off` may be one of several alternative endings.
    unread = [step for step in run_order(pipeline) if step.name not in pipeline.reads and not step.off]
    has_dangling_data = any(
        candidate.data and not candidate.tag and candidate.data.value.startswith("tag_")
        for step in pipeline.steps
        for candidate in step.candidates
    )
    if len(pipeline.steps_by_name) < len(pipeline.steps) or has_dangling_data:
        return
    for step in unread[:-1]:
        result = unread[-1]
        is_backwards = step.tag.span > result.tag.span
        if step.save and not is_backwards:
            continue  # Its result is not lost.
        consequence = (
            tr("it runs before `{result}`, although it is written after it", result=result.name)
            if is_backwards
            else tr("its result is lost")
        )
        message = tr(
            "Nothing reads `{name}`, so {consequence}; `{result}` gives the pipeline's result. "
            "To fix the order, give the later step a candidate that reads the earlier one.",
            name=step.name,
            consequence=consequence,
            result=result.name,
        )
        report.add(VibeCode.UNREAD_STEP, step.tag.span_of(), message)


def _check_query(pipeline: Pipeline, report: Report) -> None:
    if (
        pipeline.api
        and pipeline.api.input
        and pipeline.editor_input in QUERY_TAGS
        and not pipeline.takes_query
    ):
        tag = pipeline.api.input
        message = tr(
            "No step reads the query, so an editor cannot run this. "
            "Add a candidate with `data: {tag}`, or remove `input`.",
            tag=tag.value,
        )
        report.add(VibeCode.UNUSED_INPUT, tag.span_of(), message)
    readers = list(query_candidates(pipeline))
    takes_text = any(candidate.tag in ("query_raw", "query_prompt", "query_line") for _, candidate in readers)
    for step, candidate in readers:
        assert candidate.data
        if candidate.tag == "query_image" and takes_text:
            message = tr(
                "`query_image` stops the run on any query that is not an image, even under `when`, "
                "so the text candidates never get text. Use `query_raw` with `fetch|text` for the image."
            )
            report.add(VibeCode.IMAGE_QUERY, candidate.data.span_of(), message)
        if candidate.when is None and (bypassed := _bypassed_by_blank(step, candidate)):
            message = tr(
                "A blank `{tag}` stops the run at its start, before {bypassed}.",
                tag=candidate.tag,
                bypassed=bypassed,
            )
            if bypassed.startswith("`fail`"):
                report.add(VibeCode.BLANK_QUERY, candidate.data.span_of(), message, "hint")
            else:
                advice = tr(
                    " Add `when: 'is:empty:not'` here, and a second candidate of this name for a blank query."
                )
                report.add(VibeCode.BLANK_QUERY, candidate.data.span_of(), message + advice)


def _check_missing_input(pipeline: Pipeline, report: Report) -> None:
    # With `query_prompt` the run asks for its query.
    if pipeline.api is None or pipeline.api.input or "query_prompt" in pipeline.reads:
        return
    unguarded = (candidate.tag or "" for _, candidate in query_candidates(pipeline) if not candidate.when)
    if tag := next((tag for tag in unguarded if not TAGS[tag].reads_clipboard), None):
        message = tr(
            "Without `input` an editor passes no query, so every run there stops at a blank `{tag}`. "
            "Add `input: {input}`.",
            tag=tag,
            input=tag if TAGS[tag].from_editor else "query_raw",
        )
        report.add(VibeCode.MISSING_INPUT, pipeline.node.key_span("api"), message)


def _bypassed_by_blank(step: Step, candidate: Candidate) -> str | None:
    rivals = [
        other
        for other in step.candidates
        if other.name.value == candidate.name.value and other is not candidate
    ]
    if candidate.mods and "default" in candidate.mods.names:
        return tr("`default` can act")
    if any(other.tag != candidate.tag for other in rivals):
        return tr("another candidate for `{name}` can win", name=candidate.name.value)
    if step.off and step.off.data.value == candidate.tag:
        return tr("`off` can act")
    if candidate.fail and not candidate.mods and candidate.fail.scalar.value.strip() == "is:empty:not":
        return tr("`fail` can act, so that guard is not needed")
    return None
