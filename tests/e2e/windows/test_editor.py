"""The language server and the debugger, with paths as VS Code spells them."""

import asyncio
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import quote

import psutil
import pytest

from intently.exec.system.paths import path_of_uri
from support.capabilities import capabilities
from support.debug_client import DebugClient, Refused
from support.editor import Editor, until
from support.pipelines import echo, pipeline, step, val

IMPORTING = "import 工具\r\nlist[int] xs = [1, 2]\r\nprint(@~ 总结 a ~, 工具.问候)\r\n"


def spelled(path):
    return str(path)[0].lower() + str(path)[1:]


def uri_of(path):
    return "file:///" + quote(spelled(path).replace("\\", "/"))


def opened(editor, path):
    return editor.open(uri_of(path), path.read_bytes().decode())


@pytest.fixture
def program(home):
    home.file("工具.ibci", 'str 问候 = "你好"\r\n')
    return home.file("程序 1.ibci", IMPORTING)


@pytest.fixture
async def editor(home):
    started = Editor()
    root = SimpleNamespace(as_uri=lambda: uri_of(home.project))
    await started.start(root, capabilities("extended", "utf-16"), psutil.Process().pid)
    yield started
    await started.stop()


async def test_the_editor_follows_an_import_into_a_buffer_and_runs_the_program(home, program, editor):
    uri = opened(editor, program)
    assert await editor.diagnosed(uri) == []
    (place,) = await editor.at("definition", uri, "问候")
    assert Path(path_of_uri(place.uri)) == home.project / "工具.ibci"
    library = editor.open(uri_of(home.project / "工具.ibci"), 'str 问候 = "未存"\r\n')
    assert {one.uri for one in await editor.references(uri, "问候")} == {uri, library}
    await editor.click(uri, "Run")
    await until(lambda: editor.printed.endswith("\n") or editor.messages, 120)
    assert (editor.printed, editor.messages) == ("总结 A 未存\n", [])


async def test_a_workspace_pipeline_asks_and_then_works_in_the_workspace(home, editor, orphan):
    steps = (
        step("asked", "{text}", "small", val("text", "query_raw", "file:written.txt")),
        step("tag_out", "printf %s {text} > by-command.txt; printf %s {text}", "cmd", val("text", "asked")),
    )
    home.in_workspace(pipeline(*steps, api={"input": "query_raw", "output": "replace"}))
    home.own(echo("cmd", orphan.command + " {text}", name="endless"))
    note = opened(editor, home.file("文件/草稿.txt", "😋 one\r\ntwo\r\n"))
    await editor.finish("demo", note, "one")
    assert (editor.texts[note], editor.messages, len(editor.questions)) == ("😋 ONE\r\ntwo\r\n", [], 1)
    assert [(home.project / name).read_text() for name in ("written.txt", "by-command.txt")] == ["one", "ONE"]
    home.file("文件/草稿.txt", editor.texts[note])
    await editor.run("endless", note, "two")
    pid = await asyncio.to_thread(orphan.wait_for_pid)
    await editor.run("cancel", note, "two")
    await until(lambda: not psutil.pid_exists(pid))


def test_a_program_is_debugged_without_a_copy_of_its_process(program):
    with DebugClient() as client:
        assert client.break_at(spelled(program), {"line": 3, "condition": "len(xs) == 2"})[0]["verified"]
        assert client.launch(spelled(program))["reason"] == "breakpoint"
        assert client.frames()[0]["source"]["path"] == spelled(program)
        assert client.evaluate("xs[1] + len(xs)") == "4"
        with pytest.raises(Refused, match="evaluates only names"):
            client.evaluate("xs.append(3)")
        assert client.go() is None
        assert (client.output(), client.exit_code) == ("总结 A 你好\n", 0)


def test_a_pipeline_is_debugged(home, model):
    path = home.file("工作 流.yaml", echo().replace("\n", "\r\n"))
    with DebugClient() as client:
        line = path.read_text().splitlines().index("- tag: tag_out") + 1
        assert client.break_at(spelled(path), line)[0]["verified"]
        assert client.launch(spelled(path), query="你好 a")["reason"] == "breakpoint"
        assert client.frames()[0]["source"]["path"] == spelled(path)
        assert client.go() is None
        assert (client.exit_code, [one.user for one in model.requests]) == (0, ["你好 a"])
