"""Whatever dies, the user's text and files are whole, no process is left, and a message names the cause."""

import asyncio
import os
import resource
import signal

import psutil
import pytest

from intently.analysis.errors import IntentlyError
from intently.exec.models.http import endpoint
from intently.exec.traces import store
from support.home import has_ended, wait_until
from support.model_server import Raw
from support.pipelines import echo, pipeline, run, step, val

HALF = b'{"message": {"content": "HALF"}, "done": false}\n'
WAITS = "sleep 600 & echo $! > pid.tmp; mv pid.tmp pid; wait"


def started_command(home):
    return int(wait_until(lambda: (home.project / "pid").exists() and (home.project / "pid").read_text()))


async def test_the_model_server_dies_in_mid_stream(editor, home, model):
    model.reply = lambda _: Raw([HALF], cut=True)
    home.own(echo())
    uri = editor.open(home.file("notes.txt", "my text"))
    await editor.finish("demo", uri, "my text")
    assert editor.texts[uri] == "my text" and editor.edits == []
    assert "scripted" in editor.messages[-1] and "connection" in editor.messages[-1]


async def test_the_server_is_killed_in_mid_command(editor, home):
    home.own(echo(run="cmd", action=f"{WAITS} # {{text}}"))
    uri = editor.open(home.file("notes.txt", "my text"))
    await editor.run("demo", uri, "my text")
    pid = await asyncio.to_thread(started_command, home)
    editor.process.kill()
    await editor.process.wait()
    wait_until(lambda: has_ended(pid))
    assert editor.texts[uri] == "my text"


def test_a_command_may_leave_something_running_and_wait_for_its_own(home):
    script = "true & wait; sleep 600 >/dev/null 2>&1 & echo $!"
    pid = int(home.run("run", home.file("a.yaml", pipeline(step("tag_a", script, "cmd")))).stdout)
    try:
        assert not has_ended(pid)
    finally:
        psutil.Process(pid).kill()


def limited(size):
    def limit():
        # Python would cut its own bytecode files short, and could then import them no more.
        os.putenv("PYTHONDONTWRITEBYTECODE", "1")
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return limit


@pytest.mark.parametrize("target", ["file:out.txt", "file:out.txt:append"])
def test_the_disk_fills_in_mid_write(home, target):
    home.file("out.txt", "old")
    home.own(pipeline(step("tag_a", "{q}", "value", val("q", "query_raw", target))))
    with home.start("demo", "x" * 5000, preexec_fn=limited(2000)) as process:
        errors = process.communicate()[1].decode()
    assert process.returncode == 1 and "File too large" in errors and "Traceback" not in errors
    assert [path.name for path in home.project.iterdir() if path.is_file()] == ["out.txt"]
    assert (home.project / "out.txt").read_text() == "old"


def test_it_is_killed_in_mid_write(home):
    home.file("out.txt", "old")
    home.file("large.txt", "x" * 60_000_000)
    home.own(pipeline(step("tag_a", "{n}", "value", val("n", "large.txt", "text|file:out.txt|size"))))
    with home.start("demo") as process:
        while process.poll() is None and not any(home.project.glob(".intently-*")):
            pass
        process.send_signal(signal.SIGKILL)
    assert (home.project / "out.txt").stat().st_size in (3, 60_000_000)


def test_the_disk_fills_under_the_traces(home):
    home.own(echo(run="value"))
    with home.start("demo", "x" * 5000, preexec_fn=limited(2000)) as process:
        output, errors = process.communicate()
    assert (process.returncode, output) == (0, b"x" * 5000 + b"\n")
    assert b"trace could not be saved" in errors and b"File too large" in errors
    assert list(store.traces_folder().iterdir()) == []


async def test_two_editors_at_once(start_editor, home, model):
    home.own(echo())
    model.release.clear()
    editors, path = [await start_editor("extended") for _ in range(2)], home.file("notes.txt", "saved")
    for number, editor in enumerate(editors):
        uri = editor.open(path, f"text {number}")
        await editor.run("demo", uri, "text")
    assert await asyncio.to_thread(model.wait_for_requests, 2)
    model.release.set()
    for number, editor in enumerate(editors):
        await editor.idle(uri)
        assert editor.texts[uri] == f"TEXT {number}"
    assert len((await editors[0].request("runs")).runs) == 2 and path.read_text() == "saved"


def test_a_command_that_writes_without_end_is_refused_cleanly(home):
    done = home.run("run", home.file("a.yaml", pipeline(step("tag_a", "yes", "cmd"))))
    assert done.returncode == 1 and "wrote more than" in done.stderr


def test_a_text_of_too_many_lines_is_refused_before_it_is_cut(home):
    with pytest.raises(IntentlyError, match="the limit is 5,000,000"):
        run(pipeline(step("tag_a", "{x}", "value", val("x", "query_raw", each=True))), "a\n" * 5_000_000)


def test_a_reply_without_end_is_refused(home, model, monkeypatch):
    monkeypatch.setattr(endpoint, "MAX_REPLY_BYTES", 1000)
    model.reply = lambda _: Raw([HALF] * 100)
    with pytest.raises(IntentlyError, match="more than 1,000 bytes for one reply"):
        run(echo(), "x")
