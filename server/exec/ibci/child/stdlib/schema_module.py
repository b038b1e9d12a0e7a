"""`schema`: checks a dict against simple rules."""

from collections.abc import Callable, Iterator
from typing import Any

from .....analysis.diagnostics import did_you_mean
from .....analysis.ibci.catalogue.printing import printed
from .....analysis.message_parts import reshaped
from .....analysis.messages import joined, tr
from .....analysis.replies.schema_checks import ANNOTATIONS, problems_in
from .....analysis.replies.validation import broken_rules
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
    "null": (type(None),),
}
_OWN_RULES = ("type", "enum", "min", "max", "min_length", "max_length", "item_type")
_NESTING_RULES = ("required", "properties", "additionalProperties", "items")
_JSON_SCHEMA_RULES = (
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "const"),
    *(
        "minLength",
        "maxLength",
        "pattern",
        "minItems",
        "maxItems",
        "uniqueItems",
        "minProperties",
        "maxProperties",
    ),
)
_KNOWN_RULES = (*_OWN_RULES, *_NESTING_RULES, *_JSON_SCHEMA_RULES)
_CONVERSIONS: dict[str, Callable[[Any], object]] = {
    "string": str,
    "integer": int,
    "number": float,
    "float": float,
    "boolean": bool,
}
_ROLES = {name: tr("rule `{name}`", name=name) for name in _KNOWN_RULES}
_PROPERTY_RULE = tr("rule of a property")
_ITEM_RULE = tr("rule of an item")


class Schema:
    def validate(self, data: object, rules: object) -> bool:
        return next(_flaws(data, rules), None) is None

    def assert_schema(self, data: object, rules: object) -> None:
        if flaws := list(_flaws(data, rules)):
            message = tr("The data breaks the rules: {flaws}.", flaws=joined(tr("; "), flaws))
            raise Fault(reshaped(message, lambda text: " ".join(text.splitlines())))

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
    keys = list(as_list(rules.get("required", []), _ROLES["required"]))
    if any(type(key) not in SCALAR_TYPES for key in keys):
        raise Fault(tr('The rule `required` must list keys, such as ["name"].'))
    return keys


def _properties(rules: dict[Any, Any]) -> dict[object, dict[Any, Any]]:
    properties = as_dict(rules.get("properties", {}), _ROLES["properties"])
    return {key: as_dict(rule, _PROPERTY_RULE) for key, rule in properties.items()}


def _type_name(name: object) -> str:
    return _ALIASES.get(name, name) if isinstance(name, str) else ""


def _json_type(value: object) -> str:
    other = "null" if value is None else "any"
    return next((name for name, types in _TYPES.items() if type(value) in types), other)


def _has_type(value: object, name: object) -> bool:
    if isinstance(name, list | tuple):
        return any(_has_type(value, one) for one in name)
    types = _TYPES.get(_type_name(name))
    return types is None or type(value) in types


def _converted(value: object, type_name: str) -> object:
    if type(value) not in SCALAR_TYPES or type_name not in _CONVERSIONS:
        return value
    try:
        return _CONVERSIONS[type_name](value)
    except (ValueError, TypeError, OverflowError):
        return value


def _json_schema_part(rule: dict[Any, Any]) -> dict[str, Any]:
    return {name: rule[name] for name in _JSON_SCHEMA_RULES if name in rule}


def _require_known(rule: dict[Any, Any]) -> None:
    """A rule that we ignored would let any data pass."""
    for name in (printed(name) for name in rule if name not in _KNOWN_RULES + ANNOTATIONS):
        advice = did_you_mean(name, _KNOWN_RULES, tr("The keys of the data belong under `properties`."))
        raise Fault(tr("`schema` does not know the rule `{name}`.{advice}", name=name, advice=advice))
    if (part := _json_schema_part(rule)) and (problems := problems_in(part)):
        raise Fault(problems[0].message)
    inner = [
        rule[name] for name in ("items", "additionalProperties") if not isinstance(rule.get(name, True), bool)
    ]
    for one in (*_properties(rule).values(), *inner):
        _require_known(as_dict(one, _ITEM_RULE))


def _flaws(data: object, rules: object) -> Iterator[str]:
    _require_known(rule := as_dict(rules, "rules"))
    return (
        _nested_flaws(data, rule, "")
        if isinstance(data, dict)
        else iter([tr("it is {kind}, not a dict", kind=kind_of(data))])
    )


def _about(path: str, flaw: str) -> str:
    return tr("`{part}` {flaw}", part=path, flaw=flaw) if path else tr("it {flaw}", flaw=flaw)


def _nested_flaws(value: object, rule: dict[Any, Any] | bool, path: str) -> Iterator[str]:
    prefix = f"{path}." if path else ""
    if isinstance(rule, bool):
        yield from [] if rule else [_about(path, tr("is not allowed"))]
        return
    yield from (_about(path, flaw) for flaw in _value_flaws(value, rule))
    if isinstance(value, dict):
        yield from (
            tr("`{part}` is missing", part=f"{prefix}{key}") for key in _required(rule) if key not in value
        )
        known, other = _properties(rule), rule.get("additionalProperties", True)
        for key, item in value.items():
            yield from _nested_flaws(item, known.get(key, other), prefix + printed(key))
    elif isinstance(value, list | tuple):
        for index, item in enumerate(value):
            yield from _nested_flaws(item, rule.get("items", True), f"{path}[{index}]")


def _value_flaws(value: object, rule: dict[Any, Any]) -> Iterator[str]:
    if not _has_type(value, rule.get("type")):
        yield tr("is {kind}, not of the type {wanted}", kind=kind_of(value), wanted=rule["type"])
        return
    if isinstance(value, int | float):
        yield from _range_flaws(value, rule, "min", "max")
    if isinstance(value, str | list | tuple):
        yield from _range_flaws(len(value), rule, "min_length", "max_length")
    if part := _json_schema_part(rule):
        yield from broken_rules(list(value) if isinstance(value, tuple) else value, part)
    if "enum" in rule and value not in as_list(rule["enum"], _ROLES["enum"]):
        yield tr("is not one of {choices}", choices=printed(rule["enum"]))
    if isinstance(value, list | tuple) and not all(_has_type(item, rule.get("item_type")) for item in value):
        yield tr("has an item that is not of the type {wanted}", wanted=rule["item_type"])


def _range_flaws(measure: float, rule: dict[Any, Any], low: str, high: str) -> Iterator[str]:
    if low in rule and measure < as_number(rule[low], _ROLES[low]):
        yield tr("is below its {rule} of {limit}", rule=low, limit=rule[low])
    if high in rule and measure > as_number(rule[high], _ROLES[high]):
        yield tr("is above its {rule} of {limit}", rule=high, limit=rule[high])
