import shutil
from itertools import cycle
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from intently.exec.cases import case as cases
from intently.exec.traces.records import Record, Site, Target
from support.home import write
from support.model_server import ScriptedModel
from support.pipelines import arg, echo, pipeline, step, val

CASE = "tests/a.case.yaml"
BUSY = pipeline(
    step("tag_cmd", "echo ran >> ran.txt; echo out", "cmd"),
    step(
        "tag_ask",
        "Say {o} {f} {t}",
        "small",
        val("o", "tag_cmd", "trim"),
        val("f", "arg_file", "text"),
        val("t", "system_pid"),
    ),
    step("tag_end", "{a}!", "value", val("a", "tag_ask", "file:written.txt")),
    args=[arg("arg_file", "path")],
)
PROGRAM = """\
import file
import ihost
import math
import net
import time
import tool
str note = file.read("note.txt") + input("? ")
file.write("child.ibci", "print(@~ from a child ~)")
ihost.run_isolated("child.ibci", {})
print(time.now(), math.random(), net.get("URL/api/tags"), tool.pair(1))
try:
    file.read("missing.txt")
except Exception as error:
    print("caught")
str a = @~ one $note ~
str b = @~ two $note ~
print(a, b)
"""
PLUGIN = """\
import pathlib
pathlib.Path("loaded.txt").touch()
def pair(n):
    print("from the plugin")
    return (n, {2: "x"})
"""


@pytest.fixture
def recorded(home):
    home.file("busy.yaml", BUSY)
    home.file("note.txt", "草稿 😋\r\n")
    assert home.run("run", "--record", CASE, "busy.yaml", "--arg_file", "note.txt").returncode == 0
    for name in ("ran.txt", "written.txt", "note.txt"):
        (home.project / name).unlink()
    return home.project / CASE


def test_a_replay_repeats_no_effect_and_passes_on_another_machine(home, model, recorded, monkeypatch):
    home.config.write_text("broken: [")
    moved = shutil.move(home.project, home.project.with_name("moved"))
    monkeypatch.chdir(moved)
    done = home.run("test", "tests")
    assert (done.returncode, done.stdout) == (0, f"passed {CASE}\n1 passed\n")
    assert len(model.requests) == 1 and not list(moved.glob("*.txt"))


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("Say {o}", "Tell {o}", ["prompt of `tag_ask` has changed", "-Say out", "+Tell out"]),
        ("{a}!", "{a}?", ["result has changed", "!\n", "?\n"]),
        ("echo out", "echo in", ["command of `tag_cmd` has changed"]),
        ("file:written.txt", "file:other.txt", ["effect of `tag_end` has changed"]),
        ("file:written.txt", "trim", ["effect of `tag_end` is gone"]),
        ("run: small", "run: smal", ["has errors"]),
    ],
)
def test_a_change_fails_with_its_diff(home, recorded, old, new, said):
    home.file("busy.yaml", BUSY.replace(old, new))
    done = home.run("test", "--junit", "out/report.xml")
    assert done.returncode == 1 and all(part in done.stdout for part in said), done.stdout
    report = ElementTree.parse(home.project / "out/report.xml")
    assert report.find("testsuite").get("failures") == "1" and said[0] in report.find(".//failure").text


def test_update_asks_first_then_records_again_and_keeps_expectations(home, recorded):
    recorded.write_text(
        recorded.read_text("utf-8").replace("kind: model\n", "kind: model\n  expect: OUT\n"), "utf-8"
    )
    before = recorded.read_bytes()
    home.file("busy.yaml", BUSY.replace("Say", "Tell"))
    home.file("note.txt", "new")
    assert "needs your approval" in home.run("test", "--update").stdout and recorded.read_bytes() == before
    assert home.run("test", "--update", "--yes").returncode == 0
    assert "Tell out new" in recorded.read_text("utf-8") and "expect: OUT" in recorded.read_text("utf-8")
    assert home.run("test").returncode == 0


def test_a_program_replays_without_its_files_network_clock_or_plugin(home, model):
    with ScriptedModel() as site:
        main = home.file("main.ibci", PROGRAM.replace("URL", site.url))
        words = ("run", "--plugin", home.file("tool.py", PLUGIN), "--record", CASE, main)
        home.file("note.txt", "note")
        done = home.run(*words, stdin=b"typed\n")
    assert "from the plugin" in done.stdout and "ONE NOTETYPED" in done.stdout, done.stderr
    for name in ("note.txt", "child.ibci", "loaded.txt"):
        (home.project / name).unlink()
    assert home.run("test").stdout == f"passed {CASE}\n1 passed\n"
    assert len(model.requests) == 3 and not [*home.project.glob("*.txt"), *home.project.glob("child*")]
    # A program's `except` cannot catch a replay mismatch.
    home.file("main.ibci", main.read_text().replace("missing.txt", "other.txt"))
    assert '+["other.txt"]' in home.run("test").stdout


def test_a_trace_can_be_saved_but_not_a_failed_one(home):
    home.own(echo(reg="^OK$"))
    assert home.run("run", "--record", CASE, "demo", "bad").returncode == 1
    assert "succeeded" in home.run("trace", "--save", CASE).stderr and not (home.project / CASE).exists()
    home.run("demo", "ok")
    home.run("trace", "--save", ".vibe-action/actions/a.case.yaml")
    assert [home.run(command, ".vibe-action").returncode for command in ("test", "check")] == [0, 0]
    assert "a.case" not in home.run().stdout


def test_live_counts_each_steps_passes_on_the_recorded_input(home, model):
    first = step("tag_a", "yes", "small", reg="(?i)^(yes|no)")
    home.own(pipeline(first, step("tag_b", "Explain {a} at length", "large", val("a", "tag_a"))))
    home.run("run", "--record", CASE, "demo")
    verdicts = cycle(["Yes.", "no", "perhaps", "yes"])
    with ScriptedModel(lambda user: next(verdicts) if user == "yes" else "Other words.") as tiny:
        home.configure(cluster=[home.node, {**home.node, "host": tiny.url, "model": "mini", "role": "tiny"}])
        done = home.run("test", "--live", "--repeat", "4", "--role", "tiny")
        assert {one.user for one in tiny.requests} == {"yes", "Explain YES at length"}
        assert (
            home.run("test", "--live", "--repeat", "4", "--role", "tiny", "--min-rate", "50").returncode == 0
        )
    assert done.returncode == 1 and len(model.requests) == 2
    assert "tag_a: 2/4 (50%) · mini · same as recorded" in done.stdout
    assert "tag_b: 4/4 (100%) · mini · any usable reply" in done.stdout
    assert home.run("test", "--live", "--role", "tiny").stdout.startswith("error")


def test_live_judges_a_programs_replies_by_their_type_even_after_an_edit(home, model):
    model.reply = lambda _: "4"
    home.run("run", "--record", CASE, home.file("a.ibci", "int n = @~ 2 + 2 ~\nprint(n)"))
    home.file("a.ibci", "\nint n = @~ Add 2 and 2 ~\nprint(n)")
    replies = cycle(["ANSWER: 4", "many", "5"])
    model.reply = lambda _: next(replies)
    assert "a.ibci:2: 1/3 (33%)" in home.run("test", "--live", "--repeat", "3").stdout
    assert model.requests[-1].user == "Add 2 and 2"


BOMB = "a: &a [x, x]\n" + "".join(
    f"{chr(98 + n)}: &{chr(98 + n)} [{f'*{chr(97 + n)}, ' * 9}]\n" for n in range(12)
)


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda text: text.replace("version: 2", "version: 3"), "has version 3"),
        (lambda text: text[: text.index("result:")], "`result`: field required"),
        (lambda text: text.replace("  user:", "  usr:"), "record 6, `user`"),
        (lambda text: text + "<<<<<<< HEAD\n", "on line"),
        (lambda text: text.replace("busy.yaml", "gone.yaml"), "There is no file"),
        (lambda text: "", "no recorded run"),
        (lambda text: "[" * 100_000, "nest"),
        (lambda text: "a: &a [*a]", "aliases"),
        (lambda text: BOMB, "aliases"),
    ],
)
def test_a_damaged_or_newer_case_says_so(home, recorded, damage, said):
    recorded.write_text(damage(recorded.read_text("utf-8")), "utf-8")
    done = home.run("test")
    assert done.returncode == 1 and done.stdout.startswith("error") and said in done.stdout, done.stdout


def test_a_case_as_windows_saves_it_passes(home, recorded):
    recorded.write_bytes(b"\xef\xbb\xbf" + recorded.read_bytes().replace(b"\n", b"\r\n").rstrip())
    assert home.run("test").returncode == 0


@given(
    st.text(
        st.sampled_from("a \t\n\r#:-'\"\\\x00\x1b\x85\xa0\u2028\ufeff你😋0") | st.characters(codec="utf-8")
    )
)
def test_any_text_survives_the_file(tmp_path, text):
    record = Record("model", Site("a", ""), {"system": text, "user": text}, text)
    case = cases.Case(Target("demo", str(tmp_path), True, str(tmp_path), text), [record], text)
    write(tmp_path / CASE, cases.as_yaml(case, tmp_path / CASE))
    loaded = cases.load(tmp_path / CASE)
    assert (loaded.records, loaded.result, loaded.target.query) == ([record], text, text)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            'file.write("o", "draft")\nfile.write("o", "final")',
            'file.write("o", "final")\nfile.write("o", "draft")',
        ),
        ('file.exists("o")\nfile.write("o", "a")', 'file.write("o", "a")\nfile.exists("o")'),
        ('while input() != "q":\n    pass', 'while input() != "quit":\n    pass'),
        ("int a = math.randint(1, 9)\nprint(a, a)", "print(math.randint(1, 9), math.randint(1, 9))"),
    ],
)
def test_another_order_or_one_more_read_fails(home, before, after):
    home.run(
        "run", "--record", CASE, home.file("a.ibci", f"import file\nimport math\n{before}"), stdin=b"x\nq\n"
    )
    assert home.run("test").returncode == 0
    home.file("a.ibci", f"import file\nimport math\n{after}")
    assert home.run("test").stdout.startswith("failed")


@pytest.mark.parametrize("query", ["start postgres", "redis://user:pass@localhost/0", "the 0123456789abcdef"])
def test_whether_a_machine_knows_a_secret_does_not_change_the_verdict(home, monkeypatch, query):
    path = home.file(
        "postgres/0123456789abcdef/a.yaml",
        pipeline(step("tag_a", "{q}", "small", val("q", "query_raw", "upper|lower"))),
    )
    home.run("run", "--record", "without.case.yaml", path, query)
    with monkeypatch.context() as patch:
        patch.setenv("POSTGRES_PASSWORD", "postgres")
        patch.setenv("A_TOKEN", "0123456789abcdef")
        home.run("run", "--record", "with.case.yaml", path, query)
        assert home.run("test").returncode == 0
    assert home.run("test").returncode == 0
    updated = home.run("test", "--update", "with.case.yaml").stdout
    assert ("Recorded afresh" if "postgres" in query else "Its input holds") in updated


def test_children_that_finish_in_any_order_replay_from_any_folder(home, monkeypatch):
    home.file("slow.ibci", 'import time\ntime.sleep(1)\nprint("slow")\nprint([][0])')
    home.file("fast.ibci", 'print("fast")')
    home.in_workspace(echo(run="value"))
    text = (
        'import ihost\nimport pipeline\nstr a = ihost.spawn_isolated("slow.ibci", {})\n'
        'str b = ihost.spawn_isolated("fast.ibci", {})\nihost.collect(b)\n'
        "try:\n    ihost.collect(a)\nexcept Exception as error:\n    print(error)\n"
        'print(pipeline.run("demo", "x"))'
    )
    assert home.run("run", "--record", CASE, home.file("main.ibci", text)).returncode == 0
    monkeypatch.chdir(home.folder)
    assert home.run("test", home.project).returncode == 0


def test_an_expectation_stays_with_its_call_when_lines_and_prompts_change(home):
    home.run("run", "--record", CASE, home.file("a.ibci", "# top\nprint(@~ one ~)\nprint(@~ two ~)"))
    path = home.project / CASE
    path.write_text(path.read_text("utf-8").replace("answer: ONE", "answer: ONE\n  expect: ONE|UNO"), "utf-8")
    home.file("a.ibci", "print(@~ uno ~)\nprint(@~ dos ~)")
    home.run("test", "--update")
    assert [record.expect for record in cases.load(path).records] == ["ONE|UNO", None]


@pytest.mark.parametrize(
    "source", [("a.ibci", "print(@~ one ~)"), ("a.yaml", pipeline(step("a", "one", "small")))]
)
def test_a_recorded_reply_must_meet_its_expectation(home, source):
    home.run("run", "--record", CASE, home.file(*source))
    path = home.project / CASE
    text = path.read_text("utf-8").replace("answer: ONE", "answer: ONE\n  expect: TWO")
    path.write_text(text, "utf-8")
    for words in (["test"], ["test", "--update"]):
        done = home.run(*words)
        assert done.returncode == 1
        assert "gives 'ONE', which does not match `expect: TWO`" in done.stdout
    assert path.read_text("utf-8") == text
