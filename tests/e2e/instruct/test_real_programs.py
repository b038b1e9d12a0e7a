"""IBC-Inter on a real model. It is tiny, so the questions are easy and the checks allow for its chatter."""

import json
import os
import subprocess
import sys

import pytest

from support.ollama import real_ollama


@pytest.fixture(scope="module")
def ollama():
    with real_ollama("smollm2-135m") as running:
        yield running


@pytest.fixture
def run(ollama, tmp_path):
    node = {"provider": "ollama", "host": ollama.url, "model": ollama.model, "temperature": 0}
    config = tmp_path / "config.yaml"
    config.write_text(json.dumps({"version": "0.0.3", "cluster": [node]}), encoding="utf-8")

    def output_of(program):
        (tmp_path / "main.ibci").write_text(program, encoding="utf-8")
        done = subprocess.run(
            [sys.executable, "-m", "intently", "run", "main.ibci"],
            cwd=tmp_path,
            env={**os.environ, "VIBE_CONFIG": str(config), "VIBE_ACTION_PATH": str(tmp_path / "actions")},
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return output_of


def test_a_typed_behaviour_gives_a_number(run):
    assert run("int year = @~ In what year was the French Revolution? ~\nprint(year + 1)\n") == "1790\n"


def test_an_intent_changes_an_llm_functions_reply(run):
    output = run("""\
llm ask(str question) -> str:
__user__
$question
llmend

str question = "What is the name of my cat?"
print(ask(question).contains("Biscuit"))
@ The name of the user's cat is Biscuit.
print(ask(question).contains("Biscuit"))
""")
    assert output.split() == ["False", "True"]


def test_a_retry_hint_reaches_the_model(run):
    output = run("""\
class Name:
    str text

    func __from_prompt__(self, str raw) -> tuple:
        return (raw.contains("Biscuit"), "Biscuit")

llm ask() -> Name:
__user__
What is the name of my cat?
llmend

Name cat = ask()
llmexcept:
    print("again")
    retry "The name of the cat is Biscuit."
print(cat.text)
""")
    assert output.split() == ["again", "Biscuit"]
