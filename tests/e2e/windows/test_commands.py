"""`cmd` steps. Under Wine the shell cannot fork, so they use only its built-in commands and `exec`."""

import asyncio
import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from intently.analysis.errors import IntentlyError
from intently.exec.library.clones import ensure_clone
from intently.exec.system.shell import run_script
from support.home import has_ended, wait_until
from support.pipelines import echo, pipeline, run, step

PYTHON = f"exec '{Path(sys.executable).as_posix()}'"


@pytest.mark.parametrize(
    "value",
    ["你好 😋", "a\r\n'b'\r\nc", '"$(echo a)" `b` %PATH% ^& \\\\c\\ \x01\x7f *', "长" * 100_000],
    ids=len,
)
def test_a_command_gets_any_value_whole(home, value):
    assert run(echo("cmd", "printf '<%s>' {text}"), value) == f"<{value}>"


def test_a_program_gets_a_value_that_looks_like_a_path(home):
    script = f"{PYTHON} -c 'import json, sys; print(json.dumps(sys.argv[1:]))' {{text}}"
    assert json.loads(run(echo("cmd", script), "/a/b")) == ["/a/b"]


@pytest.mark.parametrize("value", ["a&echo>made.txt", "%PATH%", 'a" b', "a\nb"])
def test_a_batch_file_gets_no_value_that_it_would_run(home, value):
    home.file("tool.cmd", "@echo got %1\r\n")
    assert run(echo("cmd", "exec ./tool.cmd {text}"), "plain").strip() == "got plain"
    with pytest.raises(IntentlyError, match="would read a value as code"):
        run(echo("cmd", "exec ./tool.cmd {text}"), value)
    assert not (home.project / "made.txt").exists()


def test_a_command_gets_no_relative_folder_on_its_path(home, monkeypatch):
    monkeypatch.setenv("PATH", ".;" + os.environ["PATH"])
    assert "." not in run(pipeline(step("a", 'echo "$PATH"', "cmd"))).strip().split(":")


def test_a_command_runs_in_the_project_with_no_input(home):
    home.file("a.txt", "here\n")
    with pytest.raises(IntentlyError, match=r"status 3:\s+here,"):
        run(pipeline(step("a", 'read -r a < a.txt; read -r b; echo "$a,$b"; exit 3', "cmd")))


def test_a_shell_or_git_in_the_working_folder_is_never_started(home, monkeypatch):
    for name in ("sh.exe", "git.exe"):
        shutil.copy(sys.executable, home.project / name)
    assert run(pipeline(step("a", "echo real", "cmd"))).strip() == "real"
    monkeypatch.setenv("PATH", ".;")
    for name in ("ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(IntentlyError, match="winget install"):
        run(pipeline(step("a", "echo real", "cmd")))
    with pytest.raises(IntentlyError, match="git is not installed"):
        asyncio.run(ensure_clone(home.project.as_uri(), None))


async def test_cancelling_ends_the_whole_tree(home, orphan):
    running = asyncio.create_task(run_script(orphan.command, home.project))
    pid = await asyncio.to_thread(orphan.wait_for_pid)
    running.cancel()
    await asyncio.wait([running])
    assert running.cancelled() and wait_until(lambda: has_ended(pid))


def test_stop_ends_the_run_and_its_tree(home, orphan):
    home.own(pipeline(step("a", orphan.command, "cmd")))
    with home.start("demo") as process:
        pid = orphan.wait_for_pid()
        assert home.run("stop").stderr == "Stopped 1 run.\n"
        assert (process.wait(), process.stderr.read()) == (130, b"Stopped.\n")
    assert wait_until(lambda: has_ended(pid))


def test_the_tree_ends_when_we_are_killed(home, orphan):
    home.own(pipeline(step("a", orphan.command, "cmd")))
    with home.start("demo") as process:
        pid = orphan.wait_for_pid()
        process.kill()
    assert wait_until(lambda: has_ended(pid))
    assert home.run("stop").stderr == "Nothing is running.\n"
