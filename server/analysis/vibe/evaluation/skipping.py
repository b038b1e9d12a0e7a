"""Decides which steps a run skips because of samples. The preview and the run share this decision."""

from collections.abc import Collection
from dataclasses import replace

from ...samples import Skip
from ..syntax.model import Pipeline, Step
from ..syntax.template import Template
from .inputs import default_tag, is_mandatory
from .order import run_order


def skipped_steps(pipeline: Pipeline, sampled: Collection[str]) -> dict[Step, Skip]:
    """A sample replaces its step, and all the steps that only that step needed.

    The last step always runs, because the user wants to see it.
    """
    order = run_order(pipeline) if sampled else []
    skipped: dict[Step, Skip] = {}
    needed = pipeline.exit_reads
    for step in reversed(order):
        if step.name in pipeline.reads and step.name not in needed:
            skipped[step] = "unneeded"
        elif step.name in sampled and step is not order[-1]:
            skipped[step] = "sample"
        else:
            needed.update(step.reads)
    return skipped


def _doing_nothing(step: Step) -> Step:
    return replace(
        step,
        run="value",
        template=Template((), ()),
        system=None,
        save=None,
        candidates=(),
        off=None,
        reg=None,
        ask=False,
    )


def with_results(pipeline: Pipeline, sampled: Collection[str]) -> Pipeline:
    """Returns what is left to run. It keeps the order, which decides the result and the order of commands."""
    skipped = skipped_steps(pipeline, sampled)
    if not skipped:
        return pipeline
    steps = tuple(
        _doing_nothing(step) if step in skipped else step
        for step in run_order(pipeline)
        if skipped.get(step) != "unneeded"
    )
    defaults = {default_tag(pipeline, arg) for arg in pipeline.args}
    unread = pipeline.reads.difference(defaults, pipeline.exit_reads, *(step.reads for step in steps))
    # Nobody should be asked for an arg that only the skipped steps read.
    args = tuple(
        replace(arg, default="") if is_mandatory(arg) and arg.name.value in unread else arg
        for arg in pipeline.args
    )
    return replace(pipeline, steps=steps, args=args, is_in_run_order=True)


def with_version1_results(pipeline: Pipeline, sampled: Collection[str]) -> Pipeline:
    """Returns what version 1 ran, so that its cases replay.

    A step with a sample read nothing, but all other steps ran, in the order that followed from that.
    """
    skipped = [step for step in run_order(pipeline)[:-1] if step.name in sampled]
    steps = (replace(step, candidates=(), off=None) if step in skipped else step for step in pipeline.steps)
    return replace(pipeline, steps=tuple(steps))
