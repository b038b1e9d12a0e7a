"""The common keywords of a JSON Schema under `reply`, for completion and hover."""

from ...yaml.shapes import Anything, Field, Flag, Number, Record, Text

_TYPES = {
    "object": "Named values. List them under `properties`.",
    "array": "A list. Describe its items under `items`.",
    "string": "Text.",
    "integer": "A whole number.",
    "number": "Any number.",
    "boolean": "`true` or `false`.",
}
_WORDS = Anything("a list", {})

SCHEMA: Record = Record(
    "schema",
    (
        Field("type", Text(_TYPES), "The kind of the value.", "type: string"),
        Field("description", Text(), "Tells the model what the value means."),
        Field("enum", _WORDS, "The only values that are allowed.", "enum: [low, high]"),
        Field(
            "properties",
            Anything("schemas by name", {}, lambda: SCHEMA, is_by_name=True),
            "The keys of an object, each with its own schema.",
            "properties: {name: {type: string}}",
        ),
        Field("required", _WORDS, "The keys that an object must have.", "required: [name]"),
        Field("additionalProperties", Flag(), "If false, an object may have no other keys."),
        Field(
            "items",
            Anything("a schema", {}, lambda: SCHEMA),
            "The schema of each item of an array.",
            "items: {type: string}",
        ),
        Field("minItems", Number(), "The fewest items that an array may have."),
        Field("maxItems", Number(), "The most items that an array may have."),
        Field("minimum", Number(is_whole=False), "The smallest number that is allowed."),
        Field("maximum", Number(is_whole=False), "The largest number that is allowed."),
        Field("minLength", Number(), "The fewest characters that a string may have."),
        Field("maxLength", Number(), "The most characters that a string may have."),
        Field("pattern", Text(), "A Python regex that must match somewhere in a string."),
    ),
)
