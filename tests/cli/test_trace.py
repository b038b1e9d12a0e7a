import json
import stat

import pytest

from intently.exec.traces import store
from support.model_server import Said, failure
from support.pipelines import arg, echo, pipeline, step, val

KEY = "k3y-0123456789abcdef"


def two_steps(last="Then {a}", **keys):
    first = step("tag_a", "First {q}", "small", val("q", "query_raw"))
    return pipeline(first, step("tag_b", last, "small", val("a", "tag_a"), **keys))


def traced(home):
    return json.loads(home.run("trace", "--format", "json").stdout)


def calls(home):
    return [record for record in traced(home)["records"] if record["kind"] == "model"]


def stored_text():
    return "".join(path.read_text(encoding="utf-8") for path in store.traces_folder().iterdir())


def test_a_trace_holds_what_was_sent_and_what_came_back(home, model):
    replies = iter([failure(503, "busy"), Said("```json\n[1]\n```", reasoning="Hm.")])
    model.reply = lambda _: next(replies)
    home.configure(action={"system": "Be brief.", "retries": 2})
    path = home.own(echo(action="Say {text}"))
    home.run("demo", "你好 😋")
    (call,) = calls(home)
    assert call["asked"] == {"system": model.requests[-1].system, "user": "Say 你好 😋"}
    assert (call["answer"], call["reasoning"], call["value"]) == ("```json\n[1]\n```", "Hm.", "[1]")
    assert call["node"] == "scripted (ollama)" and call["prompt_tokens"] and call["seconds"] > 0
    assert len(call["retries"]) == 1 and "busy" in call["retries"][0]
    assert path.read_text().splitlines()[call["site"]["line"] - 1] == "- tag: tag_out"
    shown = home.run("trace").stdout
    assert shown.startswith("demo · ok · ") and "--- user\nSay 你好 😋\n" in shown


def test_a_failed_run_keeps_the_reply_that_failed_it(home):
    home.own(two_steps(reg="^never$"))
    assert home.run("demo", "x").returncode == 1
    trace = traced(home)
    assert (trace["summary"]["status"], trace["failure"]["name"]) == ("failed", "tag_b")
    assert calls(home)[-1]["answer"] == "THEN FIRST X" and "`reg`" in calls(home)[-1]["error"]


def test_a_programs_calls_have_their_lines_and_values(home, model):
    replies = iter(["many", "ANSWER: 7", "no"])
    model.reply = lambda _: next(replies)
    text = 'int n = @~ How many? ~\nllmexcept:\n    retry "Digits."\nprint(n)\nint m = @~ More? ~\nprint(m)\n'
    assert home.run("run", home.file("a.ibci", text)).returncode == 1
    found = [(one["site"]["line"], one["value"], bool(one["error"])) for one in calls(home)]
    assert found == [(1, None, True), (1, "7", False), (5, None, True)]
    assert traced(home)["failure"]["line"] == 5 and traced(home)["result"] == "7\n"


def test_reuse_needs_its_flag_and_calls_only_the_edited_last_step(home, model):
    home.own(two_steps())
    home.run("demo", "x")
    home.own(two_steps("Now {a}"))
    assert home.run("run", "--reuse", "demo", "x").stdout == "NOW FIRST X\n"
    assert [one.user for one in model.requests[2:]] == ["Now FIRST X"]
    assert [one["is_reused"] for one in calls(home)] == [True, False]
    home.run("demo", "x")
    assert len(model.requests) == 5


@pytest.mark.parametrize("source", ["config", "variable", "environment", "program", "header"])
def test_no_key_is_stored(home, model, monkeypatch, source):
    target = home.own(
        pipeline(step("tag_a", f"echo {KEY}", "cmd"), step("tag_b", "{a}", "small", val("a", "tag_a")))
    )
    if source in ("config", "variable"):
        monkeypatch.setenv("MINE", KEY)
        home.configure(cluster=[home.node | {"api_key": KEY if source == "config" else "${MINE}"}])
    elif source == "environment":
        monkeypatch.setenv("SERVICE_TOKEN", KEY)
    elif source == "program":
        text = f'import ai\nstr k = "{KEY}"\nai.set_config("{model.url}", k, "m")\nprint(@~ $k ~)\nprint(k)'
        target = home.file("a.ibci", text)
    else:
        text = f'import net\nnet.get("{model.url}/api/tags", {{"X-Api-Key": "{KEY}"}})\nprint("{KEY}")'
        target = home.file("a.ibci", text)
    model.reply = lambda user: user
    assert home.run("run", "--record", "a.case.yaml", target).returncode == 0
    stored = stored_text() + (home.project / "a.case.yaml").read_text(encoding="utf-8")
    assert KEY not in stored and "‹a key›" in stored
    assert home.run("test").returncode == 0


def test_traces_are_private_bounded_and_can_be_switched_off(home, monkeypatch):
    home.own(echo(run="value"))
    monkeypatch.setenv("INTENTLY_TRACES", "off")
    home.run("demo", "x")
    assert "No run has left a trace" in home.run("trace").stderr
    monkeypatch.delenv("INTENTLY_TRACES")
    home.run("demo", "x")
    (path,) = store.traces_folder().iterdir()
    assert [stat.S_IMODE(one.stat().st_mode) for one in (path, path.parent)] == [0o600, 0o700]
    for number in range(store.MAX_TRACES + 5):
        path.with_name(f"100000000{number:04}-1.x.jsonl").write_text("{damaged")
    home.run("demo", "y")
    assert len(list(path.parent.iterdir())) == store.MAX_TRACES
    assert len(home.run("trace", "--list").stdout.splitlines()) == 2
    home.run("trace", "--clear")
    assert list(path.parent.iterdir()) == []


def test_a_large_run_is_cut_but_keeps_its_failure(home, model):
    model.reply = lambda user: "bad" if user.startswith("last") else "ok"
    lines = val("line", "arg_lines", each={"split": "\n", "merge": "\n"})
    only = step("tag_a", "{line}" + "x" * 200_000, "small", lines, reg="ok")
    home.own(pipeline(only, args=[arg("arg_lines")]))
    assert home.run("demo", "--arg_lines", "a\n" * 20 + "last").returncode == 1
    assert traced(home)["omitted"] and len(stored_text()) < 2_200_000
    assert calls(home)[-1]["answer"] == "bad"


def test_a_trace_that_cannot_be_written_costs_only_a_warning(home):
    home.own(echo(run="value"))
    store.traces_folder().parent.parent.mkdir(parents=True)
    store.traces_folder().parent.write_text("in the way")
    done = home.run("demo", "x")
    assert (done.returncode, done.stdout) == (0, "x\n") and "trace could not be saved" in done.stderr
