import pytest

from intently.exec.ibci.child.values.methods import METHODS
from intently.exec.ibci.faults import Fault


def call(receiver, name, *arguments):
    return METHODS[type(receiver)][name](receiver, *arguments)


@pytest.mark.parametrize(
    ("receiver", "name", "arguments", "result"),
    [
        ("añ😀", "len", (), 3),
        ("aB", "upper", (), "AB"),
        ("aB", "to_upper", (), "AB"),
        ("aB", "lower", (), "ab"),
        ("aB", "to_lower", (), "ab"),
        (" a\n", "strip", (), "a"),
        (" a\n", "trim", (), "a"),
        (" a  b\n", "split", (), ["a", "b"]),
        ("a,,b", "split", (",",), ["a", "", "b"]),
        ("aba", "replace", ("a", "c"), "cbc"),
        ("ab", "startswith", ("a",), True),
        ("ab", "endswith", ("a",), False),
        ("abc", "contains", ("bc",), True),
        ("aba", "find", ("a",), 0),
        ("aba", "find_last", ("a",), 2),
        ("aba", "find", ("c",), -1),
        (" \t", "is_empty", (), True),
        (" a", "is_empty", (), False),
        ("-", "join", (["a", "b"],), "a-b"),
        ("-", "join", ([1, ["b"], None],), "1-[b]-None"),
        ("{} and {}", "format", ("{}", ["b"]), "{} and [b]"),
        (3, "to_list", (), [0, 1, 2]),
        ([1, 2, 2], "index", (2,), 1),
        ([1, 2, 2], "count", (2,), 2),
        ([[1]], "contains", ([1],), True),
        ({"a": 1}, "get", ("a",), 1),
        ({}, "get", ("a",), None),
        ({}, "get", ("a", False), False),
        ({}, "pop", ("a", None), None),
        ({"b": 1, "a": 2}, "keys", (), ["b", "a"]),
        ({"b": 1, "a": 2}, "values", (), [1, 2]),
        ({"a": 1}, "items", (), [["a", 1]]),
        ({"a": 1}, "contains", (1,), False),
        ((1, 2), "len", (), 2),
    ],
)
def test_result(receiver, name, arguments, result):
    assert repr(call(receiver, name, *arguments)) == repr(result)


@pytest.mark.parametrize(
    ("receiver", "name", "arguments", "result", "after"),
    [
        ([1], "append", (2,), None, [1, 2]),
        ([1, 2], "insert", (-1, 0), None, [1, 0, 2]),
        ([1], "insert", (10**30, 0), None, [1, 0]),
        ([1], "insert", (-(10**30), 0), None, [0, 1]),
        ([1, 2, 1], "remove", (1,), None, [2, 1]),
        ([1, 2], "pop", (), 2, [1]),
        ([2, 0.5, 1], "sort", (), None, [0.5, 1, 2]),
        ([1, 2], "reverse", (), None, [2, 1]),
        ([1], "clear", (), None, []),
        ({"a": 1}, "pop", ("a",), 1, {}),
        ({"a": 1}, "remove", ("a",), None, {}),
        ({"a": 1}, "update", ({"a": 2, "b": 3},), None, {"a": 2, "b": 3}),
    ],
)
def test_change_in_place(receiver, name, arguments, result, after):
    assert (call(receiver, name, *arguments), receiver) == (result, after)


@pytest.mark.parametrize("field", ["{0.__class__}", "{.__class__}", "{0[0]}", "{!r}", "{:>99999999999}"])
def test_a_format_field_is_only_text(field):
    assert call(field + "{}", "format", "x") == field + "x"


@pytest.mark.parametrize(
    ("receiver", "name", "arguments", "message"),
    [
        ("a", "split", ("",), "separator of split is empty"),
        ("a", "find", (1,), "argument of find must be a str, not an int"),
        ("a", "join", ("bc",), "must be a list, not a str"),
        ("{}{}", "format", (1,), "got 1 for 2"),
        (10**30, "to_list", (), "too large"),
        ([], "pop", (), "list is empty"),
        ([1], "remove", ("1",), "'1' is not in the list"),
        ([1], "index", ("x" * 99,), "x… is not in the list"),
        ([3, 1, 2, "a"], "sort", (), r"\(a str and an int\)"),
        ({}, "pop", ("a",), "no key 'a'"),
        ({}, "remove", (1,), "no key 1"),
        ({}, "get", ([1],), r"\[1\] cannot be a dict's key"),
        ({}, "update", ([],), "must be a dict, not a list"),
    ],
)
def test_a_fault_says_why_and_changes_nothing(receiver, name, arguments, message):
    before = repr(receiver)
    with pytest.raises(Fault, match=message):
        call(receiver, name, *arguments)
    assert repr(receiver) == before
