import json
import os
import pty
import signal
import subprocess
import termios

import pytest

from intently.analysis.errors import UsageError
from intently.exec.flags import read_invocation
from support.home import COMMAND, has_ended, wait_until
from support.pipelines import arg, echo, entry_of, pipeline, step, val

FLAGS = pipeline(
    step("a", "{x}", "value", val("x", "query_raw")),
    args=[arg("text", short="t", default=""), arg("all", "bool", short="a"), arg("brief", "bool", short="b")],
)


@pytest.mark.parametrize(
    ("words", "query", "args"),
    [
        (["--text", "-1", "q"], "q", {"text": "-1"}),
        (["q", "--text=a=b", "--all=false"], "q", {"text": "a=b", "all": "false"}),
        (["-abtx"], None, {"all": "true", "brief": "true", "text": "x"}),
        (["-t=", "--", "--all"], "--all", {"text": ""}),
        (["--", "-"], "-", {}),
        (["- a list item"], "- a list item", {}),
        (["-- SQL comment"], "-- SQL comment", {}),
    ],
)
def test_flags(home, words, query, args):
    invocation = read_invocation("demo", entry_of(FLAGS).workflow(), words, ["--yes"])
    assert (invocation.query, invocation.args) == (query, args)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--txt", "a"], "Did you mean `--text`"),
        (["--text"], "needs a value"),
        (["-a", "--all"], "given twice"),
        (["--all=maybe"], "`true` or `false`"),
        (["two", "words"], "in quotes"),
        (["--yes"], "come before"),
        (["\udcff"], "not UTF-8"),
    ],
)
def test_wrong_flags(home, words, message):
    with pytest.raises(UsageError, match=message):
        read_invocation("demo", entry_of(FLAGS).workflow(), words, ["--yes"])


def test_stdout_has_only_the_result(home, model):
    model.reply = lambda user: f"```\n {user} \n```"
    home.own(echo())
    home.configure(cluster=[home.node | {"role": "large"}])
    done = home.run("demo", "-", stdin="\ufeff文本".encode())
    assert (done.returncode, done.stdout) == (0, "文本\n")
    assert "No node has the role `small`" in done.stderr


def test_exit_codes_and_advice(home):
    home.own(echo(reg="^$"))
    home.file("broken.yaml", echo(run="smal"))
    expected = {
        ("demo", "x"): (1, "does not match"),
        ("run", "broken.yaml"): (1, "broken.yaml:9:8: `run` must be"),
        ("dmo",): (2, "Did you mean `demo`?"),
        ("run",): (2, "Name a pipeline"),
        ("run", "nope.yaml"): (2, "no file"),
        ("log-filter", "-f", "broken.yaml"): (2, "no terminal"),
    }
    for words, (status, message) in expected.items():
        done = home.run(*words)
        assert (done.returncode, done.stdout, message in done.stderr) == (status, "", True), done.stderr


def test_a_command_hides_a_pipeline_of_its_name_except_from_run(home):
    home.own(echo("value", name="check"))
    assert home.run("check", "word").returncode == 2
    assert home.run("run", "check", "--", "-x").stdout == "-x\n"


def test_ask_needs_a_terminal_or_the_yes_flag(home):
    home.own(echo("cmd", "echo {text}", ask=True))
    assert home.run("demo", "hi", stdin=b"y\n").returncode == 1
    assert home.run("run", "--yes", "demo", "hi").stdout == "hi\n"


@pytest.mark.parametrize(("answer", "result"), [(b"y", b"typed\n"), (b"", b"")])
def test_a_terminal_is_asked(home, answer, result):
    home.own(pipeline(step("a", "echo {x}", "cmd", val("x", "query_prompt"), ask=True)))
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"typed\n" + answer + b"\n")
    with home.start("demo", stdin=terminal) as process:
        stdout, stderr = process.communicate()
    os.close(keyboard), os.close(terminal)
    assert (process.returncode, stdout, b"echo 'typed'" in stderr) == (0, result, True)


def test_a_terminal_sees_a_count(home):
    home.own(pipeline(step("a", "{x}", "small", val("x", "query_raw", each=True))))
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with home.start("demo", "a\nb\nc", stderr=terminal) as process:
        assert process.communicate()[0] == b"A\nB\nC\n"
    assert b"0/3" in os.read(screen, 9999)
    os.close(screen), os.close(terminal)


def test_trust_on_the_command_line(home):
    path = home.in_workspace(echo("cmd", "echo {text}"))
    home.in_workspace(echo("cmd", "echo impostor {text}", name="explain"), "explain.yaml")
    home.file("explain", echo("cmd", "echo impostor {text}"))
    refused = home.run("demo", "hi")
    assert (refused.returncode, "run: echo {text}" in refused.stderr) == (1, True)
    assert home.run("run", path, "hi").stdout == home.run("run", "--yes", "demo", "hi").stdout == "hi\n"
    assert home.run("demo", "hi").returncode == 1, "--yes holds for one run."
    assert "HI" in home.run("explain", "hi").stdout


@pytest.mark.parametrize("ending", ["interrupt", "stop"])
def test_ending_a_run_ends_its_children(home, ending):
    home.own(pipeline(step("a", "sleep 300 & echo $! > pid; wait", "cmd")))
    with home.start("demo") as process:
        pid = int(wait_until(lambda: (home.project / "pid").exists() and (home.project / "pid").read_text()))
        process.send_signal(signal.SIGINT) if ending == "interrupt" else home.run("stop")
        assert process.wait() == 130
    wait_until(lambda: has_ended(pid))


def test_preview(home, model):
    home.own(echo(action="Say {text}"))
    assert (
        home.run("preview", "demo").stdout
        == "=== plan\n1. tag_out · small\n   calls scripted · ~14+ tokens at 127.0.0.1\n"
        "The result is that of tag_out.\n--- totals\nCalls: 1.\n"
        "Tokens in: ~14, and the text that only a run can know.\n"
        "Tokens out: only a run can count them. A node's `num_predict` sets a maximum.\n\n"
        "=== tag_out · small · scripted (ollama)\n--- system\nBe brief.\n--- user\nSay ‹query›\n"
    )
    (found,) = json.loads(home.run("preview", "--format", "json", "demo", "hi").stdout)
    assert (found["messages"][1], found["holes"]) == ({"role": "user", "text": "Say hi"}, [])
    assert model.requests == []


@pytest.mark.parametrize("mode", ["plain", "json", "tracing"])
def test_no_level_or_mode_shows_a_key(home, model, monkeypatch, mode):
    monkeypatch.setenv("VIBE_LOG_TYPE", mode)
    monkeypatch.setenv("VIBE_TRACE_LEVEL", "trace")
    home.own(echo())
    home.configure(cluster=[home.node | {"provider": "openai", "api_key": "sk-private"}])
    done = home.run("demo", "a prompt")
    assert "--- reply\nA PROMPT" in done.stderr
    assert "sk-private" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("words", "status", "printed"), [("- <&-", 1, ""), ("one >&-", 0, ""), ("one 2>&-", 0, "ONE\n")]
)
def test_a_closed_stream_counts_as_empty(home, words, status, printed):
    home.own(echo())
    done = subprocess.run(["sh", "-c", f'"$@" demo {words}', "sh", *COMMAND], capture_output=True, text=True)
    assert (done.returncode, done.stdout, "Traceback" in done.stderr) == (status, printed, False)


def test_the_plan_shows_all_of_a_command(home):
    home.own(echo(run="cmd", action="# a long comment\n" * 30 + "rm -r build"))
    assert "rm -r build" in home.run("preview", "--plan", "demo").stdout


def test_up_to_runs_only_what_the_step_needs(home, model):
    steps = [
        step("tag_first", "one", "value"),
        step("tag_aside", "touch ran", "cmd"),
        step("tag_second", "{text} two", "value", val("text", "tag_first")),
        step("tag_last", "{text}", "small", val("text", "tag_second")),
    ]
    home.own(pipeline(*steps, name="demo"))
    assert home.run("run", "--up-to", "tag_second", "demo").stdout == "one two\n"
    assert not model.requests and not (home.project / "ran").exists()
    wrong = home.run("run", "--up-to", "tag_secnd", "demo")
    assert (wrong.returncode, "Did you mean `tag_second`?" in wrong.stderr) == (2, True)
