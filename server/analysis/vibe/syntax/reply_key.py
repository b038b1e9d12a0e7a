"""Reads a step's `reply` as a JSON Schema."""

from ...replies.schema_checks import problems_in
from ...replies.schemas import Schema, mapped
from ...yaml.json_values import json_of
from ...yaml.nodes import Mapping, Node, Scalar, Sequence

SCALAR_REPLIES = {"bool": "boolean", "int": "integer", "float": "number"}


def _with_null_as_a_word(part: Schema) -> Schema:
    """YAML reads the `null` in `type: [string, null]` as no value."""
    if isinstance(kinds := part.get("type", ""), list):
        return part | {"type": ["null" if kind is None else kind for kind in kinds]}
    return part | {"type": "null"} if kinds is None else part


def written_schema(node: Mapping) -> Schema:
    return mapped({entry.name: json_of(entry.value) for entry in node.entries}, _with_null_as_a_word)


def schema_of(node: Node | None) -> Schema | None:
    """Returns None if the key is missing or has a mistake."""
    if isinstance(node, Mapping):
        return None if problems_in(schema := written_schema(node)) else schema
    if isinstance(node, Sequence):
        choices = [item.value for item in node.items if isinstance(item, Scalar)]
        return {"type": "string", "enum": list(dict.fromkeys(choices))} if choices else None
    return {"type": SCALAR_REPLIES[node.value]} if node and node.value in SCALAR_REPLIES else None
