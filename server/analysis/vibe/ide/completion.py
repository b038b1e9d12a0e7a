"""Completion inside a pipeline's values. Keys and fixed words come from the shape."""

import re

from ...interface import Completion
from ...messages import tr
from ...yaml.cursor import Cursor, complete_from_shape, cursor_in, marked_at
from ...yaml.nodes import Mapping
from ..evaluation.inputs import usable_as_default
from ..evaluation.order import waiting_for
from ..incremental import IncrementalPipeline
from ..operators import OPERATORS
from ..operators.chain import cut_outside_braces
from ..operators.declaration import Operator
from ..syntax.model import Pipeline, Step
from ..syntax.shape import API_ARGS, ARG, CANDIDATE, OFF, PIPELINE, STEP
from ..tags import TAGS
from .descriptions import describe_arg, describe_candidates, describe_name, describe_operator

_OPEN_BRACE = re.compile(r"\{\w*\Z")
_LAST_WORD = re.compile(r"[\w\\]*\Z")
_REPLY_SNIPPETS = {
    "choices": (tr("The step's value is one of these, as it is written here."), "[${1:yes}, ${2:no}]"),
    "list": (tr("The step's value is a JSON array."), "{type: array, items: {type: ${1:string}\\}\\}"),
    "object": (
        tr("The step's value is a JSON object."),
        "{type: object, properties: {${1:name}: {type: ${2:string}\\}\\}, required: [$1]\\}",
    ),
}


def complete(reading: IncrementalPipeline, offset: int) -> list[Completion]:
    marked = reading.edited(marked_at(reading.text, offset))
    cursor = cursor_in(marked.layout, reading.text, offset, PIPELINE)
    if cursor is None:
        return []
    place, pipeline = cursor.place, marked.pipeline
    step = next((step for step in pipeline.steps if step.node in place.parents), None)
    key = place.key
    if place.is_key and place.owner is API_ARGS:
        return _arg_keys(cursor, pipeline)
    if not place.is_key:
        if place.owner in (CANDIDATE, OFF) and key == "data":
            return [_as_value(cursor, pipeline, name) for name in _readable_names(pipeline, step)]
        if place.owner in (CANDIDATE, OFF) and key in ("mods", "when", "fail"):
            return _in_chain(cursor, pipeline, step, is_guard=key != "mods")
        if place.owner is PIPELINE and key == "exit_when":
            return _in_chain(cursor, pipeline, None, is_guard=True)
        if place.owner is STEP and key in ("action", "system", "save") and step:
            return _placeholders(cursor, step)
        if place.owner is STEP and key == "reply":
            return [*complete_from_shape(cursor), *_reply_snippets(cursor)]
        if place.owner is CANDIDATE and key == "name" and step:
            missing = dict.fromkeys(placeholder.name for placeholder in step.undeclared)
            return [cursor.offer(name, "variable", tr("Used in this step's template.")) for name in missing]
        if place.owner is ARG and key == "default":
            return _defaults(cursor, pipeline, place.parents[-1])
    return complete_from_shape(cursor)


def _reply_snippets(cursor: Cursor) -> list[Completion]:
    word = cursor.word(len(cursor.typed))
    return [
        Completion(label, "snippet", word, "", documentation, snippet=cursor.spaced(word, snippet))
        for label, (documentation, snippet) in _REPLY_SNIPPETS.items()
    ]


def _as_value(cursor: Cursor, pipeline: Pipeline, name: str) -> Completion:
    return cursor.offer(name, "variable", describe_name(pipeline, name) or "", _kind_of_name(pipeline, name))


def _kind_of_name(pipeline: Pipeline, name: str) -> str:
    if name in pipeline.steps_by_name:
        return tr("step ({run})", run=pipeline.steps_by_name[name].run)
    return tr("arg" if name in pipeline.args_by_name else "tag")


def _readable_names(pipeline: Pipeline, step: Step | None) -> list[str]:
    """Returns the names that the step can read.

    The step itself and the steps that wait for it are left out, because they would make a cycle.
    """
    waiting = {one.name for one in waiting_for(pipeline, step)} if step else set()
    names = [*pipeline.steps_by_name][::-1] + [*pipeline.args_by_name][::-1] + [*TAGS]
    return [name for name in names if name and name not in waiting]


def _arg_keys(cursor: Cursor, pipeline: Pipeline) -> list[Completion]:
    present = cursor.place.parents[-1].names
    word = cursor.word()
    colon = "" if cursor.text.startswith(":", word.end) else ": "
    return [
        Completion(name, "key", word, f"{name}{colon}", describe_arg(arg))
        for name, arg in pipeline.args_by_name.items()
        if name and name not in present
    ]


def _defaults(cursor: Cursor, pipeline: Pipeline, node: Mapping) -> list[Completion]:
    names = [name for arg in pipeline.args if arg.node is node for name in usable_as_default(pipeline, arg)]
    if _OPEN_BRACE.search(cursor.typed):
        return [_in_braces(cursor, name, describe_name(pipeline, name) or "") for name in names]
    return [_as_value(cursor, pipeline, name) for name in names]


def _in_braces(cursor: Cursor, name: str, documentation: str) -> Completion:
    word = cursor.word()
    closer = "" if cursor.text.startswith("}", word.end) else "}"
    return Completion(name, "variable", word, name + closer, documentation)


def _placeholders(cursor: Cursor, step: Step) -> list[Completion]:
    opener = _OPEN_BRACE.search(cursor.typed[-200:])
    if opener is None or (step.is_model and cursor.typed.endswith("{" + opener[0])):
        return []
    names = dict.fromkeys(candidate.name.value for candidate in step.candidates if candidate.name.value)
    return [
        _in_braces(
            cursor,
            name,
            describe_candidates([other for other in step.candidates if other.name.value == name]),
        )
        for name in names
    ]


def _in_chain(cursor: Cursor, pipeline: Pipeline, step: Step | None, is_guard: bool) -> list[Completion]:
    typed = cursor.typed
    if _OPEN_BRACE.search(typed):
        names = _readable_names(pipeline, step)
        return [_in_braces(cursor, name, describe_name(pipeline, name) or "") for name in names]
    stage = cut_outside_braces(typed, "|")[-1].of(typed)
    name, *parts = [span.of(stage).strip() for span in cut_outside_braces(stage, ":")]
    if not parts:
        operators = [
            operator for operator in OPERATORS.values() if operator.kind == "inspect" or not is_guard
        ]
        # In `mods` the inspect operators are allowed but rarely meant, so they come last.
        operators.sort(key=lambda operator: operator.kind == "inspect")
        return [_operator(cursor, operator) for operator in operators]
    if name not in OPERATORS:
        return []
    last_word = _LAST_WORD.search(parts[-1])
    word = cursor.word(len(last_word[0]) if last_word else 0)
    choices = _argument_words(OPERATORS[name], parts[:-1])
    return [Completion(choice, "value", word, choice, meaning) for choice, meaning in choices.items()]


def _argument_words(operator: Operator, before: list[str]) -> dict[str, str]:
    words = {} if before else {f"{prefix}:": meaning for prefix, meaning in operator.prefixes.items()}
    position = len(before) - bool(before and before[0] in operator.prefixes)
    if position < len(operator.parameters):
        return words | dict(operator.parameters[position].choices)
    has_room = operator.suffix and position == len(operator.parameters)
    return dict([operator.suffix]) if operator.suffix and has_room else {}


def _operator(cursor: Cursor, operator: Operator) -> Completion:
    word = cursor.word()
    needed = [parameter for parameter in operator.parameters if parameter.default is None]
    stops = [
        f":${{{number}|{','.join(parameter.choices)}|}}"
        if parameter.choices
        else f":${{{number}:{parameter.name}}}"
        for number, parameter in enumerate(needed, 1)
    ]
    text = cursor.spaced(word, operator.name)
    snippet = text + "".join(stops) if stops and not cursor.text.startswith(":", word.end) else None
    return Completion(
        operator.name, "function", word, text, describe_operator(operator), operator.usage, snippet
    )
