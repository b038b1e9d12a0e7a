"""What the editor knows of `reply`, `attempts`, `system` and `temperature`."""

import pytest

from intently.analysis.features import edited
from support.marks import analysed, completions, hover, source


def with_lines(*lines):
    step = "actions:\n  - tag: tag_a\n    run: small\n    action: Hi\n    val: [{name: tone, data: kind}]\n"
    return source(step + "".join(f"    {line}\n" for line in lines))


def test_completion_marks_the_keys_as_ours_and_offers_their_values():
    details = {label: one.detail for label, one in completions(with_lines("<CURSOR>")).items()}
    assert {key for key in details if details[key] == "intently only"} == {
        "reply",
        "attempts",
        "system",
        "temperature",
        "zip",
        "on_error",
        "save",
        "about",
    }
    assert set(completions(with_lines("reply: <CURSOR>"))) == {
        "bool",
        "int",
        "float",
        "choices",
        "list",
        "object",
    }
    assert set(completions(with_lines("system: Be {<CURSOR>"))) == {"tone"}


def test_completion_and_hover_know_the_keywords_of_a_schema_at_any_depth():
    assert {"type", "properties", "items"} <= set(completions(with_lines("reply:", "  <CURSOR>")))
    nested = ("reply:", "  properties:", "    tags:", "      items:")
    assert "integer" in completions(with_lines(*nested, "        type: <CURSOR>"))
    assert "enum" in completions(with_lines(*nested, "        <CURSOR>"))
    assert not completions(with_lines("reply:", "  properties:", "    <CURSOR>"))
    assert "must have" in hover(with_lines("reply: {requ<CURSOR>ired: [a]}"))


def test_hover_shows_the_hint_the_schema_and_the_second_attempt():
    shown = hover(with_lines("re<CURSOR>ply: [a, b]", "attempts: 2", "system: Be {tone}."))
    assert "Be kind.\n\nChoose the name" in shown and "nothing else:\n- a\n- b" in shown
    assert '```json\n{"type":"string","enum":["a","b"]}' in shown and "on a second attempt" in shown


def test_a_name_in_the_system_message_is_a_mention_of_its_candidate():
    text = with_lines("system: Be {tone}.")
    mentions = [one for one in analysed(text).features.mentions if one.referent.name == "tone"]
    assert [one.span.of(text) for one in mentions] == ["tone"] * 2 and mentions[0].referent == mentions[
        1
    ].referent


@pytest.mark.parametrize(
    ("reg", "reply"),
    [
        ("'^(yes|no)$'", "[yes, no]"),
        ("'(?i)^(?:bug|new feature|1)\\s*$'", "[bug, 'new feature', '1']"),
        ("^(true|false)$", "bool"),
        ("'^(yes|no).*'", None),
        ("'^\\d+$'", None),
    ],
)
def test_a_reg_that_lists_words_can_become_a_reply(reg, reply):
    text = with_lines(f"reg: {reg}  # kept", "system: '{tone}'")
    fixed = [edited(text, fix.edits) for fix in analysed(text).features.improvements(text.index("reg"))]
    assert fixed == [with_lines(f"reply: {reply}  # kept", "system: '{tone}'")] * bool(reply)
