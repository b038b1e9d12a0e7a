"""What holds at each model call of a module: intents, values and settings, through callers too."""

from collections import defaultdict
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, replace

from ...keys import SECRET_ARGUMENTS
from ...lazy import cached_property
from ..modules.module import Definition, Module, Placed
from ..syntax import nodes as n
from ..types import Function, Instance
from .constants import Evaluator, NotKnown, Usage, key_of
from .intent_states import UNKNOWN_CALLER, IntentState, Worlds, distinct
from .interpreter import Flow
from .keys import written_keys
from .known_values import KnownValues, Values, is_same
from .states import (
    ENDPOINT,
    PROBE,
    RETRY_HINT,
    SETTINGS,
    STICKY_HINT,
    TYPE_HINTS,
    Findings,
    State,
    takes_context,
)
from .survey import Unit, survey_of

_DEFAULTS: dict[Hashable, object] = {
    RETRY_HINT: "",
    STICKY_HINT: "",
    TYPE_HINTS: {},
    PROBE: None,
    ENDPOINT: "",
}
_MAX_CALLER_DEPTH = 20


@dataclass(frozen=True)
class CallState:
    state: State
    handler: n.Clause | None = None
    is_reached: bool = True


_CHANGE_THE_CALLERS_INTENTS = (
    "intent_context.use", "intent_context.clear_inherited", "ai.mask",
    "ai.set_global_intent", "ai.remove_global_intent", "ai.clear_global_intents",
)  # fmt: skip


class CallStates:
    def __init__(self, module: Module) -> None:
        self.module = module
        self._findings: dict[Unit, Findings] = {}
        self._unfinished: list[Unit] = []
        self._homes: dict[n.Node, tuple[Placed, Unit]] = {}
        self._calls: dict[Hashable, list[tuple[Placed, n.Call]]] = defaultdict(list)
        self._setters: dict[str, list[tuple[Module, Unit]]] = {name: [] for name in SETTINGS}
        """Where each setting is changed, in the whole program."""
        self._usage = Usage()
        for placed in module.placed:
            survey = survey_of(placed)
            self._usage.add(survey.usage)
            self._homes |= {node: (placed, unit) for node, unit in survey.units.items()}
            for callee, call in survey.calls:
                self._calls[callee].append((placed, call))
        for other in module.program.modules.values():
            for survey in map(survey_of, other.placed):
                for name, node in survey.builtins:
                    if name in SETTINGS:
                        self._setters[name].append((other, survey.units[node]))
        self._usage.volatile |= {
            name for name, places in self._setters.items() if any(place != (module, None) for place in places)
        }

    @cached_property
    def keys(self) -> set[str]:
        """Those written in the source, and the known values that are used as one."""
        found = written_keys(self.module.program)
        for placed in self.module.placed:
            for name, call in survey_of(placed).builtins:
                if name in SECRET_ARGUMENTS and isinstance(call, n.Call):
                    evaluator = Evaluator(self.module, placed.facts, self.at(call).state.values)
                    with suppress(NotKnown, IndexError):
                        found.add(str(evaluator.value(call.arguments[SECRET_ARGUMENTS[name]])))
        return found

    @cached_property
    def doubts(self) -> list[str]:
        """The flow is followed neither into a lambda that changes intents, nor through an alias of `ai`."""
        surveys = [survey_of(placed) for placed in self.module.placed]
        in_lambda = any(
            name in _CHANGE_THE_CALLERS_INTENTS and isinstance(survey.units[node], n.Lambda)
            for survey in surveys
            for name, node in survey.builtins
        )
        doubts = ["unless a lambda has changed the intents"] if in_lambda else []
        if "ai" in self._usage.shared:
            doubts.append("unless changed through another name for ai")
        return doubts

    def doubt_about(self, placed: Placed, call: n.Call, definition: Definition) -> str | None:
        """Whether the call may reach another function than the one that its type names."""
        name = definition.node.name.text if isinstance(definition.node, n.Llm) else ""
        if isinstance(call.callee, n.Name):
            is_rebound = self._usage.writes[name] > 1 and call.callee.text == name
            return f"unless {name} has been reassigned" if is_rebound else None
        owner = placed.facts.types.get(call.callee.owner) if isinstance(call.callee, n.Attribute) else None
        for module in self.module.program.modules.values() if isinstance(owner, Instance) else ():
            for path in (path for path in module.definitions if path.endswith(f".{name}")):
                heir = Instance(module.key, path.rpartition(".")[0])
                if isinstance(owner, Instance) and heir != owner and module.view.descends(heir, owner):
                    return f"unless the object is a {heir}, which overrides {name}"
        return None

    def lines_that_give(self, key: Hashable, value: object) -> list[int]:
        """The assignments that give a variable this value."""
        owner = getattr(key, "owner", None)
        origins = self._findings.get(owner, Findings()).origins.get(key, {})
        return sorted({self.module.line_of(at) for at, given in origins.items() if is_same(given, value)})

    def handlers_of_callers(self, site: n.Node) -> list[tuple[Placed, n.Call, CallState]]:
        """A failure that its own function does not handle goes to a handler around the call."""
        unit = site if isinstance(site, n.Llm) else self._homes[site][1]
        calls = (self._calls_of(unit) or self._method_calls(unit)) if unit else []
        return [(placed, call, found) for placed, call in calls if (found := self.at(call)).handler]

    def at(self, site: n.Node) -> CallState:
        unit = self._homes[site][1]
        findings = self._followed(unit)
        state = findings.sites.get(site)
        if state is None:
            # A field's default is evaluated whenever an object is made.
            return CallState(State((UNKNOWN_CALLER,), self._lasting_values(None)))
        if not state.worlds:
            return CallState(State((IntentState(),)), is_reached=False)
        return CallState(state, findings.handlers.get(site))

    def on_entry(self, unit: n.Definition | n.Lambda) -> State:
        placed, outer = self._homes[unit]
        if isinstance(unit, n.Lambda) and unit.is_snapshot and isinstance(unit.body, n.Behaviour):
            created = self.at(unit).state
            lasting = self._lasting_values(outer)
            settings: Values = {key: lasting[key] for key in SETTINGS if key in lasting}
            worlds = distinct(replace(world, one_shot=None) for world in created.worlds)
            return State(worlds, created.values.without(*SETTINGS).updated(settings))
        worlds = self._callers_worlds(unit)
        function = placed.facts.types.get(unit)
        if isinstance(function, Function) and (name := takes_context(function, self.module)):
            worlds = distinct(world.using(name) for world in worlds)
        return State(worlds, self._lasting_values(outer))

    def _followed(self, unit: Unit) -> Findings:
        if unit not in self._findings:
            findings = Findings()
            flow = Flow(self.module, findings, self._usage)
            if unit is None:
                state = State(
                    (IntentState(),),
                    KnownValues(_DEFAULTS).without(*self._usage.volatile.intersection(SETTINGS)),
                )
                for placed in self.module.placed:
                    state = flow.through(placed, placed.chunk.statements, state)
            elif isinstance(unit, n.Func | n.Lambda):
                self._unfinished.append(unit)
                try:
                    flow.through(self._homes[unit][0], unit.body, self.on_entry(unit))
                finally:
                    self._unfinished.pop()
            self._findings[unit] = findings
        return self._findings[unit]

    def _assigned_once(self, findings: Findings) -> Values:
        return {
            key: state.values[key]
            for key, state in findings.assigned.items()
            if self._usage.writes[key] == 1 and key in state.values
        }

    @cached_property
    def _lasting_globals(self) -> KnownValues:
        values = {key: value for key, value in _DEFAULTS.items() if not self._setters[str(key)]}
        top = self._followed(None)
        if len(self._setters[ENDPOINT]) == 1:
            for state in top.sites.values():
                if endpoint := state.values.get(ENDPOINT):
                    values[ENDPOINT] = endpoint
        return KnownValues({**values, **self._assigned_once(top)})

    def _lasting_values(self, unit: Unit) -> KnownValues:
        """The variables around a function that are assigned once, and the settings that never change."""
        if unit is None or unit in self._unfinished:
            return self._lasting_globals
        return self._lasting_globals.updated(self._assigned_once(self._followed(unit)))

    def _calls_of(self, unit: n.Definition | n.Lambda) -> list[tuple[Placed, n.Call]] | None:
        """None if it may also be called in ways that cannot be followed."""
        placed = self._homes[unit][0]
        name = unit.name if isinstance(unit, n.Definition) else survey_of(placed).names.get(unit)
        variable = placed.facts.variables.get(name) if name else None
        if variable is None:
            return None
        key = key_of(variable)
        is_exported = variable.owner is None and self.module is not self.module.program.entry
        if is_exported or key in self._usage.shared or self._usage.writes[key] > 1:
            return None
        return self._calls[key]

    def _method_calls(self, unit: n.Node) -> list[tuple[Placed, n.Call]]:
        function = self._homes[unit][0].facts.types.get(unit)
        return self._calls[function.origin] if isinstance(function, Function) else []

    def _callers_worlds(self, unit: n.Definition | n.Lambda) -> Worlds:
        calls = self._calls_of(unit)
        worlds = [] if calls else [UNKNOWN_CALLER]
        for placed, call in sorted(
            calls or self._method_calls(unit), key=lambda pair: pair[0].offset + pair[1].start
        ):
            if self._homes[call][1] in self._unfinished or len(self._unfinished) > _MAX_CALLER_DEPTH:
                worlds.append(UNKNOWN_CALLER)
            elif (situation := self.at(call)).is_reached:
                line, there = self.module.line_of(placed.offset + call.start), situation.state.worlds
                worlds += [world.entered_from(line, len(there) > 1) for world in there]
        return distinct(worlds or [UNKNOWN_CALLER])
