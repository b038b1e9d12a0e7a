import json
import os
import subprocess
import sys
import time

import pytest

from intently.exec.desktop import clipboard
from intently.exec.vibe.system_tags import system_tag
from support.home import COMMAND, write
from support.pipelines import echo, pipeline, run, step, val

READING = pipeline(
    step("标题", "总结 😋 {x}", "small", val("x", ".\\文件\\草稿.txt", "text|trim|file:.\\结果.txt"))
)
ASKING = pipeline(step("a", "{x}", "value", val("x", "query_prompt", "file:typed.txt")))
# It runs in a console of its own. It types a line there, and then runs the command with it.
TYPIST = """\
import ctypes, msvcrt, struct, subprocess, sys
with open("CONIN$", "rb+", buffering=0) as keyboard, open("CONOUT$", "wb", buffering=0) as screen:
    for key in sys.argv[1] + "\\r":
        record = struct.pack("HxxiHHHHI", 1, 1, 1, 13 if key == "\\r" else 0, 0, ord(key), 0)
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(keyboard.fileno()))
        assert ctypes.windll.kernel32.WriteConsoleInputW(handle, record, 1, ctypes.byref(ctypes.c_ulong()))
    stdin = keyboard if sys.argv[2] == "console" else subprocess.DEVNULL
    sys.exit(subprocess.run(sys.argv[3:], stdin=stdin, stdout=screen, stderr=screen).returncode)
"""


def test_check_names_the_file_and_the_word(home):
    home.file("文件/程序.ibci", '\ufeffint a = 1\r\nprint("😋", 未知)\r\n')
    done = home.run("check", ".\\文件")
    assert done.returncode == 1 and "文件\\程序.ibci:2:12" in done.stdout and "`未知`" in done.stdout


def test_a_pipeline_is_run_traced_recorded_and_replayed(home):
    home.file("文件/草稿.txt", "one 😋\r\n")
    home.file("工作 流.yaml", READING.replace("\n", "\r\n"))
    done = home.run("run", "--record", "测试\\用例.case.yaml", ".\\工作 流.yaml")
    assert (done.stdout, done.returncode) == ("总结 😋 ONE 😋\n", 0), done.stderr
    assert (home.project / "结果.txt").read_bytes() == "one 😋".encode()
    assert "file: ../工作 流.yaml" in (home.project / "测试/用例.case.yaml").read_text(encoding="utf-8")
    assert "总结" in home.run("trace").stdout
    assert home.run("test").stdout.endswith("1 passed\n")


def test_piped_text_is_the_query_or_gets_a_warning(home):
    home.own(echo())
    assert home.run("demo", "-", stdin="你好\x1a 😋".encode()).stdout == "你好\x1a 😋\n"
    done = home.run("demo", "你好", stdin=b"unread")
    assert done.stdout == "你好\n" and "is not used" in done.stderr and "`< NUL`" in done.stderr


@pytest.mark.parametrize("stdin", ["console", "elsewhere"])
def test_chinese_is_typed_in_the_console(home, stdin):
    home.own(ASKING)
    typist = [sys.executable, home.file("typist.py", TYPIST), "你好 é", stdin, *COMMAND, "demo"]
    done = subprocess.run(typist, creationflags=subprocess.CREATE_NO_WINDOW, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stderr
    assert (home.project / "typed.txt").read_bytes() == "你好 é".encode()


def test_nul_is_not_a_terminal(home):
    home.in_workspace(ASKING)
    done = subprocess.run([*COMMAND, "demo", "a"], stdin=subprocess.DEVNULL, capture_output=True)
    assert done.returncode == 1 and b"pass --yes" in done.stderr


def test_a_reader_may_stop_early(home):
    with home.start("run", home.file("a.ibci", 'while True:\n    print("a" * 100)\n')) as process:
        process.stdout.read(1)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_the_mcp_server_runs_a_program(home):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}
    with home.start("mcp", home.file("greet.ibci", "print(@~ 你好 a ~)\n")) as server:

        def ask(method, **fields):
            server.stdin.write(json.dumps({"jsonrpc": "2.0", "method": method, **fields}).encode() + b"\n")
            server.stdin.flush()
            return json.loads(server.stdout.readline())["result"] if "id" in fields else None

        ask("initialize", id=1, params=hello)
        ask("notifications/initialized")
        result = ask("tools/call", id=2, params={"name": "greet", "arguments": {}})
        server.stdin.close()
        assert (result["content"][0]["text"].strip(), server.wait(60)) == ("你好 A", 0)


def test_the_system_tags_need_no_unix_variable(home, monkeypatch):
    monkeypatch.setenv("USERNAME", "小明")
    monkeypatch.setattr("ctypes.windll.kernel32.GetUserDefaultUILanguage", lambda: 0x804)
    tags = ("os", "user", "language", "dir_home", "dir_temp", "date")
    expected = ["windows", "小明", "zh", str(home.folder), os.environ["TMP"], time.strftime("%Y-%m-%d")]
    assert [system_tag(f"system_{name}", home.project) for name in tags] == expected


def test_a_path_may_start_at_home_with_a_backslash(home):
    write(home.folder / "a.txt", "found")
    assert run(pipeline(step("a", "{x}", "value", val("x", "~\\a.txt", "text")))) == "found"


def test_the_clipboard_keeps_any_text(home):
    before = clipboard.read_text()
    clipboard.write_text("你好 😋")
    assert clipboard.read_text() == "你好 😋"
    clipboard.write_text(before)
