"""`save` and `exit_when`."""

import shutil

import pytest
import yaml

from intently.analysis.errors import Declined, IntentlyError
from support.model_server import failure
from support.pipelines import RecordingHost, arg, pipeline, preview, run, step, val

NAMES = val("name", "query_raw", "split:,", each="items")


def saving(path="out/{name}", kind="small", action="{name}", **keys):
    return pipeline(step("tag_a", action, kind, NAMES, save=path, **keys))


def saved(home):
    folder = home.project / "out"
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


@pytest.mark.parametrize(
    ("kind", "action"), [("small", "{name}"), ("value", "{name}"), ("cmd", "printf %s {name}")]
)
def test_each_item_that_is_not_skipped_gets_its_file(home, model, kind, action):
    model.reply = lambda user: user
    run(saving(kind=kind, action=action, reg="^[^x]", on_error="skip"), "a,x,b/c")
    assert saved(home) == {"a": "a", "b/c": "b/c"}


def test_a_file_is_there_before_the_next_call_and_stays_if_that_fails(home, model):
    seen = []
    model.reply = lambda user: seen.append(saved(home)) or ("A" if user == "a" else failure(400, "No"))
    with pytest.raises(IntentlyError, match="item 2"):
        run(saving(), "a,b")
    assert seen[-1] == saved(home) == {"a": "A"}


@pytest.mark.parametrize("is_later", [False, True])
@pytest.mark.parametrize(
    ("path", "names", "cause"),
    [
        ("out/{name}", "a,../b", "leaves the folder"),
        ("out/{name}", "a,../out2/b", "leaves the folder"),
        ("{name}", "a,../b", "leaves the working folder"),
        ("out/{name}", "a,link/b", "leaves the folder"),
        ("out/{name}", "a,./a", "also that of item 1"),
        ("out/{name}", "a,a/b", "where item 1 saves a file"),
        ("out/{name}", "a,", "no file name"),
        ("out/{name}", "a,b\n", "line end"),
        ("out/{name}", "a," + "b" * 300, "255 bytes"),
        ("out/{name}", "a,folder", "is a folder"),
        ("out/{name}", "a,file/b", "which is a file"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_path_fails_before_any_call(home, model, path, names, cause, is_later):
    home.file("out/file", "")
    (home.project / "out" / "folder").mkdir()
    (home.project / "out" / "link").symlink_to(home.project)
    later = step("tag_b", "{x}", "value", NAMES, val("x", "tag_a", each="items"), zip=True, save=path)
    text = pipeline(step("tag_a", "{name}", "small", NAMES), later) if is_later else saving(path)
    with pytest.raises(IntentlyError, match=cause):
        run(text, names)
    assert model.requests == []


def test_paths_from_a_command_are_checked_before_any_call(home, model):
    names = val("name", "tag_names", "split:,", each="items")
    text = pipeline(
        step("tag_names", "printf a,a", "cmd"),
        step("tag_a", "{name}", "small", names),
        step("tag_b", "{x}", "value", names, val("x", "tag_a", each="items"), zip=True, save="out/{name}"),
    )
    with pytest.raises(IntentlyError, match=r"`tag_b`.*also that of item 1"):
        run(text)
    assert model.requests == []


def test_a_reply_that_cannot_be_saved_ends_the_run(home, model):
    model.reply = lambda user: home.file("out", "").name
    with pytest.raises(IntentlyError, match=r"item 1 of 2.*Could not make the folder"):
        run(saving(on_error="skip"), "a,b")
    assert len(model.requests) == 1


def test_a_write_that_fails_is_not_skipped(home):
    with pytest.raises(IntentlyError, match="Could not make the folder"):
        run(saving("out/{name}/x", "cmd", "mkdir -p out; touch out/b", on_error="skip"), "a,b")


def test_a_preview_shows_the_path_or_its_fault_and_writes_nothing(home):
    assert "The first output is saved as `out/a`." in preview(saving(), "a,b")[0].notes
    assert "also that of item 1" in preview(saving(), "a,a")[0].notes[0]
    assert not (home.project / "out").exists()


def test_a_workspace_pipeline_asks_before_any_call(home, model):
    host = RecordingHost([False])
    with pytest.raises(Declined):
        run(saving(), "a", host, workspace=home.project)
    assert host.questions[0].detail.startswith("- write the files out/{name}")
    assert model.requests == [] and not (home.project / "out").exists()


def test_a_case_replays_saves_in_any_order_and_writes_nothing(home):
    home.file("p.yaml", saving())
    assert home.run("run", "--record", "p.case.yaml", "p.yaml", "a,b").returncode == 0
    shutil.rmtree(home.project / "out")
    case = yaml.safe_load((home.project / "p.case.yaml").read_text())
    home.file("p.case.yaml", yaml.safe_dump(case | {"records": case["records"][::-1]}))
    assert home.run("test", "p.case.yaml").returncode == 0
    assert not (home.project / "out").exists()
    home.file("p.yaml", saving("other/{name}"))
    assert home.run("test", "p.case.yaml").returncode == 1


@pytest.mark.parametrize(
    ("guard", "query", "code"),
    [
        ("is:empty:not", "a", 3),
        ("contains:z", "a,b", 0),
        ("compare:gt:{arg_most}", "7\n", 3),
        ("compare:gt:{arg_most}", "5", 0),
    ],
)
def test_exit_when_decides_the_exit_code_and_the_result_is_printed(home, guard, query, code):
    only = step("tag_a", "{name}", "value", NAMES)
    home.file("p.yaml", pipeline(only, exit_when=guard, args=[arg("arg_most", default="5")]))
    done = home.run("run", "p.yaml", query)
    assert (done.stdout.split(), done.returncode) == (query.strip().split(","), code)
