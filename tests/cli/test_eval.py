"""`intently eval`, with two scripted models."""

import json
import threading
from xml.etree import ElementTree

import pytest

from support.model_server import ScriptedModel, failure
from support.pipelines import arg, echo, pipeline, step, val

ROWS = [(f"{label} {number}", label) for number in range(6) for label in ("bug", "idea")]
DATA = ["--data", "rows.csv", "--query", "text", "--expect", "label"]
BOTH = ["--model", "large", "--model", "small"]


@pytest.fixture
def small():
    with ScriptedModel(lambda user: "Bug.") as server:
        yield server


@pytest.fixture(autouse=True)
def two_models(home, model, small):
    model.reply = lambda user: f"**{user.split()[0].upper()}**"
    price = {"price": {"input": 0, "output": 1_000_000}}
    home.configure(
        cluster=[home.node | {"model": "large"} | price, home.node | {"model": "small", "host": small.url}]
    )
    home.file("rows.csv", "text,label\n" + "".join(f"{text},{label}\n" for text, label in ROWS))
    home.own(echo())


def report(home, *words):
    done = home.run("eval", *DATA, "--format", "json", *words)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_each_target_runs_on_each_model_in_the_order_given(home, model, small):
    home.file("a.ibci", "import editor\nstr text = editor.selection()\nprint(@~ $text ~)")
    found = report(home, "demo", *BOTH, "--limit", 4, "a.ibci")
    assert [(one["target"], one["model"], one["passed"], one["total"]) for one in found["results"]] == [
        ("demo", "large", 4, 4),
        ("demo", "small", 2, 4),
        ("a.ibci", "large", 4, 4),
        ("a.ibci", "small", 2, 4),
    ]
    large = found["results"][0]
    assert [(one["calls"], one["cost"]) for one in found["results"]] == [
        (4, large["tokens_out"]),
        (4, None),
    ] * 2
    assert found["winner"] is None
    assert "chance may explain" in found["conclusion"]
    assert (len(model.requests), len(small.requests)) == (8, 8)


def test_the_table_shows_rates_confusions_and_differences(home):
    done = home.run("eval", *DATA, *BOTH, "demo")
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert lines[1].startswith("demo large 12/12 100% 76% to 100%")
    assert lines[2].startswith("demo small 6/12 50% 25% to 75%")
    assert "`large` is better than `small`, by more than chance explains." in lines
    assert "6 times idea, but it gave bug" in lines
    at = lines.index("They differ on 6 rows:")
    assert lines[at + 1 : at + 5] == [
        "Row 2: idea 0",
        "expected idea",
        "large right **IDEA**",
        "small wrong Bug.",
    ]
    assert "Used 24 calls" in done.stderr


def test_a_failed_row_counts_as_wrong_and_is_in_the_junit_report(home, model):
    model.reply = lambda user: failure(400, "odd") if user == "idea 1" else "bug"
    done = home.run("eval", *DATA, "--model", "large", "--junit", "out/report.xml", "demo")
    assert (done.returncode, "6/12" in done.stdout) == (0, True)
    assert "1 run failed and counted as wrong. Row 4:" in done.stderr
    suite = ElementTree.parse(home.project / "out/report.xml").getroot()[0]
    assert suite.attrib == {"name": "demo", "tests": "12", "failures": "5", "errors": "1"}
    assert suite[1][0].get("message") == "Expected idea, but got bug"


def test_it_fails_if_no_row_could_run(home, model):
    model.reply = lambda user: failure(400, "odd")
    assert home.run("eval", *DATA, "--model", "large", "--limit", 2, "demo").returncode == 1


@pytest.mark.parametrize(("rate", "status"), [("50", 0), ("0.5", 0), ("51%", 1), ("0.9", 1), ("101", 2)])
def test_the_least_rate_gates_every_candidate(home, rate, status):
    assert home.run("eval", *DATA, *BOTH, "--limit", 2, "--min-rate", rate, "demo").returncode == status


def test_a_stopped_evaluation_goes_on_with_each_models_own_replies(home, model, small):
    stopped = home.run("eval", *DATA, *BOTH, "--max-calls", 10, "demo")
    assert (stopped.returncode, stopped.stdout) == (1, "")
    assert "Its 10 replies are kept" in stopped.stderr
    results = report(home, *BOTH, "--reuse", "demo")["results"]
    assert ([one["passed"] for one in results], sum(one["reused"] for one in results)) == ([12, 6], 10)
    assert len(model.requests) + len(small.requests) == 24
    assert "No run has left a trace" in home.run("trace").stderr


def test_the_rows_share_the_slots_of_a_node(home, model):
    home.configure(cluster=[home.node | {"parallel": 3}])
    lock, three, busy = threading.Lock(), threading.Barrier(3), [0]

    def reply(user):
        with lock:
            busy.append(busy[-1] + 1)
        three.wait(30)
        with lock:
            busy.append(busy[-1] - 1)
        return "bug"

    model.reply = reply
    assert report(home, "demo")["results"][0]["passed"] == 6
    assert max(busy) == 3


def test_columns_fill_args_but_the_expected_value_does_not(home):
    values = [val(name, name) for name in ("word", "label")]
    args = [arg("word", default="none"), arg("label", default="")]
    home.own(pipeline(step("tag_out", "{word}{label}", "value", *values), args=args))
    home.file("rows.jsonl", '{"word": "a", "label": "a"}\n{"word": "", "label": "none"}\n')
    done = home.run("eval", "--data", "rows.jsonl", "--expect", "label", "demo")
    assert "2/2" in done.stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--query", "txt"], "no column `txt`. Did you mean `text`?"),
        (["--query", "text", "--model", "smal"], "Did you mean `small`?"),
        ([], "Name one with `--query`"),
        (["--query", "text", "missing.yaml"], "There is no file missing.yaml"),
    ],
)
def test_a_mistake_is_refused_before_any_call(home, model, small, words, message):
    done = home.run("eval", "--data", "rows.csv", "--expect", "label", *words, "demo")
    assert (done.returncode, model.requests, small.requests) == (2, [], [])
    assert message in done.stderr


def test_a_workspace_pipeline_needs_approval_and_nothing_reaches_the_clipboard(home):
    copy = step("tag_out", "{text}", "value", val("text", "tag_cmd", "clipboard_text"))
    command = step("tag_cmd", "echo {text} >> ran; echo bug", "cmd", val("text", "query_raw"))
    home.in_workspace(pipeline(command, copy, name="theirs"))
    refused = home.run("eval", *DATA, "theirs")
    assert (refused.returncode, refused.stdout, (home.project / "ran").exists()) == (1, "", False)
    assert "needs your approval" in refused.stderr
    score = report(home, "--yes", "theirs")["results"][0]
    assert (score["passed"], score["failed_runs"]) == (6, 0)


def test_a_pipeline_named_eval_still_runs(home):
    home.own(echo("value", name="eval"))
    assert home.run("eval", "word").stdout == "word\n"
    assert report(home, "--limit", 1, "eval")["results"][0]["total"] == 1
