"""Warns about intents that reach no model call, and about `@-` with nothing to remove."""

from dataclasses import dataclass

from ...cancellation import check_cancelled
from ...diagnostics import Diagnostic, errors_in
from ...messages import tr
from ...text import Span
from ..checking.context import Facts
from ..codes import IbciCode
from ..modules.module import Module
from ..modules.placed import Placed
from ..syntax import nodes as n
from .intent_states import (
    UNKNOWN_CALLER,
    ActiveIntent,
    IntentState,
    IntentStates,
    UnknownIntents,
    distinct,
    fixed_text,
)
from .interpreter import FlowInterpreter
from .states import FlowResult, State

_BROKEN = UnknownIntents(tr("intents of a broken statement"))


@dataclass(frozen=True)
class _Memo:
    facts: Facts
    before: IntentStates
    after: IntentStates
    reached: dict[n.Intent, bool]
    is_exact: bool


def _followed(module: Module, placed: Placed, before: IntentStates) -> _Memo:
    check_cancelled()
    memo: _Memo | None = placed.chunk.memos.get("intents")
    if memo and memo.facts is placed.facts and memo.before == before:
        return memo
    result = FlowResult()
    if errors_in(placed.chunk.problems):
        after = _skip(placed, before, result)
    else:
        after = _follow(module, placed, before, result)
    memo = placed.chunk.memos["intents"] = _Memo(placed.facts, before, after, result.reached, result.is_exact)
    return memo


def _follow(module: Module, placed: Placed, before: IntentStates, result: FlowResult) -> IntentStates:
    interpreter = FlowInterpreter(module, placed, result)
    after = interpreter.follow(placed.chunk.statements, State(before)).intent_states
    for scope in placed.facts.scopes:
        if isinstance(scope.node, n.Func) and any(
            isinstance(statement, n.Intent) for statement in n.statements_in(scope.node.body)
        ):
            interpreter.follow(scope.node.body, State((UNKNOWN_CALLER,)))
    if any(found.code is IbciCode.SEM_060 for found in placed.facts.diagnostics):
        result.reached |= {intent: True for intent in result.reached if intent.is_one_shot}
    return after


def _skip(placed: Placed, before: IntentStates, result: FlowResult) -> IntentStates:
    """Assumes that a broken statement uses every intent on the stack, and may push its own."""
    for intent_state in before:
        sources = (entry.source for entry in intent_state.stack if isinstance(entry, ActiveIntent))
        result.reached |= {source: True for source in sources if isinstance(source, n.Intent)}
    if "@+" not in placed.chunk.text:
        return before
    return distinct(
        one if _BROKEN in one.stack else one._replace(stack=(*one.stack, _BROKEN)) for one in before
    )


def _warning(intent: n.Intent, span: Span) -> Diagnostic:
    if intent.operator == "@-":
        if intent.tag:
            problem = tr("No intent has the tag `{tag}` here, so this removes nothing.", tag=intent.tag)
        elif fixed_text(intent.template.parts) == "":
            problem = tr("No intent is on the stack here, so this removes nothing.")
        else:
            problem = tr("No intent has exactly this text here, so this removes nothing.")
        message = tr("{problem} Only `@+` adds an intent to the stack.", problem=problem)
        return Diagnostic(IbciCode.NOTHING_TO_REMOVE, span, message, "warning")
    if intent.is_one_shot:
        message = tr(
            "No model call in the next statement gets this intent, so it is dropped. "
            "Move it right before the call, or use `@+`."
        )
    else:
        message = tr(
            "No model call is made while this intent is in force. It ends at `@-`, or with its function."
        )
    return Diagnostic(IbciCode.UNUSED_INTENT, span, message, "warning")


def intent_warnings(module: Module) -> list[Diagnostic]:
    followed: list[tuple[Placed, _Memo]] = []
    intent_states: IntentStates = (IntentState(),)
    for placed in module.top_level:
        followed.append((placed, memo := _followed(module, placed, intent_states)))
        intent_states = memo.after
        # The statements of a class body do not run, so no path leads to them.
        inner: IntentStates = (
            (UNKNOWN_CALLER,) if placed.body and isinstance(placed.long_definition, n.Func) else ()
        )
        for part in placed.body:
            followed.append((part, memo := _followed(module, part, inner)))
            inner = memo.after
    if not all(memo.is_exact for _, memo in followed):
        return []
    reached = [(placed, *item) for placed, memo in followed if memo.reached for item in memo.reached.items()]
    effective = {intent for _, intent, has_effect in reached if has_effect}
    return [
        _warning(intent, intent.span.shifted(placed.offset))
        for placed, intent, _ in reached
        if intent not in effective
    ]
