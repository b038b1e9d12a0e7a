"""Converts values to the plain data that a trace or a case holds, and back."""

from typing import Any

_MAX_DEPTH = 50
# Cases store these two marks, so they must never change.
OBJECT_MARK = "‹an object›"
FUNCTION_MARK = "‹a function›"


def packed(value: object, depth: int = 0) -> Any:
    """Returns data that JSON and YAML can hold. An object is replaced by a mark."""
    if value is None or type(value) in (str, bool, int, float):
        return value
    if depth < _MAX_DEPTH and isinstance(value, list | tuple):
        items = [packed(item, depth + 1) for item in value]
        return items if isinstance(value, list) else {"$tuple": items}
    if depth < _MAX_DEPTH and isinstance(value, dict):
        if all(isinstance(key, str) and not key.startswith("$") for key in value):
            return {key: packed(item, depth + 1) for key, item in value.items()}
        return {"$pairs": [[packed(key, depth + 1), packed(item, depth + 1)] for key, item in value.items()]}
    return OBJECT_MARK


def unpacked(data: Any) -> Any:
    match data:
        case {"$tuple": list(items)}:
            return tuple(map(unpacked, items))
        case {"$pairs": list(pairs)}:
            return {unpacked(key): unpacked(item) for key, item in pairs}
        case dict():
            return {key: unpacked(item) for key, item in data.items()}
    return list(map(unpacked, data)) if isinstance(data, list) else data
