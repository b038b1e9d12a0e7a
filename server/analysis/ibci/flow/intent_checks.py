"""Intents that reach no model call, and `@-` with nothing to remove."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ...cancellation import check_cancelled
from ...diagnostics import Diagnostic, errors_in
from ...text import Span
from ..checking.context import Facts
from ..codes import IbciCode
from ..syntax import nodes as n
from .intent_states import UNKNOWN_CALLER, ActiveIntent, IntentState, Unseen, Worlds, distinct, fixed_text
from .interpreter import Flow
from .states import Findings, State

if TYPE_CHECKING:
    from ..modules.module import Module, Placed

_BROKEN = Unseen("intents of a broken statement")


@dataclass(frozen=True)
class _Memo:
    facts: Facts
    before: Worlds
    after: Worlds
    findings: Findings


def _followed(module: "Module", placed: "Placed", before: Worlds) -> _Memo:
    memo = placed.chunk.memos.get("intents")
    if isinstance(memo, _Memo) and memo.facts is placed.facts and memo.before == before:
        return memo
    findings = Findings()
    after = (_skip if errors_in(placed.chunk.problems) else _follow)(module, placed, before, findings)
    memo = placed.chunk.memos["intents"] = _Memo(placed.facts, before, after, findings)
    return memo


def _follow(module: "Module", placed: "Placed", before: Worlds, findings: Findings) -> Worlds:
    flow = Flow(module, findings)
    after = flow.through(placed, placed.chunk.statements, State(before)).worlds
    for scope in placed.facts.scopes:
        if isinstance(scope.node, n.Func) and any(
            isinstance(statement, n.Intent) for statement in n.statements_in(scope.node.body)
        ):
            flow.through(placed, scope.node.body, State((UNKNOWN_CALLER,)))
    if any(found.code is IbciCode.SEM_060 for found in placed.facts.diagnostics):
        findings.reached |= {intent: True for intent in findings.reached if intent.is_one_shot}
    return after


def _skip(_: "Module", placed: "Placed", before: Worlds, findings: Findings) -> Worlds:
    """A broken statement may be the very call that an intent is for, and may push any of its own."""
    for world in before:
        sources = (entry.source for entry in world.stack if isinstance(entry, ActiveIntent))
        findings.reached |= {source: True for source in sources if isinstance(source, n.Intent)}
    if "@+" not in placed.chunk.text:
        return before
    return distinct(
        world if _BROKEN in world.stack else replace(world, stack=(*world.stack, _BROKEN)) for world in before
    )


def _warning(intent: n.Intent) -> Diagnostic:
    if intent.operator == "@-":
        if intent.tag:
            missing = f"has the tag `{intent.tag}`"
        else:
            missing = (
                "is on the stack" if fixed_text(intent.template.parts) == "" else "has exactly this text"
            )
        message = f"No intent {missing} here, so this removes nothing. Only `@+` adds an intent to the stack."
        return Diagnostic(IbciCode.NOTHING_TO_REMOVE, intent.span, message, "warning")
    if intent.is_one_shot:
        message = (
            "No model call in the next statement gets this intent, so it is dropped. "
            "Move it right before the call, or use `@+`."
        )
    else:
        message = (
            "No model call is made while this intent is in force. It ends at `@-`, or with its function."
        )
    return Diagnostic(IbciCode.UNUSED_INTENT, Span(intent.start, intent.end), message, "warning")


def check_intents(module: "Module") -> None:
    worlds: Worlds = (IntentState(),)
    effective: set[n.Intent] = set()
    candidates: list[tuple[Placed, n.Intent]] = []
    is_exact = True
    for placed in module.placed:
        check_cancelled()
        memo = _followed(module, placed, worlds)
        worlds = memo.after
        is_exact &= memo.findings.is_exact
        for intent, has_effect in memo.findings.reached.items():
            if has_effect:
                effective.add(intent)
            else:
                candidates.append((placed, intent))
    if is_exact:
        for placed, intent in candidates:
            if intent not in effective:
                module.report(placed.offset, [_warning(intent)])
