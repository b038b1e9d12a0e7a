"""What users stored with a released version opens whole in this one."""

import json
import re
import shutil
from pathlib import Path

import pytest

from intently.exec.library.entry import entry_at
from intently.exec.library.search_roots import SearchRoot
from intently.exec.system.settings import state_folder
from intently.exec.workflow import Setup
from support.home import write

RELEASE = Path(__file__).parent / "1e1d943"
RECORDED_AT = Path("/srv/demo/project")
RENAMED = {
    "the config's system message": "config.system",
    "the path note.txt": "path:note.txt",
    "editor.file": "editor.file_path",
    "the result for `dialog`": "editor.dialog",
}
TRACES = {
    trace["summary"]["title"]: trace
    for path in RELEASE.glob("state/traces/*/*")
    for trace in [json.loads(path.read_bytes().splitlines()[1])]
}


@pytest.fixture(autouse=True)
def restored(home):
    shutil.copytree(RELEASE / "project", home.project, dirs_exist_ok=True)
    shutil.copytree(RELEASE / "state", state_folder())
    for path in state_folder().glob("traces/*/*"):
        path.write_bytes(path.read_bytes().replace(bytes(RECORDED_AT), bytes(home.project)))


def test_the_cases_of_both_languages_replay(home, model):
    done = home.run("test", "cases")
    assert done.stdout == "passed cases/report.case.yaml\npassed cases/survey.case.yaml\n2 passed\n"
    assert not model.requests and not list(home.project.glob("[rs]*.txt"))


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        (".vibe-action/actions/report.yaml", "Report to", "Write to"),
        ("survey.ibci", "Be exact.", "Be quick."),
        ("survey.ibci", "Use digits.", "Use numbers."),
        ("survey.ibci", "You write headlines.", "You write titles."),
        ("survey.ibci", "float hours", "int hours"),
        ("survey.ibci", "ANGRY", "CROSS"),
    ],
)
def test_a_case_still_fails_when_its_author_changes_a_prompt(home, file, old, new):
    home.file(file, (home.project / file).read_text(encoding="utf-8").replace(old, new))
    done = home.run("test", "cases")
    assert done.returncode == 1 and "has changed" in done.stdout


@pytest.mark.parametrize("title", ["report", "survey", "triage"])
def test_a_trace_opens_whole_and_replays_as_a_case(home, title):
    stored = TRACES[title]
    id_ = stored["summary"]["id"]
    assert id_ in home.run("trace", "--list").stdout
    opened = json.loads(
        home.run("trace", "--format", "json", id_).stdout.replace(str(home.project), str(RECORDED_AT))
    )
    assert (opened["summary"], opened["result"]) == (stored["summary"], stored["result"])
    for now, then in zip(opened["records"], stored["records"], strict=True):
        expected = json.dumps(then)
        for old, new in RENAMED.items():
            expected = expected.replace(f'"name": "{old}"', f'"name": "{new}"')
            expected = re.sub(f'("(?:call|input)": )"{old}"', rf'\1"{new}"', expected)
        assert {name: now[name] for name in then} == json.loads(expected)
    shown = home.run("trace", id_).stdout
    assert all(one["asked"]["user"] in shown for one in stored["records"] if one["kind"] == "model")
    assert home.run("trace", id_, "--save", "saved.case.yaml").returncode == 0
    assert home.run("test", "saved.case.yaml").stdout == "passed saved.case.yaml\n1 passed\n"


@pytest.mark.parametrize("name", ["report.yaml", "triage.ibci"])
def test_an_approval_holds_until_its_file_changes(name):
    def is_approved(text):
        folder = RECORDED_AT / ".vibe-action" / "actions"
        root = SearchRoot(folder, "workspace", workspace=RECORDED_AT)
        return entry_at(folder / name, root, Setup(lambda _: text)).approval().is_granted

    text = (RELEASE / "project" / ".vibe-action" / "actions" / name).read_text(encoding="utf-8")
    assert is_approved(text) and not is_approved(text + "# A change\n")


REWORDED = """
from intently.analysis.ibci.prompts import assembly
for name, value in list(vars(assembly).items()):
    if name.isupper() and isinstance(value, str):
        setattr(assembly, name, f"Reworded: {value}")
assembly._HINTS.update({name: f"Reworded: {hint}" for name, hint in assembly._HINTS.items()})
assembly.enum_hint = lambda members: f"Reworded: {members}"
"""


def test_a_case_of_either_version_passes_after_we_reword_our_sentences(home, model, tmp_path, monkeypatch):
    replies = {"Count": "2", "Estimate": "1.5", "Is it": "no", "Give": "{}", "Name": "CALM", "List": "[]"}
    model.reply = lambda user: next(
        (reply for start, reply in replies.items() if user.startswith(start)), "a"
    )
    words = ("run", "--plugin", "tool.py", "--record", "cases/fresh.case.yaml", "survey.ibci")
    assert home.run(*words, stdin=b"Sam\n").returncode == 0
    monkeypatch.setenv("PYTHONPATH", str(write(tmp_path / "patch" / "sitecustomize.py", REWORDED).parent))
    assert home.run("test", "cases").stdout.endswith("\n3 passed\n")
    home.run("run", "child.ibci")
    assert model.requests[-1].system.startswith("Reworded: ")
    home.file("survey.ibci", (home.project / "survey.ibci").read_text().replace("Be exact.", "Be quick."))
    report = home.run("test", "cases").stdout
    assert (
        report.endswith("2 failed, 1 passed\n")
        and report.count("Be quick.") == 2
        and "Reworded" not in report
    )
