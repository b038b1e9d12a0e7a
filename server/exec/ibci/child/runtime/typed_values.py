"""Checks JSON data against a program's type, and builds the program's values from it."""

import re
from collections.abc import Mapping

from .....analysis.ibci.catalogue.printing import printed
from .....analysis.ibci.reply_types import ClassForm, Form, ReplyType, class_in
from .....analysis.message_parts import reshaped
from .....analysis.messages import tr
from .....analysis.replies.errors import Path, Unreadable, mismatch, shown
from .....analysis.replies.json_text import compact
from .....analysis.replies.numbers import is_exact_integer
from .....analysis.replies.words import Choices, choice_for, not_one_of
from .objects import PREFIX, Class
from .own_parsers import by_own_parser

_ANY: Form = {"kind": "any"}
_SCALARS = {"int": int, "float": float, "bool": bool, "str": str}
_NOUNS = {
    "int": tr("an integer"),
    "float": tr("a number"),
    "bool": tr("true or false"),
    "str": tr("a string"),
}
_LARGEST_FLOAT = 1.7e308


def _wrong(path: Path, data: object, wanted: str) -> Unreadable:
    return mismatch(path, tr("is {value}, not {wanted}", value=shown(data), wanted=wanted))


def _scalar(data: object, kind: str, path: Path) -> object:
    if kind == "int" and isinstance(data, float) and is_exact_integer(data):
        return int(data)
    if kind == "float" and type(data) is int and abs(data) < _LARGEST_FLOAT:
        return float(data)
    if type(data) is not _SCALARS[kind]:
        raise _wrong(path, data, _NOUNS[kind])
    return data


def _key(key: object, kind: str, path: Path) -> object:
    """JSON writes every key as a string."""
    if kind != "int":
        return str(key) if kind == "str" else key
    if not re.fullmatch(r"-?[0-9]{1,100}", str(key)):
        raise mismatch(path, tr("has the key {key}, which is not an integer", key=shown(key)))
    return int(str(key))


class TypedValues:
    def __init__(self, reply_type: ReplyType, classes: Mapping[str, Class]) -> None:
        self._type = reply_type
        self._classes = classes

    def choices_of(self, form: Form) -> Choices:
        """A reply may spell an enum's member by its name or by its value."""
        form = form["parts"][0] if form["kind"] == "Optional" else form
        class_form = class_in(self._type, form)
        members = class_form["members"] if class_form else ()
        return {name: [printed(getattr(self._classes[form["name"]], PREFIX + name))] for name in members}

    def built(self, data: object, form: Form, path: Path = ()) -> object:
        """Raises Unreadable, with the path of the first mismatch."""
        kind, parts = form["kind"], form.get("parts", [])
        if kind == "any":
            return data
        if kind == "Optional":
            return None if data is None else self.built(data, parts[0], path)
        if kind in _SCALARS:
            return _scalar(data, kind, path)
        if class_form := class_in(self._type, form):
            return self._of_class(data, form, class_form, path)
        if kind != "dict":
            items = self._items(data, parts, path)
            return tuple(items) if kind == "tuple" else items
        if not isinstance(data, dict):
            raise _wrong(path, data, tr("an object"))
        keys, values = parts or (_ANY, _ANY)
        built = {
            _key(key, keys["kind"], path): self.built(item, values, (*path, str(key)))
            for key, item in data.items()
        }
        if len(built) < len(data):
            raise mismatch(path, tr("gives one key twice, in two spellings"))
        return built

    def _items(self, data: object, parts: list[Form], path: Path) -> list[object]:
        if not isinstance(data, list | tuple):
            raise _wrong(path, data, tr("an array"))
        if len(parts) > 1 and len(data) != len(parts):
            raise _wrong(path, data, tr("an array of {count} items", count=len(parts)))
        forms = parts if len(parts) > 1 else (parts or [_ANY]) * len(data)
        return [self.built(item, forms[index], (*path, index)) for index, item in enumerate(data)]

    def _of_class(self, data: object, form: Form, class_form: ClassForm, path: Path) -> object:
        kind, text = self._classes[form["name"]], data if isinstance(data, str) else compact(data)
        if class_form["kind"] == "own parser":
            try:
                return by_own_parser(text, kind)
            except Unreadable as error:
                reason = reshaped(str(error), lambda fault: fault.rstrip(".")) or tr(
                    "its parser gave no reason"
                )
                raise mismatch(
                    path,
                    tr(
                        "is {value}, which is not a `{name}`: {reason}",
                        value=shown(data),
                        name=kind.name,
                        reason=reason,
                    ),
                ) from None
        if class_form["kind"] == "enum":
            if (name := choice_for(text, self.choices_of(form))) is None:
                raise mismatch(
                    path,
                    tr(
                        "is {value}, which {problem}",
                        value=shown(data),
                        problem=not_one_of(class_form["members"]),
                    ),
                )
            return getattr(kind, PREFIX + name)
        fields = class_form["fields"]
        if not isinstance(data, dict):
            raise _wrong(path, data, tr("an object"))
        for name in (name for name, field in fields.items() if name not in data and not field["has_default"]):
            raise mismatch((*path, name), tr("is missing"))
        # An object of only defaults would hide that the model has answered something else.
        if data and not data.keys() & fields.keys():
            raise mismatch(path, tr("has none of the keys {keys}", keys=", ".join(fields)))
        instance = kind.blank()
        for name in (name for name in fields if name in data):
            setattr(instance, PREFIX + name, self.built(data[name], fields[name]["form"], (*path, name)))
        return instance
