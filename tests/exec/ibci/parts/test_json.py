import pytest

from intently.exec.ibci.child.stdlib.json_module import Json
from intently.exec.ibci.child.values.json_text import MAX_DEPTH
from intently.exec.ibci.faults import Fault

json = Json(pytest.fail)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('\ufeff{"a": null}\r\n', {"a": None}),
        ("[1]", {"_list": [1]}),
        ("2.5", {"_value": 2.5}),
        ('"' + "[" * 999 + '"', {"_value": "[" * 999}),
    ],
    ids=["object", "array", "scalar", "brackets in a string"],
)
def test_parse(text, value):
    assert json.parse(text) == value


@pytest.mark.parametrize("text", ["", "{'a': 1}", "[" * (MAX_DEPTH + 1) + "]" * (MAX_DEPTH + 1)], ids=len)
def test_bad_text_prints_a_line_and_gives_an_empty_dict(text):
    lines = []
    assert Json(lines.append).parse(text) == {}
    assert [line.startswith("[IBCI JSON Error] ") for line in lines] == [True]


def test_writing():
    assert json.stringify({"é": (1, None), 2: True}) == '{"é": [1, null], "2": true}'
    assert json.pretty({"a": 1}) == '{\n    "a": 1\n}'


def test_what_json_cannot_hold_is_a_fault():
    cycle = []
    cycle.append(cycle)
    for value, message in [
        (cycle, "contains itself"),
        ({(1,): 2}, "key must be"),
        ([object()], "only scalars"),
    ]:
        with pytest.raises(Fault, match=message):
            json.stringify(value)


def test_merge_is_shallow_and_makes_a_new_dict():
    first = {"a": {"x": 1}, "b": 1}
    merged = json.merge(first, {"a": {"y": 2}})
    assert (json.keys(merged), json.values(merged)) == (["a", "b"], [{"y": 2}, 1])
    assert first["a"] == {"x": 1}


@pytest.mark.parametrize(
    ("path", "value"), [("a.b", 0), ("a.c", None), ("a.b.real", None), ("__class__", None)]
)
def test_get_nested(path, value):
    assert json.get_nested({"a": {"b": 0}}, path) == value


def test_set_nested_makes_levels_in_a_deep_copy():
    data = {"a": {"b": 1}, "list": []}
    changed = json.set_nested(data, "a.b.c", 2)
    changed["list"].append(3)
    assert changed == {"a": {"b": {"c": 2}}, "list": [3]}
    assert data == {"a": {"b": 1}, "list": []}
