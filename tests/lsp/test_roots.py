"""A run never falls back to the home folder."""

import pytest

from support.capabilities import capabilities
from support.editor import Editor
from support.pipelines import echo


@pytest.mark.parametrize(
    ("folder", "advice"), [("gone", "There is no folder"), (None, "Open a folder, or save the file")]
)
async def test_a_root_that_cannot_be_worked_out_is_an_error(home, folder, advice):
    home.own(echo("cmd", "touch made; echo {text}"))
    home.own(echo(name="shout"), "shout.yaml")
    editor = Editor()
    await editor.start(folder and home.project / folder, capabilities("extended", "utf-16"))
    try:
        uri = editor.open("untitled:Untitled-1", "one")
        await editor.finish("demo", uri, "one")
        (message,) = [*editor.messages, *(question.message for question in editor.questions)]
        assert advice in message and not list(home.folder.parent.rglob("made"))
        await editor.finish("shout", uri, "one")
        assert editor.texts[uri] == ("one" if folder else "ONE")
    finally:
        await editor.stop()
