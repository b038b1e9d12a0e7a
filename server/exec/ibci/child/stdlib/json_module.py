"""`json`: JSON, and nested dicts."""

from collections.abc import Callable

from .....analysis.messages import tr
from .....analysis.replies.json_text import MAX_DEPTH, from_json
from ...faults import Fault
from ..runtime.objects import Instance
from ..values.arguments import as_dict, as_text
from ..values.json_text import to_json, wrapped_in_dict
from ..values.plain_data import copied

_TEXT = tr("JSON text")
_FIRST = tr("first value")
_SECOND = tr("second value")


def with_fields(value: object, depth: int = 0) -> object:
    """Replaces each object with a dict of its fields."""
    if depth > MAX_DEPTH:
        raise Fault(
            tr(
                "The value cannot be written as JSON: it contains itself, or is nested more than "
                "{limit} deep.",
                limit=MAX_DEPTH,
            )
        )
    value = value.fields() if isinstance(value, Instance) else value
    if isinstance(value, dict):
        return {key: with_fields(item, depth + 1) for key, item in value.items()}
    return [with_fields(item, depth + 1) for item in value] if isinstance(value, list | tuple) else value


class Json:
    def __init__(self, print_line: Callable[[str], None]) -> None:
        self._print_line = print_line

    def parse(self, text: object) -> dict[str, object]:
        try:
            return wrapped_in_dict(from_json(as_text(text, _TEXT)))
        except ValueError as error:
            self._print_line(f"[IBCI JSON Error] {error}")
            return {}

    def parse_strict(self, text: object) -> object:
        try:
            return from_json(as_text(text, _TEXT))
        except ValueError as error:
            raise Fault(tr("The text is not JSON: {error}.", error=error)) from None

    def stringify(self, value: object) -> str:
        return to_json(with_fields(value))

    def pretty(self, value: object) -> str:
        return to_json(with_fields(value), indent=4)

    def merge(self, first: object, second: object) -> dict[object, object]:
        return as_dict(first, _FIRST) | as_dict(second, _SECOND)

    def keys(self, data: object) -> list[object]:
        return list(as_dict(data, "data"))

    def values(self, data: object) -> list[object]:
        return list(as_dict(data, "data").values())

    def get_nested(self, data: object, path: object) -> object:
        found: object = as_dict(data, "data")
        for key in as_text(path, "path").split("."):
            found = found.get(key) if isinstance(found, dict) else None
        return found

    def set_nested(self, data: object, path: object, value: object) -> dict[object, object]:
        *parents, last = as_text(path, "path").split(".")
        level = copy = as_dict(copied(data, other=lambda shared: shared), "data")
        for key in parents:
            if not isinstance(level.get(key), dict):
                level[key] = {}
            level = level[key]
        level[last] = value
        return copy
