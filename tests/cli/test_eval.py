"""`intently eval`, with two scripted models."""

import asyncio
import json
import signal
from xml.etree import ElementTree

import pytest

from intently.analysis.errors import IntentlyError
from intently.exec.capturing_host import CapturingHost
from intently.exec.evals.evaluation import Evaluation
from intently.exec.evals.examples import Examples, load_data_set
from intently.exec.library.library import Library
from support.cluster import refusing_url
from support.model_server import Crowd, ScriptedModel, failure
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


def test_a_row_that_breaks_the_server_does_not_fail_the_rows_that_wait(home, model):
    home.configure(cluster=[home.node | {"parallel": 1}])
    model.reply = lambda user: failure(500, "crash") if user in ("bug 0", "idea 1") else user.split()[0]
    rows = report(home, "demo")["rows"]
    assert [row["number"] for row in rows if not row["outcomes"][0]["passed"]] == [1, 4]


def test_the_conclusion_says_that_a_model_never_answered(home, small):
    small.reply = lambda user: failure(404, "model 'small' not found")
    assert "Every run of `small` failed" in report(home, *BOTH, "demo")["conclusion"]


def test_it_ends_at_once_if_there_is_no_model_or_the_config_is_broken(home, monkeypatch):
    home.config.write_text("cluster: [")
    done = home.run("eval", *DATA, "demo")
    assert (done.returncode, done.stdout, "config.yaml" in done.stderr) == (1, "", True)
    home.config.unlink()
    monkeypatch.setattr("intently.exec.models.local.extra.is_installed", lambda: True)
    offers = []

    class Refusing(CapturingHost):
        async def offer_download(self, question, detail):
            offers.append(question)
            return False

    examples = Examples(load_data_set(home.project / "rows.csv"), "text", "label")
    evaluation = Evaluation(examples, {"demo": Library.around(home.project).titled("demo")}, [], home.project)
    with refusing_url() as url:
        monkeypatch.setenv("OLLAMA_HOST", url)
        with pytest.raises(IntentlyError, match="There is no model to use"):
            asyncio.run(evaluation.run(Refusing()))
    assert (len(offers), evaluation.candidates[0].cells) == (1, {})


def test_a_reader_that_leaves_early_skips_neither_the_gate_nor_the_junit_report(home):
    with home.start("eval", *DATA, *BOTH, "--min-rate", 90, "--junit", "out.xml", "demo") as process:
        process.stdout.close()
        assert b"below 90%" in process.stderr.read()
    assert (process.returncode, (home.project / "out.xml").exists()) == (1, True)


def test_a_gate_does_not_pass_when_the_user_declines(home, monkeypatch):
    monkeypatch.setenv("VIBE_LOG_TYPE", "json")
    home.own(pipeline(step("tag_out", "{text}", "value", val("text", "query_raw"), ask=True)))
    assert home.run("eval", *DATA, "--min-rate", 90, "demo", stdin=b"false\n" * 12).returncode == 1


def test_an_interrupt_keeps_the_replies_for_reuse(home, model, small):
    small.release.clear()
    with home.start("eval", *DATA, *BOTH, "--reuse", "demo") as process:
        assert model.wait_for_requests(12) and small.arrived.wait(30)
        process.send_signal(signal.SIGINT)
        errors = process.communicate()[1].decode()
    assert process.returncode == 130
    assert "nothing to reuse" in errors and "repeat the command with `--reuse`" in errors
    assert "nothing to reuse" not in home.run("eval", *DATA, "--model", "large", "--reuse", "demo").stderr


def test_a_key_in_the_data_is_hidden_even_where_the_text_is_cut(home, monkeypatch):
    monkeypatch.setenv("MY_API_KEY", key := "hunter2-0123456789abcdef")
    cell = f"{'x' * 85} {key}"
    home.file("rows.csv", "text,label\n" + f"{cell},{cell}\n" * 2)
    done = home.run("eval", *DATA, "--model", "small", "--junit", "out.xml", "demo")
    assert "xxx" in done.stdout
    assert "hunter2" not in done.stdout + done.stderr + (home.project / "out.xml").read_text()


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
    model.reply = crowd = Crowd(3, lambda user: "bug")
    assert report(home, "demo")["results"][0]["passed"] == 6
    assert crowd.largest == 3


def test_columns_fill_args_but_the_expected_value_does_not(home):
    values = [val(name, name) for name in ("word", "label")]
    args = [arg("word", default="none"), arg("label", default="")]
    home.own(pipeline(step("tag_out", "{word}{label}", "value", *values), args=args))
    home.file("rows.jsonl", '{"word": "a", "label": "a"}\n{"word": "", "label": "none"}\n')
    done = home.run("eval", "--data", "rows.jsonl", "--expect", "label", "demo")
    assert "2/2" in done.stdout
    home.own(pipeline(step("tag_out", "{n}", "value", val("n", "word")), args=[arg("word", "number")]))
    done = home.run("eval", "--data", "rows.jsonl", "--expect", "label", "demo")
    assert "The arg `word` needs a number, not ''" in done.stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--query", "txt"], "no column `txt`. Did you mean `text`?"),
        (["--query", "text", "--model", "smal"], "Did you mean `small`?"),
        ([], "Name one with `--query`"),
        (["--query", "text", "missing.yaml"], "There is no file missing.yaml"),
        (["--query", "text", "--junit", "."], ". is a folder"),
        (["--query", "text", "--junit", "rows.csv/a/b.xml"], "rows.csv is not a folder"),
        (["--query", "text", "--junit", "./rows.csv"], "would overwrite rows.csv"),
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
