"""Builds one preview: its texts, its holes, its intents and the notes about their sources."""

from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import replace

from ... import messages as ours
from ...cancellation import check_cancelled
from ...config.model import Config
from ...keys import MARK
from ...messages import joined, localized, tr, tr_plural
from ...pieces import Origin, Piece
from ...prompts import Message, Preview, models_for, system_role_notes
from ...replies.hints import FAILURE_HOLE, constraint_for
from ...text import file_name, shorten
from ..catalogue.printing import interpolated, printed
from ..checking.reply_forms import reply_type_of
from ..flow import keys
from ..flow.call_states import CallState, CallStates
from ..flow.constants import Evaluator, NotKnown, key_of
from ..flow.intent_states import INCLUDE_ONE_SHOT, ActiveIntent, IntentState, UnknownIntents
from ..flow.known_values import Values
from ..flow.states import ENDPOINT, PROBE
from ..flow.summaries import summary_of
from ..modules.module import Module
from ..modules.placed import Placed
from ..reply_types import schema_of
from ..syntax import nodes as n
from ..types import Instance, Type
from .assembly import Prompt, format_hint, format_parts, role_for
from .sampling import sample_name

_MAX_LINES = 8
_Show = Callable[[object], str]


class PreviewBuilder:
    def __init__(
        self, call_states: CallStates, placed: Placed, call_state: CallState, samples: Mapping[str, str]
    ) -> None:
        self.samples = samples
        self.sampled: list[str] = []
        self.clues: dict[str, list[Piece]] = {}
        """The pieces that each filled-in text consists of."""
        self.call_states = call_states
        self.module = call_states.module
        self.placed = placed
        self.call_state = call_state
        self.values = call_state.state.values
        self.holes: list[str] = []
        self.sources: list[str] = []

    def hole(self, label: str) -> str:
        """A hole is only ever shown, so it is translated before it becomes part of a prompt's text."""
        self.holes.append(f"‹{localized(label)}›")
        return self.holes[-1]

    def line(self, placed: Placed, node: n.Node, module: Module | None = None) -> str:
        module = module or self.module
        line = module.line_of(placed.offset + node.start)
        if module is module.program.entry:
            return tr("line {line}", line=line)
        return tr("line {line} of {file}", line=line, file=file_name(module.key))

    def piece(
        self, text: str, origin: Origin, label: str, placed: Placed, node: n.Node, module: Module
    ) -> Piece:
        span = node.span.shifted(placed.offset)
        if module is self.module:
            return Piece(self._without_keys(text), origin, label, span)
        return Piece(
            self._without_keys(text), origin, label, elsewhere=(module.key, module.line_of(span.start))
        )

    def prompt(
        self,
        placed: Placed,
        node: n.Behaviour | n.Section,
        values: Values,
        labels: dict[str, str],
        module: Module,
    ) -> str:
        """`labels` has the source text of a call's arguments, by parameter."""
        texts, pieces = [], []
        for part in node.template.parts:
            if isinstance(part, str):
                texts.append(part)
                pieces.append(
                    self.piece(part, "literal", self.line(placed, node, module), placed, node, module)
                )
            else:
                texts.append(self._value(placed, part, values, labels))
                label = shorten(self._without_keys(part.span.of(placed.chunk.text)), 40)
                pieces.append(self.piece(texts[-1], "value", label, placed, part, module))
        text = self._without_keys("".join(texts))
        self.clues[text] = pieces
        return text

    def text(
        self, placed: Placed, parts: list[str | n.Expression], values: Values, show: _Show = interpolated
    ) -> str:
        text = "".join(
            part if isinstance(part, str) else self._value(placed, part, values, {}, show) for part in parts
        )
        return self._without_keys(text)

    def _without_keys(self, text: str) -> str:
        safe = keys.without_keys(text, self.call_states.keys)
        if safe == text:
            return text
        self.holes.append(MARK)
        return safe

    def _known_value(self, placed: Placed, part: n.Expression, values: Values) -> object:
        try:
            return Evaluator(self.module, placed.facts, values).value(part)
        except NotKnown:
            return self.call_states.imported_value(placed, part)

    def _value(
        self,
        placed: Placed,
        part: n.Expression,
        values: Values,
        labels: dict[str, str],
        show: _Show = interpolated,
    ) -> str:
        written = " ".join(part.span.of(placed.chunk.text).removeprefix("$").split())
        # A file's samples are for its own prompts. As in a run, they also replace a value that is known.
        name = sample_name(placed, part) if self.module.by_chunk.get(placed.chunk) is placed else None
        if name and name in self.samples:
            self.sampled.append(name)
            self.sources.append(tr("`${name}` is a sample.", name=written))
            return self.samples[name]
        try:
            value = self._known_value(placed, part, values)
        except NotKnown:
            self.sampled += [name] if name else []
            return self.hole(shorten(self._without_keys(labels.get(written, written or "$")), 60))
        variable = placed.facts.variables.get(part) if isinstance(part, n.Name) else None
        if written in labels:
            self.sources.append(tr("`${name}` is this call's argument.", name=written))
        elif variable and (lines := self.call_states.lines_that_give(key_of(variable), value)):
            self.sources.append(
                tr("`${name}` has its value from {lines}.", name=written, lines=_lines(lines))
            )
        return show(value)

    def setting(self, key: Hashable, label: str) -> str:
        return self._without_keys(str(self.values[key])) if key in self.values else self.hole(label)

    def intents(self, intent_states: tuple[IntentState, ...]) -> list[str]:
        """Returns the intents to show. Two intents with the same text are sent as one."""
        texts: dict[object, str] = {}
        order: list[str] = []
        entries: dict[str, list[tuple[IntentState, ActiveIntent | UnknownIntents]]] = {}
        for intent_state in intent_states:
            check_cancelled()
            at = 0
            for entry in intent_state.in_force:
                if _origin(entry) not in texts:
                    texts[_origin(entry)] = self._intent_text(entry)
                text = texts[_origin(entry)]
                if text in entries:
                    at = max(at, order.index(text) + 1) if len(intent_states) > 1 else at
                else:
                    order.insert(at, text)
                    at += 1
                entries.setdefault(text, []).append((intent_state, entry))
        shown = [self._intent(text, entries[text], intent_states) for text in order if text]
        positions = {text: position for position, text in enumerate(order) if text}
        for intent_state in intent_states if len(intent_states) > 1 else ():
            check_cancelled()
            sent = dict.fromkeys(texts[_origin(entry)] for entry in intent_state.in_force)
            own = [positions[text] for text in sent if text]
            if own != sorted(own):
                return [*shown, self.hole(tr("in another order on some paths"))]
        return shown

    def _intent_text(self, entry: ActiveIntent | UnknownIntents) -> str:
        if isinstance(entry, UnknownIntents):
            return self.hole(entry.label)
        placed = self.module.by_chunk[entry.chunk]
        if isinstance(entry.source, n.Call):
            # A global intent gets its text when it is set. An intent line gets its text at each model call.
            values_when_set = self.call_states.at(placed, entry.source).state.values
            return self.text(placed, entry.parts, values_when_set, printed).strip()
        values = self.call_state.values_for_intents
        return self.text(placed, entry.parts, self.values if values is None else values).strip()

    def _intent(
        self,
        text: str,
        found: list[tuple[IntentState, ActiveIntent | UnknownIntents]],
        intent_states: tuple[IntentState, ...],
    ) -> str:
        entries = [entry for _, entry in found if isinstance(entry, ActiveIntent)]
        if not entries:
            label = _capitalized(next(entry.label for _, entry in found if isinstance(entry, UnknownIntents)))
            self.sources.append(tr("{intents} cannot be known here; there may be none.", intents=label))
            if any(entry in INCLUDE_ONE_SHOT for _, entry in found):
                self.sources.append(
                    tr("If an `@!` is among the unknown intents, it hides all other intents.")
                )
            return text
        having = {intent_state for intent_state, _ in found}
        callers = sorted({entry.caller for entry in entries if entry.caller})
        lacking = [intent_state for intent_state in intent_states if intent_state not in having]
        is_own = any(entry.caller is None for entry in entries)
        conditions = []
        if callers and (lacking or not is_own):
            conditions.append(_when_called_from(callers))
        if any(is_own or intent_state.caller in callers for intent_state in lacking):
            conditions.append(tr("on some paths only"))
        condition = _either(conditions) if is_own else joined(tr(", "), conditions)
        places = {
            self.module.by_chunk[entry.chunk].offset + entry.source.start: _place_of(
                entry, self.line(self.module.by_chunk[entry.chunk], entry.source)
            )
            for entry in entries
        }
        place, shown = _either([places[offset] for offset in sorted(places)]), shorten(text, 50)
        if condition:
            self.sources.append(
                tr("“{text}” is {place}, {condition}.", text=shown, place=place, condition=condition)
            )
        else:
            self.sources.append(tr("“{text}” is {place}.", text=shown, place=place))
        sent, first = f"{text} {self.hole(condition)}" if condition else text, entries[0]
        home = self.module.by_chunk[first.chunk]
        self.clues[f"- {sent}"] = [self.piece(f"- {sent}", "intent", place, home, first.source, self.module)]
        return sent

    def _own_hint(self, target: Type | None) -> str | None:
        method = (
            self.module.view.member(target, "__outputhint_prompt__") if isinstance(target, Instance) else None
        )
        if method is None:
            return None
        found = self.module.program.definition(method.origin) if method.origin else None
        name = f"{target}.__outputhint_prompt__"
        if found:
            line = self.line(found.placed, found.node, found.module)
            self.sources.append(
                tr("The output format comes from `{method}` on {line}.", method=name, line=line)
            )
        else:
            self.sources.append(tr("The output format comes from `{method}`.", method=name))
        match found.node.body if found and isinstance(found.node, n.Func) else None:
            case [n.Return(value=n.Expression() as value)] if found:
                with suppress(NotKnown):
                    return self._without_keys(
                        str(Evaluator(found.module, found.placed.facts, {}).value(value))
                    )
        return self.hole(tr("output hint of {target}", target=target))

    def type_hint(self, target: Type | None) -> str:
        parts = format_parts(reply_type_of(self.module.view, target), self._own_hint(target))
        if "choices" in parts:
            self.sources.append(tr("The output format lists the members of `{target}`.", target=target))
        elif "schema" in parts:
            self.sources.append(tr("The output format is the schema of `{target}`.", target=target))
        elif "format" in parts:
            self.sources.append(tr("The output format is the hint of `{type}`.", type=parts["format"]))
        return format_hint(parts)

    def handler_hint(self, site: n.Node) -> str:
        if self.call_state.handler:
            return self._hint_of(self.placed, self.call_state)
        callers: dict[str, list[int]] = {}
        for placed, call, call_state in self.call_states.handlers_of_callers(self.placed, site):
            if hint := self._hint_of(placed, call_state):
                callers.setdefault(hint, []).append(self.module.line_of(placed.offset + call.start))
        return " ".join(
            f"{hint} {self.hole(_when_called_from(sorted(lines)))}" for hint, lines in callers.items()
        )

    def _hint_of(self, placed: Placed, call_state: CallState) -> str:
        handler = call_state.handler
        inside = list(n.statements_in(handler.body)) if handler else []
        retries = [statement for statement in inside if isinstance(statement, n.Retry)]
        if not handler or not retries:
            return ""
        self.sources.append(
            tr("The retry hint comes from the handler on {line}.", line=self.line(placed, handler))
        )
        if retries[-1] not in handler.body:
            return self.hole(tr("the hint that the handler chooses"))
        changes_values = any(isinstance(statement, n.Update) for statement in inside)
        is_simple = not n.blocks_of(summary_of(placed).protected[handler]) and not changes_values
        hint = retries[-1].hint
        return (
            self.text(placed, [hint], call_state.state.values if is_simple else {}, printed) if hint else ""
        )

    def finished(
        self, node: n.Node, prompt: Prompt, second_hint: str, target: Type | None, tag: str, config: Config
    ) -> Preview:
        def system(prompt: Prompt, *later: str) -> str:
            probed = tr("and a request for ANSWER:, if ai.probe_model() found a reasoning model")
            caveats = [*([] if PROBE in self.values else [probed]), *self.call_states.caveats, *later]
            return "\n".join([prompt.system_message, *map(self.hole, caveats)])

        known = [prompt.own_system or "", *(f"- {intent}" for intent in prompt.sent_intents)]
        clues = tuple(piece for text in known for piece in self.clues.get(text, ()))
        # The user message may have a caveat after its text.
        user = next(
            (
                pieces
                for text, pieces in reversed(self.clues.items())
                if text and prompt.user.startswith(text.rstrip())
            ),
            [],
        )
        messages = [
            Message("system", system(prompt), clues),
            Message("user", prompt.user_message, tuple(user)),
        ]
        reply_type = reply_type_of(self.module.view, target)
        if second_hint or (self.call_state.handler and reply_type["name"] != "str"):
            again = replace(prompt, retry_hint=second_hint or prompt.retry_hint)
            messages.append(Message("retry", system(again, FAILURE_HOLE), clues))
        self.sources += [tr("The first line of the system message is built in.")] * (
            prompt.own_system is None
        )
        endpoint = self.values.get(ENDPOINT, tr("the model of ai.set_config"))
        models = (str(endpoint),) if endpoint else models_for(config, role_for(tag, config))
        notes = () if endpoint else system_role_notes(config, role_for(tag, config))
        notes += () if self.call_state.is_reached else (tr("No path leads here."),)
        holes = tuple(
            dict.fromkeys(hole for hole in self.holes if any(hole in message.text for message in messages))
        )
        return Preview(
            self.line(self.placed, node),
            str(target or "str"),
            tuple(messages),
            models,
            holes,
            notes=notes,
            sources=tuple(dict.fromkeys(self.sources)),
            role=None if endpoint else role_for(tag, config),
            repeats=_repeats(self.placed, node),
            intents=tuple(prompt.sent_intents),
            sampled=tuple(dict.fromkeys(self.sampled)),
            schema=constraint_for(schema_of(reply_type), prompt.text),
        )


def _repeats(placed: Placed, site: n.Node) -> str:
    """Describes the loops around a call in its own function."""
    loops: list[str] = []
    for node in placed.nodes_at(site.start):
        if isinstance(node, n.Definition | n.Lambda):
            loops.clear()
        elif isinstance(node, n.For) and node.targets and site.start >= node.subject.end:
            subject = shorten(" ".join(node.subject.span.of(placed.chunk.text).split()), 24)
            loops.append(tr("items of {name}", name=subject))
        elif (isinstance(node, n.For) and not node.targets) or (
            isinstance(node, n.Clause) and node.keyword == "while"
        ):
            loops.append(tr("turns"))
    return joined(" × ", loops)


def _origin(entry: ActiveIntent | UnknownIntents) -> object:
    return entry.source if isinstance(entry, ActiveIntent) else entry


def _place_of(entry: ActiveIntent, line: str) -> str:
    match entry.source:
        case n.Intent(operator="@"):
            return tr("the one-shot intent on {line}", line=line)
        case n.Intent(operator="@!"):
            return tr("the overriding intent on {line}", line=line)
        case n.Intent():
            return tr("the intent on {line}", line=line)
    return tr("the global intent on {line}", line=line)


def _capitalized(label: str) -> str:
    """Changes only the English, so that the label can still be translated."""
    english = ours.Message(label[0].upper() + label[1:])
    vars(english).update(vars(label))
    return english


def _either(options: list[str]) -> str:
    return joined(tr(" or "), options)


def _when_called_from(lines: list[int]) -> str:
    return tr("when called from {lines}", lines=_lines(lines))


def _lines(numbers: list[int]) -> str:
    shown = joined(tr(", "), map(str, numbers[:_MAX_LINES]))
    if len(numbers) > _MAX_LINES:
        return tr("lines {numbers} and {count} more", numbers=shown, count=len(numbers) - _MAX_LINES)
    return tr_plural("line {numbers}", "lines {numbers}", len(numbers), numbers=shown)
