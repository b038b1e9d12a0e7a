import pytest
from jsonschema import Draft202012Validator

from intently.analysis.replies.errors import Unreadable
from intently.analysis.replies.schemas import as_object, is_strict
from intently.analysis.replies.validation import checked

ITEM = {
    "type": "object",
    "properties": {"count": {"type": "integer", "minimum": 1}, "kind": {"enum": ["Hot tea", "Rye"]}},
    "required": ["count"],
}
ORDER = {
    "properties": {
        "items": {"anyOf": [{"type": "array", "items": {"$ref": "#/$defs/Item"}}, {"type": "null"}]}
    },
    "$defs": {"Item": ITEM},
}


def test_a_value_gets_the_schema_s_spelling():
    value = checked({"items": [{"count": 2.0, "kind": "HOT_TEA", "more": 1.0}]}, ORDER)
    assert repr(value) == repr({"items": [{"count": 2, "kind": "Hot tea", "more": 1.0}]})


@pytest.mark.parametrize(
    ("item", "fault"),
    [
        ({"count": "plenty"}, '`items[1].count` is "plenty", not an integer.'),
        ({"count": True}, "`items[1].count` is true, not an integer."),
        ({"count": 0}, "`items[1].count` is 0, which is below the minimum of 1."),
        ({}, "`items[1].count` is missing."),
        ({"count": 1, "kind": "Oat"}, '`items[1].kind` is "Oat", which is not one of "Hot tea", "Rye".'),
    ],
)
def test_a_mismatch_names_its_path(item, fault):
    with pytest.raises(Unreadable) as failed:
        checked({"items": [{"count": 1}, item]}, ORDER)
    assert str(failed.value) == fault


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        ({"type": "boolean"}, True, 1),
        ({"type": "array", "items": {"$ref": "#/$defs/Item"}, "$defs": {"Item": ITEM}}, [{"count": 1}], [{}]),
        ({"type": "array", "items": {"$ref": "#"}}, [[], [[]]], [{"value": []}]),
    ],
)
def test_a_wrapped_schema_allows_the_same_values(schema, good, bad):
    validator = Draft202012Validator(as_object(schema))
    assert validator.is_valid({"value": good}) and not validator.is_valid({"value": bad})


def test_strict_mode_is_asked_for_only_where_every_key_is_required():
    assert is_strict(as_object({"type": "array", "items": {"type": "integer"}}))
    assert not is_strict(as_object(ITEM)) and not is_strict(as_object({"type": "object"}))
