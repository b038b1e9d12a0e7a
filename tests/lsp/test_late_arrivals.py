"""What arrives after the user has gone back to typing does not take the focus."""

import pytest

from support.editor import until
from support.pipelines import echo

ASKS_LATE = "import editor\nstr word = @~ hi ~\neditor.dialog(editor.ask(word))\n"


async def type_during(editor, uri, model, start):
    model.release.clear()
    await start
    await until(model.arrived.is_set)
    editor.type(uri, len(editor.texts[uri]), "!")
    await editor.hover(uri, "one")
    model.release.set()
    await editor.idle(uri)


@pytest.mark.parametrize(("button", "results"), [(0, ["Ada"]), (1, [])])
async def test_a_late_question_waits_behind_a_notification(start_editor, home, model, button, results):
    editor = await start_editor("extended", also=["quietMessages"])
    editor.typed, editor.answer = "Ada", lambda question: question.actions[button]
    home.own(ASKS_LATE, "late.ibci")
    uri = editor.open(home.file("a.txt", "one two"))
    await type_during(editor, uri, model, editor.run("late", uri, "one"))
    assert [question.message for question in editor.questions] == ["late has a question."]
    assert (editor.results, editor.messages) == (results, [])


@pytest.mark.parametrize(("also", "notices"), [([], 1), (["quietReview"], 0)])
async def test_a_late_review_is_marked_or_announced(start_editor, home, model, also, notices):
    editor = await start_editor("extended", also=["quietMessages", *also])
    editor.configure({"confirmReplace": True})
    home.own(echo())
    uri = editor.open(home.file("a.txt", "one two"))
    await type_during(editor, uri, model, editor.run("demo", uri, "one"))
    assert ([review.isLate for review in editor.reviews], len(editor.questions)) == ([True], notices)
    assert editor.texts[uri] == "ONE two!"


async def test_a_late_result_opens_without_the_focus(editor, home, model):
    home.own(echo().replace("replace", "dialog"))
    uri = editor.open(home.file("a.txt", "one two"))
    await type_during(editor, uri, model, editor.run("demo", uri, "one"))
    assert (editor.shown_texts, editor.focus_requests) == (["ONE"], [False])
