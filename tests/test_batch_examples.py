"""The pipelines in examples/batches/, with a model that chats, rambles and stops short."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from support.model_server import Said

EXAMPLES = Path(__file__).parent.parent / "examples" / "batches"


@pytest.fixture(autouse=True)
def examples(home):
    shutil.copytree(EXAMPLES, home.project, dirs_exist_ok=True)


def script(model, replies):
    model.reply = lambda user: next(waiting for word, waiting in replies.items() if word in user).pop(0)


def git(home, *words):
    subprocess.run(["git", *words], cwd=home.project, check=True, capture_output=True)


def test_the_examples_are_clean(home):
    assert json.loads(home.run("check", "--format", "json", ".").stdout) == []


def test_tickets_keep_their_own_kind_when_one_is_skipped(home, model):
    replies = {
        "closes": ["I cannot tell.", Said("bu", finish="length")],
        "charged": ["<think>A bug?</think>**Billing**"],
        "theme": ["What a nice idea!", "feature."],
    }
    script(model, replies)
    done = home.run("run", "classify-tickets.yaml", "tickets.csv")
    assert done.stdout.splitlines() == [
        "ticket.id,ticket.text,kind",
        '102,"I was charged twice in May, and once more in June.",billing',
        '103,"Hello,',
        'could you add a ""dark"" theme?",feature',
    ]
    assert done.returncode == 0 and "skipped 1 of 3" in done.stderr


def test_a_review_pairs_each_file_with_its_findings(home, model):
    git(home, "init")
    done = home.run("run", "review-staged.yaml")
    assert (done.stdout.strip(), done.returncode, model.requests) == ("", 0, [])
    files = {"a.py": "alpha", "b [1].py": "beta", "src/é $x.py": "gamma"}
    for name, text in files.items():
        home.file(name, text)
    git(home, "--literal-pathspecs", "add", *files)
    replies = {
        "alpha": ["Looks fine to me!", "[]", "[]"],
        "beta": ['Sure:\n```json\n["It leaks."]\n```\nAnything else?', "[]"],
        "gamma": ['["It is cut', "['It never ends.']", "No.", "No.", "No."],
    }
    script(model, replies)
    done = home.run("run", "review-staged.yaml")
    assert done.stdout.splitlines() == ['b [1].py: ["It leaks."]', 'src/é $x.py: ["It never ends."]']
    assert done.returncode == 3
    assert home.run("run", "review-staged.yaml").returncode == 1


def test_each_page_is_translated_into_its_own_file(home, model):
    home.file("docs/long.md", "Endless")
    replies = {
        "boils": ["", "<think>Easy.</think># Bouilloire"],
        "rinse": ["# Nettoyage\n\n```sh\nrinse\n```"],
        "Endless": [Said("Sans f", finish="length")] * 2,
    }
    script(model, replies)
    done = home.run("run", "translate-docs.yaml", "docs", "--arg_language", "French")
    saved = {
        path.relative_to(home.project).as_posix(): path.read_text()
        for path in (home.project / "translated").rglob("*.md")
    }
    assert saved == {
        "translated/French/index.md": "# Bouilloire",
        "translated/French/guide/cleaning.md": "# Nettoyage\n\n```sh\nrinse\n```",
    }
    assert sorted(done.stdout.split()) == sorted(saved) and "skipped 1 of 3" in done.stderr
