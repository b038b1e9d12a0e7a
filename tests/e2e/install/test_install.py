import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from intently.exec.models.local import extra
from support import editor as editors
from support.capabilities import capabilities
from support.cluster import refusing_url
from support.hub import Hub
from support.pipelines import echo

ROOT = Path(__file__).parents[3]


def call(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(params=["wheel", "git URL"])
def installed(request, tmp_path):
    """Installs the command in its own environment, and deletes the source that it was built from."""
    source, environment = tmp_path / "source", tmp_path / "environment"
    for name in call("git", "ls-files", "-z", cwd=ROOT).split("\0")[:-1]:
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, source / name)
    if request.param == "wheel":
        call(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", source)
        (requirement,) = (tmp_path / "dist").glob("*.whl")
    else:
        identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
        for words in (["init"], ["add", "."], [*identity, "commit", "-m", "Add"]):
            call("git", *words, cwd=source)
        requirement = f"git+{source.as_uri()}"
    call(sys.executable, "-m", "venv", environment)
    call(environment / "bin" / "pip", "install", requirement)
    shutil.rmtree(source)
    return environment / "bin"


def test_it_works_outside_the_checkout(installed, request):
    home = request.getfixturevalue("home")
    assert "HELLO" in call(installed / "intently", "grammar", "hello")
    assert "用法" in call(installed / "intently", "--help", env=os.environ | {"INTENTLY_LANGUAGE": "zh_CN"})
    # The extra's own modules import what a plain install lacks, and one module loads only on Windows.
    modules = [
        ".".join(["intently", *path.relative_to(ROOT / "server").with_suffix("").parts])
        for path in ROOT.glob("server/**/*.py")
        if path.stem not in ("__main__", "windows") and path.parent.name != "local"
    ]
    call(installed / "python", "-c", f"import {', '.join(modules)}")
    assert (
        call(installed / "python", "-c", "import importlib.util as u; print(u.find_spec('server'))")
        == "None\n"
    )

    home.configure(cluster=[{"provider": "local", "model": "any"}])
    without_extra = subprocess.run(
        [installed / "intently", "grammar", "hello"], capture_output=True, text=True
    )
    assert (without_extra.returncode, "[local]" in without_extra.stderr) == (1, True)


@pytest.mark.parametrize("installed", ["wheel"], indirect=True)
async def test_other_software_calls_a_workflow(installed, request):
    home = request.getfixturevalue("home")
    home.own(echo())
    script = "import intently; print(intently.run('demo', 'hello').text, intently.__file__)"
    text, origin = call(installed / "python", "-c", script).split()
    assert text == "HELLO" and Path(origin).is_relative_to(installed.parent)

    typed = home.file("typed.py", "import intently\nreveal_type(intently.run('demo').text)\n")
    mypy = [sys.executable, "-m", "mypy", "--python-executable", installed / "python"]
    assert re.search(r'Revealed type is "(builtins\.)?str"', call(*mypy, typed))

    server = StdioServerParameters(command=str(installed / "intently"), args=["mcp"], env=dict(os.environ))
    async with Client(server) as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == ["demo"]
        assert (await client.call_tool("demo", {"query": "hello"})).content[0].text == "HELLO"


def megabytes(folder):
    return sum(file.lstat().st_size for file in folder.rglob("*")) / 1e6


@pytest.mark.parametrize("installed", ["wheel"], indirect=True)
async def test_an_editor_installs_the_engine_when_it_is_first_chosen(installed, request, monkeypatch):
    home, editor, base = request.getfixturevalue("home"), editors.Editor(), megabytes(installed.parent)
    home.config.unlink()
    home.own(echo())
    monkeypatch.setattr(editors, "COMMAND", [str(installed / "intently")])
    with refusing_url() as url, Hub(monkeypatch) as hub:
        monkeypatch.setenv("OLLAMA_HOST", url)
        await editor.start(home.project, capabilities("plain", "utf-16"))
        try:
            await editor.run("demo", editor.open(home.file("a.txt", "one")), "one")
            await editors.until(lambda: editor.messages, 600)
        finally:
            await editor.stop()
    # The hub is empty, and only the engine's libraries can ask it.
    assert hub.requests and "HF_ENDPOINT" in editor.messages[0]
    [question] = editor.questions
    assert f"{extra.SIZE} for its engine" in question.message
    assert megabytes(installed.parent) - base == pytest.approx(int(extra.SIZE.split()[0]), rel=0.25)
    call(installed / "python", "-c", "import xllamacpp, intently.exec.models.local.convert")
