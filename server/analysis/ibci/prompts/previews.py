"""The prompt that a behaviour, an llm function or a call of one would send, with holes for the unknown."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from ...cancellation import check_cancelled
from ...config.model import Config
from ...lazy import cached_property
from ...prompts import Preview
from ..flow.call_states import CallState, CallStates
from ..flow.constants import Evaluator, NotKnown, key_of
from ..flow.intent_states import distinct
from ..flow.known_values import KnownValues, Values
from ..flow.states import RETRY_HINT, STICKY_HINT, TYPE_HINTS, State, takes_context
from ..flow.survey import survey_of
from ..modules.module import Definition, Module, Placed
from ..syntax import nodes as n
from ..types import Function, name_of
from .assembly import Prompt
from .draft import Draft


class Previewer:
    def __init__(
        self,
        module: Module,
        config: Config,
        selection: str | None = None,
        samples: Mapping[str, str] | None = None,
    ) -> None:
        self._samples = samples or {}
        module.program.selection = selection
        self._module = module
        self._config = config

    @cached_property
    def _situations(self) -> CallStates:
        return CallStates(self._module)

    def llm_called_by(self, placed: Placed, call: n.Call) -> Definition | None:
        callee = placed.facts.types.get(call.callee)
        origin = callee.origin if isinstance(callee, Function) and callee.kind == "llm" else None
        return self._module.program.definition(origin) if origin else None

    def of(self, placed: Placed, node: n.Node) -> Preview | None:
        check_cancelled()
        if isinstance(node, n.Behaviour):
            return self._behaviour(placed, node)
        if isinstance(node, n.Llm):
            draft = Draft(self._situations, placed, CallState(self._situations.on_entry(node)), self._samples)
            return self._llm(draft, node, Definition(self._module, placed, node), draft.values, {})
        if isinstance(node, n.Call) and (definition := self.llm_called_by(placed, node)):
            return self._call(placed, node, definition)
        return None

    def all(self) -> list[Preview]:
        """In source order. An llm function stands for itself only if the program never calls it."""
        called: set[n.Node] = {
            definition.node
            for module in self._module.program.modules.values()
            for placed in module.placed
            for _, call in survey_of(placed).calls
            if (definition := self.llm_called_by(placed, call))
        }
        return [
            preview
            for placed, node in self._module.walk()
            if node not in called and (preview := self.of(placed, node))
        ]

    def _behaviour(self, placed: Placed, node: n.Behaviour) -> Preview:
        draft = Draft(self._situations, placed, self._situations.at(node), self._samples)
        target = placed.facts.targets.get(node)
        hint = draft.type_hint(target)
        retry = draft.setting(RETRY_HINT, "hint of an earlier retry, if any") or draft.setting(
            STICKY_HINT, "hint of ai.set_retry_hint, if any"
        )
        draft.sources += (
            ["The retry hint was set earlier, by `retry` or `ai.set_retry_hint`."] if retry else []
        )
        intents = draft.intents(draft.situation.state.worlds)
        prompt = Prompt(
            draft.prompt(placed, node, draft.values, {}, self._module), None, hint, retry, intents, True
        )
        return draft.finished(node, prompt, draft.handler_hint(node), target, node.tag, self._config)

    def _call(self, placed: Placed, call: n.Call, definition: Definition) -> Preview | None:
        situation = self._situations.at(call)
        function = definition.placed.facts.types.get(definition.node)
        assert isinstance(definition.node, n.Llm)
        if isinstance(function, Function) and (name := takes_context(function, self._module)):
            worlds = (world.using(name) for world in situation.state.worlds)
            situation = replace(situation, state=State(distinct(worlds), situation.state.values))
        draft = Draft(self._situations, placed, situation, self._samples)
        values = draft.values if definition.module is self._module else KnownValues()
        labels = {}
        for typed, argument in zip(definition.node.parameters, call.arguments, strict=False):
            written = " ".join(argument.span.of(placed.chunk.text).split())
            labels[typed.name.text] = "reply of a behaviour" if isinstance(argument, n.Behaviour) else written
            with suppress(NotKnown, KeyError):
                variable = definition.placed.facts.variables[typed.name]
                value = Evaluator(self._module, placed.facts, draft.values).value(argument)
                values = values.updated({key_of(variable): value})
        return self._llm(draft, call, definition, values, labels)

    def _llm(
        self, draft: Draft, site: n.Node, definition: Definition, values: Values, labels: dict[str, str]
    ) -> Preview | None:
        node, function = definition.node, definition.placed.facts.types.get(definition.node)
        if not isinstance(node, n.Llm) or not isinstance(function, Function):
            return None

        def section(marker: str, what: str) -> str:
            found = node.section(marker)
            if found is None:
                return ""
            draft.sources.append(
                f"{what} is the section on {draft.line(definition.placed, found, definition.module)}."
            )
            return draft.prompt(definition.placed, found, values, labels, definition.module)

        system = section("system", "The system message's start")
        intents = draft.intents(draft.situation.state.worlds)
        overrides = draft.values.get(TYPE_HINTS)
        type_name = name_of(function.result) or str(function.result)
        if isinstance(overrides, dict) and type_name in overrides:
            hint = draft.text(draft.placed, [str(overrides[type_name])], {})
            draft.sources.append("The output format comes from `ai.set_return_type_prompt`.")
        else:
            hint = draft.type_hint(function.result)
            hint = (
                hint
                if overrides is not None
                else f"{hint} {draft.hole('unless ai.set_return_type_prompt replaced it')}".strip()
            )
        retry = draft.setting(RETRY_HINT, "hint of an earlier retry, if any")
        user = section("user", "The user message")
        if isinstance(site, n.Call) and (
            doubt := self._situations.doubt_about(draft.placed, site, definition)
        ):
            user = f"{user.rstrip()} {draft.hole(doubt)}"
        prompt = Prompt(user, system, hint, retry, intents, True)
        second_hint = draft.handler_hint(site)
        if not (second_hint and draft.situation.handler):
            own_hint = section("retry", "The retry hint").strip()
            between = f" {draft.hole('otherwise')} " if second_hint and own_hint else ""
            second_hint += between + own_hint
        return draft.finished(site, prompt, second_hint, function.result, "", self._config)
