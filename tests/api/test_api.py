import asyncio
import inspect
import itertools
import os
import signal
import subprocess
import sys
import traceback
from pathlib import Path

import pytest

import intently
from support.cluster import refusing_url
from support.home import has_ended, wait_until, write
from support.hub import Hub
from support.model_server import Crowd
from support.pipelines import arg, echo, pipeline, step, val

KEY = "hunter2-0123456789abcdef"
SLEEPER = pipeline(step("tag_out", "sleep 100 & echo $! > pid.new; mv pid.new pid; wait", "cmd"))
TYPED = pipeline(
    step(
        "tag_out", "{n} {loud} {word}", "value", val("n", "count"), val("loud", "loud"), val("word", "word")
    ),
    args=[arg("count", "number"), arg("loud", "bool"), arg("word", default="hi")],
)


def python(code):
    done = subprocess.run([sys.executable, "-P", "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def started_pid(home):
    wait_until((home.project / "pid").exists)
    return int((home.project / "pid").read_text())


def test_the_public_names():
    errors = ["ApprovalError", "ConfigError", "IntentlyError", "RunError", "UsageError"]
    types = ["Finding", "Message", "Preview", "Result", "Trace", "Usage"]
    assert intently.__all__ == sorted([*errors, *types, "check", "preview", "run", "run_async"])
    assert dir(intently) == sorted([*intently.__all__, "__version__"])
    assert [getattr(intently, name).__name__ for name in intently.__all__] == intently.__all__
    assert all(issubclass(getattr(intently, name), intently.IntentlyError) for name in errors)
    assert not hasattr(intently, "nothing")
    assert inspect.signature(intently.run) == inspect.signature(intently.run_async)
    assert " ".join(inspect.signature(intently.run).parameters) == (
        "target query args model cwd approve reuse limit max_calls max_cost"
    )


def test_importing_the_package_loads_nothing_else():
    code = "import sys; before = set(sys.modules); import intently; print(set(sys.modules) - before)"
    assert python(code) == "{'intently'}\n"


def test_a_run_prints_nothing_and_leaves_the_process_as_it_was(home):
    home.own(echo())
    home.file("a.ibci", 'print("from the program")\n')
    code = """
import csv, gc, logging, os, signal, sys
def state():
    return (sys.stdin, sys.stdout, sys.stderr, sys.stdout.errors, sys.excepthook, gc.get_threshold(),
        list(map(signal.getsignal, (signal.SIGINT, signal.SIGTERM))), dict(os.environ), os.getcwd(),
        csv.field_size_limit(), sys.getrecursionlimit(), list(logging.root.handlers))
before = state()
import intently
intently.run("demo", "a"), intently.run("a.ibci"), intently.check(), intently.preview("demo", "a")
assert state() == before
assert not {"mcp", "pygls"} & set(sys.modules)
"""
    assert python(code) == ""


def test_the_result_is_what_the_command_prints(home):
    home.own(echo())
    result = intently.run("demo", "```\n{text} -\n```")
    assert result.text + "\n" == home.run("demo", "```\n{text} -\n```").stdout == "{TEXT} -\n"
    assert (result.exit_code, result.warnings, result.usage.calls) == (0, (), 1)
    assert "{TEXT}" in home.run("trace", result.trace.summary.id).stdout


def test_a_program_gives_its_output_its_exit_code_and_a_trace_that_is_not_stored(home, monkeypatch):
    monkeypatch.setenv("INTENTLY_TRACES", "off")
    path = home.file("a.ibci", 'import isys\nstr a = @~ hi ~\nprint(a)\nprint("b")\nisys.exit(4)\n')
    result = intently.run(path)
    assert (result.text, result.exit_code, result.trace.summary.calls) == ("HI\nb", 4, 1)


async def test_both_forms_work_in_a_running_loop_and_each_run_has_its_own_trace(home, monkeypatch):
    home.own(echo())
    assert intently.run("demo", "a").text == "A"
    # They all start in the same millisecond.
    monkeypatch.setattr("time.time_ns", itertools.count(1_800_000_000 * 10**9).__next__)
    results = await asyncio.gather(*(intently.run_async("demo", word) for word in "bcd"))
    assert [(result.text, result.warnings) for result in results] == [("B", ()), ("C", ()), ("D", ())]
    assert len({result.trace.summary.id for result in results}) == 3


async def test_runs_that_overlap_share_the_slots_of_a_node_but_not_their_usage(home, model):
    home.configure(cluster=[home.node | {"parallel": 2, "role": "small"}])
    home.own(echo())
    model.reply = crowd = Crowd(2, str.upper)
    runs = [intently.run_async("demo", word, model=name) for word in "abc" for name in (None, "scripted")]
    results = await asyncio.gather(*runs)
    assert [(result.text, result.usage.calls) for result in results] == [(word, 1) for word in "AABBCC"]
    assert crowd.largest == 2


def test_args_take_python_values(home):
    home.own(TYPED)
    assert intently.run("demo", args={"count": 2.5, "loud": True}).text == "2.5 true hi"
    assert intently.run("demo", args={"count": 3, "word": Path("a")}).text == "3 false a"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": 1}, "`target` must be a str or a path, not int"),
        ({"target": "typo"}, "No pipeline is named `typo`"),
        ({"target": Path("demo")}, "There is no file demo"),
        ({"target": "grammar", "query": b"a"}, "`query` must be a str or a path, not bytes"),
        ({"target": "grammar", "query": "\ud800"}, "not valid Unicode"),
        ({"query": "a"}, "takes no query"),
        ({"args": ["a"]}, "`args` must be a dict, not list"),
        ({"args": {"cuont": 1}}, "Did you mean `count`"),
        ({"args": {"count": True}}, "`count` must be a number, not bool"),
        ({"args": {"count": "many"}}, "The arg `count` needs a number"),
        ({"args": {"loud": "no"}}, "`loud` must be True or False, not str"),
        ({"args": {}}, "needs the arg `count`. Add it to `args`"),
        ({"approve": "no"}, "`approve` must be True or False"),
        ({"cwd": "nowhere"}, "`cwd` is not a folder"),
        ({"model": 1}, "`model` must be a str"),
        ({"model": "other"}, "No node of the config has the model"),
        ({"limit": 0}, "`limit` must be at least 1"),
        ({"max_calls": 1.5}, "`max_calls` must be an int"),
        ({"max_cost": "1"}, "`max_cost` must be a number"),
        ({"max_cost": -1}, "`max_cost` must be a finite number"),
    ],
)
def test_a_wrong_call_says_what_is_wrong(home, options, message):
    home.own(TYPED)
    with pytest.raises(intently.UsageError, match=message):
        intently.run(**{"target": "demo"} | options)


def test_reuse_and_limits(home):
    home.own(echo())
    with pytest.raises(intently.RunError, match=r"`max_cost` needs a price.*or use `max_calls`"):
        intently.run("demo", "a", max_cost=1)
    with pytest.raises(intently.RunError, match="`max_calls=0`") as raised:
        intently.run("demo", "a", max_calls=0)
    assert raised.value.result.trace.summary.status == "failed"
    [warning] = intently.run("demo", "a", model="scripted", reuse=True).warnings
    assert "nothing to reuse" in warning
    usage = intently.run("demo", "a", model="scripted", reuse=True).usage
    assert (usage.calls, usage.reused) == (0, 1)


def test_a_workspace_needs_approval_for_each_run(home, tmp_path):
    other = tmp_path / "other"
    write(other / ".vibe-action/actions/a.yaml", pipeline(step("tag_out", "touch made; echo done", "cmd")))
    for _ in range(2):
        with pytest.raises(intently.ApprovalError, match=r"(?s)touch made.*approve=True"):
            intently.run("demo", cwd=other)
        assert not (other / "made").exists()
        assert intently.run("demo", cwd=other, approve=True).text == "done"
        (other / "made").unlink()


def test_a_step_that_asks_needs_approval(home):
    home.own(pipeline(step("tag_out", "echo done", "cmd", ask=True)))
    with pytest.raises(intently.ApprovalError, match="Step `tag_out` needs approval"):
        intently.run("demo")
    assert intently.run("demo", approve=True).text == "done"


def test_a_program_cannot_catch_a_refusal_and_works_in_the_given_folder(home, tmp_path):
    other = tmp_path / "other"
    source = 'import file\ntry:\n    file.write("made.txt", "a")\nexcept:\n    print("caught")\n'
    folder = write(other / ".vibe-action/actions/writes.ibci", source).parent
    with pytest.raises(intently.ApprovalError, match="`writes` needs approval"):
        intently.run("writes", cwd=other)
    assert list(tmp_path.rglob("made.txt")) == []
    assert intently.run("writes", cwd=other, approve=True).text == ""
    assert [path.parent in (other, folder) for path in tmp_path.rglob("made.txt")] == [True]


def test_the_built_in_model_is_not_downloaded(home, monkeypatch):
    home.config.unlink()
    monkeypatch.setattr("intently.exec.models.local.extra.is_installed", lambda: True)
    with refusing_url() as url, Hub(monkeypatch) as hub:
        monkeypatch.setenv("OLLAMA_HOST", url)
        with pytest.raises(intently.RunError, match="intently doctor"):
            intently.run("grammar", "a", approve=True)
    assert not hub.requests


def test_a_broken_config_is_a_config_error(home):
    home.own(echo())
    write(home.config, "cluster: [")
    with pytest.raises(intently.ConfigError):
        intently.run("demo", "a")


def test_a_key_that_is_set_late_reaches_no_exception_or_preview(home, monkeypatch):
    home.own(pipeline(step("tag_out", "printenv MY_API_KEY >&2; false", "cmd")))
    intently.preview("grammar", "a")
    monkeypatch.setenv("MY_API_KEY", KEY)
    with pytest.raises(intently.RunError, match="tag_out") as raised:
        intently.run("demo")
    assert (raised.value.__context__, raised.value.__cause__) == (None, None)
    shown = [*traceback.format_exception(raised.value), raised.value.result.trace]
    assert KEY not in repr([shown, intently.preview("grammar", KEY)])


async def test_cancelling_ends_the_commands(home):
    home.own(SLEEPER)
    running = asyncio.create_task(intently.run_async("demo"))
    pid = await asyncio.to_thread(started_pid, home)
    running.cancel()
    with pytest.raises(asyncio.CancelledError):
        await running
    wait_until(lambda: has_ended(pid))


def test_an_interrupt_ends_the_commands_and_the_caller_goes_on(home):
    home.own(SLEEPER)
    code = "import intently\ntry: intently.run('demo')\nexcept KeyboardInterrupt: print(input())"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-P", "-c", code], **pipes) as caller:
        pid = started_pid(home)
        os.kill(caller.pid, signal.SIGINT)
        wait_until(lambda: has_ended(pid))
        assert caller.communicate(b"alive\n") == (b"alive\n", b"")


def test_check_finds_mistakes_and_refuses_a_file_that_is_not_ours(home):
    home.file("good.yaml", echo())
    bad = home.file("bad.ibci", "print(1)\nprint(nothing)\n")
    home.file("other.yaml", "a: 1\n")
    assert intently.check("good.yaml") == []
    assert [(one.path, one.line, one.severity) for one in intently.check()] == [(str(bad), 2, "error")]
    with pytest.raises(intently.UsageError, match="does not look like a pipeline"):
        intently.check("other.yaml")
    with pytest.raises(TypeError, match="a list of codes"):
        intently.check(ignore="one")
    with pytest.raises(intently.RunError, match="has errors"):
        intently.run(bad)


def test_a_preview_is_the_request(home):
    home.own(echo(action="Say {text}"))
    [found] = intently.preview("demo", "this")
    [sent] = [record for record in intently.run("demo", "this").trace.records if record.kind == "model"]
    assert found.messages == tuple(intently.Message(one.role, one.text) for one in sent.messages)
    assert (found.step, found.messages[-1].text) == ("tag_out", "Say this")


def test_the_example_in_the_docs(home, capsys):
    page = (Path(__file__).parents[2] / "docs" / "integrating.md").read_text()
    exec(page.split("```python\n")[1].split("```")[0], {})
    assert "GUTEN MORGEN" in capsys.readouterr().out
