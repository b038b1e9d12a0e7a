"""The server hides keys in all that it says, and never in the user's own text."""

import logging

import pytest

from intently.analysis.keys import MARK
from intently.lsp.core.outgoing import LogFormatter, for_display
from support.editor import until
from support.pipelines import echo, pipeline, step

KEY = "Zq7-a1B2c3D4e5F6g7H8"
pytestmark = pytest.mark.usefixtures("key_in_the_config")


@pytest.fixture
def key_in_the_config(home):
    home.configure(cluster=[home.node | {"api_key": KEY, "extra_body": {"token": "b0dy-s3cret"}}])


def assert_hidden(shown):
    assert MARK in str(shown) and KEY not in str(shown)


@pytest.mark.parametrize("profile", ["plain", "extended"])
async def test_results_stay_exact_and_errors_do_not(start_editor, home, profile):
    home.own(echo(run="value", action="<{text}>"))
    home.own(echo(run="value", output="dialog", name="show"), "show.yaml")
    home.own(echo(run="cmd", action="echo {text}; exit 1", name="fail"), "fail.yaml")
    editor = await start_editor(profile)
    uri = editor.open(home.file("notes.txt", f"a {KEY} b"))
    for name in ("demo", "show", "fail"):
        await editor.finish(name, uri, KEY)
    assert editor.texts[uri] == f"a <{KEY}> b"
    assert KEY in [text.strip() for text in editor.results + editor.shown_texts]
    assert_hidden(await until(lambda: [one for one in editor.messages if "status 1" in one]))


async def test_hovers_previews_and_diagnostics_show_no_key(editor, home):
    uri = editor.open(home.own(pipeline(step("tag_a", f"Say {KEY}", "small"))), language="yaml")
    assert_hidden((await editor.hover(uri, "small")).contents.value)
    live = await editor.request("preview", uri=uri, position={"line": 6, "character": 3})
    assert_hidden(live)
    assert "b0dy-s3cret" not in live.current.curl
    await editor.click(uri, "Preview")
    assert_hidden(await until(lambda: editor.shown_texts))
    assert_hidden(
        await editor.diagnosed(editor.open(home.own(echo(**{KEY: 1}), "bad.yaml"), language="yaml"))
    )


def test_a_crash_shows_no_key():
    assert_hidden(LogFormatter().format(logging.makeLogRecord({"msg": "Failed: %s", "args": (KEY,)})))
    assert_hidden(for_display({"jsonrpc": "2.0", "id": 1, "error": {"data": {"traceback": [KEY]}}}))
