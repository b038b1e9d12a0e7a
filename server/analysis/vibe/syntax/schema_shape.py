"""The common keywords of a JSON Schema under `reply`, for completion and hover."""

from ...messages import tr
from ...yaml.shapes import Anything, Field, Flag, Number, Record, Text

_TYPES = {
    "object": tr("Named values. List them under `properties`."),
    "array": tr("A list. Describe its items under `items`."),
    "string": tr("Text."),
    "integer": tr("A whole number."),
    "number": tr("Any number."),
    "boolean": tr("`true` or `false`."),
}
_WORDS = Anything(tr("a list"), {})

SCHEMA: Record = Record(
    "schema",
    (
        Field("type", Text(_TYPES), tr("The kind of the value."), "type: string"),
        Field("description", Text(), tr("Tells the model what the value means.")),
        Field("enum", _WORDS, tr("The only values that are allowed."), "enum: [low, high]"),
        Field(
            "properties",
            Anything(tr("schemas by name"), {}, lambda: SCHEMA, is_by_name=True),
            tr("The keys of an object, each with its own schema."),
            "properties: {name: {type: string}}",
        ),
        Field("required", _WORDS, tr("The keys that an object must have."), "required: [name]"),
        Field("additionalProperties", Flag(), tr("If false, an object may have no other keys.")),
        Field(
            "items",
            Anything(tr("a schema"), {}, lambda: SCHEMA),
            tr("The schema of each item of an array."),
            "items: {type: string}",
        ),
        Field("minItems", Number(), tr("The fewest items that an array may have.")),
        Field("maxItems", Number(), tr("The most items that an array may have.")),
        Field("minimum", Number(is_whole=False), tr("The smallest number that is allowed.")),
        Field("maximum", Number(is_whole=False), tr("The largest number that is allowed.")),
        Field("minLength", Number(), tr("The fewest characters that a string may have.")),
        Field("maxLength", Number(), tr("The most characters that a string may have.")),
        Field("pattern", Text(), tr("A Python regex that must match somewhere in a string.")),
    ),
)
