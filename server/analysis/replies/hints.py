"""The sentences that tell a model which form its reply must have, and what was wrong with its last one."""

from collections.abc import Iterable

from ..messages import tr
from ..text import shorten
from .json_text import compact
from .schemas import Schema, kinds_in, plain_choices
from .texts import MARKER

FAILURE_HOLE = tr("the last reply, and what was wrong with it")
"""A preview shows this in place of the failure note."""
_SHOWN_REPLY_CHARACTERS = 2000
_FAILURE_LEAD = "Your last reply was:\n"
_PLAIN = {
    "integer": "an integer",
    "number": "a number",
    "boolean": "true or false",
    "array": "a JSON array",
    "object": "a JSON object",
}


def plain_hint(kind: str) -> str:
    """`kind` is JSON's name for a type."""
    return f"Reply with {_PLAIN[kind]} and nothing else."


def choice_hint(names: Iterable[str]) -> str:
    """A small model tells the names apart much better if each has its own line."""
    listed = "".join(f"\n- {name}" for name in names)
    return f"Choose the name that fits best. Reply with exactly one of these names and nothing else:{listed}"


def hint_for(schema: Schema) -> str:
    kinds = kinds_in(schema)
    kind = next(iter(kinds)) if len(kinds) == 1 else ""
    if names := plain_choices(schema):
        return choice_hint(names)
    if schema.keys() == {"type"} and kind in _PLAIN:
        return plain_hint(kind)
    wanted = _PLAIN[kind] if kind in ("array", "object") else "one JSON value"
    return f"Reply with {wanted} and nothing else. It must fit this JSON Schema: {compact(schema)}"


def constraint_for(schema: Schema | None, request: str) -> Schema | None:
    """Returns the schema to enforce.

    A model that is asked to reason before `ANSWER:` must be free to do so.
    """
    return None if MARKER in request else schema


def is_further_attempt(system: str) -> bool:
    return _FAILURE_LEAD in system


def failure_note(reply: str, fault: str) -> str:
    """Ends the system message of a further attempt."""
    return (
        f"{_FAILURE_LEAD}{shorten(reply, _SHOWN_REPLY_CHARACTERS)}\n"
        f"It could not be used. {fault} Reply again, and correct that."
    )
