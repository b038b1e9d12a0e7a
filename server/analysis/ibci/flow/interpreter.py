"""Follows the intents, and optionally the known values, along every path through one chunk."""

from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress

from ...cancellation import check_cancelled
from ...messages import tr
from ..catalogue.printing import printed
from ..checking.arguments import ordered_arguments
from ..checking.scopes import assigned_names
from ..modules.module import Module
from ..modules.placed import Placed
from ..syntax import nodes as n
from ..types import Function
from .constants import Evaluator, NotKnown, called_builtin, key_of
from .intent_states import (
    MERGED,
    ActiveIntent,
    IntentState,
    Stack,
    UnknownIntents,
    distinct,
    fixed_text,
    pushed,
    removed,
)
from .known_values import NOT_KNOWN, is_same
from .states import ENDPOINT, PROBE, RETRY_HINT, STICKY_HINT, TYPE_HINTS, FlowResult, State, joined
from .usage import LOAD_STATE, Usage

# Loops and `finally` blocks are followed several times. A budget for the repeats keeps the time linear.
_STEPS_PER_CHARACTER = 1
_LEAST_STEPS = 200
_STATES_PER_STEP = 4


class _TooManySteps(Exception):
    pass


class FlowInterpreter:
    def __init__(
        self, module: Module, placed: Placed, result: FlowResult, usage: Usage | None = None
    ) -> None:
        """Without `usage`, it follows only the intents."""
        self._module = module
        self._placed = placed
        self._result = result
        self._usage = usage

    def follow(self, body: list[n.Statement] | n.Expression, state: State) -> State:
        """Records the state at each site of the body, and returns the state at its end."""
        nodes: list[n.Node] = [*body] if isinstance(body, list) else [body]
        self._state = state
        self._breaks: list[State] = []
        self._continues: list[State] = []
        self._raise_points: list[State] | None = None
        """Inside `try`: the states in which an exception may be raised."""
        self._visited: set[n.Node] = set()
        self._loop_heads: dict[n.Node, State] = {}
        self._handler: n.Clause | None = None
        self._rolled_back: State | None = None
        """Inside a handler: the state that `retry` goes back to."""
        self._steps_left = _LEAST_STEPS + _STEPS_PER_CHARACTER * (
            nodes[-1].end - nodes[0].start if nodes else 0
        )
        try:
            if isinstance(body, list):
                self._block(body)
            else:
                self._expression(body)
        except (RecursionError, _TooManySteps):
            self._forget_all(nodes)
        return self._state

    def _forget_all(self, roots: list[n.Node]) -> None:
        """Marks everything as unknown, because the states that were recorded so far may lack some paths."""
        result = self._result
        self._state = State((MERGED,))
        result.is_exact, result.forgets_all_values = False, True
        result.assignments.clear()
        for root in roots:
            sites = (node for node in root.walk() if isinstance(node, n.Behaviour | n.Call | n.Lambda))
            result.sites |= dict.fromkeys(sites, self._state)

    def _change(self, change: Callable[[IntentState], Iterable[IntentState]]) -> None:
        changed = distinct(new for old in self._state.intent_states for new in change(old))
        self._state = State(changed, self._state.values)

    def _drop_one_shot(self) -> None:
        if any(one.one_shot for one in self._state.intent_states):
            self._change(lambda old: [old._replace(one_shot=None)])

    def _may_raise(self) -> None:
        if self._raise_points is not None:
            self._raise_points.append(self._state)

    def _block(self, block: list[n.Statement]) -> None:
        shot: ActiveIntent | None = None
        self._may_raise()
        for statement in block:
            if isinstance(statement, n.Intent) and statement.is_one_shot:
                shot = ActiveIntent(statement, self._placed.chunk)
                self._meet(statement)
                continue
            if shot:
                self._with_one_shot(shot, statement)
            else:
                self._statement(statement)
            shot = None
            self._may_raise()
        if shot:
            # It has no statement to apply to, but it still replaces an outer one-shot intent.
            self._drop_one_shot()

    def _with_one_shot(self, shot: ActiveIntent, statement: n.Statement) -> None:
        def without(state: State) -> State:
            dropped = (
                one._replace(one_shot=None) if one.one_shot == shot else one for one in state.intent_states
            )
            return State(distinct(dropped), state.values)

        exits = [
            (states, len(states)) for states in (self._breaks, self._continues, self._raise_points or [])
        ]
        self._change(lambda old: [old._replace(one_shot=shot)])
        self._may_raise()
        self._statement(statement)
        self._state = without(self._state)
        for states, start in exits:
            states[start:] = map(without, states[start:])

    def _meet(self, intent: n.Intent, has_effect: bool = False) -> None:
        if self._state.intent_states:
            self._result.reached[intent] = self._result.reached.get(intent, False) or has_effect

    def _statement(self, node: n.Statement) -> None:
        check_cancelled()
        if node in self._visited:
            self._steps_left -= 1 + len(self._state.intent_states) // _STATES_PER_STEP
        self._visited.add(node)
        if self._steps_left < 0:
            raise _TooManySteps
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
        children = list(node.children())
        # An assignment evaluates its value before its target, and an update does the opposite.
        for child in children if isinstance(node, n.Update) else reversed(children):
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
            case n.Retry() if self._rolled_back:
                self._state = joined([self._state, self._rolled_back])
            case n.Retry():
                self._set(RETRY_HINT, lambda evaluate: printed(evaluate(node.hint)) if node.hint else "")
            case n.Jump(keyword="break" | "continue"):
                (self._breaks if node.keyword == "break" else self._continues).append(self._state)
                self._state = State()
            case n.Return() | n.Raise():
                self._may_raise()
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
        self._state = State(self._state.intent_states, values)

    def _assign(self, names: list[n.Name], value: n.Expression | None) -> None:
        for name in names if self._usage and self._state.intent_states else ():
            if (variable := self._placed.facts.variables.get(name)) is None:
                continue
            key = key_of(variable)
            self._set(key, (lambda evaluate: evaluate(value)) if value else None)
            is_container = isinstance(self._state.values.get(key), list | dict | tuple)
            if is_container and self._usage and key in self._usage.escaping:
                self._set(key, None)
            given = self._state.values.get(key, NOT_KNOWN)
            _, earlier = self._result.assignments.get(name, (key, given))
            self._result.assignments[name] = key, given if is_same(earlier, given) else NOT_KNOWN

    def _intent(self, node: n.Intent) -> None:
        self._meet(node)
        if node.operator == "@+":
            self._change(
                lambda intent_state: [
                    intent_state._replace(
                        stack=pushed(intent_state.stack, ActiveIntent(node, self._placed.chunk))
                    )
                ]
            )
            return
        text = fixed_text(node.template.parts)
        outcomes = (removed(intent_state.stack, node.tag, text) for intent_state in self._state.intent_states)
        self._meet(node, any(has_effect for ways in outcomes for _, has_effect in ways))
        self._change(
            lambda intent_state: (
                intent_state._replace(stack=stack) for stack, _ in removed(intent_state.stack, node.tag, text)
            )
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
        # An inner loop continues from its last visit. To start again would take exponential time.
        self._state = head = joined([self._loop_heads.get(node, State()), self._state])
        while True:
            if condition:
                self._expression(condition)
            self._breaks += [] if is_endless else [self._state]
            if isinstance(node, n.For):
                self._assign([target.name for target in node.targets], None)
                if node.filter:
                    self._expression(node.filter)
                    (self._breaks if condition else self._continues).append(self._state)
            self._block(body)
            again = joined([head, self._state, *self._continues])
            self._continues.clear()
            if again.intent_states == head.intent_states and again.values is head.values:
                break
            self._state = head = again
        self._loop_heads[node] = head
        self._state = joined(self._breaks)
        self._breaks, self._continues = outer

    def _try(self, node: n.Try) -> None:
        outer, raise_points = self._raise_points, [self._state]
        self._raise_points = raise_points
        jumps = [(states, len(states)) for states in (self._breaks, self._continues)]
        first, *others = node.clauses
        self._block(first.body)
        raised = joined(raise_points)
        raise_points[:] = [raised]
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
        self._raise_points = outer
        self._state = raised = joined(raise_points)
        self._may_raise()
        self._state = joined(ends)
        if others and others[-1].keyword == "finally":
            self._finally(others[-1].body, raised, jumps)

    def _finally(self, body: list[n.Statement], raised: State, jumps: list[tuple[list[State], int]]) -> None:
        """Follows the block after `break`, `continue`, an exception or `return`, and the normal end."""
        end = self._state
        leaving = [(states, joined(states[start:])) for states, start in jumps]
        for states, start in jumps:
            del states[start:]
        for states, state in [*leaving, ([], raised)]:
            if state.intent_states:
                self._state = state
                self._block(body)
                states.append(self._state)
        self._state = end
        self._block(body)

    def _protected(self, node: n.Protected) -> None:
        before, outer_handler, outer_state = self._state, self._handler, self._rolled_back
        self._handler = node.handler
        self._statement(node.statement)
        after, self._handler = self._state, outer_handler
        # What the handler does to variables and intents is rolled back before the next attempt.
        self._state, self._rolled_back = joined([before, after]), before
        self._block(node.handler.body)
        self._state, self._rolled_back = after, outer_state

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
            case n.Compare():
                # A chain of comparisons stops at the first one that is false.
                ends = []
                for operand in node.operands:
                    self._expression(operand)
                    ends.append(self._state)
                self._state = joined(ends[1:])
            case n.DictOf():
                for key, value in zip(node.keys, node.values, strict=True):
                    self._expression(key)
                    self._expression(value)
            case n.Behaviour():
                self._site(node)
                self._drop_one_shot()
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
        result = self._result
        result.sites[node] = joined([result.sites.get(node, State()), self._state])
        if self._handler:
            result.handlers[node] = self._handler
        if node in self._placed.facts.reaching:
            for intent_state in self._state.intent_states:
                result.is_exact &= not intent_state.is_merged
                # An `@!` hides the stack from a behaviour, but a called function may still use the stack.
                for entry in (
                    intent_state.in_force
                    if isinstance(node, n.Behaviour)
                    else (*intent_state.stack, *intent_state.in_force)
                ):
                    if isinstance(entry, ActiveIntent) and isinstance(entry.source, n.Intent):
                        result.reached[entry.source] = True

    def _after_call(self, call: n.Call) -> None:
        facts = self._placed.facts
        callee = facts.types.get(call.callee)
        name, arguments = called_builtin(facts, call), ordered_arguments(call, callee)
        text = fixed_text([*arguments[:1]]) or None

        def with_globals(stacks: Callable[[Stack], Iterable[Stack]]) -> None:
            self._change(
                lambda intent_state: (
                    intent_state._replace(global_intents=stack)
                    for stack in stacks(intent_state.global_intents)
                )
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
                    lambda intent_state: (
                        intent_state._replace(stack=rest)
                        for rest, _ in removed(intent_state.stack, text, None)
                    )
                )
            case "intent_context.clear_inherited":
                self._change(lambda intent_state: [intent_state.cleared()])
            case "intent_context.use":
                self._change(lambda intent_state: [intent_state.using(tr("the context in use"))])
            case _ if name == LOAD_STATE:
                self._result.forgets_all_values = True
                self._state = State(
                    (IntentState((UnknownIntents(tr("intents of the loaded state")),)),)
                    if self._state.intent_states
                    else ()
                )
            case "ai.set_retry_hint" if arguments:
                self._set(STICKY_HINT, lambda evaluate: printed(evaluate(arguments[0])))
            case "ai.set_return_type_prompt" if len(arguments) > 1:
                hints = self._state.values.get(TYPE_HINTS)
                self._set(
                    TYPE_HINTS,
                    (lambda evaluate: hints | {evaluate(arguments[0]): printed(evaluate(arguments[1]))})
                    if isinstance(hints, dict)
                    else None,
                )
            case "ai.probe_model":
                self._set(PROBE, None)
            case "ai.set_config" if len(arguments) > 2:
                is_mock = fixed_text([arguments[0]]) == "TESTONLY"
                self._set(ENDPOINT, lambda evaluate: "mocked" if is_mock else str(evaluate(arguments[2])))
            case "" if call in facts.reaching:
                if not isinstance(callee, Function) or callee.origin is None:
                    # A lambda or a field's default may use up the one-shot intent.
                    self._change(lambda intent_state: [intent_state, intent_state._replace(one_shot=None)])
                if self._state.values.get(RETRY_HINT):
                    self._set(
                        RETRY_HINT,
                        (lambda _: "") if isinstance(callee, Function) and callee.kind == "llm" else None,
                    )
