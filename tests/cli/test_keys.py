"""Keys stay out of all that the command says, and do not stop a recording from replaying."""

import asyncio
import base64
import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intently.analysis.keys import MARK
from intently.cli.library import library_here
from intently.exec.cases import saving, testing
from intently.exec.cases.replay import ReplayHost
from intently.exec.run import Run
from intently.exec.workflow import Invocation
from support.pipelines import echo, pipeline, step, val

KEY = "Zq7-a1B2c3D4e5F6g7H8"
CASE = "a.case.yaml"


@pytest.fixture(autouse=True)
def key_in_the_config(home):
    home.configure(cluster=[home.node | {"api_key": KEY}])


def assert_hidden(text):
    assert MARK in text and KEY[:6].lower() not in text.lower()


@pytest.mark.parametrize("mode", ["plain", "json", "tracing"])
def test_a_failing_command_shows_no_key(home, monkeypatch, mode):
    monkeypatch.setenv("VIBE_LOG_TYPE", mode)
    home.file("many.txt", KEY * 1000)
    home.own(pipeline(step("tag_a", "cat many.txt; (printf 1234567; cat many.txt) >&2; exit 1", "cmd")))
    done = home.run("demo")
    assert done.returncode == 1 and f"{MARK}…" in done.stdout + done.stderr
    assert_hidden(done.stdout + done.stderr)
    assert_hidden(home.run("trace", "--format", "json").stdout)


def test_the_log_hides_a_key_and_the_result_keeps_it(home, model, monkeypatch):
    model.reply = lambda user: user
    home.own(echo())
    monkeypatch.setenv("VIBE_TRACE_LEVEL", "trace")
    done = home.run("demo", KEY)
    assert done.stdout == f"{KEY}\n"
    assert_hidden(done.stderr)
    monkeypatch.setenv("VIBE_LOG_TYPE", "json")
    assert json.loads(home.run("demo", KEY).stdout.splitlines()[-1])["value"]["message"] == KEY


def test_a_program_prints_its_key_exactly_but_its_error_does_not(home):
    own = "its-0wn-1234567"
    text = f'import net\nstr k = "{own[:5]}" + "{own[5:]}"\nnet.set_bearer_token(k)\nprint(k)\nprint((int)k)'
    done = home.run("run", home.file("a.ibci", text))
    assert done.stdout == f"{own}\n" and MARK in done.stderr and own not in done.stderr


@pytest.mark.parametrize("form", ["text", "json"])
def test_a_preview_and_a_check_show_no_key(home, form):
    home.own(echo())
    assert_hidden(home.run("preview", "--format", form, "demo", KEY).stdout)
    assert_hidden(home.run("check", "--format", form, home.file("a.yaml", echo(**{KEY: 1}))).stdout)


def test_a_test_report_shows_no_key(home):
    home.own(pipeline(step("tag_a", "cat note.txt; test ! -s note.txt", "cmd")))
    home.file("note.txt", "")
    home.run("run", "--record", CASE, "demo")
    home.file("note.txt", KEY)
    assert_hidden(home.run("test", "--update", "--junit", "report.xml").stdout)
    assert_hidden((home.project / "report.xml").read_text("utf-8"))


@pytest.mark.parametrize("line", ["print(1)", "sys.stderr.write('')", "sys.stdout.write('')"])
def test_the_linter_refuses_output_that_would_bypass_the_hiding(line):
    words = [sys.executable, "-m", "ruff", "check", "--no-cache", "--stdin-filename", "server/cli/new.py"]
    done = subprocess.run(
        words, input=f"import sys\n\n{line}\n", capture_output=True, text=True, cwd=Path(__file__).parents[2]
    )
    assert "T201" in done.stdout or "TID251" in done.stdout


def test_a_case_that_would_fail_is_not_written(home):
    home.own(echo(reg="^ZQ7"))
    for words in (["run", "--record", CASE, "demo", KEY], ["trace", "--save", CASE]):
        done = home.run(*words)
        assert done.returncode == 1 and "Record it without the key" in done.stderr
    home.own(echo())
    home.run("demo", "x")
    home.own(echo(action="Now {text}"))
    assert "source has changed" in home.run("trace", "--save", CASE).stderr
    assert not (home.project / CASE).exists()


def test_a_program_that_measures_a_key_replays(home):
    home.file("note.txt", KEY)
    text = 'import file\nint n = file.read("note.txt").len()\nprint(@~ $n letters ~)\nprint(n)'
    assert home.run("run", "--record", CASE, home.file("a.ibci", text)).stdout == "20 LETTERS\n20\n"
    assert home.run("test").returncode == 0


_MODS = st.lists(
    st.sampled_from(["upper", "lower", "trim", "reverse", "size", "base64:encode", "split:-|sort|join"]),
    min_size=1,
    max_size=3,
).map("|".join)
_TEXTS = st.lists(
    st.sampled_from([KEY, "sk-" + "a1" * 12, "/a?sort_key=created_at", "x://me:pw@box", "苹果", "\n"]),
    min_size=1,
    max_size=4,
).map(lambda words: " ".join(["text", *words]))


@settings(max_examples=40)
@given(_TEXTS, st.sampled_from(["query", "file", "command", "source", "reply"]), _MODS, _MODS)
def test_a_fresh_recording_replays(home, model, text, origin, before, after):
    home.file("note.txt", text)
    first = {
        "query": step("tag_a", "{q}", "value", val("q", "query_raw")),
        "file": step("tag_a", "{q}", "value", val("q", "note.txt", "text")),
        "command": step("tag_a", "cat note.txt", "cmd"),
        "source": step("tag_a", text),
        "reply": step("tag_a", "First", "small"),
    }[origin]
    model.reply = lambda user: text
    second = step("tag_b", "Say {a}", "small", val("a", "tag_a", before))
    file = home.own(pipeline(first, second, step("tag_c", "{b}", "value", val("b", "tag_b", after))))
    library, path = library_here(), home.project / CASE
    invocation = Invocation(home.project, text if origin == "query" else None)
    run = Run(library.opened(file), invocation, is_kept=False, is_for_a_case=True)

    async def verdict():
        await run.result(run.entry.approval(), ReplayHost())
        await saving.save(run.trace, path, library)
        return await testing.replay(path, library)

    assert asyncio.run(verdict()).status == "passed"
    stored = path.read_text("utf-8")
    assert KEY.lower() not in stored.lower()
    if KEY in text and origin != "source":
        assert base64.b64encode(text.encode()).decode() not in stored and KEY[::-1] not in stored
