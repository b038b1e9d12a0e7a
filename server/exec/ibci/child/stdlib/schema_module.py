"""`schema`: checks a dict against simple rules."""

from collections.abc import Callable, Iterator
from typing import Any

from .....analysis.ibci.catalogue.printing import printed
from ...faults import Fault
from ..values.arguments import as_dict, as_list, as_number
from ..values.plain_data import SCALAR_TYPES, kind_of

_ALIASES = {"str": "string", "int": "integer", "bool": "boolean", "list": "array", "dict": "object"}
_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "float": (float,),
    "boolean": (bool,),
    "array": (list, tuple),
    "object": (dict,),
}
_CONVERSIONS: dict[str, Callable[[Any], object]] = {
    "string": str,
    "integer": int,
    "number": float,
    "float": float,
    "boolean": bool,
}


class Schema:
    def validate(self, data: object, rules: object) -> bool:
        return next(_object_flaws(data, as_dict(rules, "rules"), ""), None) is None

    def assert_schema(self, data: object, rules: object) -> None:
        if flaws := list(_object_flaws(data, as_dict(rules, "rules"), "")):
            raise Fault(" ".join(f"The data breaks the rules: {'; '.join(flaws)}.".splitlines()))

    def required_fields(self, rules: object) -> list[object]:
        return _required(as_dict(rules, "rules"))

    def infer(self, data: object) -> dict[str, object]:
        fields = as_dict(data, "data")
        properties = {key: {"type": _json_type(value)} for key, value in fields.items()}
        return {"required": list(fields), "properties": properties}

    def coerce(self, data: object, rules: object) -> dict[object, object]:
        copy = dict(as_dict(data, "data"))
        for key, rule in _properties(as_dict(rules, "rules")).items():
            if isinstance(copy.get(key), dict) and "properties" in rule:
                copy[key] = self.coerce(copy[key], rule)
            elif key in copy:
                copy[key] = _converted(copy[key], _type_name(rule.get("type")))
        return copy


def _required(rules: dict[Any, Any]) -> list[object]:
    keys = list(as_list(rules.get("required", []), "rule `required`"))
    if any(type(key) not in SCALAR_TYPES for key in keys):
        raise Fault('The rule `required` must list keys, such as ["name"].')
    return keys


def _properties(rules: dict[Any, Any]) -> dict[object, dict[Any, Any]]:
    properties = as_dict(rules.get("properties", {}), "rule `properties`")
    return {key: as_dict(rule, "rule of a property") for key, rule in properties.items()}


def _type_name(name: object) -> str:
    return _ALIASES.get(name, name) if isinstance(name, str) else ""


def _json_type(value: object) -> str:
    other = "null" if value is None else "any"
    return next((name for name, types in _TYPES.items() if type(value) in types), other)


def _has_type(value: object, name: object) -> bool:
    types = _TYPES.get(_type_name(name))
    return types is None or type(value) in types


def _converted(value: object, type_name: str) -> object:
    if type(value) not in SCALAR_TYPES or type_name not in _CONVERSIONS:
        return value
    try:
        return _CONVERSIONS[type_name](value)
    except (ValueError, TypeError, OverflowError):
        return value


def _object_flaws(data: object, rules: dict[Any, Any], prefix: str) -> Iterator[str]:
    if not isinstance(data, dict):
        yield f"it is {kind_of(data)}, not a dict"
        return
    yield from (f"`{prefix}{key}` is missing" for key in _required(rules) if key not in data)
    for key, rule in _properties(rules).items():
        if key in data:
            name = prefix + printed(key)
            yield from (f"`{name}` {flaw}" for flaw in _value_flaws(data[key], rule))
            if isinstance(data[key], dict) and "properties" in rule:
                yield from _object_flaws(data[key], rule, f"{name}.")


def _value_flaws(value: object, rule: dict[Any, Any]) -> Iterator[str]:
    if not _has_type(value, rule.get("type")):
        yield f"is {kind_of(value)}, not of the type {rule['type']}"
        return
    if isinstance(value, int | float):
        yield from _range_flaws(value, rule, "min", "max")
    if isinstance(value, str | list | tuple):
        yield from _range_flaws(len(value), rule, "min_length", "max_length")
    if "enum" in rule and value not in as_list(rule["enum"], "rule `enum`"):
        yield f"is not one of {printed(rule['enum'])}"
    if isinstance(value, list | tuple) and not all(_has_type(item, rule.get("item_type")) for item in value):
        yield f"has an item that is not of the type {rule['item_type']}"


def _range_flaws(measure: float, rule: dict[Any, Any], low: str, high: str) -> Iterator[str]:
    if low in rule and measure < as_number(rule[low], f"rule `{low}`"):
        yield f"is below its {low} of {rule[low]}"
    if high in rule and measure > as_number(rule[high], f"rule `{high}`"):
        yield f"is above its {high} of {rule[high]}"
