"""Several selections in one command, and several commands at once."""

import pytest
from lsprotocol import types

from support.editor import until
from support.pipelines import echo, pipeline, step


@pytest.fixture(autouse=True)
def _demo(home):
    home.own(echo())


async def run_on(editor, uri, *parts):
    ranges = [editor.range_of(uri, part) for part in parts]
    await editor.execute(
        types.Command("", "intently.run", arguments=[{"name": "demo", "uri": uri, "ranges": ranges}])
    )


async def test_ten_runs_at_once_all_replace_their_lines(editor, home, model):
    lines = [f"line {number}\n" for number in range(10)]
    uri = editor.open(home.file("a.txt", "".join(lines)))
    model.release.clear()
    for line in lines:
        await run_on(editor, uri, line)
    model.release.set()
    await editor.idle(uri)
    assert (editor.texts[uri], editor.messages, len(editor.edits)) == ("".join(lines).upper(), [], 10)


@pytest.mark.parametrize("confirms", [False, True])
async def test_all_selections_are_replaced_in_one_edit(editor, home, confirms):
    editor.configure({"confirmReplace": confirms})
    uri = editor.open(home.file("a.txt", "one two three"))
    await editor.hover(uri, "one")
    await run_on(editor, uri, "three", "", "one")
    await editor.idle(uri)
    assert (editor.texts[uri], editor.messages, len(editor.edits)) == ("ONE two THREE", [], 1)
    assert ["+ONE two THREE" in question.message for question in editor.questions] == [True] * confirms


async def test_a_selection_that_was_typed_in_does_not_hold_back_the_others(editor, home, model):
    uri = editor.open(home.file("a.txt", "one two"))
    model.release.clear()
    await run_on(editor, uri, "one", "two")
    await until(model.arrived.is_set)
    editor.type(uri, 1, "!")
    await editor.hover(uri, "two")
    model.release.set()
    await editor.idle(uri)
    assert (editor.texts[uri], editor.shown_texts) == ("o!ne TWO", ["ONE"])


async def test_a_failure_changes_nothing_and_shows_the_earlier_results(editor, home):
    home.own(echo(reg="^ONE$"))
    uri = editor.open(home.file("a.txt", "one two"))
    await run_on(editor, uri, "one", "two")
    await editor.idle(uri)
    assert (editor.edits, editor.shown_texts) == ([], ["ONE"])


async def test_an_arg_is_asked_for_once_and_shown_results_are_joined(start_editor, home):
    editor = await start_editor("extended")
    values = [{"name": "text", "data": "query_raw"}, {"name": "mark", "data": "arg_mark"}]
    home.own(
        pipeline(
            {**step("tag_a", "{text}{mark}", "value"), "val": values},
            args=[{"name": "arg_mark", "short": "m", "input": "string", "help": "The mark"}],
            api={"input": "query_raw", "output": "dialog"},
        )
    )
    asked = []
    editor.client.protocol.fm.features["intently/input"] = lambda params: asked.append(params) or "!"
    uri = editor.open(home.file("a.txt", "one two"))
    await run_on(editor, uri, "two", "one")
    await editor.idle(uri)
    assert (editor.results, len(asked)) == (["one!\n\ntwo!"], 1)


@pytest.mark.parametrize(("parts", "message"), [((), "no range"), (("one t", "two"), "overlap")])
async def test_ranges_that_cannot_be_run_are_refused(editor, home, parts, message):
    await run_on(editor, editor.open(home.file("a.txt", "one two")), *parts)
    assert message in (await until(lambda: editor.messages))[0]
