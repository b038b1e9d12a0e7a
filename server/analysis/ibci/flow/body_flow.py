"""Follows intents and values through a body of code, and reuses the results of unchanged chunks.

The interpreter sees only the values that a chunk names. So an edit changes the result of a later chunk only
if it changes the intents there, or one of those values.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from ...cancellation import check_cancelled
from ...lazy import cached_property
from ..checking.context import Facts
from ..modules.module import Module
from ..modules.placed import Placed
from ..syntax import nodes as n
from .intent_states import IntentStates
from .interpreter import FlowInterpreter
from .known_values import NOT_KNOWN, KnownValues, Values, is_same
from .states import FlowResult, State
from .summaries import Owner, summary_of
from .usage import Usage

Block = tuple[Placed, list[n.Statement] | n.Expression]


@dataclass(frozen=True)
class _Memo:
    facts: Facts
    keys: frozenset[Hashable]
    volatile: frozenset[Hashable]
    escaping: frozenset[Hashable]
    intents_before: IntentStates
    values_before: dict[Hashable, object]
    intents_after: IntentStates
    changes: dict[Hashable, object]
    result: FlowResult


class _ValuesAtSite(Values):
    """All values at a site: those that its chunk names, and the others as they were before that chunk."""

    def __init__(self, flow: "BodyFlow", index: int, keys: frozenset[Hashable], own: Values) -> None:
        self._keys = keys
        self._own = own
        self._flow = flow
        self._index = index

    def __getitem__(self, key: Hashable) -> object:
        if key in self._keys:
            return self._own.get(key, NOT_KNOWN)
        flow = self._flow
        history = flow.history.get(key, [])
        count = bisect_left(history, self._index, key=lambda change: change[0])
        resets = bisect_left(flow.resets, self._index + 1)
        last_reset = flow.resets[resets - 1] if resets else -1
        if count and history[count - 1][0] >= last_reset:
            return history[count - 1][1]
        return NOT_KNOWN if resets else flow.initial.get(key, NOT_KNOWN)

    def __iter__(self) -> Iterator[Hashable]:
        return iter({*self._keys, *self._flow.initial, *self._flow.history})

    def __len__(self) -> int:
        return sum(1 for _ in self)


class BodyFlow:
    """The result for one function, one lambda, or the top level of a module."""

    def __init__(
        self, module: Module, usage: Usage, owner: Owner, blocks: Sequence[Block], entry: State
    ) -> None:
        self.initial = entry.values
        self.history: dict[Hashable, list[tuple[int, object]]] = defaultdict(list)
        """For each key, the indexes of the blocks that change it, each with the new value."""
        self.resets: list[int] = []
        """The indexes of the blocks that forget all values."""
        self._module = module
        self._usage = usage
        self._owner = owner
        self._current: dict[Hashable, object] = {}
        self._memos: dict[Placed, tuple[int, _Memo]] = {}
        intent_states = entry.intent_states
        for index, (placed, body) in enumerate(blocks):
            check_cancelled()
            if not body:
                continue
            # A chunk may hold several functions, so its results are stored by their first nodes.
            first = body[0] if isinstance(body, list) else body
            memo: _Memo | None = placed.chunk.memos.get(first)
            if memo is None or not self._is_reusable(memo, placed, intent_states):
                memo = self._follow(placed, body, intent_states)
                placed.chunk.memos[first] = None if summary_of(placed).reads_enum else memo
            self._memos[placed] = index, memo
            intent_states = memo.intents_after
            if memo.result.forgets_all_values:
                self.resets.append(index)
                self._current.clear()
            for key, value in memo.changes.items():
                self._current[key] = value
                self.history[key].append((index, value))

    def _value(self, key: Hashable) -> object:
        if key not in self._current:
            self._current[key] = NOT_KNOWN if self.resets else self.initial.get(key, NOT_KNOWN)
        return self._current[key]

    def _is_reusable(self, memo: _Memo, placed: Placed, intent_states: IntentStates) -> bool:
        if memo.facts is not placed.facts or memo.intents_before != intent_states:
            return False
        for key, then in memo.values_before.items():
            if (now := self._value(key)) is not then and not is_same(now, then):
                return False
        usage = self._usage
        return memo.keys & usage.volatile == memo.volatile and memo.keys & usage.escaping == memo.escaping

    def _follow(
        self, placed: Placed, body: list[n.Statement] | n.Expression, intent_states: IntentStates
    ) -> _Memo:
        keys = frozenset(summary_of(placed).keys.get(self._owner, ()))
        before = {key: self._value(key) for key in keys}
        result, usage = FlowResult(), self._usage
        interpreter = FlowInterpreter(self._module, placed, result, usage)
        after = interpreter.follow(body, State(intent_states, KnownValues(before)))
        values = {key: after.values.get(key, NOT_KNOWN) for key in keys}
        changes = {
            key: value
            for key, value in values.items()
            if result.forgets_all_values or value is not before[key]
        }
        volatile, escaping = keys & usage.volatile, keys & usage.escaping
        return _Memo(
            placed.facts,
            keys,
            volatile,
            escaping,
            intent_states,
            before,
            after.intent_states,
            changes,
            result,
        )

    def at(self, placed: Placed, site: n.Node) -> tuple[State, n.Clause | None] | None:
        """Returns the state at a site and its handler, or None if the site is not in this body."""
        if placed not in self._memos:
            return None
        index, memo = self._memos[placed]
        if (state := memo.result.sites.get(site)) is None:
            return None
        values = KnownValues(_ValuesAtSite(self, index, memo.keys, state.values))
        return State(state.intent_states, values), memo.result.handlers.get(site)

    @cached_property
    def assignments(self) -> dict[Hashable, list[tuple[int, object]]]:
        """For each variable, the offset and the value of each assignment."""
        found: dict[Hashable, list[tuple[int, object]]] = {}
        for placed, (_, memo) in self._memos.items():
            check_cancelled()
            for name, (key, value) in memo.result.assignments.items():
                found.setdefault(key, []).append((placed.offset + name.start, value))
        return found

    @cached_property
    def constants(self) -> Values:
        """The known values of the variables that only one place assigns."""
        writes = self._usage.writes
        return {key: given[0][1] for key, given in self.assignments.items() if writes[key] == 1}
