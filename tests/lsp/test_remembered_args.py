"""An arg with `remember: true`, as the `translate` starter has."""

from pathlib import Path

from intently.exec.system.paths import path_of_uri
from support.editor import until
from support.home import write
from support.pipelines import arg, pipeline, step, val


def languages(model):
    return [request.user.split("\n")[0].split()[-1] for request in model.requests]


async def test_the_last_answer_outlives_the_server_but_never_reaches_a_command_line(
    start_editor, home, model
):
    model.reply = lambda _: "Hello"
    for answers in (["", " Spanish "], [""]):
        editor = await start_editor("extended")
        uri = editor.open(home.file("a.txt", "Hello"))
        for editor.typed in answers:
            await editor.finish("translate", uri, "Hello")
    home.run("translate", "Hello")
    assert languages(model) == ["English.", "Spanish.", "Spanish.", "English."]


async def test_a_scratch_document_offers_the_answer_and_waits_for_a_save(editor, home, model):
    uri = editor.open(home.file("a.txt", "Hello"))
    model.reply = lambda _: "Hello"
    editor.answer = lambda question: None
    await editor.run("translate", uri, "Hello")
    await until(lambda: editor.messages)
    write(Path(path_of_uri(editor.shown[0])), "French\n")
    await editor.idle(uri)
    editor.answer = lambda question: question.actions[0]
    await editor.finish("translate", uri, "Hello")
    assert editor.shown_texts == ["English", "French"]
    assert languages(model) == ["French.", "French."]


async def test_an_answer_that_does_not_fit_is_not_kept(start_editor, home):
    count = arg("arg_n", "number", default="1", remember=True)
    home.own(pipeline(step("tag_a", "{n}", "value", val("n", "arg_n")), args=[count]))
    editor = await start_editor("extended")
    uri = editor.open(home.file("a.txt", "Hello"))
    for editor.typed in ("2", "many", ""):
        await editor.finish("demo", uri, 0)
    assert editor.results == ["2", "2"]
