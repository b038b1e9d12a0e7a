"""Finds the mistakes in a JSON Schema that a user has written."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..diagnostics import closest, did_you_mean
from ..messages import tr
from ..text import shorten
from .errors import Path, shown
from .schemas import Schema, branches_of, parts_with_paths, resolved

ANNOTATIONS = ("title", "description", "default", "examples", "$schema", "$comment", "deprecated", "readOnly")
_KEYWORDS = (
    *ANNOTATIONS,
    *("type", "enum", "const", "$ref", "$defs", "definitions", "format"),
    *("anyOf", "oneOf", "allOf", "not", "if", "then", "else"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "pattern"),
    *(
        "items",
        "prefixItems",
        "minItems",
        "maxItems",
        "uniqueItems",
        "contains",
        "minContains",
        "maxContains",
    ),
    *("properties", "required", "additionalProperties", "patternProperties", "propertyNames"),
    *("minProperties", "maxProperties", "dependentRequired", "dependentSchemas"),
    *("unevaluatedItems", "unevaluatedProperties", "$id"),
)
_TYPES = ("object", "array", "string", "integer", "number", "boolean", "null")
_NOT_A_SCHEMA = " is not of type 'object', 'boolean'"
_OTHER_TYPE_NAMES = {"dict": "object", "list": "array", "str": "string", "int": "integer"}
_OTHER_TYPE_NAMES |= {"float": "number", "bool": "boolean"}


class SchemaProblem(NamedTuple):
    path: Path
    message: str
    is_at_key: bool = False
    replacement: str | None = None


def _misspellings(path: Path, part: Schema) -> Iterator[SchemaProblem]:
    for key in (key for key in part if key not in _KEYWORDS and not key.startswith("x-")):
        advice = did_you_mean(key, _KEYWORDS, tr("The keys of an object belong under `properties`."))
        message = tr(
            "`{key}` is not a keyword of JSON Schema, so it would check nothing.{advice}",
            key=shorten(key, 40),
            advice=advice,
        )
        yield SchemaProblem((*path, key), message, True, advice.word)
    if isinstance(kind := part.get("type"), str) and kind not in _TYPES:
        meant = _OTHER_TYPE_NAMES.get(kind) or closest(kind, _TYPES)
        yield SchemaProblem(
            (*path, "type"), tr("`type` must be one of {types}.", types=", ".join(_TYPES)), False, meant
        )


def _bad_values(path: Path, part: Schema, root: Schema) -> Iterator[SchemaProblem]:
    if "$ref" in part and not (
        isinstance(resolved(part["$ref"], root), dict) and any(True for _ in branches_of(part, root))
    ):
        yield SchemaProblem(
            (*path, "$ref"), tr("`$ref` must name another part of this schema, such as `#/$defs/Item`.")
        )
    if "$id" in part and path:
        yield SchemaProblem((*path, "$id"), tr("`$id` may stand only at the top. Remove it."), True)
    if part.get("enum") == []:
        yield SchemaProblem((*path, "enum"), tr("No reply can fit an empty `enum`. List the allowed values."))
    patterns = [
        ("pattern", part.get("pattern", "")),
        *(("patternProperties", one) for one in part.get("patternProperties", ())),
    ]
    for key, pattern in patterns:
        try:
            re.compile(pattern)
        except (re.error, RecursionError, OverflowError) as error:
            yield SchemaProblem(
                (*path, key), tr("This is not a valid regular expression: {error}.", error=error)
            )


def problems_in(schema: Schema) -> list[SchemaProblem]:
    from jsonschema import Draft202012Validator

    parts = list(parts_with_paths(schema))
    if problems := [problem for path, part in parts for problem in _misspellings(path, part)]:
        return problems
    for error in Draft202012Validator(Draft202012Validator.META_SCHEMA).iter_errors(schema):
        path = tuple(error.absolute_path)
        reason = shorten(error.message, 200)
        if reason.endswith(_NOT_A_SCHEMA):
            reason = tr(
                "{value} is not a schema, such as `{{type: string}}`",
                value=reason.removesuffix(_NOT_A_SCHEMA),
            )
        return [
            SchemaProblem(
                path,
                tr(
                    "`{key}` cannot be {value}: {reason}.",
                    key=path[-1] if path else "reply",
                    value=shown(error.instance),
                    reason=reason,
                ),
            )
        ]
    return [problem for path, part in parts for problem in _bad_values(path, part, schema)]
