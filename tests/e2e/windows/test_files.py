"""Windows' rules for names and for open files, and the trust checks under them."""

import json
import os
from pathlib import Path

import pytest

from intently.analysis.errors import IntentlyError
from intently.exec.cases.case import _relative
from intently.exec.ibci.child.sandbox import Sandbox
from intently.exec.ibci.faults import Fault
from intently.exec.system.files import write_file
from intently.exec.traces import store
from intently.exec.vibe.query_tags import path_lines
from intently.lsp.features.structure import link_target
from support.pipelines import RecordingHost, arg, echo, pipeline, run, step, val

# The host is this machine, in case a fault lets a look through.
SHARE = "\\\\127.0.0.1\\none\\a.txt"


@pytest.fixture
def looks(monkeypatch):
    """The network paths that this process has asked the system about."""
    seen = []

    def spy(look):
        def spying(path, *more, **options):
            if "127.0.0.1" in str(path):
                seen.append(path)
                path = "missing"
            return look(path, *more, **options)

        return spying

    for owner, name in [(os, "stat"), *((os.path, one) for one in ("exists", "isfile", "isdir", "realpath"))]:
        monkeypatch.setattr(owner, name, spy(getattr(owner, name)))
    return seen


def test_a_file_that_is_open_elsewhere_gets_a_clear_error_and_stays(home):
    path = home.file("out/a.txt", "old")
    with path.open("rb"), pytest.raises(IntentlyError, match="another program has it open"):
        write_file(path, "new")
    assert [(one.name, one.read_text()) for one in path.parent.iterdir()] == [("a.txt", "old")]


@pytest.mark.parametrize("name", ["Q: what", "con", "a?"])
def test_a_name_that_windows_refuses_costs_no_model_call(home, model, name):
    with pytest.raises(IntentlyError, match="Windows does not allow"):
        run(echo("small", save="out/{text}.md"), name)
    assert not model.requests


def test_text_is_not_appended_to_a_hidden_stream(home):
    with pytest.raises(IntentlyError, match="Windows does not allow"):
        write_file(home.project / "12:30.log", "a", append=True)


def test_a_trace_that_is_open_does_not_fail_the_next_one(home, monkeypatch):
    home.run("run", home.own(echo()), "a")
    monkeypatch.setattr(store, "MAX_TRACES", 0)
    (path,) = store.traces_folder().iterdir()
    trace = store.require()
    with path.rename(path.with_name("0-0.jsonl")).open("rb"):
        store.save(trace)
    assert [one.name for one in store.traces_folder().iterdir()] == ["0-0.jsonl"]


@pytest.mark.parametrize(
    "path",
    [
        *("..\\a", "\\a", "Y:a", "C:..\\a", "\\\\?\\C:\\a", "NUL", "CON", "a.txt:stream", SHARE),
        *("PLUGINS\\a.py", "plugins.\\a.py", "plugins::$INDEX_ALLOCATION\\a.py", "KEPT\\a", "kept.\\a"),
    ],
)
def test_a_program_cannot_write_outside_its_sandbox(home, looks, path):
    sandbox = Sandbox(home.project, home.project, lambda one: one.is_relative_to(home.project / "kept"))
    with pytest.raises(Fault):
        sandbox.path(path, writes=True)
    assert not looks


def test_the_sandbox_ignores_case(home):
    sandbox = Sandbox(home.project, home.project, lambda _: False)
    assert sandbox.path(str(home.project / "a.txt").upper(), writes=True) == home.project / "a.txt"


@pytest.mark.parametrize("mods", ["text", "resolve", "is:path", "scan"])
def test_a_strangers_pipeline_asks_before_it_looks_at_a_share(home, looks, mods):
    host = RecordingHost(answers=[False])
    with pytest.raises(IntentlyError, match="was not allowed"):
        run(pipeline(step("a", "{x}", "value", val("x", SHARE, mods))), host=host, workspace=home.project)
    assert not looks


@pytest.mark.parametrize(("data", "args"), [("query_project_path", {}), ("arg_file", {"arg_file": SHARE})])
def test_a_strangers_pipeline_asks_before_it_takes_a_share_as_input(home, looks, data, args):
    text = pipeline(step("a", "{x}", "value", val("x", data)), args=[arg("arg_file", "path")] * len(args))
    with pytest.raises(IntentlyError, match="was not allowed"):
        run(text, SHARE, host=RecordingHost(answers=[False]), workspace=home.project, **args)
    assert not looks


def test_a_comment_is_not_a_share():
    assert path_lines("// see src/a.c\nC:/a.c") == ["C:/a.c"]


def test_a_device_path_does_not_get_past_the_protection_of_the_config(home):
    config = home.folder / ".vibe-action" / "config.yaml"
    before, written = config.read_bytes(), json.dumps(f"\\\\?\\{config}", ensure_ascii=False)
    done = home.run("run", home.file("a.ibci", f'isys.request_external_access()\nfile.write({written}, "x")'))
    assert ("is protected" in done.stderr, config.read_bytes()) == (True, before), done.stderr


@pytest.mark.parametrize("written", [SHARE, "/" + SHARE[1:]])
def test_a_link_never_looks_at_a_share(home, looks, written):
    assert (link_target(written, home.project), looks) == (None, [])


def test_a_case_may_be_on_another_drive_than_its_workflow(home):
    assert _relative("Y:\\a\\b.yaml", str(Path.cwd())) == "Y:/a/b.yaml"
