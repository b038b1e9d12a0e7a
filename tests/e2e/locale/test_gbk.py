"""In a real GBK locale, where file names and arguments are GBK too, everything works as under UTF-8."""

import os
import subprocess
import sys

import pytest
from lsprotocol import types

from support.capabilities import capabilities
from support.editor import Editor
from support.home import Home
from support.pipelines import echo, pipeline, step, val

NOTE = "我的 文件/草稿 1.txt"
READING = pipeline(step("标题", "总结 😋 {x}", "small", val("x", NOTE, "text|trim|file:./结果 1.txt")))
IMPORTING = f'import file\nimport 工具\nprint(@~ 总结 ~, 工具.问候, file.read("{NOTE}").strip())\n'


@pytest.fixture(scope="session")
def locales(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locales")
    for charset in ("UTF-8", "GBK"):
        subprocess.run(["localedef", "-i", "zh_CN", "-f", charset, folder / f"zh_CN.{charset}"], check=True)
    return folder


@pytest.fixture(params=["UTF-8", "GBK"])
def native(request, locales, monkeypatch, home):
    """Enters the locale. Returns a function that makes this process pass a name in the locale's bytes."""
    for name in ("PYTHONUTF8", "PYTHONIOENCODING"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LOCPATH", str(locales))
    monkeypatch.setenv("LC_ALL", f"zh_CN.{request.param}")
    # If the locale is not found, Python silently uses UTF-8.
    probe = [sys.executable, "-c", "import sys; print(sys.getfilesystemencoding().upper())"]
    assert subprocess.check_output(probe, text=True).strip() == request.param
    return lambda text: os.fsdecode(text.encode(request.param))


@pytest.fixture
def user(native, tmp_path, model, monkeypatch):
    made = Home(tmp_path.resolve() / native("小 明"), model.url)
    monkeypatch.setenv("HOME", str(made.folder))
    monkeypatch.chdir(made.project)
    made.file(native(NOTE), "one 😋\n")
    made.file(native("工具.ibci"), 'str 问候 = "你好"\n')
    return made


@pytest.fixture
async def editor(user):
    started = Editor()
    await started.start(user.project, capabilities("extended", "utf-16"))
    yield started
    await started.stop()


def test_check_names_the_file_and_the_word(user, native):
    user.file(native("我的 文件/程序 1.ibci"), 'print("😋", 未知)\n')
    done = user.run("check", native("我的 文件"))
    assert done.returncode == 1 and "我的 文件/程序 1.ibci:1:12" in done.stdout and "`未知`" in done.stdout


@pytest.mark.parametrize(
    ("name", "source", "printed"),
    [("工作 流.yaml", READING, "总结 😋 ONE 😋\n"), ("程序 1.ibci", IMPORTING, "总结 你好 one 😋\n")],
    ids=["pipeline", "program"],
)
def test_a_run_is_traced_recorded_and_replayed(user, native, name, source, printed):
    user.file(native(name), source)
    done = user.run("run", "--record", native("测试 1/用例.case.yaml"), native(name))
    assert (done.stdout, done.returncode) == (printed, 0), done.stderr
    assert "总结" in user.run("trace").stdout
    assert name in (user.project / native("测试 1/用例.case.yaml")).read_text(encoding="utf-8")
    assert user.run("test").stdout == "通过   测试 1/用例.case.yaml\n1 个通过\n"


def test_a_written_file_has_a_native_name_and_holds_utf_8(user, native):
    user.run("run", user.file("a.yaml", READING))
    assert (user.project / native("结果 1.txt")).read_bytes() == "one 😋".encode()


def test_a_query_comes_as_an_argument_or_through_a_pipe(user, native):
    user.own(echo(), native("大 写.yaml"))
    assert user.run("demo", native("你好 a")).stdout == "你好 A\n"
    assert user.run("demo", "-", stdin="你好 😋 a".encode()).stdout == "你好 😋 A\n"


def test_a_command_gets_any_value_whole(user):
    user.own(echo("cmd", "printf '%s' {text}"))
    done = user.run("demo", "-", stdin="你好 😋".encode())
    assert done.stdout == "你好 😋\n", done.stderr


def test_scan_reads_the_names_or_says_why_not(user, native):
    user.own(pipeline(step("tag_a", "{x}", "value", val("x", "我的 文件", "scan|text|trim"))))
    done = user.run("demo")
    if native("文") == "文":
        assert done.stdout == "one 😋\n"
    else:
        assert done.returncode == 1 and done.stderr.count("\n") == 1 and "不是 UTF-8" in done.stderr


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.yaml", pipeline(step("a", "{x}", "value", val("x", "./😋.txt", "text")))),
        ("a.ibci", 'print(file.read("😋.txt"))\n'),
    ],
    ids=["pipeline", "program"],
)
def test_a_name_that_the_locale_cannot_hold_is_a_missing_file(user, name, source):
    done = user.run("run", user.file(name, source))
    assert done.returncode == 1 and "😋.txt" in done.stderr, done.stderr


async def test_the_editor_follows_an_import_and_runs_the_program(user, native, editor):
    uri = editor.open(user.file(native("程序 1.ibci"), IMPORTING))
    assert await editor.diagnosed(uri) == []
    (place,) = await editor.at("definition", uri, "问候")
    assert place.uri == (user.project / native("工具.ibci")).as_uri()
    await editor.click(uri, "运行")
    await editor.idle(uri)
    assert (editor.printed, editor.messages) == ("总结 你好 one 😋\n", [])


async def test_the_editor_links_a_file_and_replaces_a_selection(user, native, editor):
    uri = editor.open(user.in_workspace(READING.replace("demo", "reads"), native("工作 流.yaml")))
    links = await editor.ask("documentLink", uri, types.DocumentLinkParams)
    assert (user.project / native(NOTE)).as_uri() in [link.target for link in links]
    user.own(echo())
    note = editor.open(user.project / native(NOTE))
    await editor.finish("demo", note, "one")
    assert (editor.texts[note], editor.messages) == ("ONE 😋\n", [])


async def test_the_editor_lists_and_replays_a_case(user, native, editor):
    case = user.project / native("测试 1/用例.case.yaml")
    user.run("run", "--record", case, user.file(native("程序 1.ibci"), IMPORTING))
    (found,) = (await editor.request("cases")).cases
    assert (found.uri, found.name) == (case.as_uri(), "用例")
    assert (await editor.request("test", uri=found.uri)).status == "passed"


def test_a_name_in_another_encoding_makes_no_damaged_case(home):
    done = home.run(
        "run", "--record", "a.case.yaml", home.file(os.fsdecode("草.ibci".encode("gbk")), "print(1)")
    )
    assert done.returncode == 1 and "name is not UTF-8" in done.stderr
    assert not (home.project / "a.case.yaml").exists()
