"""What a step would send or run, in a form that every language and front end shares."""

from dataclasses import dataclass, field
from textwrap import indent
from typing import Literal

from .config.model import Config
from .config.providers import PROVIDERS
from .markdown import code, fenced, paragraphs, sentence
from .messages import english, joined, localized, tr
from .pieces import Piece
from .replies.json_text import compact
from .replies.schemas import Schema
from .text import counted, shorten
from .totals import Totals

HOVER_LIMIT = 50_000
_ACTION_LIMIT = 5_000
_LANGUAGES = {"command": "sh", "schema": "json"}
_TITLES = {
    "system": tr("system"),
    "user": tr("user"),
    "retry": tr("system, on a second attempt"),
    "command": tr("command"),
    "value": tr("value"),
}


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "retry", "schema", "command", "value"]
    text: str
    clues: tuple[Piece, ...] = field(default=(), compare=False)
    """The pieces that the message is known to hold, in order."""

    @property
    def title(self) -> str:
        return _TITLES.get(self.role, self.role)


@dataclass(frozen=True)
class Preview:
    """One request, command or value. A step with `each` has one for every item that is known."""

    step: str
    run: str
    """A pipeline's model role, `cmd` or `value`; in a program, the type that the reply is parsed as."""
    messages: tuple[Message, ...] = ()
    """It is empty if the step is off or would fail. A note then says so."""
    models: tuple[str, ...] = ()
    holes: tuple[str, ...] = ()
    """The marks in the messages that stand for what only a run can know."""
    images: int = 0
    item: int = 1
    items: int | None = 1
    """It is None if only a run can count the items."""
    notes: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    """Where each piece of the messages comes from."""
    role: str | None = None
    """The role whose nodes get the request. It is None if the request does not go to the config's nodes."""
    repeats: str = ""
    """Names the items that it is repeated for, if only a run can count them."""
    intents: tuple[str, ...] = ()
    sampled: tuple[str, ...] = field(default=(), compare=False)
    """The names whose samples would go into it."""
    schema: Schema | None = field(default=None, hash=False)
    """A node that can enforce a JSON Schema is sent this one."""
    temperature: float | None = None
    """It replaces the node's."""

    @property
    def shown_messages(self) -> tuple[Message, ...]:
        """The messages, and the schema as one more."""
        return (*self.messages, *([] if self.schema is None else [Message("schema", compact(self.schema))]))

    @property
    def position(self) -> str:
        if self.items is None:
            return tr("once per item")
        return tr("item {item:,} of {items:,}", item=self.item, items=self.items) if self.items > 1 else ""


@dataclass(frozen=True)
class PlannedStep:
    name: str
    run: str
    actions: tuple[str, ...]


@dataclass(frozen=True)
class Plan:
    steps: tuple[PlannedStep, ...]
    """The steps in the order in which they run. In a program, the model calls in source order."""
    results: tuple[str, ...]
    """The first of these steps that is not off gives the result."""
    totals: Totals

    @property
    def ending(self) -> str:
        results = joined(tr(", or if that is off, of "), self.results)
        return results and tr("The result is that of {results}.", results=results)


def models_for(config: Config, role: str) -> tuple[str, ...]:
    """Returns only names, because a host's URL may hold a secret."""
    return tuple(dict.fromkeys(f"{node.model} ({node.provider})" for node in config.nodes_for(role)))


def system_role_notes(config: Config, role: str) -> tuple[str, ...]:
    """Returns a note for each provider of the role that does not get the messages as a preview shows them."""
    providers = dict.fromkeys(node.provider for node in config.nodes_for(role))
    return tuple(
        tr("`{name}` has no system role, so it gets the system message as a first user message.", name=name)
        for name in providers
        if name in PROVIDERS and not PROVIDERS[name].has_system_role
    )


def as_markdown(preview: Preview) -> str:
    heading = [code(preview.step), code(preview.run), *map(code, preview.models), preview.position]
    parts = [joined(" · ", filter(None, heading))]
    for message in preview.shown_messages:
        parts.append(f"**{localized(message.title).capitalize()}**")
        parts.append(fenced(message.text[:HOVER_LIMIT], _LANGUAGES.get(message.role, "text")))
        if len(message.text) > HOVER_LIMIT:
            rest = counted(len(message.text) - HOVER_LIMIT, "more character")
            parts.append(tr("{rest} follow; `intently preview` prints them all.", rest=rest))
    sources = "\n".join(f"- {sentence(source)}" for source in preview.sources)
    return paragraphs(*parts, sources, *map(sentence, preview.notes))


def plan_as_markdown(plan: Plan) -> str:
    lines = []
    for number, step in enumerate(plan.steps, 1):
        actions = (f"    - {sentence(shorten(localized(action), _ACTION_LIMIT))}" for action in step.actions)
        lines += [f"{number}. {code(step.name)} · {code(step.run)}", *actions]
    totals = "\n".join(f"- {sentence(line)}" for line in plan.totals.lines)
    return paragraphs(tr("**Plan**"), "\n".join(lines), sentence(plan.ending), tr("**Totals**"), totals)


def messages_as_text(preview: Preview) -> str:
    sent = [message for message in preview.messages if message.role != "retry" and message.text]
    return "\n\n".join(f"[{one.role}]\n{one.text}" if len(sent) > 1 else one.text for one in sent)


def _as_text(preview: Preview) -> str:
    images = counted(preview.images, "image") if preview.images else ""
    heading = [preview.step, preview.run, *preview.models, preview.position, images]
    lines = ["=== " + joined(" · ", filter(None, heading))]
    lines += [tr("({note})", note=note) for note in preview.notes] if preview.item == 1 else []
    for message in preview.shown_messages:
        lines += ["--- " + message.title, english(message.text).removesuffix("\n")]
    lines += [tr("--- sources"), *("- " + source for source in preview.sources)] if preview.sources else []
    return "\n".join(map(localized, lines)) + "\n"


def _plan_as_text(plan: Plan) -> str:
    lines = [tr("=== plan")]
    for number, step in enumerate(plan.steps, 1):
        actions = (indent(localized(action), "   ") for action in step.actions)
        lines += [f"{number}. " + joined(" · ", (step.name, step.run)), *actions]
    lines += [*filter(None, [plan.ending]), tr("--- totals"), *plan.totals.lines, ""]
    return "\n".join(map(localized, lines))


def as_text(plan: Plan | None, previews: list[Preview]) -> str:
    """The text is only ever shown, so our words in it are in the user's language."""
    return "\n".join([*([_plan_as_text(plan)] if plan else []), *map(_as_text, previews)])
