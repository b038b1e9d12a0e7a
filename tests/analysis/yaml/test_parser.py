import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intently.analysis.interface import AnalysisInputs
from intently.analysis.languages import analyse
from intently.analysis.yaml.parser import parse
from intently.exec.system.settings import STARTERS
from support.marks import analysed, check_diagnostics, one_step, source

SAMPLES = [path.read_text() for path in sorted(STARTERS.glob("*.yaml"))]


def test_scalars_stay_as_written():
    root = parse("off: no\ndefault: 1.50\nnothing: ~\nquoted: 'true'\n").root
    assert [root.text(key) for key in ("off", "default", "nothing")] == ["no", "1.50", None]
    assert not root.flag("quoted")


@pytest.mark.parametrize("start", ["", "\ufeff", "# 文本😋\u2028\x85\n"])
@pytest.mark.parametrize(
    "scalar",
    [
        "a {typo} b",
        "'it''s {typo}'",
        r'"\t\u00e9\" \x20\\ {typo}"',
        '"a\\\n  b\n\n  {typo}"',
        "|\n  a\n\n    b {typo}\n",
        ">- # {typo}\n  a\n  b\n\n  {typo}",
        "&anchor !!str a\n  b {typo}",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_word_is_found_inside_any_scalar(start, scalar, line_end):
    text = f"{start}key: {scalar}".replace("\n", line_end)
    node = parse(text).root.required("key")
    index = node.value.index("{typo}")
    span = node.span_of(index, index + 6)
    assert (span.start, span.of(text)) == (text.rindex("{typo}"), "{typo}")


def test_a_line_separator_is_text():
    assert parse("a: x\u2028y\x85z").root.text("a") == "x\u2028y\x85z"


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["tag: a", 'action: «"say hi»'], "quote is not closed"),
        (["mods: «'trim|lo»", "when: 'is:empty:not'"], "quote is not closed"),
        (["«dat»", "mods: trim"], "needs a `:`"),
        (["«data:»x", "mods: trim"], "and a space"),
        (["«data：»x", "mods: trim"], "plain `:`"),
        (["data: «a: b»"], "in quotes"),
        (["data: «{a} b»"], "in quotes"),
        (["data: «[a, b»", "mods: trim"], "in quotes"),
        (['mods: «"grep:\\d"»'], "single quotes"),
        (["data: «'it's'»"], "write ' as ''"),
        (["data: «*bold»"], "No anchor"),
        (["data: a«\x1f»b"], "U+001F"),
    ],
)
def test_one_typo_gives_one_diagnostic_and_the_rest_is_still_checked(lines, expected):
    later = "  - tag: tag_b\n    run: «smal»\n    action: '{a}'\n    val: [{name: a, data: tag_a}]\n"
    check_diagnostics(source(one_step(*lines) + later), f"error yaml-syntax: {expected}", "error bad-value")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_idle_tabs_are_blank_and_those_of_a_text_stay(line_end):
    text = "\t# one\na: 1\n \t\nb: |\n  x\n\t\n  \t\n  \t# y\nc: 2\n\t\t# two\n\t"
    document = parse(text.replace("\n", line_end))
    assert document.problems == []
    assert [document.root.text(key) for key in "abc"] == ["1", "x\n\n\t\n\t# y\n", "2"]


@pytest.mark.parametrize("block", ["  x\n\t# A heading, or a comment\n", "  \tx\n"])
def test_a_tab_that_may_be_text_or_indentation_is_reported(block):
    (problem,) = parse(f"a: |\n{block}b: 1\n").problems
    assert "tab in indentation" in problem.message and "`|2`" in problem.message


def test_wrong_indentation():
    check_diagnostics(
        source("actions:\n  - tag: a\n\t«run: value»\n    action: x\n"), "error yaml-syntax: tab"
    )
    check_diagnostics(source("actions:\n  - tag: a\n   «run: value»\n    action: x\n"), "error yaml-syntax")


@pytest.mark.parametrize(
    "text",
    [
        "#" * 2_000_001,
        "a: " + "[" * 200 + "]" * 200,
        "a: " + "[" * 20_000 + "]" * 20_000,
        "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
    ],
    ids=["size", "depth", "libyaml's own depth", "aliases"],
)
def test_input_past_a_limit_is_refused(text):
    assert [found.code.id for found in analysed(text).diagnostics] == ["unreadable"]


@settings(max_examples=400)
@given(st.sampled_from(SAMPLES), st.data())
def test_any_edit_leaves_every_feature_answering(sample, data):
    start = data.draw(st.integers(0, len(sample)))
    end = data.draw(st.sampled_from([start, start + 1, start + 15, len(sample)]))
    typed = data.draw(st.text("'\"{}[]:|>-#&*!%?,\\\n\r\t ax😋\ufeff\x00", max_size=4))
    text = sample[:start] + typed + sample[end:]
    analysis = analyse(text, AnalysisInputs("actions"))
    offset = start + len(typed)
    hover = analysis.hover(offset)
    spans = [found.span for found in analysis.diagnostics] + ([hover.span] if hover else [])
    assert all(0 <= span.start <= span.end <= len(text) for span in spans)
    assert all(item.replaces.touches(offset) for item in analysis.complete(offset))
