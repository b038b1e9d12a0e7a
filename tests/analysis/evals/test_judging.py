"""What counts as the expected result, what the counts show, and how a data file is read."""

import random

import pytest

from intently.analysis.errors import IntentlyError
from intently.analysis.evals.data_set import read_data_set
from intently.analysis.evals.matching import Judge
from intently.analysis.evals.statistics import compared_with_leader, interval, p_value


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        ("bug", ["**BUG**", "Bug.", "Answer: bug", '"bug"', "```\nbug\n```"], ["debug", "not a bug", ""]),
        ("lost_card", ["LOST CARD", "`lost_card`"], ["lost"]),
        ("Paris.", ["paris", "Paris."], ["Paris or Rome"]),
        ("café", ["CAFE\u0301"], ["cafe"]),
        ("1200", ["1,200", "1200.0", "It is 1200."], ["1", "1200.5", "1200 or 1300", "many"]),
        ("$1,299.50", ["1299.5"], ["1299", "€1,299.50"]),
        ("1e-05", ["0.00001", "1e-5"], ["1"]),
        ("x = 1", ["X = 1."], ["x = -1"]),
        ("x = -1", ["**x = -1**"], ["x = 1"]),
        ("[NaN]", ["[NaN]"], ["[0]"]),
        ("12345678901234567890", ["12345678901234567890"], ["12345678901234567891"]),
        ("007", ["007"], ["7"]),
        ("true", ["Yes.", "True"], ["no", "maybe"]),
        ("no", ["False", "No, it is not."], ["not sure"]),
        ('{"a": [1, 2], "b": 1}', ['Here: {"b": 1.0, "a": [1, 2]}'], ['{"a": [2, 1], "b": 1}', "{"]),
        ("[1]", ["```json\n[1]\n```"], ["[true]", "1", '["1"]']),
        ("[draft] plan", ["[Draft] plan"], ["plan"]),
        ("", ["", "None"], ["something"]),
    ],
)
def test_a_result_is_read_as_a_reply_would_be(expected, right, wrong):
    judge = Judge([expected], "equals")
    assert [result for result in right + wrong if judge.passes(0, result)] == right


def test_contains_ignores_case_and_a_regex_does_not():
    assert [Judge(["a.c"], "contains").passes(0, text) for text in ("xA.Cx", "abc")] == [True, False]
    assert [Judge(["^a.c"], "regex").passes(0, text) for text in ("ABC", "abcd")] == [False, True]


@pytest.mark.parametrize(
    ("match", "expected", "message"),
    [("contains", " ", "Row 2 expects nothing"), ("regex", "(", "Row 2: The regular expression")],
)
def test_a_row_that_cannot_judge_is_refused(match, expected, message):
    with pytest.raises(IntentlyError, match=message):
        Judge(["a", expected], match)


def test_the_figures_equal_those_of_the_textbooks():
    assert interval(8, 10) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert (interval(0, 5)[0], interval(5, 5)[1]) == (0, 1)
    assert [p_value(*pair) for pair in [(0, 0), (5, 0), (6, 0), (2, 8)]] == pytest.approx(
        [1, 0.0625, 0.03125, 0.109375]
    )
    assert p_value(50_000, 50_000) == 1


def test_equal_candidates_are_seldom_told_apart():
    generator, false_alarms = random.Random(1), 0
    for _ in range(400):
        passes = [[generator.random() < 0.7 for _ in range(100)] for _ in range(5)]
        false_alarms += any(one.is_significant for one in compared_with_leader(passes))
    assert false_alarms <= 20


def test_json_lines_give_text():
    text = '{"text": "a\u2028b", "n": 1.10, "o": {"k": [1]}, "none": null}\r\n\r\n{"text": "c"}'
    data = read_data_set("a.JSONL", text)
    assert data.rows[0] == {"text": "a\u2028b", "n": "1.10", "o": '{"k":[1]}', "none": ""}
    with pytest.raises(IntentlyError, match=r"Row 2 of a\.JSONL has no `n`"):
        data.column("n")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [("a.jsonl", '{"a": 1}\n[1]', "Line 2 is not a JSON object"), ("a.csv", "text,label\n", "no rows")],
)
def test_a_file_without_examples_is_refused(name, text, message):
    with pytest.raises(IntentlyError, match=message):
        read_data_set(name, text)
