"""The model calls of a program, in source order, and their totals."""

from collections.abc import Mapping
from contextlib import suppress

from ...config.model import Config
from ...costs import cost_of, label_of, totals_of
from ...messages import tr
from ...prompts import Plan, PlannedStep
from ...totals import Totals
from ..flow.constants import called_builtin
from ..flow.summaries import summary_of
from ..modules.module import Module, ModuleGraph
from ..modules.placed import Placed
from ..syntax import nodes as n
from .previews import Previewer

_CALLING_BUILTINS = ("pipeline.run", "ihost.run_isolated", "ihost.spawn_isolated", "ai.probe_model")
"""These may call a model with prompts that are not in the program."""


def _holds(outer: n.Node | None, site: n.Node) -> bool:
    return outer is not None and outer.start <= site.start and site.end <= outer.end


def _turns(previewer: Previewer, placed: Placed, loop: n.For, site: n.Node) -> int | None:
    """Returns the number of turns of a loop over known items that nothing leaves early."""
    inside = [node for statement in loop.body for node in statement.walk()]
    names = {node.text for node in loop.subject.walk() if isinstance(node, n.Name)} - {"range", "len"}
    if loop.filter or any(
        isinstance(node, n.Jump | n.Raise) or (isinstance(node, n.Name) and node.text in names)
        for node in inside
    ):
        return None
    if isinstance(loop.subject, n.ListOf):
        return len(loop.subject.items)
    if isinstance(loop.subject, n.Call) and called_builtin(placed.facts, loop.subject) == ".range":
        values = [previewer.value_at(placed, site, argument) for argument in loop.subject.arguments]
        bounds = [value for value in values if isinstance(value, int)]
        with suppress(TypeError, ValueError, OverflowError):
            return len(range(*bounds)) if len(bounds) == len(values) else None
    return None


def _times(previewer: Previewer, placed: Placed, site: n.Node) -> int | None:
    """Returns how often a module's own statements reach a call, or None if only a run can tell."""
    times = 1
    for node in placed.nodes_at(site.start):
        match node:
            case n.Definition() | n.Lambda() | n.Class():
                return None
            case n.For(targets=[]):
                return None
            case n.For() if not _holds(node.subject, site):
                if (turns := _turns(previewer, placed, node, site)) is None:
                    return None
                times *= turns
            case n.If() if node.clauses[0].keyword == "while" or not _holds(node.clauses[0].value, site):
                return None
            case n.Clause() if node.keyword not in ("if", "try", "finally"):
                return None
            case n.Conditional() if _holds(node.then, site) or _holds(node.otherwise, site):
                return None
            case n.Logical() if _holds(node.right, site):
                return None
    return times


def _other_calls(module: Module) -> list[str]:
    called = {name for placed in module.placed for name, _ in summary_of(placed).builtins}
    return [name for name in _CALLING_BUILTINS if name in called]


def plan_of(program: ModuleGraph, config: Config, selection: str | None, samples: Mapping[str, str]) -> Plan:
    steps, totals = [], Totals()
    for module in program.modules.values():
        previewer = Previewer(module, config, selection, samples if module is program.entry else {})
        for placed, site, preview in previewer.sites():
            if (cost := cost_of([preview])) is None:
                continue
            times = _times(previewer, placed, site)
            parts = cost.parts
            if times is not None:
                parts["calls"] = "" if times == 1 else f"× {times:,}"
            steps.append(
                PlannedStep(preview.step, preview.run, (tr("calls {model}", model=label_of(parts)),))
            )
            totals += totals_of(preview.step, [preview], times, config)
        totals += Totals(uncounted=tuple(_other_calls(module)))
    return Plan(tuple(steps), (), totals)
