import json

import pytest

from support.pipelines import arg, echo, pipeline, step, val


@pytest.fixture
def records(home, monkeypatch):
    monkeypatch.setenv("VIBE_LOG_TYPE", "json")

    def run(*words, status=0, **options):
        done = home.run(*words, **options)
        assert (done.returncode, done.stderr) == (status, "")
        return [(record["level"], record["value"]) for record in map(json.loads, done.stdout.splitlines())]

    return run


def test_a_run(home, records):
    last = step("b", "```\n {x}\u2028.\n```", "value", val("x", "a", "clipboard_text"))
    home.own(pipeline(step("a", "hi", "small"), last))
    start, first, request, second, usage, end, result = records("demo")
    assert [start, first, second] == [
        ("info", {"name": "demo"}),
        ("progress", {"tag": "a", "run": "small"}),
        ("progress", {"tag": "b", "run": "val"}),
    ]
    assert (set(request[1]), set(end[1])) == ({"role", "model", "duration", "tokens", "image"}, {"duration"})
    assert (usage[0], usage[1]["calls"], usage[1]["tokens_out"]) == ("usage", 1, 1)
    assert result == ("success", {"export": "success", "message": " HI\u2028."})


@pytest.mark.parametrize(
    ("stdin", "status", "last"), [(b"true\n", 0, "success"), (b"false\n", 0, "info"), (b"", 1, "error")]
)
def test_confirmation(home, monkeypatch, records, stdin, status, last):
    monkeypatch.setenv("VIBE_TRACE_LEVEL", "warn")
    home.own(echo("cmd", "echo {text}", ask=True))
    found = records("demo", "hi", stdin=stdin, status=status)
    assert ("info", {"export": "confirm", "tag": "tag_out", "display": "echo 'hi'"}) in found
    assert found[-1][0] == last


def test_the_listing_and_status(home, records):
    path = home.own(pipeline(args=[arg("n", "number", default=1.50)], api={"args": {"n": "query_line"}}))
    home.configure(
        groups=[{"name": "team", "about": "Ours", "path": str(home.file("g/a.yaml", echo()).parent)}]
    )
    own, *starters, group = (value for _, value in records())
    assert own == {
        "export": "actions",
        "name": "demo",
        "about": "A test",
        "args": [{"name": "n", "input": "number", "short": None, "help": None, "default": "1.5"}],
        "api": {"input": None, "output": "replace", "args": {"n": "query_line"}},
        "is_custom": True,
        "yaml_path": str(path),
    }
    assert {starter["is_custom"] for starter in starters} == {False}
    assert (group["export"], [action["name"] for action in group["actions"]]) == ("groups", ["demo"])
    ((_, status),) = records("status")
    assert (status["total_actions"], status["custom_actions_api"], status["config"]) == (
        len(starters) + 2,
        2,
        "v0.0.4",
    )
