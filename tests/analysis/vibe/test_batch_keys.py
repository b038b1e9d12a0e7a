"""What the editor knows of `each: items`, `zip`, `on_error`, `save` and `exit_when`."""

import re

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


SAVES = source("""
    exit_when: 'is:empty:not'
    actions:
      - tag: tag_a
        run: small
        save: 'out/{name}.md'
        val:
          - {name: name, data: 'a,b', mods: 'split:,', each: items}
          - {name: rows, data: query_raw, mods: 'csv|where:a:b|format:jsonl'}
        action: 'Describe {rows}'
""")


def test_save_and_exit_when_are_completed_and_explained():
    assert analysed(SAVES).diagnostics == []
    assert set(completions(SAVES.replace("{name}.md", "{<CURSOR>"))) == {"name", "rows"}
    guards = set(completions(SAVES.replace("is:empty:not", "<CURSOR>")))
    assert "contains" in guards and "split" not in guards
    assert "is saved as `out/a.md`" in hover(SAVES.replace("save:", "sa<CURSOR>ve:"))
    assert "of a kind" in hover(SAVES.replace("is:empty", "i<CURSOR>s:empty"))
    assert "saves out/a" in hover(re.sub(r"(?m)^name: ", "name: x<CURSOR>", SAVES))


def test_records_and_saving_are_not_portable():
    found = [one.span.of(SAVES) for one in analysed(SAVES).features.unportable()]
    assert found == ["exit_when", "save", "items", "csv", "where", "jsonl"]


@pytest.mark.parametrize(
    ("right", "wrong", "code", "marked"),
    [
        ("{name}.md", "{nmae}.md", "unknown-placeholder", "{nmae}"),
        ("out/{name}.md", "out/all.md", "bad-save-path", "out/all.md"),
        ("out/{name}.md", "{name}/", "bad-save-path", "{name}/"),
        ("out/{name}.md", "~/{name}", "bad-save-path", "~/{name}"),
        ("is:empty:not", "trim", "not-a-guard", "trim"),
        ("is:empty:not", "is:emty", "bad-argument", "emty"),
        ("is:empty:not", "equals:{tag_b}", "unknown-tag", "tag_b"),
    ],
)
def test_a_mistake_in_save_or_exit_when_is_marked(right, wrong, code, marked):
    text = SAVES.replace(right, wrong)
    assert [(one.code.id, one.span.of(text)) for one in analysed(text).diagnostics] == [(code, marked)]
