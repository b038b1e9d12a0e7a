import pytest
from hypothesis import given
from hypothesis import strategies as st

from intently.analysis.anchors import Anchor
from intently.analysis.fitting import fitted
from intently.analysis.markdown import code, fenced, sentence
from intently.analysis.text import LineIndex, Span, printable, trim

ENCODINGS = ("utf-8", "utf-16", "utf-32")


@pytest.mark.parametrize(("encoding", "column"), list(zip(ENCODINGS, (10, 4, 3), strict=True)))
def test_columns_count_the_encodings_units(encoding, column):
    index = LineIndex("a\r\n文本😋x")
    assert index.position(6, encoding) == (1, column)
    assert index.offset(1, column, encoding) == 6


def test_only_lf_crlf_and_cr_end_a_line():
    assert LineIndex("a\v\f\x1c\x85\u2028\u2029b\rc").position(9) == (1, 0)


@pytest.mark.parametrize(
    ("text", "line", "column", "offset"),
    [("", 0, 5, 0), ("ab\r\nc", 0, 99, 2), ("abc", 7, 0, 3), ("😋😋\n", 0, 99, 2), ("😋", 0, 1, 0)],
)
def test_positions_are_clamped(text, line, column, offset):
    assert LineIndex(text).offset(line, column, "utf-16") == offset


@given(st.text("a文😋\n\u2028"), st.sampled_from(ENCODINGS))
def test_positions_convert_both_ways(text, encoding):
    index = LineIndex(text)
    offsets = list(range(len(text) + 1))
    assert [index.offset(*index.position(offset, encoding), encoding) for offset in offsets] == offsets


@given(*[st.text("a\r\n", max_size=3)] * 4)
def test_an_edited_index_equals_a_new_one(before, removed, inserted, after):
    span = Span(len(before), len(before + removed))
    edited = LineIndex(before + removed + after).edited(span, inserted)
    assert vars(edited) == vars(LineIndex(before + inserted + after))


def test_trimming_keeps_the_separator_characters():
    assert trim("\u3000\x1fa\x1c\n") == "\x1fa\x1c"


def test_text_cannot_redraw_a_terminal_or_leave_its_markdown():
    assert printable("rm\r\x1b[2Kls\u202e\r\n") == "rm\\r\\x1b[2Kls\\u202e\n"
    assert fenced("```\n# x") == "````text\n```\n# x\n````"
    assert code("a`\nb") == "`` a` b ``"
    assert sentence("`<b>` ![x](y)\n<img>") == r"`<b>` \!\[x\](y) \<img\>"


@pytest.mark.parametrize(
    ("selection", "result", "expected"),
    [
        ("  a\n", "A", "  A\n"),
        ("\n\ta \n\n", "A", "\n\tA \n\n"),
        ("  a\n  b\n", "A\n  B", "  A\n  B\n"),
        ("  if a:\n    b\n", "if a:\n  b", "  if a:\n    b\n"),
        ("  if a:\n    b\n", "# why\n  if a:\n    b", "  # why\n  if a:\n    b\n"),
        ("  if a:\n    b\n", "# why\nif a:\n  b", "  # why\n  if a:\n    b\n"),
        ("  a\n", "```\n    A\n```", "    A\n"),
        ("  a\n", "  A\n", "  A\n"),
        ("```py\na\n```\n", "```py\nA\n```", "```py\nA\n```\n"),
        ("", "```\nA\n```", "A"),
        ("a", "A\n", "A\n"),
    ],
)
def test_a_result_is_fitted_into_the_selections_place(selection, result, expected):
    assert fitted(result, selection, "\n") == expected
    assert fitted(result, selection.replace("\n", "\r\n"), "\r\n") == expected.replace("\n", "\r\n")


@pytest.mark.parametrize(
    ("left", "selection", "result", "expected"),
    [
        ("  ", "def f():\n    a", "# why\ndef f():\n    a", "  # why\n  def f():\n    a"),
        ("  ", "def f():\n    a", "# why\ndef f():\n  a", "  # why\n  def f():\n    a"),
        ("  ", "def f():\n    a", "# why\ndef f():\n    b", "  # why\n  def f():\n    b"),
        ("  ", "def f():\n    a", "def g():\n  b", "  def g():\n    b"),
        ("  ", "def f():\n    a", "  def g():\n    a", "  def g():\n    a"),
        (" ", " def f():\n    a", "# why\n def f():\n    a", "  # why\n  def f():\n    a"),
        ("", "  def f():\n    a", "# a\n# b\n  def f():\n    a", "  # a\n  # b\n  def f():\n    a"),
        (
            "\t",
            "f() {\n\t\ta\n\t}",
            "/*\n *\n */\nf() {\n\t\ta\n\t}",
            "\t/*\n\t *\n\t */\n\tf() {\n\t\ta\n\t}",
        ),
        ("  ", "a", "if b:\n  a", "  if b:\n    a"),
        ("  ", "b\n  a", "  a\nb", "  a\n  b"),
        ("  ", "a\n  b\nc", "A\n  B\nC", "  A\n  B\nC"),
        ("  ", "a = '''\nb\n'''", "# why\na = '''\nb\n'''", "  # why\n  a = '''\nb\n'''"),
        ("  x = ", "[\n    1,\n  ]", "[\n  1,\n  2,\n]", "  x = [\n    1,\n    2,\n  ]"),
        ("  ", "", "a\n\nb", "  a\n\n  b"),
        ("  x", "\na", "A\nB", "  x\nA\nB"),
    ],
)
def test_fitting_sees_the_text_left_of_the_selection(left, selection, result, expected):
    assert left + fitted(result, selection, "\n", left) == expected


def test_an_unchanged_selection_stays_as_it_is_wherever_it_starts_and_ends():
    text = "class A:\n  def f():\n    if a:\n      b\n    b\n    b\n\n  x = [\n1,\n  ]\nb\n"
    for start in range(len(text)):
        left = text[:start].rpartition("\n")[2]
        for end in range(start, len(text) + 1):
            assert fitted(text[start:end], text[start:end], "\n", left) == text[start:end]


@pytest.mark.parametrize(
    ("start", "removed", "inserted", "span"),
    [
        (4, "", "!", Span(5, 8)),
        (7, "", "!", Span(4, 7)),
        (0, "one ", "", Span(0, 3)),
        (5, "", "!", None),
        (3, " t", "", None),
        (0, "one two three", "1 two 3", Span(2, 5)),
        (0, "one two three", "one two three", Span(4, 7)),
        (0, "one two three", "1 two two 3", None),
        (0, "one two three", "one tw three", None),
    ],
)
def test_an_anchor_follows_edits_or_breaks(start, removed, inserted, span):
    anchor = Anchor(Span(4, 7), "two")
    anchor.follow(start, removed, inserted)
    assert (anchor.span if anchor.is_intact else None) == span


def test_an_anchor_does_not_jump_to_a_twin():
    anchor = Anchor(Span(0, 3), "two")
    anchor.follow(0, "two two", "six two")
    assert not anchor.is_intact
