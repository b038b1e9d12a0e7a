import subprocess
import threading
from contextlib import closing

import pytest
from lsprotocol import types

from intently.exec.traces.reply_database import ReplyDatabase, StoredReply
from intently.lsp.running.failures import GO_ON, RETRY_SKIPPED
from support.editor import until
from support.pipelines import pipeline, step, val

TEXT = "a\nb\nc"


@pytest.fixture
async def editor(start_editor, home):
    home.configure(cluster=[home.node | {"parallel": 1}])
    return await start_editor("extended", also=["errorButtons"])


def fan_out(home, **keys):
    lines = val("line", "query_raw", each=True)
    only = step("tag_a", "{line}", "small", lines, reg="^[A-Z]$", **keys)
    return home.own(pipeline(only, name="demo", api={"input": "query_raw", "output": "dialog"}))


def asked(model):
    return "".join(request.user for request in model.requests)


def first_button(editor):
    return editor.questions[0].actions[0].title


@pytest.mark.parametrize(
    ("on_error", "button", "expected"), [("stop", GO_ON, "abbc"), ("skip", RETRY_SKIPPED, "abcb")]
)
async def test_a_button_asks_only_for_what_is_missing(editor, home, model, on_error, button, expected):
    fan_out(home, on_error=on_error)
    odd = ["odd"]
    model.reply = lambda user: odd.pop() if user == "b" and odd else user.upper()
    await editor.run("demo", editor.open(home.file("a.txt", TEXT)), TEXT)
    await until(lambda: TEXT.upper() in editor.results)
    assert (first_button(editor), asked(model)) == (button, expected)


async def test_a_cancelled_run_has_the_button_too(editor, home, model):
    fan_out(home)
    is_cancelled = threading.Event()
    model.reply = lambda user: user.upper() if user == "a" or is_cancelled.wait(60) else ""
    await editor.run("demo", editor.open(home.file("a.txt", TEXT)), TEXT)
    await until(lambda: asked(model) == "ab")
    await editor.execute(types.Command("", "intently.cancel"))
    await until(lambda: editor.questions)
    is_cancelled.set()
    await until(lambda: editor.results)
    assert (first_button(editor), asked(model)) == (GO_ON, "abbc")


def pid_of_an_ended_process():
    with subprocess.Popen(["true"]) as process:
        return process.pid


async def test_after_a_kill_the_next_run_asks_once_whether_to_reuse(editor, home, model, monkeypatch):
    file, uri = fan_out(home), editor.open(home.file("a.txt", TEXT))
    await editor.finish("demo", uri, TEXT)
    gone = pid_of_an_ended_process()
    with monkeypatch.context() as patch:
        patch.setattr("os.getpid", lambda: gone)
        killed = ReplyDatabase(str(file.resolve()))
        killed.put(b"request", 0, StoredReply("scripted", None, "reply", "", None))
    with closing(killed):
        await editor.finish("demo", uri, TEXT)
        assert asked(model) == "abc"
        await editor.finish("demo", uri, TEXT)
    [question] = editor.questions
    assert "was killed" in question.message and asked(model) == "abcabc"
