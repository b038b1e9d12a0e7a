"""What goes wrong in a run, or keeps a pipeline from running, is said where the user looks."""

import pytest
from lsprotocol.types import Command

from support.editor import until
from support.pipelines import echo, pipeline, step, val

LIBRARY = "func share(int n) -> int:\n    return 10 / n\n"
CALLER = 'from lib import share\nprint("so far")\nprint(share(0))\n'


@pytest.fixture
async def editor(start_editor):
    return await start_editor("extended")


async def run_file(editor, uri):
    await editor.click(uri, "Run")
    await editor.idle(uri)


async def test_a_failure_in_a_closed_file_is_in_the_output_and_on_the_calling_line(editor, home):
    library = home.file("lib.ibci", LIBRARY)
    uri = editor.open(home.file("main.ibci", CALLER))
    await run_file(editor, uri)
    assert editor.printed.startswith("so far\nThe run failed.\n") and "Division by zero" in editor.printed
    links = [link for piece in editor.outputs for link in piece.links]
    assert [(link.uri, link.line) for link in links] == [(library.as_uri(), 2), (uri, 3)]
    assert all(link.text in editor.printed for link in links)
    (found,) = await until(lambda: editor.diagnostics[uri].diagnostics)
    assert editor.text_in(uri, found.range) == "print(share(0))" and "lib.ibci:2" in found.message


async def test_a_failure_during_an_import_is_on_the_import(editor, home):
    home.file("lib.ibci", "int zero = 0\nint size = 1 / zero\n")
    uri = editor.open(home.file("main.ibci", "from lib import size\nprint(size)\n"))
    await run_file(editor, uri)
    (found,) = await until(lambda: editor.diagnostics[uri].diagnostics)
    assert editor.text_in(uri, found.range) == "from lib import size"


@pytest.mark.parametrize(("program", "part"), [("int n = 1\n", ""), ("print(missing)\n", "`missing`")])
async def test_a_program_that_prints_nothing_still_begins_and_ends_its_output(editor, home, program, part):
    uri = editor.open(home.file("a.ibci", program))
    await editor.execute(Command("Run", "intently.runFile", arguments=[{"uri": uri}]))
    await editor.idle(uri)
    first, *_, last = editor.outputs
    assert (first.text, first.isLast, last.isLast) == ("", False, True)
    assert part in editor.printed and bool(part) == bool(editor.printed)


async def test_a_program_with_errors_that_is_started_by_name_replaces_the_output(editor, home):
    home.own("print(missing)\n", "broken.ibci")
    uri = editor.open(home.file("a.txt", "one"))
    arguments = {"name": "broken", "uri": uri, "range": editor.range_of(uri, "one")}
    await editor.execute(Command("Run", "intently.run", arguments=[arguments]))
    await editor.idle(uri)
    assert editor.printed.startswith("The run failed.") and "`missing`" in editor.printed
    assert editor.outputs[-1].isLast


async def test_a_failed_step_is_called_by_its_about_and_leaves_the_output_alone(editor, home):
    home.own(echo(reg="^[0-9]+$", about="Counting words"))
    await editor.finish("demo", editor.open(home.file("a.txt", "one")), "one")
    assert editor.messages[0].endswith('(in demo, step "Counting words")') and editor.outputs == []


async def test_a_pipeline_with_a_starters_name_is_listed_with_the_reason(editor, home):
    home.in_workspace(echo(name="explain"))
    listed = [one for one in (await editor.request("pipelines")).pipelines if one.name == "explain"]
    assert [(one.origin, one.error) for one in listed] == [
        ("starter", None),
        ("workspace", "The starter has the name `explain` and wins. Rename this one."),
    ]


async def test_a_starter_that_the_user_replaced_is_not_listed(editor, home):
    home.own(echo(name="explain"))
    listed = (await editor.request("pipelines")).pipelines
    assert [one.origin for one in listed if one.name == "explain"] == ["user"]


async def test_the_approval_names_the_folder(editor, home):
    home.file("package.json", "{}")
    only = step("tag_out", "ls {root}", "cmd", val("root", "query_project_path"))
    home.in_workspace(pipeline(only, api={"input": "query_project_path", "output": "dialog"}))
    await editor.finish("demo", editor.open(home.file("a.txt", "one")), "one")
    assert f"where {{root}} is {home.project} (" in editor.questions[0].detail


async def test_the_approval_of_a_program_says_that_it_may_run_pipelines(editor, home):
    program = 'import pipeline\nfile.write("a.txt", "x")\nif False:\n    pipeline.run("demo", "x")\n'
    await run_file(editor, editor.open(home.file("a.ibci", program)))
    assert "run any pipeline, including your own" in editor.questions[0].detail


async def test_the_pipelines_own_unsaved_changes_are_no_reason_to_ask(editor, home):
    text = pipeline(step("tag_out", "echo saved", "cmd"))
    uri = editor.open(home.own(text), text.replace("saved", "typed"))
    await run_file(editor, uri)
    assert (editor.questions, editor.results) == ([], ["typed\n"])
