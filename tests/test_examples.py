import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples" / "ibci"
# For each example, the model's replies by a word of the prompt, and the output.
RUNS = {
    "1_typed_answers": (
        {"Rate": ["2"], "dish": ["soup"], "complaint": ["true"]},
        "soup: **\nPass it on to the kitchen.\n",
    ),
    "2_intents": (
        {"Ada": ["Bonjour"], "Linus": ["Wet day"], "Grace": ["Hello"]},
        "Bonjour\nWet day\nHello\n",
    ),
    "3_retries": (
        {"spider": ["eight", "8"]},
        "That was no number. Asking again.\nTwo spiders have 16 legs.\n",
    ),
    "4_own_types": ({"mail": ["kettle", "kettle | fuse"], "kettle: fuse": ["HIGH"]}, "kettle: fuse - high\n"),
    "5_without_a_model": ({}, "2 drafts, grade 8\n"),
    "6_writes_a_program": ({"minutes": ["7 * 24 * 60"]}, "7 * 24 * 60 = 10080\n"),
    "polish": ({"Shorten": ["Short."], "me and him": ["Long. " * 50]}, "Short.\n"),
}


@pytest.mark.parametrize("example", sorted(EXAMPLES.glob("*.ibci")), ids=lambda path: path.stem)
def test_an_example_is_clean_and_runs(home, model, example):
    replies, output = RUNS[example.stem]
    model.reply = lambda user: next(waiting for word, waiting in replies.items() if word in user).pop(0)
    shutil.copy(example, home.project)
    assert json.loads(home.run("check", "--format", "json", example.name).stdout) == []
    done = home.run("run", example.name, "me and him")
    assert (done.stdout, done.returncode) == (output, 0), done.stderr


@pytest.mark.parametrize("page", ["README.md", "README.zh.md", "docs/ibci.md"])
def test_the_programs_in_the_manual_run(home, model, page):
    model.reply = lambda user: "3"
    programs = re.findall(r"```ibci\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    assert programs
    for program in programs:
        (home.project / "shown.ibci").write_text(program, encoding="utf-8")
        assert json.loads(home.run("check", "--format", "json", "shown.ibci").stdout) == []
        done = home.run("run", "shown.ibci", "Go away")
        assert done.returncode == 0 and done.stdout, done.stderr


def test_the_commands_on_the_first_screen_print_what_it_shows(home):
    shutil.copytree(ROOT / "examples", home.project / "examples")
    [session] = re.findall(r"```console\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)
    commands = session.split("$ scripts/intently ")[1:]
    assert commands
    for command, _, shown in (each.partition("\n") for each in commands):
        assert home.run(*shlex.split(command)).stdout.endswith(shown.removeprefix("…\n"))
