"""The prompt that a behaviour, an llm function or a call of one would send, with holes for the unknown."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from ...cancellation import check_cancelled
from ...config.model import Config
from ...lazy import cached_property
from ...messages import tr
from ...prompts import Preview
from ..checking.arguments import bound_arguments
from ..flow.call_states import CallState, CallStates
from ..flow.constants import Evaluator, NotKnown, key_of
from ..flow.intent_states import distinct
from ..flow.known_values import KnownValues, Values
from ..flow.states import RETRY_HINT, STICKY_HINT, TYPE_HINTS, State
from ..flow.summaries import summary_of
from ..modules.module import Definition, Module
from ..modules.placed import Placed
from ..syntax import nodes as n
from ..types import Function, name_of
from .assembly import Prompt
from .preview_builder import PreviewBuilder


def _source_of_section(marker: str, line: str) -> str:
    if marker == "system":
        return tr("The system message's start is the section on {line}.", line=line)
    if marker == "user":
        return tr("The user message is the section on {line}.", line=line)
    return tr("The retry hint is the section on {line}.", line=line)


class Previewer:
    def __init__(
        self,
        module: Module,
        config: Config,
        selection: str | None = None,
        samples: Mapping[str, str] | None = None,
    ) -> None:
        self._samples = samples or {}
        self._selection = selection
        self._module = module
        self._config = config

    @cached_property
    def _call_states(self) -> CallStates:
        return CallStates(self._module, self._selection)

    def llm_called_by(self, placed: Placed, call: n.Call) -> Definition | None:
        callee = placed.facts.types.get(call.callee)
        origin = callee.origin if isinstance(callee, Function) and callee.kind == "llm" else None
        # A list has the type of its first item, so only a function's own name tells which one is called.
        name = call.callee.name if isinstance(call.callee, n.Attribute) else call.callee
        symbol = placed.facts.symbols.get(name) if isinstance(name, n.Name) else None
        if symbol is None or symbol.kind not in ("function", "method"):
            return None
        return self._module.program.definition(origin) if origin else None

    def of(self, placed: Placed, node: n.Node) -> Preview | None:
        check_cancelled()
        if isinstance(node, n.Behaviour):
            return self._behaviour(placed, node)
        if isinstance(node, n.Llm):
            builder = PreviewBuilder(
                self._call_states, placed, CallState(self._call_states.on_entry(placed, node)), self._samples
            )
            return self._llm(builder, node, Definition(self._module, placed, node), builder.values, {})
        if isinstance(node, n.Call) and (definition := self.llm_called_by(placed, node)):
            return self._call(placed, node, definition)
        return None

    def value_at(self, placed: Placed, site: n.Node, expression: n.Expression) -> object:
        """Returns the value that an expression has at a model call, or None if it is not known."""
        builder = PreviewBuilder(self._call_states, placed, self._call_states.at(placed, site), {})
        try:
            return Evaluator(self._module, placed.facts, builder.values).value(expression)
        except NotKnown:
            return None

    def all(self) -> list[Preview]:
        return [preview for _, _, preview in self.sites()]

    def sites(self) -> list[tuple[Placed, n.Node, Preview]]:
        """Returns the previews in source order. An llm function has its own only if nothing calls it."""
        called: set[n.Node] = {
            definition.node
            for module in self._module.program.modules.values()
            for placed in module.placed
            for _, call in summary_of(placed).calls
            if (definition := self.llm_called_by(placed, call))
        }
        return [
            (placed, node, preview)
            for placed, node in self._module.walk()
            if node not in called and (preview := self.of(placed, node))
        ]

    def _behaviour(self, placed: Placed, node: n.Behaviour) -> Preview:
        builder = PreviewBuilder(self._call_states, placed, self._call_states.at(placed, node), self._samples)
        target = placed.facts.targets.get(node)
        hint = builder.type_hint(target)
        retry = builder.setting(RETRY_HINT, tr("hint of an earlier retry, if any")) or builder.setting(
            STICKY_HINT, tr("hint of ai.set_retry_hint, if any")
        )
        builder.sources += (
            [tr("The retry hint was set earlier, by `retry` or `ai.set_retry_hint`.")] if retry else []
        )
        intents = builder.intents(builder.call_state.state.intent_states)
        prompt = Prompt(
            builder.prompt(placed, node, builder.values, {}, self._module), None, hint, retry, intents, False
        )
        return builder.finished(node, prompt, builder.handler_hint(node), target, node.tag, self._config)

    def _call(self, placed: Placed, call: n.Call, definition: Definition) -> Preview | None:
        call_state = self._call_states.at(placed, call)
        function = definition.placed.facts.types.get(definition.node)
        assert isinstance(definition.node, n.Llm)
        if isinstance(function, Function) and (name := self._call_states.context_parameter(function)):
            intent_states = (intent_state.using(name) for intent_state in call_state.state.intent_states)
            call_state = replace(call_state, state=State(distinct(intent_states), call_state.state.values))
        builder = PreviewBuilder(self._call_states, placed, call_state, self._samples)
        values = builder.values if definition.module is self._module else KnownValues()
        labels = {}
        given = bound_arguments(call, function) if isinstance(function, Function) else {}
        for position, typed in enumerate(definition.node.parameters):
            if argument := given.get(position):
                home, evaluator = placed, Evaluator(self._module, placed.facts, builder.values)
            elif argument := typed.default:
                home = definition.placed
                evaluator = Evaluator(definition.module, home.facts, values)
            else:
                continue
            written = " ".join(argument.span.of(home.chunk.text).split())
            labels[typed.name.text] = (
                tr("reply of a behaviour") if isinstance(argument, n.Behaviour) else written
            )
            with suppress(NotKnown, KeyError):
                variable = definition.placed.facts.variables[typed.name]
                values = values.updated({key_of(variable): evaluator.value(argument)})
        return self._llm(builder, call, definition, values, labels)

    def _llm(
        self,
        builder: PreviewBuilder,
        site: n.Node,
        definition: Definition,
        values: Values,
        labels: dict[str, str],
    ) -> Preview | None:
        node, function = definition.node, definition.placed.facts.types.get(definition.node)
        if not isinstance(node, n.Llm) or not isinstance(function, Function):
            return None

        def section(marker: str) -> str:
            found = node.section(marker)
            if found is None:
                return ""
            builder.sources.append(
                _source_of_section(marker, builder.line(definition.placed, found, definition.module))
            )
            return builder.prompt(definition.placed, found, values, labels, definition.module)

        system = section("system")
        intents = builder.intents(builder.call_state.state.intent_states)
        overrides = builder.values.get(TYPE_HINTS)
        type_name = name_of(function.result) or str(function.result)
        if isinstance(overrides, dict) and type_name in overrides:
            hint = builder.text(builder.placed, [str(overrides[type_name])], {})
            builder.sources.append(tr("The output format comes from `ai.set_return_type_prompt`."))
        else:
            hint = builder.type_hint(function.result)
            if overrides is None:
                hole = builder.hole(tr("unless ai.set_return_type_prompt replaced it"))
                hint = f"{hint} {hole}".strip()
        retry = builder.setting(RETRY_HINT, tr("hint of an earlier retry, if any"))
        user = section("user")
        if isinstance(site, n.Call) and (
            caveat := self._call_states.caveat_about(builder.placed, site, definition)
        ):
            user = f"{user.rstrip()} {builder.hole(caveat)}"
        prompt = Prompt(user, system, hint, retry, intents, False)
        second_hint = builder.handler_hint(site)
        if not (second_hint and builder.call_state.handler):
            own_hint = section("retry").strip()
            between = f" {builder.hole(tr('otherwise'))} " if second_hint and own_hint else ""
            second_hint += between + own_hint
        return builder.finished(site, prompt, second_hint, function.result, "", self._config)
