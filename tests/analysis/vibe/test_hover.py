import pytest

from support.marks import hover, one_step, source
from support.pipelines import arg, pipeline, step, val


def on_last(*steps, **keys):
    text = pipeline(*steps, **keys)
    start = text.rindex("tag: ") + len("tag: ")
    return hover(f"{text[:start]}<CURSOR>{text[start:]}")


def test_a_step_shows_each_message_whole():
    shown = on_last(
        step("tag_tone", "{x} tone", "value", val("x", "calm", "upper")),
        step(
            "tag_a",
            "On {os}, in a {tone}, {{keep}}:\n```\n{text}\n```\n",
            "small",
            val("os", "system_os"),
            val("tone", "tag_tone"),
            val("text", "query_raw"),
        ),
    )
    assert shown == (
        "`tag_a` · `small` · `smol (ollama)`\n\n"
        "**System**\n\n```text\nBe brief.\n```\n\n"
        "**User**\n\n````text\nOn linux, in a CALM tone, {keep}:\n```\n‹selection›\n```\n````"
    )


@pytest.mark.parametrize(
    ("candidates", "hole"),
    [
        ([val("x", "tag_model")], "‹reply of tag_model›"),
        ([val("x", "tag_command", "trim")], "‹output of tag_command | trim›"),
        ([val("x", "query_prompt")], "‹typed answer›"),
        ([val("x", "arg_file", "text", each=True)], "‹one line of active file's path | text›"),
        ([val("x", "arg_needed")], "‹arg_needed›"),
        ([val("x", "system_time")], "‹system_time›"),
        ([val("x", "/etc/hostname", "text")], "‹'/etc/hostname' | text›"),
        ([val("x", "a", "replace:a:{tag_model}")], "‹'a' | replace:a:{tag_model}›"),
        ([val("x", "tag_model", when="is:int"), val("x", "0")], "‹reply of tag_model if is:int, else '0'›"),
    ],
)
def test_what_only_a_run_knows_is_a_hole_that_names_its_source(candidates, hole):
    shown = on_last(
        step("tag_model", "hi", "small"),
        step("tag_command", "date", "cmd"),
        step("tag_a", "[{x}]", "small", *candidates),
        args=[arg("arg_file", "path"), arg("arg_needed")],
        api={"input": "query_prompt", "args": {"arg_file": "query_file_path"}},
    )
    assert f"\n[{hole}]\n" in shown


def test_defaults_are_filled_in_and_named():
    shown = on_last(
        step("tag_a", "[{x}]", "large", val("x", "arg_a")), args=[arg("arg_a", default="{system_os}")]
    )
    assert "[linux]" in shown
    assert "`arg_a` has its default" in shown
    assert "No node has the role `large`" in shown


def test_a_default_that_fails_is_replaced_by_a_hole():
    only = step("tag_a", "[{x}]", "small", val("x", "arg_a", fail="is:empty:not"))
    shown = on_last(only, args=[arg("arg_a", default="")])
    assert "[‹arg_a›]" in shown
    assert "would fail" in shown


def test_known_items_are_counted():
    shown = on_last(step("tag_a", "[{x}]", "small", val("x", "a\nb\nc", each=True)))
    assert "item 1 of 3" in shown
    assert "[a]" in shown


def test_a_command_is_shown_as_it_would_run():
    shown = on_last(step("tag_a", "grep {x} {y}", "cmd", val("x", "it's"), val("y", "query_raw")))
    assert """```sh\nintently_1='it'"'"'s'\ngrep "${intently_1}" '‹selection›'\n```""" in shown


def test_a_step_that_is_off_is_shown_and_gives_nothing():
    off = step("tag_off", "unsent", "small", off={"data": "system_os", "when": "equals:linux"})
    assert "It is off" in on_last(off)
    assert "unsent" in on_last(off)
    assert "\n[]\n" in on_last(off, step("tag_a", "[{x}]", "small", val("x", "tag_off")))


def test_huge_values_are_not_built():
    doubling = [step(f"t{n + 1}", "{x}{x}", "value", val("x", f"t{n}")) for n in range(60)]
    assert "too large to show" in on_last(step("t0", "seed"), *doubling)[:2000]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["mods: 'trim|spl<CURSOR>it:,'"], 'gives ["red", "green"]'),
        (["mo<CURSOR>ds: trim"], "mods: 'split|trim|uniq|join'"),
        (["data: system_<CURSOR>shell"], "`$SHELL`"),
        (["mods: 'default:{system_<CURSOR>os}'"], "operating system"),
    ],
)
def test_hover_explains_a_word_with_an_example(lines, expected):
    assert expected in hover(source(one_step(*lines)))


@pytest.mark.parametrize("place", ["- tag", "tag: ", "small", "action", "Say", "{x}"])
def test_the_prompt_shows_anywhere_in_a_half_typed_step(place):
    text = source(one_step("data: hi", "mods: 'upper", action="|\n      Say {x}"))
    start = text.rindex(place)
    assert "Say HI" in hover(f"{text[:start]}<CURSOR>{text[start:]}")


def test_a_repeated_action_is_not_taken_for_the_first():
    assert hover(source(one_step("data: a")) + "    action: ag<CURSOR>ain\n") is None
