"""Checks a value against a JSON Schema that a user has written.

jsonschema is imported on first use, because it is slow to load.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..messages import joined, tr
from ..text import shorten
from .errors import Path, mismatch, shown
from .numbers import is_exact_integer
from .schemas import Schema, branches_of, choices_in, kinds_in
from .words import choice_for, not_one_of

if TYPE_CHECKING:
    from jsonschema import ValidationError

_NOUNS = {
    "integer": tr("an integer"),
    "number": tr("a number"),
    "string": tr("a string"),
    "boolean": tr("a boolean"),
    "array": tr("an array"),
    "object": tr("an object"),
}


def _normal(value: object, schema: object, root: Schema) -> object:
    """Spells each choice as the schema does, and writes `2.0` as `2` where an integer is wanted."""
    branches = [one for one in branches_of(schema, root) if one.get("type") != "null"]
    branch = branches[0] if len(branches) == 1 else {}
    if isinstance(value, dict):
        known, other = branch.get("properties", {}), branch.get("additionalProperties")
        other = None if "patternProperties" in branch else other
        return {str(key): _normal(item, known.get(key, other), root) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [
            _normal(item, None if "prefixItems" in branch else branch.get("items"), root) for item in value
        ]
    if isinstance(value, str) and (names := choices_in(branch, root)):
        return choice_for(value, dict.fromkeys(names, ())) or value
    is_whole = isinstance(value, float) and is_exact_integer(value) and "integer" in kinds_in(branch, root)
    return int(value) if is_whole and isinstance(value, float) else value


def broken_rules(value: object, rules: Schema) -> list[str]:
    """Describes each rule that the value breaks. The rules hold no further schemas."""
    from jsonschema import Draft202012Validator

    return [_described(error)[1] for error in Draft202012Validator(rules).iter_errors(value)]


def _cause(error: ValidationError) -> ValidationError:
    """Of an `anyOf`, only the branch with the value's own type can say what is wrong inside the value."""
    wrong_type = {
        one.relative_schema_path[0] for one in error.context if one.validator == "type" and not one.path
    }
    inside = [one for one in error.context if one.relative_schema_path[0] not in wrong_type]
    return _cause(inside[0]) if len({one.relative_schema_path[0] for one in inside}) == 1 else error


def _beyond(rule: str, limit: object) -> str | None:
    match rule:
        case "minimum":
            return tr("is below the minimum of {limit}", limit=limit)
        case "maximum":
            return tr("is above the maximum of {limit}", limit=limit)
        case "exclusiveMinimum":
            return tr("is not above {limit}", limit=limit)
        case "exclusiveMaximum":
            return tr("is not below {limit}", limit=limit)
    return None


def _described(error: ValidationError) -> tuple[Path, str]:
    path, rule, limit, value = (
        tuple(error.absolute_path),
        str(error.validator),
        error.validator_value,
        error.instance,
    )
    if rule == "required" and isinstance(limit, list) and isinstance(value, dict):
        return (*path, next(key for key in limit if key not in value)), tr("is missing")
    if rule == "type" and isinstance(limit, str | list):
        names = [limit] if isinstance(limit, str) else limit
        wanted = joined(tr(" or "), (_NOUNS.get(name, name) for name in names))
        return path, tr("is {value}, not {wanted}", value=shown(value), wanted=wanted)
    if rule == "enum" and isinstance(limit, list):
        return path, tr(
            "is {value}, which {problem}", value=shown(value), problem=not_one_of(map(shown, limit))
        )
    if problem := _beyond(rule, limit):
        return path, tr("is {value}, which {problem}", value=shown(value), problem=problem)
    return path, tr("breaks the rule `{rule}`: {message}", rule=rule, message=shorten(error.message, 300))


def checked(value: object, schema: Schema) -> object:
    """Returns the value in the schema's spelling. Raises Unreadable, with the path of the first mismatch."""
    from jsonschema import Draft202012Validator
    from referencing import Registry

    try:
        value = _normal(value, schema, schema)
        # With an empty registry, a `$ref` to a URL is never fetched.
        error = next(Draft202012Validator(schema, registry=Registry()).iter_errors(value), None)
    except (RecursionError, OverflowError):
        raise mismatch((), tr("is too deep or too large to be checked against the schema")) from None
    if error:
        raise mismatch(*_described(_cause(error)))
    return value
