"""The parts of the Windows support that any system can test. The rest is in tests/e2e/windows."""

import asyncio
import os
import shutil
import subprocess
from pathlib import PurePosixPath, PureWindowsPath
from shlex import quote

import pytest

from intently.analysis.errors import IntentlyError
from intently.exec.system import git_shell, network
from intently.exec.system.paths import is_on_another_host, reserved_name_in, windows_path_of_uri
from intently.exec.system.processes import find_program
from intently.exec.system.shell import run_script
from support.home import write


def program_at(path):
    write(path, "#!/bin/sh\necho planted\n").chmod(0o755)
    return path


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file:///c%3A/a%20b/%E6%96%87.ibci", "C:\\a b\\文.ibci"),
        ("file:///C:/100%2541", "C:\\100%41"),
        ("file:/c:/a", "C:\\a"),
        ("file://c:/a", "C:\\a"),
        ("file://localhost/c%3a", "C:\\"),
        ("file://server/share/a", "\\\\server\\share\\a"),
        ("file:////server/c$/a", "\\\\server\\c$\\a"),
    ],
)
def test_a_uri_gives_a_windows_path(uri, path):
    assert windows_path_of_uri(uri) == path


@pytest.mark.parametrize("name", ["a:b", "a?", 'a"', "a.", "a ", "nul", "Con.txt", "COM1 .a", "a\tb"])
def test_some_names_are_reserved_only_on_windows(name):
    assert reserved_name_in(PureWindowsPath(f"C:/a/{name}/b")) == name
    assert reserved_name_in(PurePosixPath(f"/a/{name}/b")) is None


def test_ordinary_names_are_not_reserved():
    assert reserved_name_in(PureWindowsPath("C:/../console/.com1/COM10/文 件.nul")) is None


def test_only_a_share_of_another_folder_is_another_host():
    paths = ("//host/share/b", "//HOST/Share", "D:/a", "//host/other/a", "/\\evil/share/a", "//./pipe/a")
    found = [is_on_another_host(PureWindowsPath(one), PureWindowsPath("//host/share/a")) for one in paths]
    assert found == [False, False, False, True, True, True]
    assert not is_on_another_host(PurePosixPath("//host/share"), PurePosixPath("/a"))


def test_a_program_in_the_working_folder_is_never_started(home, monkeypatch):
    program_at(home.project / "sh")
    monkeypatch.setenv("PATH", os.pathsep.join([".", "", os.environ["PATH"]]))
    assert asyncio.run(run_script("echo real", home.project)).stdout == "real\n"
    monkeypatch.setenv("PATH", ".")
    assert find_program("sh") is None
    with pytest.raises(IntentlyError, match="Put `sh` on PATH"):
        asyncio.run(run_script("echo real", home.project))


@pytest.mark.parametrize("git", ["Git/cmd/git", "Git/mingw64/bin/git", None])
def test_the_shell_is_found_beside_git_or_where_git_is_installed(tmp_path, monkeypatch, git):
    monkeypatch.setenv("PATH", str(program_at(tmp_path / git).parent) if git else "")
    monkeypatch.setenv("ProgramFiles", "" if git else str(tmp_path))
    with pytest.raises(IntentlyError, match="Git for Windows"):
        git_shell.find_shell()
    shell = program_at(tmp_path / "Git/bin/sh.exe")
    assert git_shell.find_shell() == shell


def test_the_windows_loader_runs_a_script_whose_values_keep_their_returns():
    values = "a\r\n'b'\r", "plain", "\r\nintently_9='\r'\n"
    assigned = "".join(f"intently_{number}={quote(value)}\n" for number, value in enumerate(values, 1))
    script = git_shell.with_returns_escaped(assigned + 'cat; printf %s "$intently_1$intently_2$intently_3"')
    command = [shutil.which("bash"), "-c", git_shell.LOADER]
    assert "\r" not in script
    assert subprocess.check_output(command, input=script.encode()).decode() == "".join(values)


def test_the_exceptions_of_a_system_proxy_count_only_without_proxy_variables(monkeypatch):
    monkeypatch.setattr(network, "getproxies", lambda: {"http": "http://127.0.0.1:9"})
    monkeypatch.setattr(network, "proxy_bypass", lambda host: host == "lan.invalid")
    monkeypatch.setattr(network, "getproxies_environment", dict)
    assert [network.may_use_proxy(host) for host in ("lan.invalid", "far.invalid")] == [False, True]
    monkeypatch.setattr(network, "getproxies_environment", network.getproxies)
    assert network.may_use_proxy("lan.invalid")
