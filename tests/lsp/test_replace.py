import pytest

from support.editor import until
from support.pipelines import echo, pipeline, step


@pytest.fixture(autouse=True)
def _demo(home):
    home.own(echo())


async def held_run(editor, home, model, text="one\ntwo\nthree\n", selected="two"):
    uri = editor.open(home.file("a.txt", text))
    model.release.clear()
    await editor.run("demo", uri, selected)
    await until(model.arrived.is_set)
    return uri


@pytest.mark.parametrize(
    "profile", ["plain", "unversioned", "bare", "visual-studio-code", "lsp4ij", "neovim", "emacs"]
)
async def test_the_selection_is_replaced_in_one_edit(start_editor, home, profile):
    editor = await start_editor(profile)
    uri = editor.open(home.file("a.txt", "文本😋 - one two\n"))
    await editor.finish("demo", uri, "- one")
    assert editor.texts[uri] == "文本😋 - ONE two\n"
    assert (len(editor.edits), editor.messages, editor.shown) == (1, [], [])


async def test_indentation_and_line_ends_survive_and_the_fence_goes(editor, home, model):
    model.reply = lambda _: "```python\nif a:\n    c()\n```"
    uri = editor.open(home.file("a.py", "def f():\r\n    if a:\r\n        b()\r\nf()\r\n"))
    await editor.finish("demo", uri, "    if a:\r\n        b()\r\n")
    assert editor.texts[uri] == "def f():\r\n    if a:\r\n        c()\r\nf()\r\n"


async def test_a_selection_that_starts_after_the_indentation_keeps_it(editor, home, model):
    model.reply = lambda _: '{"summary": "Gives one."}'
    uri = editor.open(home.file("a.py", "class A:\n    def f():\n        return 1\n"))
    await editor.finish("comment", uri, "def f():\n        return 1")
    assert editor.texts[uri] == "class A:\n    # Gives one.\n    def f():\n        return 1\n"


@pytest.mark.parametrize(("selected", "is_pasted"), [("b()", False), ("Run:\n```\nb()\n```", True)])
async def test_prose_around_code_is_pasted_only_over_a_selection_with_a_fence(
    editor, home, model, selected, is_pasted
):
    model.reply = lambda _: "Here it is:\n```\nc()\n```\nEnjoy."
    uri = editor.open(home.file("a.txt", selected))
    await editor.finish("demo", uri, selected)
    assert ("Enjoy." in editor.texts[uri], len(editor.shown)) == (is_pasted, not is_pasted)


async def test_with_nothing_selected_it_inserts_at_the_caret(editor, home):
    home.own(pipeline(step("tag_a", "hi", "small"), api={"output": "replace"}))
    uri = editor.open("untitled:Untitled-1", "ab")
    await editor.finish("demo", uri, 1)
    assert editor.texts[uri] == "aHIb"


@pytest.mark.parametrize("whole", [False, True])
async def test_it_follows_the_selection_while_the_user_types_elsewhere(editor, home, model, whole):
    uri = await held_run(editor, home, model)
    editor.type(uri, 0, "zero 😋\n", whole=whole)
    editor.type(uri, len(editor.texts[uri]), "four", whole=whole)
    assert await editor.hover(uri, "one") is None, "The server keeps answering."
    model.release.set()
    await editor.idle(uri)
    assert editor.texts[uri] == "zero 😋\none\nTWO\nthree\nfour"


@pytest.mark.parametrize("interruption", ["typed", "closed"])
async def test_a_result_that_cannot_be_applied_is_shown(editor, home, model, interruption):
    uri = await held_run(editor, home, model)
    editor.type(uri, 5, "!") if interruption == "typed" else editor.close(uri)
    await editor.hover(uri, "one")
    model.release.set()
    await until(lambda: editor.shown)
    assert (editor.edits, editor.shown_texts) == ([], ["TWO"])
    assert interruption in editor.messages[0]


@pytest.mark.parametrize("lies", [False, True])
async def test_a_keystroke_that_crosses_the_edit_loses_nothing(editor, home, lies):
    uri = editor.open(home.file("a.txt", "one two"))
    editor.lies_about_stale_edits = lies
    editor.before_edit = lambda: editor.edits or editor.type(uri, 0, "!")
    await editor.finish("demo", uri, "two")
    assert (editor.texts[uri], editor.shown_texts) == (("!one two", ["TWO"]) if lies else ("!one TWO", []))


async def test_a_failed_or_empty_run_changes_nothing_and_says_why(editor, home, model):
    uri = editor.open(home.file("a.txt", "one"))
    home.own(echo(reg="^[0-9]+$"))
    model.reply = lambda _: "[click](command:workbench.action.quit)"
    await editor.finish("demo", uri, "one")
    home.own(echo())
    model.reply = lambda _: ""
    await editor.finish("demo", uri, "one")
    await editor.finish("demo", uri, 0)
    mismatch, warning, empty, unselected = editor.messages
    assert mismatch.startswith("The reply does not match") and mismatch.endswith("(in demo, step `tag_out`)")
    assert "[click] (command:" in mismatch
    assert "reply is empty" in warning and "result is empty" in empty
    assert "Select some text" in unselected
    assert editor.edits == []
