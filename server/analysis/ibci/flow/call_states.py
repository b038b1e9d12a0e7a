"""The intents, values and settings at each model call of a module, including those that come from callers."""

from collections import defaultdict
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass

from ...cancellation import check_cancelled
from ...keys import SECRET_ARGUMENTS
from ...lazy import cached_property
from ...messages import tr
from ..checking.arguments import ordered_arguments
from ..modules.module import Definition, Module
from ..modules.placed import Placed
from ..syntax import nodes as n
from ..types import INTENT_CONTEXT, Function, Instance, ModuleType, is_dynamic
from .body_flow import Block, BodyFlow
from .constants import Evaluator, NotKnown, key_of
from .intent_states import UNKNOWN_CALLER, IntentState, IntentStates, distinct
from .keys import written_keys
from .known_values import NOT_KNOWN, KnownValues, Values, is_same
from .states import ENDPOINT, PROBE, RETRY_HINT, SELECTION, SETTINGS, STICKY_HINT, TYPE_HINTS, State
from .summaries import Owner, summary_of
from .usage import Usage

_DEFAULTS: dict[Hashable, object] = {
    RETRY_HINT: "",
    STICKY_HINT: "",
    TYPE_HINTS: {},
    PROBE: None,
    ENDPOINT: "",
}
_MAX_CALLER_DEPTH = 20
_INTENT_CHANGERS = (
    "intent_context.use", "intent_context.clear_inherited", "ai.mask",
    "ai.set_global_intent", "ai.remove_global_intent", "ai.clear_global_intents",
)  # fmt: skip

InProgress = tuple[Owner, ...]
"""The functions whose callers are being followed. It is an argument, so that threads do not share it."""


@dataclass(frozen=True)
class CallState:
    state: State
    handler: n.Clause | None = None
    is_reached: bool = True
    values_for_intents: Values | None = None
    """Set in a snapshot. Its prompt uses copies of the variables, but its intents use the live ones."""


def _keeps_intents(owner: Owner) -> bool:
    """Says whether it is a snapshot that runs with the intents of the place where it was made."""
    if not (isinstance(owner, n.Lambda) and owner.is_snapshot):
        return False
    return isinstance(owner.body.operand if isinstance(owner.body, n.Cast) else owner.body, n.Behaviour)


class CallStates:
    def __init__(self, module: Module, selection: str | None = None) -> None:
        """`selection` is the text that `editor.selection()` is assumed to return."""
        self.module = module
        self._given: Values = {} if selection is None else {SELECTION: selection}
        self._usage = Usage(module)
        self._flows: dict[Owner, BodyFlow] = {}
        self._imported: dict[str, CallStates] = {}

    @cached_property
    def _calls(self) -> dict[Hashable, list[tuple[Placed, n.Call]]]:
        found = defaultdict(list)
        for placed in self.module.placed:
            for callee, call in summary_of(placed).calls:
                found[callee].append((placed, call))
        return dict(found)

    @cached_property
    def keys(self) -> set[str]:
        """The API keys that are written in the source, and the known values that are used as a key."""
        found = written_keys(self.module.program)
        for placed, name, call in self._usage.builtins:
            if name in SECRET_ARGUMENTS and isinstance(call, n.Call):
                evaluator = Evaluator(self.module, placed.facts, self.at(placed, call).state.values)
                arguments = ordered_arguments(call, placed.facts.types.get(call.callee))
                with suppress(NotKnown, IndexError):
                    found.add(str(evaluator.value(arguments[SECRET_ARGUMENTS[name]])))
        return found

    @cached_property
    def caveats(self) -> list[str]:
        """The changes that are not followed: those made in a lambda, or through another name for `ai`."""
        in_lambda = any(
            name in _INTENT_CHANGERS and isinstance(summary_of(placed).owners[node], n.Lambda)
            for placed, name, node in self._usage.builtins
        )
        caveats = [tr("unless a lambda has changed the intents")] if in_lambda else []
        if "ai" in self._usage.escaping:
            caveats.append(tr("unless changed through another name for ai"))
        return caveats

    @cached_property
    def _mentions_contexts(self) -> bool:
        return any("intent_context" in other.text for other in self.module.program.modules.values())

    def context_parameter(self, function: Function) -> str | None:
        """Returns the parameter that gives the function its intent context, or may do so through `any`."""
        names = [parameter.name for parameter in function.parameters if parameter.type == INTENT_CONTEXT]
        if not names and self._mentions_contexts:
            names = [parameter.name for parameter in function.parameters if is_dynamic(parameter.type)]
        return names[-1] if names else None

    @cached_property
    def _usages(self) -> dict[Module, Usage]:
        return {self.module: self._usage}

    def _usage_of(self, module: Module) -> Usage:
        return self._usages.get(module) or self._usages.setdefault(module, Usage(module))

    def _import_of(self, placed: Placed, node: n.Expression) -> tuple[str, str] | None:
        """Returns the key of the module and the name there, if the expression reads an imported variable."""
        if isinstance(node, n.Attribute) and isinstance(node.owner, n.Name):
            owner = placed.facts.types.get(node.owner)
            is_fixed = isinstance(owner, ModuleType) and self._is_written_once(node.owner.text)
            return (owner.key, node.name.text) if isinstance(owner, ModuleType) and is_fixed else None
        variable = placed.facts.variables.get(node) if isinstance(node, n.Name) else None
        if variable is None or variable.owner or not self._is_written_once(variable.symbol.name):
            return None
        for statement, resolved in self.module.imports.items():
            for alias in statement.aliases if isinstance(statement, n.FromImport) else ():
                if (alias.rename or alias.path[-1]).text == variable.symbol.name and resolved.source:
                    return resolved.source, alias.path[-1].text
        return None

    def _is_written_once(self, name: str) -> bool:
        return self._usage.writes[name] <= 1 and name not in self._usage.volatile

    @cached_property
    def _passes_a_key(self) -> bool:
        chunks = (placed for module in self.module.program.modules.values() for placed in module.placed)
        return any(name in SECRET_ARGUMENTS for placed in chunks for name, _ in summary_of(placed).builtins)

    def imported_value(self, placed: Placed, node: n.Expression) -> object:
        """Returns a text or number that another module assigns only once, or raises `NotKnown`."""
        is_own = self.module.by_chunk.get(placed.chunk) is placed
        key, name = (self._import_of(placed, node) if is_own else None) or ("", "")
        if (source := self.module.program.modules.get(key)) is None:
            raise NotKnown
        states = self._imported.get(key) or self._imported.setdefault(key, CallStates(source))
        value = states._constant_globals.get(name)
        # Keys are not followed from one module to another, so any imported text could be one.
        if not isinstance(value, str | int | float) or (isinstance(value, str) and self._passes_a_key):
            raise NotKnown
        return value

    def caveat_about(self, placed: Placed, call: n.Call, definition: Definition) -> str | None:
        """Returns the reason why the call may reach another function than the one that its type names."""
        name = definition.node.name.text if isinstance(definition.node, n.Llm) else ""
        owner = placed.facts.types.get(call.callee.owner) if isinstance(call.callee, n.Attribute) else None
        if not isinstance(owner, Instance):
            written = call.callee.text if isinstance(call.callee, n.Name) else None
            if written and self._usage.writes[written] > 1:
                return tr("unless {name} has been reassigned", name=written)
            is_reassigned = self._usage_of(definition.module).writes[name] > 1
            return tr("unless {name} has been reassigned", name=name) if is_reassigned else None
        for module in self.module.program.modules.values():
            view = module.view
            for other in module.classes:
                check_cancelled()
                if other != owner and view.own_member(other, name) and view.descends(other, owner):
                    return tr("unless the object is a {type}, which overrides {name}", type=other, name=name)
        return None

    def lines_that_give(self, key: Hashable, value: object) -> list[int]:
        """Returns the lines of the assignments that give a variable this value."""
        flow = self._flows.get(key[0] if isinstance(key, tuple) else None)
        assignments = flow.assignments.get(key, []) if flow else []
        return sorted({self.module.line_of(at) for at, given in assignments if is_same(given, value)})

    def handlers_of_callers(self, placed: Placed, site: n.Node) -> list[tuple[Placed, n.Call, CallState]]:
        """Returns the calls of the site's function that have a handler. An unhandled failure goes there."""
        owner = site if isinstance(site, n.Llm) else summary_of(placed).owners[site]
        home = placed.home_of(owner)
        calls = (self._calls_of(home, owner) or self._method_calls(home, owner)) if owner else []
        return [(caller, call, found) for caller, call in calls if (found := self.at(caller, call)).handler]

    def at(self, placed: Placed, site: n.Node, in_progress: InProgress = ()) -> CallState:
        summary = summary_of(placed)
        owner = summary.owners[site]
        found = self._flow_of(placed.home_of(owner), owner, in_progress).at(placed, site)
        if found is None:
            # This is a field's default, which is evaluated whenever an object is made.
            return CallState(State((UNKNOWN_CALLER,), self._constant_globals))
        state, handler = found
        if not state.intent_states:
            return CallState(State((IntentState(),)), is_reached=False)
        if owner and _keeps_intents(owner):
            return CallState(state, handler, values_for_intents=self._constants(placed, owner, in_progress))
        return CallState(state, handler)

    def on_entry(self, placed: Placed, owner: n.Definition | n.Lambda, in_progress: InProgress = ()) -> State:
        """Returns the state at the start of a function's body."""
        constants = self._constants(placed, owner, in_progress)
        if _keeps_intents(owner):
            created = self.at(placed, owner, in_progress).state
            settings: Values = {key: constants.get(key, NOT_KNOWN) for key in SETTINGS}
            kept = distinct(one._replace(one_shot=None) for one in created.intent_states)
            return State(kept, created.values.updated(settings))
        intent_states = self._intents_of_callers(placed, owner, in_progress)
        function = placed.facts.types.get(owner)
        if isinstance(function, Function) and (name := self.context_parameter(function)):
            intent_states = distinct(one.using(name) for one in intent_states)
        return State(intent_states, constants)

    def _flow_of(self, home: Placed, owner: Owner, in_progress: InProgress) -> BodyFlow:
        if owner is None:
            return self._top_level
        if owner not in self._flows:
            blocks: list[Block] = [*home.body_of(owner)] if isinstance(owner, n.Func) else []
            blocks += [(home, owner.body)] if isinstance(owner, n.Lambda) else []
            entry = self.on_entry(home, owner, (*in_progress, owner))
            self._flows[owner] = BodyFlow(self.module, self._usage, owner, blocks, entry)
        return self._flows[owner]

    @cached_property
    def _top_level(self) -> BodyFlow:
        settings = {key: value for key, value in _DEFAULTS.items() if key not in self._usage.volatile}
        entry = State((IntentState(),), KnownValues({**settings, **self._given}))
        blocks = [(placed, placed.chunk.statements) for placed in self.module.top_level]
        flow = self._flows[None] = BodyFlow(self.module, self._usage, None, blocks, entry)
        return flow

    @cached_property
    def _constant_globals(self) -> KnownValues:
        setters = self._usage.setters
        values = {key: value for key, value in _DEFAULTS.items() if not setters[str(key)]}
        if setters[ENDPOINT] == 1:
            for _, endpoint in self._top_level.history.get(ENDPOINT, []):
                values[ENDPOINT] = endpoint
        return KnownValues({**values, **self._given, **self._top_level.constants})

    def _constants(
        self, placed: Placed, owner: n.Definition | n.Lambda, in_progress: InProgress
    ) -> KnownValues:
        """Returns the outer variables that are assigned once, and the settings that never change."""
        outer = summary_of(placed).owners[owner]
        if outer is None or outer in in_progress:
            return self._constant_globals
        return self._constant_globals.updated(
            self._flow_of(placed.home_of(outer), outer, in_progress).constants
        )

    def _calls_of(self, placed: Placed, owner: n.Definition | n.Lambda) -> list[tuple[Placed, n.Call]] | None:
        """Returns all calls of a function, or None if some calls of it cannot be followed."""
        name = owner.name if isinstance(owner, n.Definition) else summary_of(placed).lambda_names.get(owner)
        variable = placed.facts.variables.get(name) if name else None
        if variable is None:
            return None
        key, usage = key_of(variable), self._usage
        if (variable.owner is None and usage.is_imported) or key in usage.escaping or usage.writes[key] > 1:
            return None
        return self._calls.get(key, [])

    def _method_calls(self, placed: Placed, owner: n.Node) -> list[tuple[Placed, n.Call]]:
        function = placed.facts.types.get(owner)
        return self._calls.get(function.origin, []) if isinstance(function, Function) else []

    def _intents_of_callers(
        self, home: Placed, owner: n.Definition | n.Lambda, in_progress: InProgress
    ) -> IntentStates:
        calls = self._calls_of(home, owner)
        found = [] if calls else [UNKNOWN_CALLER]
        for placed, call in sorted(
            calls or self._method_calls(home, owner), key=lambda pair: pair[0].offset + pair[1].start
        ):
            if summary_of(placed).owners[call] in in_progress or len(in_progress) > _MAX_CALLER_DEPTH:
                found.append(UNKNOWN_CALLER)
            elif (call_state := self.at(placed, call, in_progress)).is_reached:
                line, there = self.module.line_of(placed.offset + call.start), call_state.state.intent_states
                found += [one.entered_from(line, len(there) > 1) for one in there]
        return distinct(found or [UNKNOWN_CALLER])
