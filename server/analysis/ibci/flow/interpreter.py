"""Follows the intents, and if asked the known values, along every path through one body of code."""

from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from ...cancellation import check_cancelled
from ..checking.scopes import assigned_names
from ..syntax import nodes as n
from ..types import Function
from .constants import Evaluator, NotKnown, Usage, called_builtin, key_of
from .intent_states import (
    TOO_MANY,
    ActiveIntent,
    IntentState,
    Stack,
    Unseen,
    distinct,
    fixed_text,
    pushed,
    removed,
)
from .states import ENDPOINT, PROBE, RETRY_HINT, STICKY_HINT, TYPE_HINTS, Findings, State, joined

if TYPE_CHECKING:
    from ..modules.module import Module, Placed

_MAX_TURNS = 6
# Loops inside loops each go round several times.
_MAX_STEPS = 20_000


class Flow:
    def __init__(self, module: "Module", findings: Findings, usage: Usage | None = None) -> None:
        self._module = module
        self._findings = findings
        self._usage = usage
        self._state = State()
        self._breaks: list[State] = []
        self._continues: list[State] = []
        self._trail: list[State] | None = None
        self._handler: n.Clause | None = None
        self._steps = 0

    def through(self, placed: "Placed", body: list[n.Statement] | n.Expression, state: State) -> State:
        self._placed, self._state, self._steps = placed, state, 0
        try:
            if isinstance(body, list):
                self._block(body)
            else:
                self._expression(body)
        except RecursionError:
            self._give_up()
        return self._state

    def _give_up(self) -> None:
        self._findings.is_exact = False
        self._state = State((TOO_MANY,))

    def _change(self, change: Callable[[IntentState], Iterable[IntentState]]) -> None:
        worlds = distinct(new for world in self._state.worlds for new in change(world))
        self._state = replace(self._state, worlds=worlds)

    def _block(self, block: list[n.Statement]) -> None:
        shot: ActiveIntent | None = None
        for statement in block:
            if isinstance(statement, n.Intent) and statement.is_one_shot:
                shot = ActiveIntent(statement, self._placed.chunk)
                self._meet(statement)
                continue
            if shot:
                self._under(shot, statement)
            else:
                self._statement(statement)
            shot = None
            if self._trail is not None:
                self._trail.append(self._state)

    def _under(self, shot: ActiveIntent, statement: n.Statement) -> None:
        def without(state: State) -> State:
            worlds = (
                replace(world, one_shot=None) if world.one_shot == shot else world for world in state.worlds
            )
            return replace(state, worlds=distinct(worlds))

        self._change(lambda world: [replace(world, one_shot=shot)])
        self._statement(statement)
        self._state = without(self._state)
        for states in (self._breaks, self._continues, self._trail or []):
            states[:] = map(without, states)

    def _meet(self, intent: n.Intent, has_effect: bool = False) -> None:
        if self._state.worlds:
            self._findings.reached[intent] = self._findings.reached.get(intent, False) or has_effect

    def _statement(self, node: n.Statement) -> None:
        check_cancelled()
        self._steps += 1
        if self._steps > _MAX_STEPS or (self._state.worlds == (TOO_MANY,) and self._findings.is_exact):
            self._give_up()
        match node:
            case n.Intent():
                self._intent(node)
            case n.If() | n.Switch():
                self._branches(node)
            case n.For(targets=[]):
                self._loop(node, node.subject, node.body)
            case n.For():
                self._expression(node.subject)
                self._loop(node, None, node.body)
            case n.Clause(keyword="while"):
                self._loop(node, node.value, node.body)
            case n.Clause() | n.Broken():
                self._block(node.body)
            case n.Try():
                self._try(node)
            case n.Protected():
                self._protected(node)
            case n.Definition() | n.Class() | n.Import() | n.FromImport():
                pass
            case _:
                self._simple(node)

    def _simple(self, node: n.Statement) -> None:
        for child in reversed(list(node.children())):
            self._expression(child)
        match node:
            case n.Declare():
                self._assign([target.name for target in node.targets], None if node.unpacks else node.value)
            case n.Assign():
                self._assign(
                    assigned_names(node.target), node.value if isinstance(node.target, n.Name) else None
                )
            case n.Update():
                self._assign(
                    assigned_names(node.target), n.Binary(0, 0, node.target, node.operator, node.value)
                )
            case n.Retry():
                self._set(RETRY_HINT, lambda evaluate: evaluate(node.hint) if node.hint else "")
            case n.Jump(keyword="break" | "continue"):
                (self._breaks if node.keyword == "break" else self._continues).append(self._state)
                self._state = State()
            case n.Return() | n.Raise():
                if self._trail is not None:
                    self._trail.append(self._state)
                self._state = State()

    def _set(
        self, key: Hashable, compute: Callable[[Callable[[n.Expression], object]], object] | None
    ) -> None:
        if self._usage is None:
            return
        values = self._state.values.without(key)
        if compute and key not in self._usage.volatile:
            with suppress(NotKnown):
                evaluator = Evaluator(self._module, self._placed.facts, self._state.values)
                values = values.updated({key: compute(evaluator.value)})
        self._state = replace(self._state, values=values)

    def _assign(self, names: list[n.Name], value: n.Expression | None) -> None:
        for variable in filter(None, map(self._placed.facts.variables.get, names)) if self._usage else ():
            key = key_of(variable)
            self._set(key, (lambda evaluate: evaluate(value)) if value else None)
            is_container = isinstance(self._state.values.get(key), list | dict | tuple)
            if is_container and self._usage and key in self._usage.shared:
                self._set(key, None)
            if key in self._state.values:
                origins = self._findings.origins.setdefault(key, {})
                origins[self._placed.offset + names[0].start] = self._state.values[key]
            self._findings.assigned[key] = joined([self._findings.assigned.get(key, State()), self._state])

    def _intent(self, node: n.Intent) -> None:
        self._meet(node)
        if node.operator == "@+":
            self._change(
                lambda world: [
                    replace(world, stack=pushed(world.stack, ActiveIntent(node, self._placed.chunk)))
                ]
            )
            return
        text = fixed_text(node.template.parts)
        outcomes = (removed(world.stack, node.tag, text) for world in self._state.worlds)
        self._meet(node, any(has_effect for ways in outcomes for _, has_effect in ways))
        self._change(
            lambda world: (replace(world, stack=stack) for stack, _ in removed(world.stack, node.tag, text))
        )

    def _branches(self, node: n.If | n.Switch) -> None:
        if isinstance(node, n.Switch):
            self._expression(node.subject)
        ends = []
        for clause in node.clauses:
            if clause.value:
                self._expression(clause.value)
            before = self._state
            self._block(clause.body)
            ends.append(self._state)
            self._state = before
        is_total = any(clause.value is None for clause in node.clauses)
        self._state = joined(ends if is_total else [*ends, self._state])

    def _loop(self, node: n.For | n.Clause, condition: n.Expression | None, body: list[n.Statement]) -> None:
        outer = self._breaks, self._continues
        self._breaks, self._continues = [], []
        is_endless = isinstance(condition, n.Constant) and condition.value is True
        top = self._state
        for turn in range(_MAX_TURNS + 1):
            if condition:
                self._expression(condition)
            self._breaks += [] if is_endless else [self._state]
            if isinstance(node, n.For):
                self._assign([target.name for target in node.targets], None)
                if node.filter:
                    self._expression(node.filter)
                    (self._breaks if condition else self._continues).append(self._state)
            self._block(body)
            again = joined([top, self._state, *self._continues])
            if (again.worlds == top.worlds and again.values is top.values) or self._steps > _MAX_STEPS:
                break
            self._state = top = again if turn < _MAX_TURNS - 1 else State((TOO_MANY,))
        self._state = joined(self._breaks)
        self._breaks, self._continues = outer

    def _try(self, node: n.Try) -> None:
        outer, trail = self._trail, [self._state]
        self._trail = trail
        first, *others = node.clauses
        self._block(first.body)
        raised = joined(trail)
        for clause in others:
            if clause.keyword == "else":
                self._block(clause.body)
        ends = [self._state]
        for clause in others:
            if clause.keyword == "except":
                self._state = raised
                self._assign([clause.name] if clause.name else [], None)
                self._block(clause.body)
                ends.append(self._state)
        self._trail = outer
        if outer is not None:
            outer += trail
        self._state = joined(ends)
        if others and others[-1].keyword == "finally":
            self._finally(others[-1].body, trail)

    def _finally(self, body: list[n.Statement], trail: list[State]) -> None:
        """It also runs on the way out of a `break`, a `continue`, a `return` or an exception."""
        end = self._state
        for states in (self._breaks, self._continues):
            for index, state in enumerate(list(states)):
                self._state = state
                self._block(body)
                states[index] = joined([state, self._state])
        for state in (joined(trail), end):
            self._state = state
            self._block(body)

    def _protected(self, node: n.Protected) -> None:
        before, outer = self._state, self._handler
        self._handler = node.handler
        self._statement(node.statement)
        after, self._handler = self._state, outer
        # What the handler does to variables and intents is rolled back before the next attempt.
        self._state = joined([before, after])
        self._block(node.handler.body)
        self._state = after

    def _expression(self, node: n.Node) -> None:
        check_cancelled()
        match node:
            case n.Logical():
                self._expression(node.left)
                before = self._state
                self._expression(node.right)
                self._state = joined([before, self._state])
            case n.Conditional():
                self._expression(node.test)
                before = self._state
                self._expression(node.then)
                then, self._state = self._state, before
                self._expression(node.otherwise)
                self._state = joined([then, self._state])
            case n.Behaviour():
                self._site(node)
                self._change(lambda world: [replace(world, one_shot=None)])
                self._set(RETRY_HINT, lambda _: "")
            case n.Lambda():
                self._site(node)
            case n.Name() if node in self._placed.facts.reaching:
                self._site(node)
            case n.Name() | n.Constant() | n.Typed() | n.TypeName():
                pass
            case _:
                for child in node.children():
                    self._expression(child)
                if isinstance(node, n.Call):
                    self._site(node)
                    self._after_call(node)
                elif node in self._placed.facts.reaching:
                    self._site(node)

    def _site(self, node: n.Node) -> None:
        findings = self._findings
        findings.sites[node] = joined([findings.sites.get(node, State()), self._state])
        if self._handler:
            findings.handlers[node] = self._handler
        if node in self._placed.facts.reaching:
            for world in self._state.worlds:
                # A callee may pop or look at what an `@!` hides from a behaviour.
                for entry in (
                    world.in_force if isinstance(node, n.Behaviour) else (*world.stack, *world.in_force)
                ):
                    if isinstance(entry, ActiveIntent) and isinstance(entry.source, n.Intent):
                        findings.reached[entry.source] = True

    def _after_call(self, call: n.Call) -> None:
        facts = self._placed.facts
        name, arguments = called_builtin(facts, call), call.arguments
        text = fixed_text([*arguments[:1]]) or None
        callee = facts.types.get(call.callee)

        def with_globals(stacks: Callable[[Stack], Iterable[Stack]]) -> None:
            self._change(
                lambda world: (replace(world, global_intents=stack) for stack in stacks(world.global_intents))
            )

        match name:
            case "ai.set_global_intent":
                with_globals(lambda stack: [pushed(stack, ActiveIntent(call, self._placed.chunk))])
            case "ai.remove_global_intent":
                with_globals(lambda stack: (rest for rest, _ in removed(stack, None, text)))
            case "ai.clear_global_intents":
                with_globals(lambda _: [()])
            case "ai.mask":
                self._change(
                    lambda world: (replace(world, stack=rest) for rest, _ in removed(world.stack, text, None))
                )
            case "intent_context.clear_inherited":
                self._change(lambda world: [replace(world, stack=())])
            case "intent_context.use":
                self._change(lambda world: [world.using("the context in use")])
            case "ihost.load_state":
                self._state = State(
                    (IntentState((Unseen("intents of the loaded state"),)),) if self._state.worlds else ()
                )
            case "ai.set_retry_hint" if arguments:
                self._set(STICKY_HINT, lambda evaluate: evaluate(arguments[0]))
            case "ai.set_return_type_prompt" if len(arguments) > 1:
                hints = self._state.values.get(TYPE_HINTS)
                self._set(
                    TYPE_HINTS,
                    (lambda evaluate: hints | {evaluate(arguments[0]): evaluate(arguments[1])})
                    if isinstance(hints, dict)
                    else None,
                )
            case "ai.probe_model":
                self._set(PROBE, None)
            case "ai.set_config" if len(arguments) > 2:
                is_mock = fixed_text([arguments[0]]) == "TESTONLY"
                self._set(ENDPOINT, lambda evaluate: "mocked" if is_mock else str(evaluate(arguments[2])))
            case "" if call in facts.reaching:
                if not isinstance(callee, Function) or callee.kind in ("lambda", "signature"):
                    self._change(lambda world: [world, replace(world, one_shot=None)])
                if self._state.values.get(RETRY_HINT):
                    self._set(
                        RETRY_HINT,
                        (lambda _: "") if isinstance(callee, Function) and callee.kind == "llm" else None,
                    )
