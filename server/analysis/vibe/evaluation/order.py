"""The order in which steps run."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace

from ..syntax.model import Pipeline, Step


def _dependencies(pipeline: Pipeline) -> dict[Step, list[Step]]:
    steps = pipeline.steps_by_name
    return {step: [steps[name] for name in step.reads if name in steps] for step in pipeline.steps}


def _readers(dependencies: dict[Step, list[Step]]) -> dict[Step, list[Step]]:
    readers: dict[Step, list[Step]] = {step: [] for step in dependencies}
    for step, read in dependencies.items():
        for dependency in read:
            readers[dependency].append(step)
    return readers


def _sorted_by_kahn(dependencies: dict[Step, list[Step]]) -> list[Step]:
    readers = _readers(dependencies)
    unmet = {step: len(read) for step, read in dependencies.items()}
    queue = deque(step for step, count in unmet.items() if count == 0)
    ordered = []
    while queue:
        ordered.append(queue.popleft())
        for reader in readers[ordered[-1]]:
            unmet[reader] -= 1
            if unmet[reader] == 0:
                queue.append(reader)
    return ordered


def run_order(pipeline: Pipeline) -> list[Step]:
    """Returns the steps in the order in which they run.

    Among the ready steps that come before the first waiting step, the last one runs first. Steps that are in
    a cycle, or that depend on one, are left out.
    """
    if pipeline.is_in_run_order:
        return list(pipeline.steps)
    dependencies = _dependencies(pipeline)
    finished: dict[Step, None] = {}
    ready: list[Step] = []
    for step in _sorted_by_kahn(dependencies):
        for dependency in dependencies[step]:
            while dependency not in finished:
                finished[ready.pop()] = None
        ready.append(step)
    return [*finished, *reversed(ready)]


def reached(start: Step, onward: Callable[[Step], Iterable[Step]]) -> set[Step]:
    found, waiting = {start}, [start]
    while waiting:
        fresh = set(onward(waiting.pop())) - found
        found |= fresh
        waiting += fresh
    return found


def waiting_for(pipeline: Pipeline, step: Step) -> set[Step]:
    """Returns the step and all the steps that read it, directly or indirectly."""
    readers = _readers(_dependencies(pipeline))
    return reached(step, readers.__getitem__)


def up_to(pipeline: Pipeline, name: str) -> Pipeline:
    dependencies = _dependencies(pipeline)
    needed = reached(pipeline.steps_by_name[name], dependencies.__getitem__)
    return replace(pipeline, steps=tuple(step for step in pipeline.steps if step in needed), exit_when=None)


def cycles(pipeline: Pipeline) -> list[list[Step]]:
    """Returns the cycles. In each one, a step reads the next step, and the last step reads the first."""
    dependencies = _dependencies(pipeline)
    free = set(_sorted_by_kahn(dependencies))
    visited = set(free)
    found = []
    for step in pipeline.steps:
        path = []
        while step not in visited:
            visited.add(step)
            path.append(step)
            step = next(dependency for dependency in dependencies[step] if dependency not in free)
        if step in path:
            found.append(path[path.index(step) :])
    return found
