"""Converts a shape to JSON Schema, for editors that have only a general YAML server."""

from .shapes import Anything, Flag, FlagOr, JsonObject, ListOf, MapOf, Number, Record, Shape, Text

Schema = dict[str, object]


def _schema(shape: Shape) -> Schema:
    match shape:
        case Text() if shape.choices and not shape.is_open:
            return {"enum": list(shape.choices)}
        case Text():
            # Any plain scalar is accepted as text, even one that looks like a number.
            examples = {"examples": list(shape.choices)} if shape.choices else {}
            return {"type": ["string", "number", "boolean"], **examples}
        case Flag():
            return {"type": "boolean"}
        case Number(is_whole, minimum, maximum):
            limits = {"minimum": minimum, "maximum": maximum}
            kind = "integer" if is_whole else "number"
            return {"type": kind, **{name: limit for name, limit in limits.items() if limit is not None}}
        case ListOf(item):
            return {"type": "array", "items": _schema(item)}
        case MapOf(value):
            return {"type": "object", "additionalProperties": _schema(value)}
        case Anything(_, choices):
            return {"examples": list(choices)}
        case JsonObject():
            return {"type": "object"}
        case FlagOr(record, words):
            return {"anyOf": [{"type": "boolean"}, *({"const": word} for word in words), _schema(record)]}
        case Record():
            return _record_schema(shape)


def _record_schema(record: Record) -> Schema:
    properties = {}
    for field in record.fields:
        schema = _schema(field.shape)
        allowed = schema if field.is_required else {"anyOf": [schema, {"type": "null"}]}
        properties[field.name] = {"description": field.doc, **allowed}
    return {
        "type": "object",
        "properties": properties,
        "required": [field.name for field in record.fields if field.is_required],
        "additionalProperties": record.unknown_keys != "error",
    }


def json_schema(record: Record, title: str) -> Schema:
    return {"$schema": "http://json-schema.org/draft-07/schema#", "title": title, **_record_schema(record)}
