"""What users stored with a released version opens whole in this one."""

import json
import shutil
from pathlib import Path

import pytest

from intently.exec.library.entry import entry_at
from intently.exec.library.search_roots import SearchRoot
from intently.exec.system.settings import state_folder
from intently.exec.workflow import Setup

RELEASE = Path(__file__).parent / "1e1d943"
RECORDED_AT = Path("/srv/demo/project")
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
        assert {name: now[name] for name in then} == then
    shown = home.run("trace", id_).stdout
    assert all(one["asked"]["user"] in shown for one in stored["records"] if one["kind"] == "model")
    assert home.run("trace", id_, "--save", "saved.case.yaml").returncode == 0
    assert home.run("test", "saved.case.yaml").stdout == "passed saved.case.yaml\n1 passed\n"


@pytest.mark.parametrize("name", ["report.yaml", "triage.ibci"])
def test_an_approval_holds_until_its_file_changes(name):
    def is_approved(text):
        folder = RECORDED_AT / ".vibe-action" / "actions"
        root = SearchRoot(folder, "workspace", workspace=RECORDED_AT)
        return entry_at(folder / name, root, Setup(lambda _: text)).approval().is_open

    text = (RELEASE / "project" / ".vibe-action" / "actions" / name).read_text(encoding="utf-8")
    assert is_approved(text) and not is_approved(text + "# A change\n")
