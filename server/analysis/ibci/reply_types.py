"""The type that a reply is parsed as, in plain data.

Previews and compiled programs share this description.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NotRequired, TypedDict

from ..replies.schemas import Schema

SCHEMA_TYPES = {
    "int": "integer",
    "float": "number",
    "bool": "boolean",
    "str": "string",
    "list": "array",
    "tuple": "array",
    "dict": "object",
}


class Form(TypedDict):
    kind: str
    """A built-in type's name, `any`, `Optional` or `class`."""
    parts: NotRequired[list[Form]]
    """The type's arguments."""
    name: NotRequired[str]
    """For a class, its key in `ReplyType.classes`."""


class FieldForm(TypedDict):
    form: Form
    has_default: bool
    description: str


class ClassForm(TypedDict):
    origin: list[str]
    """The class's module and path."""
    kind: Literal["enum", "fields", "own parser"]
    members: list[str]
    """The names of an enum's members."""
    fields: dict[str, FieldForm]


class ReplyType(TypedDict):
    name: str
    """The type as the program writes it."""
    form: Form
    classes: dict[str, ClassForm]
    problem: str
    """Why no reply can fill the type. It is empty if one can."""


def class_in(reply_type: ReplyType, form: Form) -> ClassForm | None:
    return reply_type["classes"][form["name"]] if form["kind"] == "class" else None


def _class_names(form: Form) -> Iterator[str]:
    if "name" in form:
        yield form["name"]
    for part in form.get("parts", ()):
        yield from _class_names(part)


class _SchemaWriter:
    """Writes a class in place, which small models follow best.

    A class with several uses goes into `$defs`.
    """

    def __init__(self, reply_type: ReplyType) -> None:
        self._classes = reply_type["classes"]
        fields = (field["form"] for one in self._classes.values() for field in one["fields"].values())
        self._uses = Counter(name for form in (reply_type["form"], *fields) for name in _class_names(form))
        self.shared: dict[str, Schema] = {}

    def of(self, form: Form) -> Schema:
        kind, parts = form["kind"], [self.of(part) for part in form.get("parts", ())]
        if kind == "class":
            return self._of_class(form["name"])
        if kind == "Optional":
            return {"anyOf": [parts[0], {"type": "null"}]} if parts[0] else {}
        schema: Schema = {"type": SCHEMA_TYPES[kind]} if kind in SCHEMA_TYPES else {}
        if kind == "tuple" and len(parts) > 1:
            return schema | {"prefixItems": parts, "minItems": len(parts), "maxItems": len(parts)}
        if kind == "dict":
            return schema | ({"additionalProperties": parts[1]} if parts and parts[1] else {})
        return schema | ({"items": parts[0]} if parts and parts[0] else {})

    def _of_class(self, name: str) -> Schema:
        class_form = self._classes[name]
        if class_form["members"]:
            return {"type": "string", "enum": class_form["members"]}
        if class_form["kind"] == "own parser":
            return {"type": "string"}
        if self._uses[name] == 1:
            return self._of_fields(class_form["fields"])
        if name not in self.shared:
            self.shared[name] = {}
            self.shared[name] = self._of_fields(class_form["fields"])
        return {"$ref": f"#/$defs/{name}"}

    def _of_fields(self, fields: dict[str, FieldForm]) -> Schema:
        properties = {
            name: self.of(field["form"])
            | ({"description": field["description"]} if field["description"] else {})
            for name, field in fields.items()
        }
        required = [name for name, field in fields.items() if not field["has_default"]]
        return {"type": "object", "properties": properties, "required": required}


def schema_of(reply_type: ReplyType) -> Schema | None:
    """Returns None if the reply stays text, or goes to the class's own parser."""
    form = reply_type["form"]
    class_form = class_in(reply_type, form)
    if (
        reply_type["problem"]
        or form["kind"] in ("str", "any")
        or (class_form and class_form["kind"] == "own parser")
    ):
        return None
    writer = _SchemaWriter(reply_type)
    schema = writer.of(form)
    # Providers want to see `type` at the top.
    schema = writer.shared[form["name"]] if "$ref" in schema else schema
    return schema | ({"$defs": writer.shared} if writer.shared else {})
