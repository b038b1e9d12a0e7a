"""What the editor knows of `each: items`, `zip` and `on_error`."""

import pytest

from intently.analysis.features import edited
from support.marks import analysed, completions, hover, one_step, source

PAIRS = source("""
    actions:
      - tag: tag_a
        run: small
        zip: true
        on_error: skip
        val:
          - {name: x, data: query_raw, mods: split, each: items}
          - {name: y, data: 'a,b', mods: 'split:,', each: items}
        action: '{x} is {y}'
""")


def test_the_values_are_completed_and_explained():
    assert set(completions(source(one_step("each: <CURSOR>")))) == {"true", "false", "items"}
    assert set(completions(PAIRS.replace("skip", "<CURSOR>"))) == {"skip", "stop"}
    assert "An empty list runs nothing" in hover(PAIRS.replace("items", "it<CURSOR>ems", 1))
    assert "intently only" in hover(PAIRS.replace("zip", "z<CURSOR>ip"))


def test_a_known_list_is_paired_with_a_hole():
    assert analysed(PAIRS).diagnostics == []
    assert "‹one item of selection | split› is a" in hover(PAIRS.replace("action:", "act<CURSOR>ion:"))


def test_none_of_them_is_portable():
    found = analysed(PAIRS).features.unportable()
    assert [one.span.of(PAIRS) for one in found] == ["zip", "on_error", "items", "items"]


def test_get_and_remember_are_not_portable():
    text = source("args: [{name: a, input: string, remember: true}]\n" + one_step("data: a", "mods: get:b"))
    assert [one.span.of(text) for one in analysed(text).features.unportable()] == ["remember", "get"]


@pytest.mark.parametrize(
    ("broken", "title"),
    [
        (PAIRS.replace("    zip: true\n", ""), "Add `zip: true`"),
        (PAIRS.replace("each: items", "each: true", 1), "Write `each: items`"),
        (PAIRS.replace("each: items", "each: item", 1), "Write `items`"),
    ],
)
def test_a_quick_fix_writes_them(broken, title):
    analysis = analysed(broken)
    fixes = {fix.title: fix for one in analysis.diagnostics for fix in analysis.features.fixes(one)}
    assert edited(broken, fixes[title].edits) == PAIRS
