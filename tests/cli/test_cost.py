"""The plan's totals, `--limit`, `--max-calls`, `--max-cost`, and the line that ends a run."""

import json

import pytest

from support.model_server import Said, failure
from support.pipelines import pipeline, step, val

LINES = "\n".join(f"item{number}" for number in range(10))
# A reply of the scripted model to one of these lines has two tokens, so a call costs 2.
PRICED = {"price": {"input": 0, "output": 1_000_000}, "num_predict": 2}


def fan_out(tag="tag_each", source="query_raw", **keys):
    return step(tag, "{line}", "small", val("line", source, each=True), **keys)


def totals(home, *words):
    return json.loads(home.run("preview", "--plan", "--format", "json", *words).stdout)["totals"]


def test_the_plan_adds_up_calls_tokens_and_money(home, model):
    home.configure(cluster=[home.node | {"price": {"input": 1000, "output": 2000}, "num_predict": 50}])
    home.own(pipeline(fan_out(), fan_out("tag_again", "tag_each")))
    previews = json.loads(home.run("preview", "--format", "json", "demo", LINES).stdout)
    tokens = sum(preview["tokens"] for preview in previews if preview["step"] == "tag_each")
    cost = f"{tokens / 1000:.3f}".removesuffix("0")
    assert home.run("preview", "--plan", "demo", LINES).stdout.partition("--- totals\n")[2].splitlines() == [
        "Calls: 10.",
        f"Tokens in: ~{tokens}.",
        "Tokens out: at most 500.",
        f"Cost: ~{cost} for the prompts, and at most 1.00 for the replies.",
        "Only a run can count the calls of `tag_again`. They come on top.",
    ]
    assert model.requests == []


@pytest.mark.parametrize(
    ("source", "calls", "uncounted"),
    [
        ("str a = @~ one ~\nif @~ two ~:\n    str b = @~ three ~\n", 2, ["line 3"]),
        ('for int i in range(3):\n    for str w in ["a", "b"]:\n        str a = @~ $w ~\n', 6, []),
        ("int n = 2\nfor int i in range(n):\n    str a = @~ $i ~\n", 2, []),
        (
            'list words = ["a"]\nwords.append(input(""))\nfor str w in words:\n    str a = @~ $w ~\n',
            0,
            ["line 4"],
        ),
        ("for int i in range(3):\n    str a = @~ one ~\n    break\n", 0, ["line 2"]),
        ("while @~ more? ~:\n    pass\n", 0, ["line 1"]),
        ("func f() -> str:\n    str a = @~ one ~\n    return a\n", 0, ["line 2"]),
        ('int a = @~ one ~\nllmexcept:\n    str b = @~ two ~\n    retry "again"\n', 1, ["line 3"]),
        ('print(pipeline.run("demo", "x"))\n', 0, ["pipeline.run"]),
    ],
)
def test_a_program_has_a_plan(home, source, calls, uncounted):
    found = totals(home, home.file("main.ibci", source))
    assert (found["calls"], found["uncounted"]) == (calls, uncounted)


def test_a_limited_run_keeps_its_pairs_and_replays(home, model):
    paired = val("line", "query_raw", each=True), val("reply", "tag_each", each=True)
    home.own(pipeline(fan_out(), step("tag_pairs", "{line}={reply}", "value", *paired, zip=True)))
    done = home.run("run", "--limit", 2, "--record", "a.case.yaml", "demo", LINES)
    assert (done.stdout, len(model.requests)) == ("item0=ITEM0\nitem1=ITEM1\n", 2)
    assert "partial: the limit lets step `tag_each` run 2 of its 10 items" in done.stderr
    assert home.run("test", "a.case.yaml").returncode == 0
    assert "partial" not in home.run("run", "--limit", 10, "demo", LINES).stderr


def test_max_calls_keeps_the_calls_in_flight_and_does_not_count_reused_replies(home, model):
    home.configure(cluster=[home.node | {"parallel": 4}])
    home.own(pipeline(fan_out(on_error="skip")))
    done = home.run("run", "--max-calls", 6, "demo", LINES)
    assert (done.returncode, done.stdout, len(model.requests)) == (1, "", 6)
    assert "would pass `--max-calls 6`" in done.stderr
    assert done.stderr.splitlines()[-1].startswith("Used 6 calls: ")
    done = home.run("run", "--reuse", "--max-calls", 4, "demo", LINES)
    assert (done.stdout, len(model.requests)) == (f"{LINES.upper()}\n", 10)
    assert done.stderr.endswith(" 8 out. Reused 6 replies.\n")


@pytest.mark.parametrize("reply", [failure(500, "broken"), "not a number"])
def test_retries_count(home, model, reply):
    model.reply = lambda _: reply
    home.configure(action={"retries": 5})
    home.own(pipeline(fan_out(attempts=5, reg="^[0-9]+$", on_error="skip")))
    assert "--max-calls 2" in home.run("run", "--max-calls", 2, "demo", LINES).stderr
    assert len(model.requests) == 2


@pytest.mark.parametrize(
    "call",
    [
        "str b = @~ two ~\n    str c = @~ three $b ~\n    print(c)",
        'pipeline.run("demo", "a\\nb")',
        'ihost.run_isolated("child.ibci", {})',
    ],
)
def test_no_program_can_catch_the_stop(home, model, call):
    home.own(pipeline(fan_out()))
    home.file("child.ibci", "for int i in range(5):\n    str a = @~ one ~\n    print(a)\n")
    source = f'import ihost\nstr a = @~ one ~\nprint(a)\ntry:\n    {call}\nexcept:\n    print("caught")\n'
    done = home.run("run", "--max-calls", 2, home.file("main.ibci", source))
    assert (done.returncode, len(model.requests)) == (1, 2), done.stderr
    assert "--max-calls 2" in done.stderr and "caught" not in done.stdout


@pytest.mark.parametrize("node", [PRICED, PRICED | {"num_predict": None}])
@pytest.mark.parametrize(("limit", "calls"), [(7, 3), (8, 4), (0.5, 0), (20, 10)])
def test_max_cost(home, model, node, limit, calls):
    home.configure(cluster=[home.node | node | {"parallel": 8}])
    home.own(pipeline(fan_out()))
    done = home.run("run", "--max-cost", limit, "demo", LINES)
    assert (len(model.requests), done.returncode) == (calls, int(calls < 10))
    assert (f"cost {2 * calls}.00." if calls else "could pass `--max-cost 0.5`") in done.stderr


def test_max_cost_needs_the_price_of_every_node_before_the_first_call(home, model):
    home.configure(
        cluster=[home.node | PRICED | {"role": "small"}, home.node | {"model": "big", "role": "large"}]
    )
    home.own(pipeline(fan_out(), step("tag_sum", "{all}", "large", val("all", "tag_each"))))
    program = home.file("main.ibci", "try:\n    str a = @large~ one ~\n    print(a)\nexcept:\n    pass\n")
    for target in (["demo", LINES], [program]):
        done = home.run("run", "--max-cost", 100, *target)
        assert done.returncode == 1 and "big (ollama) has none" in done.stderr and model.requests == []


def test_a_run_ends_with_what_it_used(home, model):
    model.reply = lambda _: Said("1234567", prompt_tokens=500)
    home.configure(cluster=[home.node | {"price": {"input": 0.3, "output": 1.2}}])
    home.own(pipeline(fan_out()))
    assert home.run("demo", LINES).stderr.endswith("Used 10 calls: 5,000 tokens in, 20 out, cost 0.00152.\n")


@pytest.mark.parametrize("words", ["--limit 0", "--max-calls x", "--max-cost nan", "--max-cost $2"])
def test_a_bad_limit_is_refused(home, words):
    done = home.run("run", *words.split(), "demo")
    assert done.returncode == 2 and "such as" in done.stderr
