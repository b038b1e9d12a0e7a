"""Reads an answer as the kind of value that a JSON Schema describes. The caller then checks its inside."""

from contextlib import suppress
from functools import partial

from ..fences import unfenced
from ..messages import joined, tr
from ..text import trim
from .decoration import undecorated
from .errors import Unreadable, mismatch, shown
from .json_text import is_json
from .json_values import WRAPPER_KEY, json_in, parsed, unwrapped
from .numbers import read_float, read_int
from .schemas import Schema, branches_of, choices_in, is_wrapped, kinds_in
from .texts import after_marker, program_text
from .words import Choices, is_null, read_bool, read_choice

_SHAPES: dict[str, tuple[type, ...]] = {"array": (list, tuple), "object": (dict,)}


def _string(answer: str, may_be_null: bool) -> str | None:
    text = trim(unfenced(answer))
    with suppress(ValueError, Unreadable):
        if isinstance(value := unwrapped(parsed(text)), str) or (value is None and may_be_null):
            return value
    # As a string, `none` may be the answer itself.
    return None if may_be_null and is_null(text) and undecorated(text) != "none" else program_text(answer)


def _mixed_scalar(answer: str, kinds: set[str]) -> object:
    """Reads an answer to a schema such as `{enum: [1, 2, unknown]}`."""
    for text in (trim(unfenced(answer)), undecorated(answer)):
        with suppress(ValueError):
            return unwrapped(parsed(text))
    if "string" not in kinds:
        raise Unreadable(tr("The reply is not a number, true or false."))
    return program_text(answer)


def _plain(schema: Schema, value: object) -> object:
    """Removes the wrapper `{"value": …}`, unless it may be the wanted object itself."""
    inner, kinds = unwrapped(value), kinds_in(schema)
    if kinds - {"null"} != {"object"}:
        return inner
    if is_wrapped(schema):
        return inner if inner is None or isinstance(inner, dict) else value
    keys = schema.get("properties", {})
    return inner if keys and WRAPPER_KEY not in keys and isinstance(inner, dict) else value


def _may_hold_numbers(schema: Schema) -> bool:
    arrays = (one for one in branches_of(schema, schema) if one.get("type") != "null")
    items = (kinds_in(one.get("items", {}), schema) for one in arrays)
    return any(not kinds or kinds & {"integer", "number"} for kinds in items)


def read_value(answer: str, schema: Schema, request: str = "", choices: Choices | None = None) -> object:
    """`choices` replaces the schema's own, to give them other spellings. Raises Unreadable."""
    every_kind = kinds_in(schema)
    kinds, may_be_null = every_kind - {"null"}, "null" in every_kind
    # A marker inside JSON is data.
    if (marked := after_marker(answer, request)) != answer and not is_json(unfenced(answer)):
        answer = marked
    if choices := choices or dict.fromkeys(choices_in(schema), ()):
        # `null` is JSON's word. `None` may be the name of a choice.
        with suppress(ValueError):
            if may_be_null and unwrapped(parsed(answer)) is None:
                return None
        try:
            return read_choice(answer, choices)
        except Unreadable:
            if may_be_null and is_null(answer):
                return None
            raise
    if kinds == {"string"}:
        return _string(answer, may_be_null)
    if may_be_null and is_null(answer):
        return None
    if kinds == {"boolean"}:
        return read_bool(answer)
    if kinds and kinds <= {"integer", "number"}:
        return read_float(answer) if "number" in kinds else read_int(answer)
    if kinds and not kinds & _SHAPES.keys():
        return _mixed_scalar(answer, kinds)
    shapes = tuple(shape for kind in kinds or _SHAPES for shape in _SHAPES.get(kind, ()))
    value = json_in(answer, shapes, partial(_plain, schema), _may_hold_numbers(schema))
    if (
        kinds
        and kinds <= _SHAPES.keys()
        and not (isinstance(value, shapes) or (value is None and may_be_null))
    ):
        raise mismatch(
            (),
            tr("is {value}, not a JSON {kind}", value=shown(value), kind=joined(tr(" or "), sorted(kinds))),
        )
    return value
