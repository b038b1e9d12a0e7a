"""What we need to know of a JSON Schema without a validator, and the forms in which providers take one."""

from collections.abc import Callable, Iterator
from typing import Any

from .errors import Path
from .json_values import WRAPPER_KEY

Schema = dict[str, Any]

_KINDS = {bool: "boolean", int: "integer", float: "number", str: "string", list: "array", dict: "object"}
_BY_NAME = ("properties", "patternProperties", "$defs", "definitions", "dependentSchemas")
_ONE: tuple[str, ...] = (
    "items",
    "additionalProperties",
    "contains",
    "not",
    "if",
    "then",
    "else",
    "propertyNames",
)
_ONE += ("unevaluatedItems", "unevaluatedProperties")
_LISTED = ("anyOf", "oneOf", "allOf", "prefixItems")


def resolved(reference: str, root: Schema) -> object:
    """Follows a `$ref` such as `#/$defs/Item`. Returns None if it leads nowhere."""
    found: object = root if reference == "#" or reference.startswith("#/") else None
    for part in reference.split("/")[1:]:
        found = found.get(part.replace("~1", "/").replace("~0", "~")) if isinstance(found, dict) else None
    return found


def branches_of(schema: object, root: Schema, seen: frozenset[str] = frozenset()) -> Iterator[Schema]:
    """Yields the alternatives of a schema, through `$ref`, `anyOf` and `oneOf`."""
    if not isinstance(schema, dict):
        yield {}
    elif "$ref" in schema:
        if (reference := schema["$ref"]) not in seen:
            yield from branches_of(resolved(reference, root), root, seen | {reference})
    elif "type" not in schema and (options := schema.get("anyOf") or schema.get("oneOf")):
        for option in options:
            yield from branches_of(option, root, seen)
    else:
        yield schema


def _values_in(branch: Schema) -> list[object] | None:
    return [branch["const"]] if "const" in branch else branch.get("enum")


def _kinds_of(branch: Schema) -> set[str]:
    if (values := _values_in(branch)) is not None:
        return {_KINDS.get(type(value), "null") for value in values}
    implied = "object" if "properties" in branch else "array" if "items" in branch else []
    named = branch.get("type", implied)
    return {named} if isinstance(named, str) else set(named)


def kinds_in(schema: Schema, root: Schema | None = None) -> set[str]:
    """Returns JSON's names for the types that the schema allows. It is empty if the schema does not say."""
    kinds = [_kinds_of(branch) for branch in branches_of(schema, root or schema)]
    return set().union(*kinds) if all(kinds) else set()


def choices_in(schema: Schema, root: Schema | None = None) -> list[str]:
    """Returns the schema's words, if it allows nothing else but null."""
    branches = [one for one in branches_of(schema, root or schema) if _kinds_of(one) != {"null"}]
    listed = [_values_in(branch) or [0] for branch in branches]
    values = [value for values in listed for value in values if value is not None]
    words = [value for value in values if isinstance(value, str)]
    return words if len(words) == len(values) else []


def plain_choices(schema: Schema) -> list[str]:
    """Returns the schema's words, if it is only a list of words. The model is then asked for a bare word."""
    return choices_in(schema) if schema.keys() <= {"type", "enum"} and kinds_in(schema) == {"string"} else []


def mapped(schema: Schema, change: Callable[[Schema], Schema]) -> Schema:
    """Returns a copy in which `change` has been applied to the schema and to each schema inside it."""

    def inner(part: object) -> object:
        return mapped(part, change) if isinstance(part, dict) else part

    copy = dict(schema)
    for key, part in schema.items():
        if key in _BY_NAME and isinstance(part, dict):
            copy[key] = {name: inner(one) for name, one in part.items()}
        elif key in _LISTED and isinstance(part, list):
            copy[key] = list(map(inner, part))
        elif key in _ONE:
            copy[key] = inner(part)
    return change(copy)


def parts_with_paths(schema: object, path: Path = ()) -> Iterator[tuple[Path, Schema]]:
    """Yields the schema and each schema inside it."""
    if not isinstance(schema, dict):
        return
    yield path, schema
    for key, part in schema.items():
        if key in _BY_NAME and isinstance(part, dict):
            yield from (one for name in part for one in parts_with_paths(part[name], (*path, key, name)))
        elif key in _LISTED and isinstance(part, list):
            yield from (
                one for at, item in enumerate(part) for one in parts_with_paths(item, (*path, key, at))
            )
        elif key in _ONE:
            yield from parts_with_paths(part, (*path, key))


def is_wrapped(schema: Schema) -> bool:
    """Says whether a provider that needs an object gets this schema inside one."""
    return kinds_in(schema) != {"object"}


def _closed(part: Schema) -> Schema:
    return {"additionalProperties": False, **part} if "properties" in part else part


def as_object(schema: Schema) -> Schema:
    """Returns the schema for a provider that needs an object at the top, and objects with no further keys."""

    def moved(part: Schema) -> Schema:
        reference = part.get("$ref", "")
        is_to_root = reference.startswith("#") and not reference.startswith(("#/$defs/", "#/definitions/"))
        return part | {"$ref": f"#/properties/{WRAPPER_KEY}{reference[1:]}"} if is_to_root else part

    if not is_wrapped(schema):
        return mapped(schema, _closed)
    inner = mapped(schema, moved)
    shared: Schema = {key: inner.pop(key) for key in ("$defs", "definitions") if key in inner}
    outer: Schema = {
        "type": "object",
        "properties": {WRAPPER_KEY: inner},
        "required": [WRAPPER_KEY],
        **shared,
    }
    return mapped(outer, _closed)


def is_strict(schema: Schema) -> bool:
    """Says whether OpenAI's strict mode takes the schema: each part has a type, and each key is required."""

    def fits(part: Schema) -> bool:
        if "object" in _kinds_of(part):
            is_closed = part.get("additionalProperties") is False
            return is_closed and set(part.get("required", ())) == set(part.get("properties", ()))
        return bool(part.keys() & {"type", "anyOf", "$ref"}) and not part.keys() & {
            "oneOf",
            "allOf",
            "not",
            "prefixItems",
        }

    return all(fits(part) for _, part in parts_with_paths(schema))
