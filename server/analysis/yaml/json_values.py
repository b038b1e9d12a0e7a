"""Reads a part of a YAML tree as JSON data, by YAML 1.2's core schema."""

from math import isfinite

from .nodes import Mapping, Node, Sequence
from .shapes import number_in


def json_of(node: Node) -> object:
    if isinstance(node, Mapping):
        return {entry.name: json_of(entry.value) for entry in node.entries}
    if isinstance(node, Sequence):
        return [json_of(item) for item in node.items]
    if node.is_null or node.boolean is not None:
        return node.boolean
    number = number_in(node)
    return number if number is not None and isfinite(number) else node.value
