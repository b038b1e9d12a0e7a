"""Evaluates a pipeline without any effect. A value that only a run can know becomes a hole."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice

from ...config.model import Config
from ...errors import IntentlyError
from ...messages import localized, tr
from ...pieces import Piece
from ...prompts import Message, Preview, models_for, system_role_notes
from ...replies.hints import FAILURE_HOLE
from ...samples import Skip
from ...text import quoted, shorten
from ...yaml.nodes import Scalar
from ..regex import compile_regex
from ..syntax.model import Arg, Candidate, Pipeline, Step
from ..syntax.template import Template
from ..tags import QUERY_TAGS, TAGS
from ..values import MAX_CHARACTERS, StepError, Unknown, Value, as_text
from .assembly import Item, Items
from .candidates import (
    Evaluation,
    OperatorRequest,
    Outcome,
    Read,
    T,
    is_off,
    passes_when,
    value_after,
    winners,
)
from .inputs import default_tag, first_line, truth
from .numbering import Numbering
from .order import run_order
from .prompts import StepPrompt
from .saving import save_paths
from .skipping import skipped_steps

MAX_EVALUATED_ITEMS = 200_000
MAX_COSTED_ITEMS = 2_000
MAX_EVALUATED_CHARACTERS = 5_000_000
_NOT_SENT: dict[Skip, str] = {
    "sample": tr("It will not be sent, because its sample replaces it."),
    "unneeded": tr("It will not be sent, because samples replace all the steps that need it."),
}
_NOT_RUN: dict[Skip, str] = {
    "sample": tr("It will not be run, because its sample replaces it."),
    "unneeded": tr("It will not be run, because samples replace all the steps that need it."),
}


@dataclass(frozen=True)
class Knowledge:
    """The information that a preview may use."""

    config: Config
    facts: Mapping[str, Outcome]
    """Tags whose values are known."""
    query: str | None = None
    look: Callable[[OperatorRequest, Step], Value | None] = lambda request, step: None
    """Gives the result of an effect that only reads, or None if the result is not known."""
    is_in_editor: bool = False
    """If True, the holes are named after the editor's input."""
    uses_defaults: bool = True
    results: Mapping[str, str] = field(default_factory=dict)
    """Sample results, by step name."""
    is_sampled: bool = False
    limit: int | None = None
    """The most items that a step runs."""


@dataclass
class _Evaluated:
    value: Outcome
    items: Items | None = None
    notes: list[str] = field(default_factory=list)
    failure: str | None = None
    """The error message, if the step would fail."""
    is_off: bool = False


def _clues(written: Scalar, template: Template, key: str, items: Items) -> tuple[Piece, ...]:
    texts, sources = items.placed(0), {winner.name: winner.candidate for winner in items.winners}

    def value(name: str) -> Piece:
        data = candidate.data if (candidate := sources[name]) else None
        if data is None:
            return Piece(texts[name], "value", name)
        return Piece(
            texts[name],
            "value",
            tr("{name}, from {data}", name=name, data=shorten(data.value, 40)),
            data.span_of(),
        )

    return tuple(
        Piece(part, "literal", key, written.span) if isinstance(part, str) else value(part.name)
        for part in template.parts
    )


class Previewer:
    def __init__(self, pipeline: Pipeline, knowledge: Knowledge) -> None:
        self._pipeline = pipeline
        self._knowledge = knowledge
        self._steps: dict[Step, _Evaluated] = {}
        self._numberings: dict[str, Numbering] = {}
        self._defaults_used: dict[str, dict[str, None]] = {}
        self._characters_left = MAX_EVALUATED_CHARACTERS if knowledge.is_in_editor else MAX_CHARACTERS
        self._order = iter(run_order(pipeline))
        self._skipped = skipped_steps(pipeline, knowledge.results)

    def previews(self, step: Step, limit: int | None = None) -> list[Preview]:
        evaluated = self._evaluated(step)
        if evaluated.failure is not None and self._knowledge.is_in_editor and self._defaults_used[step.name]:
            # The user is expected to give the args, so the step is shown as it would be with them.
            open_args = Previewer(self._pipeline, replace(self._knowledge, uses_defaults=False))
            note = tr("With the args' defaults it would fail. {failure}", failure=evaluated.failure)
            return [replace(shown, notes=(*shown.notes, note)) for shown in open_args.previews(step, limit)]
        notes = [*evaluated.notes, *self._notes(step)]
        if skip := self._skipped.get(step):
            notes.insert(0, (_NOT_SENT if step.is_model else _NOT_RUN)[skip])
        models = models_for(self._knowledge.config, step.run) if step.is_model else ()
        role = step.run if step.is_model else None
        blank = Preview(step.name, step.run, models=models, notes=tuple(notes), role=role)
        if evaluated.items is None:
            return [blank]
        if not evaluated.items.count:
            return [replace(blank, notes=(*notes, tr("Its list has no items, so it runs nothing.")))]
        count = evaluated.items.count if evaluated.items.is_count_known else None
        try:
            items = list(islice(evaluated.items, limit))
            if step.save and evaluated.items.count <= MAX_EVALUATED_ITEMS:
                save_paths(step.save[1], evaluated.items)
        except StepError as error:
            return [replace(blank, notes=(tr("It would fail. {error}", error=error),))]
        return [
            replace(
                self._filled(blank, step, item, evaluated.items if number == 1 else None),
                images=len(item.images),
                item=number,
                items=count,
                repeats=evaluated.items.repeats if count is None else "",
            )
            for number, item in enumerate(items, 1)
        ]

    def value_after(self, step: Step, candidate: Candidate, stages: int) -> Outcome:
        self._evaluated(step)
        try:
            return self._drive(step, value_after(candidate, stages))
        except IntentlyError as error:
            return Unknown.named(tr("it would fail: {error}", error=error))

    def passes(self, step: Step, candidate: Candidate) -> bool | None:
        self._evaluated(step)
        try:
            return self._drive(step, passes_when(candidate))
        except IntentlyError:
            return None

    def adopt(self, results: Mapping[Step, Value], numberings: Mapping[str, Numbering]) -> None:
        """Takes the results of the steps that a run has finished, instead of evaluating those steps."""
        self._steps |= {step: _Evaluated(value) for step, value in results.items()}
        self._numberings |= numberings

    def sure_items(self, step: Step) -> Items | None:
        """Returns the items, or None unless the step is sure to run."""
        evaluated = self._evaluated(step)
        return None if evaluated.notes else evaluated.items

    def saved_paths(self, step: Step, limit: int) -> list[str]:
        """Returns the first paths that the step saves, with holes for the unknown values."""
        items = self._evaluated(step).items
        if step.save is None or items is None:
            return []
        paths = (items.filled(step.save[1], index) for index in range(min(items.count, limit)))
        return [path.text if isinstance(path, Unknown) else path for path in paths]

    def item_count(self, step: Step) -> int | None:
        """Returns the number of items, or None unless the step is sure to run and all items are known."""
        items = self.sure_items(step)
        return items.count if items and items.is_count_known else None

    def is_left_out(self, step: Step) -> bool:
        """Tells whether it is sure that the step does not run."""
        return step in self._skipped or self._evaluated(step).is_off

    def _filled(self, blank: Preview, step: Step, item: Item, clued: Items | None) -> Preview:
        """`clued` is given for the first item, whose pieces the live preview shows."""
        clues = _clues(step.action, step.template, "action", clued) if clued else ()
        if not step.is_model:
            message = Message("command" if step.run == "cmd" else "value", item.text, clues)
            return replace(blank, messages=(message,), holes=item.holes)
        prompt, holes = StepPrompt.of(step, item, self._knowledge.config.system), item.holes
        system_clues = (Piece(prompt.own_system, "config", tr("the config's `system`")),) * (not step.system)
        system_clues += _clues(*step.system, "system", clued) if step.system and clued else ()
        messages = [Message("system", prompt.system(), system_clues), Message("user", item.text, clues)]
        if step.attempts > 1:
            holes += (f"‹{localized(FAILURE_HOLE)}›",)
            messages.append(Message("retry", prompt.system(holes[-1]), system_clues))
        return replace(
            blank,
            messages=tuple(messages),
            holes=holes,
            schema=prompt.constraint,
            temperature=step.temperature,
        )

    def _notes(self, step: Step) -> list[str]:
        config = self._knowledge.config
        notes = [tr("`{name}` has its default.", name=name) for name in self._defaults_used[step.name]]
        notes += [tr("Sample input fills it in.")] if self._knowledge.is_sampled else []
        if step.run == "vision":
            notes.append(tr("Base64 images are taken out of the text and attached."))
        if step.is_model and not config.nodes:
            notes.append(
                tr(
                    "No model is configured, so a run picks a running Ollama, a model of VS Code if it runs "
                    "there, or else the built-in model."
                )
            )
        elif step.is_model and not config.has_role(step.run) and any(node.role for node in config.nodes):
            notes.append(tr("No node has the role `{role}`, so all nodes share the work.", role=step.run))
        notes += system_role_notes(config, step.run) if step.is_model else ()
        if step.ask:
            notes.append(tr("It asks first."))
        if step.skips_failures:
            notes.append(tr("An item that fails is skipped."))
        if paths := self.saved_paths(step, 2):
            notes.append(
                tr(
                    "The first output is saved as `{path}`."
                    if len(paths) > 1
                    else "The output is saved as `{path}`.",
                    path=shorten(paths[0], 200),
                )
            )
        return notes

    def _evaluated(self, wanted: Step) -> _Evaluated:
        # This is a loop in run order, because recursion would overflow the stack on a long chain of steps.
        while wanted not in self._steps:
            step = next(self._order, wanted)
            if step not in self._steps:
                self._defaults_used[step.name] = {}
                self._steps[step] = self._evaluate(step)
        return self._steps[wanted]

    def _evaluate(self, step: Step) -> _Evaluated:
        try:
            off = self._drive(step, is_off(step))
            condition = (
                tr(
                    "`{guard}` passes on `{tag}`",
                    guard=step.off.when.scalar.value,
                    tag=step.off.data.value,
                )
                if step.off
                else ""
            )
            if off:
                return _Evaluated(
                    "",
                    self._items_if_it_were_on(step),
                    [tr("It is off, as {condition}.", condition=condition)],
                    is_off=True,
                )
            items = self._items(step)
            if off is None:
                hole = Unknown.named(tr("{name}, or nothing if that is off", name=step.name))
                return _Evaluated(hole, items, [tr("It is skipped if {condition}.", condition=condition)])
            return _Evaluated(self._result(step, items), items)
        except IntentlyError as error:
            return _Evaluated(
                Unknown.named(step.name),
                notes=[tr("It would fail. {error}", error=error)],
                failure=str(error),
            )

    def _items(self, step: Step) -> Items:
        return Items(step, self._drive(step, winners(step)), self._numberings, self._knowledge.limit)

    def _items_if_it_were_on(self, step: Step) -> Items | None:
        """Returns the items that a step would have if it were not off.

        In an editor, the author still wants to see them. A list of a run's requests must not include them.
        """
        try:
            return self._items(step) if self._knowledge.is_in_editor else None
        except StepError:
            return None

    def _result(self, step: Step, items: Items) -> Outcome:
        if not items.count:
            self._numberings |= items.numbering_without(())
            return items.merge([])
        if step.run == "cmd":
            return Unknown.named(tr("output of {name}", name=step.name))
        if step.run != "value":
            is_one = items.count == 1 and items.is_count_known
            return Unknown.named(tr("reply of {name}" if is_one else "replies of {name}", name=step.name))
        # A few steps that each double their input must not use all memory during a hover.
        self._characters_left -= items.total_size
        if items.count > MAX_EVALUATED_ITEMS or self._characters_left < 0:
            return Unknown.named(tr("{name}, too large to show", name=step.name))
        value = items.as_value()
        if isinstance(value, Unknown):
            may_skip = step.reg and step.skips_failures
            return Unknown.named(step.name) if may_skip else value
        failed = set()
        if step.reg:
            matches = compile_regex(step.reg.value)
            failed = {index for index, item in enumerate(items) if not matches(item.text)}
        if failed and (not step.skips_failures or len(failed) == items.count):
            raise StepError(tr("{value} does not match `reg`.", value=quoted(items.item(min(failed)).text)))
        self._numberings |= items.numbering_without(failed)
        return items.as_value(failed) if failed else value

    def _drive(self, step: Step, evaluation: Evaluation[T]) -> T:
        answer: Outcome | None = None
        try:
            while True:
                need = evaluation.send(answer)
                answer = (
                    self._tag(need.tag, step) if isinstance(need, Read) else self._knowledge.look(need, step)
                )
        except StopIteration as stop:
            result: T = stop.value
            return result

    def _tag(self, name: str, reader: Step) -> Outcome:
        pipeline = self._pipeline
        if name in self._knowledge.results:
            return self._knowledge.results[name]
        if step := pipeline.steps_by_name.get(name):
            self._defaults_used[reader.name] |= (
                self._defaults_used.get(name, {}) if step.run == "value" else {}
            )
            return self._steps[step].value if step in self._steps else Unknown.named(name)
        if name in self._knowledge.facts:
            return self._knowledge.facts[name]
        if arg := pipeline.args_by_name.get(name):
            return self._arg(arg, reader)
        return self._query(name) if name in QUERY_TAGS or name == "query" else Unknown.named(name)

    def _arg(self, arg: Arg, reader: Step) -> Outcome:
        name = arg.name.value
        supplied = TAGS.get(self._pipeline.editor_args.get(name, ""))
        if self._knowledge.is_in_editor and supplied and supplied.from_editor:
            return Unknown.named(supplied.from_editor if arg.kind != "bool" else name)
        is_asked = self._knowledge.is_in_editor and arg.is_remembered
        if is_asked or not self._knowledge.uses_defaults or (arg.default is None and arg.kind != "bool"):
            return Unknown.named(name)
        self._defaults_used[reader.name][name] = None
        tag = default_tag(self._pipeline, arg)
        value = self._tag(tag, reader) if tag else arg.default or ""
        return truth(as_text(value)) if arg.kind == "bool" and not isinstance(value, Unknown) else value

    def _query(self, name: str) -> Outcome:
        query = self._knowledge.query
        is_whole_query = name in ("query", "query_raw", "query_prompt")
        if query is not None and (is_whole_query or name == "query_line"):
            return query if is_whole_query else first_line(query)
        supplied = TAGS.get(self._pipeline.editor_input or "")
        if self._knowledge.is_in_editor and supplied and supplied.from_editor:
            if is_whole_query or name == supplied.name:
                return Unknown.named(supplied.from_editor)
            if not TAGS[name].reads_clipboard:
                return Unknown.named(
                    tr("{name} of the {from_editor}", name=name, from_editor=supplied.from_editor)
                )
        return Unknown.named(tr("query") if is_whole_query else name)
