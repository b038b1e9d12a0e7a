"""The table of replies, each with the value that a person would read, or None for a clear failure."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from intently.analysis.fences import unfenced
from intently.analysis.replies.endings import ending_of
from intently.analysis.replies.errors import Unreadable
from intently.analysis.replies.reader import read_value
from intently.analysis.replies.reasoning import answer_in, answer_so_far
from intently.analysis.replies.texts import after_marker, program_text, step_text

INT, FLOAT, BOOL = ({"type": kind} for kind in ("integer", "number", "boolean"))
ARRAY, OBJECT = {"type": "array"}, {"type": "object"}
KINDS = {"enum": ["BUG", "feature request", "C", "C++", "etc.", "__init__", "1", "-1"]}


def read(reply, schema, request=""):
    try:
        return read_value(answer_in(reply, "", request), schema, request)
    except Unreadable as error:
        assert str(error).endswith(".") and "\n" not in str(error)
        return None


def table(schema, rows):
    return [(schema, reply, value) for value, replies in rows for reply in replies]


TABLE = [
    *table({"properties": {"a": INT}}, [({"a": 1}, ['{"value": {"a": 1}}', 'So: {"value": {"a": 1}}'])]),
    *table({"properties": {"value": OBJECT}}, [({"value": {"a": 1}}, ['{"value": {"a": 1}}'])]),
    *table({"enum": [1, "a"]}, [(1, ["1", "**1**.", '{"value": 1}']), ("a", ["a", '"a"'])]),
    *table({"type": ["integer", "boolean"]}, [(True, ["`true`"]), (None, ["five"])]),
    *table(
        INT,
        [
            (7, ["**7**/10", "**7** out of **10**", "7 out of a possible 10", "7 on a scale of 10"]),
            (7, ["Модель-4 даёт 7", "3+4\n### Answer: 7", "3+4\n***Answer:*** 7", "3+4\nAnswer : 7"]),
            (7, ["7 km", "7 m", "7 MB", "7 books", "7 км", "On a scale of 1 (bad) to 9: 7"]),
            (-5, ["\u20115", "\u20125", "﹣5", "− 5", "It is − 5", "-**5**"]),
            (12500, ["12\u202f500", "12\u00a0500 ₽", r"$\boxed{12{,}500}$", r"12\,500"]),
            (None, ["5 k", "5к", "$5m", "5 bn", "1.2 B", "3 dozen", "2 lakh", "5 миллионов", "2**3", "2*3"]),
            (None, ["I cannot rate it on a scale of 10", "10^10", "2 + 2", "3*3"]),
        ],
    ),
    *table(FLOAT, [(5.5, ["5.5/6"]), (None, ["1/8", "5/16", "1 1/2", "1 1/5", "1 ½", "10⁻³"])]),
    *table(
        BOOL,
        [
            (True, ["Yes… it is", "'Yes', it is", "«Да», верно", "１", "Yes, no problem"]),
            (None, ["yes, no, yes", "true\nfalse\ntrue", "Yes. No, wait."]),
        ],
    ),
    *table(KINDS, [("BUG", ["**Answer: bug**.", "Hm.\n- Answer: bug"])]),
    *table(
        {"type": "array", "items": {"type": "string"}},
        [
            (["a"], ['As [1] says: ["a"]']),
            ([r"C:\dir", r"\d+", "a\nb", "\\d"], [r'["C:\dir", "\d+", "a\nb", "\\d"]']),
            (["a </think> b"], ['["a </think> b"]']),
            (None, ["See [1]."]),
        ],
    ),
    *table(
        ARRAY,
        [
            ([1], ["```json\n[1]\n```\nUse it so:\n```python\nx = a[0]\n```"]),
            (None, ["- [ ] a task", "Use a[0] for it", "[1, 2], [3, 4]", '["a"], "b"]']),
        ],
    ),
    *table(
        OBJECT,
        [
            ({"a": "```x```"}, ['```json\n{"a": "```x```"}\n```']),
            ({"a": 1}, ['{"a": 1}}', r'<think>\frac{1}{2} {"a": 2}</think>{"a": 1}']),
            (None, ['{"a": 1}, "b": 2}', '"a": {"b": 1}}', '{"a": 1, "a": true}']),
            (None, ["{1: 2, 1: 3}", "{1: 2, '1': 3}", "{(1, 2): 3}"]),
        ],
    ),
    *table(
        INT,
        [
            (1200, ["1,200", "$1,200", "１，２００", "1.2e3", "1,200 (that is 1200)", "总数是1200。"]),
            (
                4,
                ["On a scale of 1 to 5, I give it 4.", "4 (1-5)", "4/5", "4 out of 5", "Out of 5, it gets 4"],
            ),
            (
                4,
                ["From 1 (worst) to 5 (best): 4", "Between 1 and 5, I say 4", "On a 5-point scale: 4", "4.9"],
            ),
            (4, ["4 stars", "a 4-star hotel", "4kg", "4GB", "4%", "the 4th", "- 4", "Score—4", "Well...4"]),
            (4, ['{"value": 4}', '{"value": "4"}', '"4"', "```json\n4\n```", "_4_", "It is _4_ today", "４"]),
            (4, ["2 and 2\nAnswer: 4", "2 and 2\n**Answer**: 4", "2+2\n**answer: 4**", "2+2\nAnswer:\n\n4"]),
            (
                3,
                [
                    "GPT-4 says 3",
                    "gpt-4o and Llama-3.1 say 3",
                    "In Q2, H2O had 3",
                    "A 2D plot has 3",
                    "v1.2.0: 3",
                ],
            ),
            (
                -40,
                [
                    "−40",
                    "-40°C",
                    "–40",
                    "minus 40",
                    "-$40",
                    "$-40",
                    "温度是-40度",
                    "On a scale of -50 to 50: -40",
                ],
            ),
            (0, [".75", "-0.5", "1e-9999"]),
            (
                None,
                ["", "none", "GPT-4", "3 or 4", "3-4", "1,5", "0,500", "1.299,50", "1 200", "1_000", "1.2.3"],
            ),
            (
                None,
                [
                    "2024-01-05",
                    "1/2/2024",
                    "10:30",
                    "1.5 million",
                    "10k",
                    "3万",
                    "5½",
                    "10³",
                    "0x1F",
                    "1e9999",
                ],
            ),
            (
                None,
                ["Answer: 4\nOr 5", "I cannot rate this from 1 to 5.", '{"value": [1, 2]}', "2million, up 5"],
            ),
        ],
    ),
    *table(
        FLOAT,
        [
            (1299.5, ["$1,299.50", "It costs 1299.5 €."]),
            (0.75, [".75", "About .75!", "7.5e-1", "0.75/1", "０．７５"]),
            (7.5, ["7.5/10", "7.5 out of 10"]),
            (None, ["1,5", "3/4", "1e999", "0.5 or 0.6", "NaN"]),
        ],
    ),
    *table(
        BOOL,
        [
            (
                True,
                ["true", "Yes.", "**YES**", "1", "是。", "Да!", "`true`", "Yes, it is.", "**Yes**, it is"],
            ),
            (
                True,
                [
                    '{"value": true}',
                    "Yes - it is",
                    "Yes\nIt has a pool.",
                    "是，因为很近",
                    "No doubt.\nAnswer: yes",
                ],
            ),
            (
                False,
                ["False", "No, it is not.", "0", "否", "нет", '"no"', "No (it is closed)", "0, it is closed"],
            ),
            (
                None,
                ["No idea", "Yes/No", "No-one knows", "Yes and no", "Yes, no", "True? Perhaps", "Not true"],
            ),
            (None, ["", "1.5", "1,5", "1. Check it", "10", "It is true", "是否", "Yesterday, yes"]),
        ],
    ),
    *table(
        KINDS,
        [
            (
                "BUG",
                ["**BUG**", "bug.", '"Bug"', "“bug”", '{"value": "BUG"}', "Hm.\nAnswer: bug", '"\\u0042UG"'],
            ),
            ("feature request", ["FEATURE_REQUEST", "Feature-request!"]),
            *(
                (name, [name, f"**{name}**", f'"{name}"'])
                for name in ("C", "C++", "etc.", "__init__", "1", "-1")
            ),
            (None, ["BUG or C", "Not a bug", "bugs", "BUG, I think", "", "?"]),
        ],
    ),
    *table(
        ARRAY,
        [
            ([1, 2], ["[1, 2]", "[1, 2,]", "Here:\n```json\n[1, 2]\n```\nSee [3].", '{"value": [1, 2]}']),
            ([1, 2], ["It's [1, 2], not {3} [it's true]", "[1, 2] or rather [1,2]", "[1, // it's one\n 2]"]),
            (
                [1, 2],
                ["As [1, ...]: [1, 2]", 'Sure: {"value": [1, 2]}', ":-[ Sorry: [1, 2]", "```\n[1, 2]```"],
            ),
            (["a]", None, True], ["['a]', None, True]", "So: ['a]', null, True]", 'So: ["a]", null, true].']),
            (
                None,
                ["[1, 2", "[[1], [2]", '["a", "b]', "[1] or [2]", "[1] or [true]", '{"items": [1]}', "1, 2"],
            ),
            (
                None,
                ['So: {"items": [1]}', "[1 2] and [3]", "[NaN]", "[1e999]", "[1], then [2, 3", "[" * 5000],
            ),
            (None, ['See [1].\n```\n{"a": 1}\n```', "```\n[1]\n```\n```\n[2]\n```", "[{1, 2}]"]),
        ],
    ),
    *table(
        OBJECT,
        [
            ({"a": "x\ny"}, ['{"a": "x\ny"}', "{a: 'x\\ny'}", 'As [1] says: {"a": "x\\ny"}']),
            ({"value": 1}, ['{"value": 1}']),
            (
                None,
                ['{"a": {"b": 1}', '[{"a": 1}]', '{"a": 1, "a": 2}', '{"a": 1} {"a": 2}', 'So: [{"a": 1}, {'],
            ),
        ],
    ),
]


@pytest.mark.parametrize(("schema", "reply", "value"), TABLE, ids=[repr(row[1][:40]) for row in TABLE])
def test_a_reply_gives_its_value_or_fails(schema, reply, value):
    assert repr(read(reply, schema)) == repr(value)


@pytest.mark.parametrize(
    ("kind", "reply", "value"),
    [
        (INT, "null", None),
        (INT, '{"value": null}', None),
        (INT, "7.", 7),
        (INT, "none", None),
        ({"type": "string"}, "none", "none"),
        ({"type": "string"}, "NaN", "NaN"),
        ({"type": "string"}, "```py\nx\n```", "```py\nx\n```"),
        (OBJECT, '{"value": 1}', {"value": 1}),
        ({"type": "string"}, "None", None),
        ({"type": "string"}, '"None"', "None"),
        ({"type": "string"}, '{"value": "a"}', "a"),
        ({"type": "string"}, 'He said "no".', 'He said "no".'),
        ({"enum": ["NONE", "SOME"]}, "None", "NONE"),
        ({"enum": ["NONE", "SOME"]}, "null", None),
        (OBJECT, '{"value": {"a": 1}}', {"a": 1}),
    ],
)
def test_a_value_that_may_be_null(kind, reply, value):
    assert read_value(reply, {"anyOf": [kind, {"type": "null"}]}) == value


@pytest.mark.parametrize(
    ("reply", "prompt", "answer"),
    [
        ("<think>a</think> b", "", "b"),
        ("<Thinking>a</Thinking><reasoning>b</reasoning>c", "", "c"),
        ("a\n</think>\n\nb </think> c", "", "b </think> c"),
        ("a </think> b", "Keep </think> as it is", "a </think> b"),
        ("Use <think>a</think> tags", "", "Use <think>a</think> tags"),
        (
            "<|channel|>analysis<|message|>a<|end|><|start|>assistant<|channel|>final<|message|>b<|return|>",
            "",
            "b",
        ),
        ("a<|end|><|start|>assistant<|channel|>final <|constrain|>json<|message|>b", "", "b"),
        (
            "Write <|channel|>final<|message|> last",
            "What is <|channel|>?",
            "Write <|channel|>final<|message|> last",
        ),
        (" \n", "", ""),
    ],
)
def test_reasoning_is_taken_out(reply, prompt, answer):
    assert answer_in(reply, "", prompt) == answer


@pytest.mark.parametrize(
    ("reply", "reasoning"),
    [
        ("", "a"),
        ("<think>a", ""),
        ("<think>a</think>", ""),
        ("a</think>", ""),
        ("<|channel|>analysis<|message|>a", ""),
    ],
)
def test_reasoning_alone_is_a_failure_and_shows_no_draft(reply, reasoning):
    with pytest.raises(Unreadable, match="no answer"):
        answer_in(reply, reasoning, "")
    assert answer_so_far(reply, "") == answer_so_far("<thi", "") == ""


def test_a_text_is_cut_at_the_marker_only_if_the_request_has_it():
    for reply in ("Hm.\nANSWER: a", "ANSWER: b ANSWER: a", "Hm. **ANSWER:** a", "**ANSWER: a**"):
        assert (after_marker(reply, "Write ANSWER: last"), after_marker(reply, "Answer: ?")) == ("a", reply)
    assert read('1 and 2. ANSWER: ["a"]', ARRAY, "ANSWER:") == ["a"]
    assert read('["ANSWER: [1]"]', ARRAY, "ANSWER:") == ["ANSWER: [1]"]


@pytest.mark.parametrize(
    ("text", "inside"),
    [
        ("```\na\n```", "a"),
        (" ```py\r\n  a\r\n```\r\n", "  a"),
        ("````md\n```\na\n```\n````", "```\na\n```"),
        ("~~~\na\n~~~", "a"),
        ("```\na = '```'\n```", "a = '```'"),
        ("```json\n{}```", "{}"),
        ("```\na\n```\nb\n```\nc\n```", None),
        ("```md\n```py\na\n```\n```", None),
        ("a\n```\nb\n```", None),
        ("```a``` and\n```b```", None),
        ("```\na", None),
    ],
)
def test_a_fence_is_removed_only_if_the_whole_text_is_one_code_block(text, inside):
    assert unfenced(text) == (text if inside is None else inside)


def test_each_language_keeps_the_fences_that_are_part_of_the_answer():
    replies = ["```\na\n```", "```py\na\n```", "```markdown\na\n```", "```json\n[1]\n```"]
    assert list(map(program_text, replies)) == ["a", replies[1], replies[2], "[1]"]
    assert list(map(step_text, replies)) == [replies[0], replies[1], "a", "[1]"]


def test_only_a_known_ending_is_normal():
    assert {ending_of(reason) for reason in (None, "", "STOP", "end_turn", "stop_sequence", "Eos")} == {
        "normal"
    }
    assert {ending_of(reason) for reason in ("length", "model_length", "MAX_TOKENS")} == {"limit"}
    assert {ending_of(reason) for reason in ("RECITATION", "tool_calls", "new_reason")} == {"other"}


WORDS = st.sampled_from(KINDS["enum"][:4])
DATA = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=6,
)
VALUES = st.one_of(
    st.integers().flatmap(lambda n: st.sampled_from([(INT, f"{n}", n), (INT, f"{n:,}", n)])),
    st.floats(allow_nan=False, allow_infinity=False).map(lambda n: (FLOAT, repr(n), n)),
    st.sampled_from([(BOOL, "Yes", True), (BOOL, "false", False), (BOOL, "是", True), (BOOL, "0", False)]),
    WORDS.map(lambda word: (KINDS, word.lower(), word)),
    st.lists(DATA, max_size=3).flatmap(
        lambda items: st.sampled_from([(ARRAY, json.dumps(items), items), (ARRAY, repr(items), items)])
    ),
)
HARMLESS = ["**{}**", "`{}`", "_{}_", "{}.", "{}!", "{}。"]
BLOCKS = [
    "\n {} \r\n",
    "```\n{}\n```",
    "Answer: {}",
    "Let me see.\n**Answer:** {}",
    "<think>7 or [8]? No.</think>{}",
    "9?</think>{}",
]
CHATTER = [
    "Sure! {}",
    "{} I hope that helps.",
    "GPT-4 says: {}",
    "{} (on a scale of 1 to 5)",
    "- {}",
    "'{}'",
    '"{}"',
    "({})",
    "{}\n\nNote: see above",
    "Result – {}",
]


@given(VALUES, st.lists(st.sampled_from(HARMLESS), max_size=3), st.sampled_from(BLOCKS))
def test_the_decoration_of_the_spec_keeps_the_value(case, decorations, block):
    schema, reply, value = case
    for decoration in [*decorations, block]:
        reply = decoration.format(reply)
    assert read(reply, schema) == value


@given(VALUES, st.lists(st.sampled_from(HARMLESS + BLOCKS + CHATTER), max_size=4))
def test_no_decoration_changes_a_value_to_another_one(case, decorations):
    schema, reply, value = case
    for decoration in decorations:
        reply = decoration.format(reply)
    assert read(reply, schema) in (value, None)


@given(
    st.text(alphabet="[]{}()\"',:.-/ \n`*_1e0aTrue$<>\\", max_size=40),
    st.sampled_from([INT, FLOAT, BOOL, KINDS, ARRAY, OBJECT]),
)
def test_any_text_gives_a_value_of_the_type_or_a_clear_failure(reply, schema):
    value = read(reply, schema)
    wanted = {"integer": int, "number": float, "boolean": bool}.get(schema.get("type"), object)
    assert value is None or isinstance(value, wanted)
