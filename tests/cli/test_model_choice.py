"""`run --model`, and what a run says about the versions and keys of its files."""

import json

import pytest

from support.model_server import Said
from support.pipelines import echo


@pytest.fixture
def two_models(home):
    small, large = (home.node | {"model": name, "role": name} for name in ("small", "large"))
    home.configure(cluster=[small, large])
    home.own(echo("small"))


def models_asked(model):
    return [request.body["model"] for request in model.requests]


def test_the_chosen_model_serves_every_role(home, model, two_models):
    done = home.run("run", "--model", "large", "demo", "hi")
    assert (done.stdout, models_asked(model)) == ("HI\n", ["large"]) and done.stderr.startswith("Used")
    assert json.loads(home.run("trace", "--format", "json").stdout)["target"]["model"] == "large"


def test_it_serves_a_program_its_own_endpoint_and_its_pipelines(home, model, two_models):
    source = 'str a = @~ one ~\nprint(a)\nprint(pipeline.run("demo", "two"))\n'
    source += f'ai.set_config("{model.url}", "key", "own")\nstr b = @~ three ~\nprint(b)\n'
    assert home.run("run", "--model", "large", home.file("main.ibci", source)).returncode == 0
    assert models_asked(model) == ["large"] * 3


def test_a_reply_of_another_model_is_not_reused(home, model, two_models):
    for words in ([], ["--reuse", "--model", "large"], ["--reuse", "--model", "large"]):
        home.run("run", *words, "demo", "hi")
    assert models_asked(model) == ["small", "large"]


def test_a_wrong_name_is_refused_before_any_step(home, model, two_models):
    done = home.run("run", "--model", "larg", "demo", "hi")
    assert done.returncode == 2 and "Did you mean `large`?" in done.stderr and model.requests == []


def test_without_nodes_the_name_is_a_model_of_ollama(home, model, monkeypatch):
    home.configure(cluster=[])
    home.own(echo())
    monkeypatch.setenv("OLLAMA_HOST", model.url)
    assert home.run("run", "--model", "qwen3:4b", "demo", "hi").stdout == "HI\n"
    assert models_asked(model) == ["qwen3:4b"]


def test_a_program_s_own_endpoint_is_asked_not_to_think(home, model):
    model.reply = lambda _: Said("fine")
    home.run(
        "run",
        home.file("main.ibci", f'ai.set_config("{model.url}", "key", "own")\nstr a = @~ hi ~\nprint(a)\n'),
    )
    assert model.requests[0].body["chat_template_kwargs"] == {"enable_thinking": False}


@pytest.mark.parametrize(
    ("version", "warns"), [("0.0.3", False), ("0.0.4", False), ("0.0.10", True), ("1.0.0", True)]
)
def test_a_known_or_newer_config_runs(home, version, warns):
    home.configure(version=version)
    home.own(echo())
    done = home.run("run", "demo", "hi")
    assert (done.stdout, "[newer-version]" in done.stderr) == ("HI\n", warns)


@pytest.mark.parametrize("version", ["0.0.2", "four"])
def test_an_older_config_is_refused(home, version):
    home.configure(version=version)
    home.own(echo())
    assert "`version` must be `0.0.4`" in home.run("run", "demo", "hi").stderr


def test_a_run_names_what_it_ignores_in_the_config_and_the_pipeline(home):
    home.configure(cluster=[home.node | {"temprature": 0}])
    home.own(echo(regex="x").replace("0.0.2", "0.0.3"))
    done = home.run("run", "demo", "hi")
    assert done.stdout == "HI\n" and len(done.stderr.splitlines()) == 4
    assert all(word in done.stderr for word in ("`temprature`", "`regex`", "0.0.3 is newer"))


def test_the_options_of_a_node_reach_the_request(home, model, monkeypatch):
    monkeypatch.setenv("BOX", model.url)
    options = {
        "host": "${BOX}",
        "think": False,
        "headers": {"X-Id": 7},
        "extra_body": {"a": [1, "2", None, {"b": True}]},
    }
    home.configure(cluster=[home.node | options])
    home.own(echo())
    assert home.run("run", "demo", "hi").stderr.startswith("Used")
    (request,) = model.requests
    assert (request.headers["x-id"], request.body["think"], request.body["a"]) == (
        "7",
        False,
        options["extra_body"]["a"],
    )


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"headers": {"X Id": "1"}}, "A header's name may"),
        ({"headers": {"Content-Length": "1"}}, "sets this header itself"),
        ({"extra_body": {"messages": []}}, "would replace the prompt"),
        ({"extra_body": "top_p=1"}, "`extra_body` must be a block"),
        ({"scope": "GIGACHAT_API_CORP"}, "Only `gigachat` reads `scope`"),
        ({"provider": "azure", "host": None, "api_key": "k"}, "`azure` needs `host`"),
    ],
)
def test_a_mistake_in_a_node_s_options_is_found_by_check(home, options, complaint):
    home.configure(cluster=[home.node | options])
    assert complaint in home.run("check", home.config).stdout
