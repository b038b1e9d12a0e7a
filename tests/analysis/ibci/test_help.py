"""Completion, signature help and hover."""

from types import SimpleNamespace

import pytest

from support.programs import completed, completions, hover, intents, messages, signature, sources


@pytest.mark.parametrize(
    ("text", "offered", "absent"),
    [
        ('str s = ""\ns.<CURSOR>', "split", "append"),
        ("class P:\n    int age\nP p = P(1)\np.<CURSOR>", "age", "split"),
        ("ai.<CURSOR>", "set_retry", "read"),
        ("func f(int inner):\n    pass\nint outer = 1\nprint(<CURSOR>", "outer", "inner"),
        ("int top = 1\nstr s = @~ up to $<CURSOR>", "top", "print"),
        ("llm f(str dish):\n__user__\nRate $d<CURSOR>\nllmend\n", "dish", "while"),
        ("llm f():\n<CURSOR>\nllmend\n", "__user__", "while"),
        ("@+#tone calm\n@-#<CURSOR>", "tone", "print"),
        ("int n = @~ MOCK:<CURSOR> ~", "FAIL", "print"),
        ("class P:\n    func __<CURSOR>", "__to_prompt__", "print"),
        ("import <CURSOR>", "editor", "print"),
    ],
)
def test_completion_fits_its_place(text, offered, absent):
    labels = completions(text)
    assert offered in labels and absent not in labels


def test_a_pipelines_name_completes(tmp_path):
    options = {"path": tmp_path / "a.ibci", "pipelines": [SimpleNamespace(title="log-filter")]}
    assert completed('pipeline.run("log-<CURSOR>")', "log-filter", **options) == 'pipeline.run("log-filter")'


def test_signature_help_follows_the_argument_in_an_unfinished_call():
    assert "«str b»" in signature("func f(int a, str b):\n    pass\nf([1, 2][0], <CURSOR>")


def test_hover_gives_a_names_type():
    assert "list[int]" in hover("list[int] sizes = []\nprint(<CURSOR>sizes)")


def test_a_preview_fills_in_what_is_known_and_marks_the_rest():
    text = 'str dish = "soup"\nstr guest = input()\nint n = @~ <CURSOR>Rate $dish for $guest ~'
    assert messages(text)["user"].startswith("Rate soup for ")
    assert "guest" in messages(text)["user"]


def test_a_preview_follows_intents_into_a_function_and_names_their_lines():
    text = """
        func ask():
            @ once
            @~ <CURSOR>question ~
        @+ kept
        @+#t dropped
        @-#t
        ask()
        """
    assert intents(text) == ["kept ‹when called from line 7›", "once"]
    assert any("line 4" in source for source in sources(text))


def test_a_preview_holds_no_key():
    key = "sk-a1B2c3D4e5F6g7H8i9J0k1L2"
    assert key not in hover(
        f'str key = "{key}"\nai.set_config("http://localhost:1", key, "m")\n@~ <CURSOR>a ~'
    )


def test_a_word_that_merely_holds_a_keys_prefix_is_previewed_whole():
    name = "task-2024-quarterly-report-final-draft"
    assert name in hover(f"str s = @~ <CURSOR>Summarise {name} ~")
