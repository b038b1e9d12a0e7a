from pathlib import Path

import pytest

from intently.exec.system.paths import path_of_uri
from support.editor import until
from support.home import write
from support.pipelines import arg, echo, pipeline, step, val

LOG = "ok start\r\nERROR disk\r\nok done\r\nERROR disk\r\n"
KEPT = f"{'`' * 16}text\nERROR disk\n{'`' * 16}"


def keep_errors(prompt):
    return "true" if "ERROR" in prompt else "false"


async def test_the_log_filter_asks_through_a_scratch_document_and_reads_the_buffer(editor, home, model):
    model.reply = keep_errors
    uri = editor.open(home.file("app.log", "stale"), LOG)
    editor.answer = lambda question: editor.type(editor.shown[0], 0, "disk trouble\n") or question.actions[0]
    await editor.finish("log-filter", uri, 0)
    assert editor.shown_texts[1] == KEPT
    assert len(model.requests) == 3
    assert all("disk trouble" in request.user and "\r" not in request.user for request in model.requests)
    assert "Checking the lines: 3 of 3" in [report.value.get("message") for report in editor.progress]
    await until(lambda: editor.progress[-1].value["kind"] == "end")
    assert editor.progress[-1].value["message"].startswith("Used 3 calls: ")


async def test_after_a_dismissed_question_saving_confirms_and_closing_cancels(editor, home, model):
    model.reply = keep_errors
    uri = editor.open(home.file("app.log", LOG))
    editor.answer = lambda question: None
    await editor.run("log-filter", uri, 0)
    await until(lambda: editor.messages)
    editor.close(editor.shown[0])
    await editor.idle(uri)
    assert model.requests == []

    await editor.run("log-filter", uri, 0)
    await until(lambda: len(editor.messages) == 2)
    write(Path(path_of_uri(editor.shown[1])), "disk\n")
    await editor.idle(uri)
    assert editor.shown_texts[2] == KEPT


async def test_an_editor_with_our_requests_gets_those(start_editor, home, model):
    editor = await start_editor("extended")
    uri = editor.open(home.file("app.log", LOG))
    model.reply, editor.typed = keep_errors, "disk"
    await editor.finish("log-filter", uri, 0)
    assert (editor.results, editor.shown, editor.questions) == ([KEPT], [], [])

    editor.clipboard = "copied"
    home.own(
        pipeline(
            step("tag_a", "```\n{x}!\n```", "value", val("x", "query_clipboard_text")),
            api={"output": "clipboard"},
        )
    )
    await editor.finish("demo", uri, 0)
    assert editor.clipboard == "copied!"


async def test_without_a_clipboard_or_documents_the_result_is_a_message(start_editor, home):
    editor = await start_editor("bare")
    home.own(echo(output="clipboard"))
    uri = editor.open(home.file("a.txt", "one"))
    await editor.finish("demo", uri, "one")
    assert "shown instead" in editor.messages[0]
    assert editor.messages[1] == "ONE"


async def test_the_editor_supplies_file_project_line_and_missing_args(start_editor, home):
    editor = await start_editor("extended")
    supplied = {"arg_file": "query_file_path", "arg_project": "query_project_path", "arg_line": "query_line"}
    names = [*supplied, "arg_typed"]
    only = step(
        "tag_a",
        "echo $PWD " + " ".join(f"{{{name}}}" for name in names),
        "cmd",
        *(val(name, name) for name in names),
    )
    home.own(pipeline(only, args=[arg(name) for name in names], api={"output": "dialog", "args": supplied}))
    path = home.file("deep/a b.txt", "one\ntwo\n")
    uri, editor.typed = editor.open(path), "--typed"
    await editor.finish("demo", uri, 5)
    assert editor.results == [f"{home.project} {path} {home.project} 2 --typed\n"]


async def test_a_pipeline_without_api_shows_its_result(editor, home):
    home.own(pipeline(step("tag_a", "{x}", "small", val("x", "query_raw"))))
    uri = editor.open(home.file("a.txt", "one"))
    await editor.finish("demo", uri, "one")
    assert (editor.shown_texts, editor.edits) == (["ONE"], [])


async def test_a_workspace_pipeline_asks_once_until_it_changes(editor, home):
    uri = editor.open(home.file("a.txt", "one"))
    home.in_workspace(echo("cmd", "echo {text} >> ran", "dialog"))
    editor.answer = lambda question: question.actions[1]
    await editor.finish("demo", uri, "one")
    assert "echo {text} >> ran" in editor.questions[0].message
    assert not (home.project / "ran").exists()

    editor.answer = lambda question: question.actions[0]
    for _ in range(2):
        await editor.finish("demo", uri, "one")
    assert (len(editor.questions), (home.project / "ran").read_text()) == (2, "one\none\n")
    home.in_workspace(echo("cmd", "echo changed {text}", "dialog"))
    await editor.finish("demo", uri, "one")
    assert len(editor.questions) == 3


async def test_commands_mention_unsaved_buffers_first(editor, home):
    home.own(echo("cmd", "touch ran {text}", "dialog"))
    uri = editor.open(home.file("draft.txt", "one"))
    editor.type(uri, 3, "!")
    editor.answer = lambda question: None
    await editor.finish("demo", uri, "one")
    assert "unsaved" in editor.questions[0].message
    assert "draft.txt" in editor.questions[0].message
    assert not (home.project / "ran").exists()


@pytest.mark.parametrize(
    ("mods", "reg", "expected"),
    [
        ("file:out.txt", ".", "a\r\nb"),
        ("file:out.txt:append", ".", "old\r\na\r\nb"),
        ("file:out.txt", "^never", "old\r\n"),
    ],
)
async def test_a_write_to_an_open_file_goes_through_the_editor_if_the_run_succeeds(
    editor, home, mods, reg, expected
):
    home.own(pipeline(step("tag_a", "{x}", "value", val("x", "a\nb", mods), reg=reg)))
    path = home.file("out.txt", "old\r\n")
    uri = editor.open(path)
    await editor.finish("demo", uri, 0)
    assert (editor.texts[uri], path.read_bytes()) == (expected, b"old\r\n")


@pytest.mark.parametrize(
    ("mods", "expected", "shown"),
    [("file:a.txt", "one typed two", ["ONE TWO"]), ("file:a.txt:append", "one typed twoONE TWO", [])],
)
async def test_a_write_keeps_what_was_typed_since_the_run_read_the_file(
    editor, home, model, mods, expected, shown
):
    read = step("tag_a", "{x}", "small", val("x", "a.txt", "text"))
    home.own(pipeline(read, step("tag_b", "{x}", "value", val("x", "tag_a", f"{mods}|take:0"))))
    uri = editor.open(home.file("a.txt", "one two"))
    model.release.clear()
    await editor.run("demo", uri, 0)
    await until(model.arrived.is_set)
    editor.type(uri, 4, "typed ")
    await editor.hover(uri, "one")
    model.release.set()
    await editor.idle(uri)
    assert (editor.texts[uri], editor.shown_texts) == (expected, shown)
