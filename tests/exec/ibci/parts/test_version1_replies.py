"""The rules by which a case of version 1 is replayed."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from intently.analysis.replies.errors import Unreadable
from intently.analysis.replies.python_literals import MAX_CHARACTERS
from intently.exec.ibci.child.values.plain_data import copied
from intently.exec.ibci.child.values.version1_replies import cleaned, parsed

pytestmark = pytest.mark.filterwarnings("error")

SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False)
TEXTS = st.text("a'\"\\#[]{},: \n\0é😀", max_size=6)
DATA = st.recursive(
    SCALARS | TEXTS, lambda items: st.lists(items) | st.dictionaries(TEXTS, items), max_leaves=8
)


@pytest.mark.parametrize(
    ("content", "reasoning", "is_scalar", "text"),
    [
        (" a\nb ", "unused", False, "a\nb"),
        (" \n", "I think so", False, "I think so"),
        ("ANSWER: 1\nANSWER: 2\nAnswer: 3", "", True, "2\nAnswer: 3"),
        ("Hm.\nAnswer:\n a\nb", "", False, "a\nb"),
        ("Thinking Process: a\nThinking Process: b\nc", "", False, "b\nc"),
        ("1 and 2 make\r\n3\r\n\r\n", "", True, "3"),
        ("7\n* Wait, 8?\n2. **Consider** 9\n- So 10", "", True, "7"),
        ("7\n- Some 8", "", True, "- Some 8"),
        ("7\nSo 8", "", True, "So 8"),
        ("<think>ANSWER: 1?</think>\n2", "", True, "2"),
        ("", "", True, ""),
    ],
)
def test_clean_up(content, reasoning, is_scalar, text):
    assert cleaned(content, reasoning, is_scalar) == text


@pytest.mark.parametrize(
    ("type_name", "text", "value"),
    [
        ("int", "about 3.7", 3),
        ("int", "1,200", 1),
        ("int", "it is -4", -4),
        ("float", "-2.50 or 3", -2.5),
        ("float", "3.", 3.0),
        ("bool", " YES\n", True),
        ("bool", "0", False),
        ("str", " a\nb ", "a\nb"),
        ("str", "See:\r\n```text\r\na\r\n```\r\n```\r\nb\r\n```", "a"),
        ("str", "```one line```", "one line"),
        ("str", "```python\nx\n```", "```python\nx\n```"),
        ("str", "```\nnot closed", "```\nnot closed"),
        ("list", '\ufeff[1, "a"]', [1, "a"]),
        ("list", "See [1]:\n```json\n[2]\n```", [2]),
        ("list", "Here: [[1], [true]]. Enjoy", [[1], [True]]),
        ("list", "Here: ['a', None, (1,), # why not\n -2.5,]", ["a", None, (1,), -2.5]),
        ("list", r"['\d']", ["\\d"]),
        ("tuple", "[1, [2]]", (1, [2])),
        ("tuple", "It is (1, 'a')", (1, "a")),
        ("dict", "So: {'a': {1: True}}", {"a": {1: True}}),
    ],
)
def test_parsing(type_name, text, value):
    assert repr(parsed(text, type_name)) == repr(value)


@pytest.mark.parametrize(
    ("type_name", "text"),
    [
        ("int", "three"),
        ("float", ""),
        ("float", "9" * 400),
        ("bool", "Yes."),
        ("list", "5"),
        ("list", ""),
        ("list", '{"items": [1]}'),
        ("list", "[a, b]"),
        ("list", "[{1, 2}]"),
        ("list", "[b'a', 1j, ...]"),
        ("list", "[().__class__]"),
        ("list", "[f'{1}']"),
        ("list", "[" * 100_000 + "]" * 100_000),
        ("list", "[" + "1+" * 50_000 + "1]"),
        ("list", "['" + "a" * MAX_CHARACTERS + "']"),
        ("tuple", "(5)"),
        ("dict", '[{"a": 1}]'),
        ("dict", "{[1]: 2}"),
    ],
    ids=lambda text: text[:20],
)
def test_a_reply_that_does_not_fit_fails_in_one_line(type_name, text):
    with pytest.raises(Unreadable, match=r"\AThe .*\.\Z"):
        parsed(text, type_name)


@given(st.lists(DATA, max_size=3), st.sampled_from([json.dumps, repr]))
def test_a_list_in_prose_is_read_back(items, write):
    assert parsed(f"Here it is: {write(items)}. Done", "list") == items


@given(st.text("[]{}(),:'\"\\#`1e.-ux \n\0\ud800", max_size=20), st.sampled_from([list, tuple, dict]))
def test_any_text_gives_plain_data_of_the_shape_or_fails(text, shape):
    with suppress(Unreadable):
        assert type(copied(parsed(text, shape.__name__))) is shape
