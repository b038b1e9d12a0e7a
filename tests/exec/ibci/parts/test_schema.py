import pytest

from intently.exec.ibci.child.stdlib.schema_module import Schema
from intently.exec.ibci.faults import Fault

schema = Schema()


@pytest.mark.parametrize(
    ("rule", "good", "bad"),
    [
        ({"type": "str"}, "a", 1),
        ({"type": "integer"}, 1, True),
        ({"type": "number"}, 1, "1"),
        ({"type": "float"}, 1.0, 1),
        ({"type": "bool"}, False, 0),
        ({"type": "array"}, [], {}),
        ({"type": "dict"}, {}, None),
        ({"type": "unknown", "min": 1}, 1, 0.5),
        ({"max": 1}, 1, 2),
        ({"min_length": 1}, "a", ""),
        ({"max_length": 1}, [1], [1, 2]),
        ({"enum": ["a", [1]]}, [1], "b"),
        ({"item_type": "int"}, [1, 2], [1, "2"]),
        ({"required": ["b"], "properties": {}}, {"b": 1}, {}),
        ({"properties": {"b": {"type": "int"}}}, {}, {"b": "1"}),
    ],
)
def test_rule(rule, good, bad):
    rules = {"properties": {"a": rule}}
    assert [schema.validate(data, rules) for data in ({}, {"a": good}, {"a": bad})] == [True, True, False]


def test_an_assertion_names_every_flaw():
    rules = {"required": ["id"], "properties": {"user": {"properties": {"age": {"min": 0}}}}}
    schema.assert_schema({"id": 1}, rules)
    with pytest.raises(Fault) as raised:
        schema.assert_schema({"user": {"age": -1}}, rules)
    assert (
        str(raised.value) == "The data breaks the rules: `id` is missing; `user.age` is below its min of 0."
    )


def test_inferred_rules_fit_their_data():
    data = {"s": "", "i": 1, "f": 1.5, "b": True, "l": [], "d": {}, "n": None}
    rules = schema.infer(data)
    types = [rule["type"] for rule in rules["properties"].values()]
    assert types == ["string", "integer", "number", "boolean", "array", "object", "null"]
    assert schema.required_fields(rules) == list(data)
    assert schema.validate(data, rules)


def test_coerce_converts_what_it_can_in_a_copy():
    data = {"a": "1", "b": "x", "c": 2, "d": {"e": "2.5"}, "other": "3"}
    types = {"a": {"type": "int"}, "b": {"type": "int"}, "c": {"type": "string"}, "absent": {"type": "int"}}
    rules = {"properties": types | {"d": {"properties": {"e": {"type": "number"}}}}}
    assert schema.coerce(data, rules) == {"a": 1, "b": "x", "c": "2", "d": {"e": 2.5}, "other": "3"}
    assert (data["a"], data["d"]) == ("1", {"e": "2.5"})


@pytest.mark.parametrize(
    "rules",
    [
        {"required": "a"},
        {"required": [[]]},
        {"properties": {"a": "int"}},
        {"properties": {"a": {"min": "1"}}},
    ],
)
def test_malformed_rules_are_a_fault(rules):
    with pytest.raises(Fault, match=r"The rule .* must"):
        schema.validate({"a": 1}, rules)
