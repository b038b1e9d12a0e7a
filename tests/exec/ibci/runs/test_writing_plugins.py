"""Follows docs/plugins.md."""

import re
import sys
from pathlib import Path

import pytest

from support.running import error_of, printed

PAGE = (Path(__file__).parents[4] / "docs/plugins.md").read_text(encoding="utf-8")
CODE, SPEC, PROGRAM, OUTPUT, _ = re.findall(r"```\w+\n(.*?)```", PAGE, re.DOTALL)


def plugin(home, first_line=""):
    home.file("plugins/hello/__init__.py", first_line + CODE)
    home.file("plugins/hello/_spec.py", SPEC)


async def test_the_example_prints_what_the_page_shows(home):
    plugin(home)
    assert await printed(PROGRAM) == OUTPUT.splitlines()


@pytest.mark.parametrize("variable", ["INTENTLY_PLUGIN_PATH", "VIRTUAL_ENV"])
async def test_a_plugin_finds_the_packages_of_the_environment_that_the_user_names(
    home, monkeypatch, variable
):
    packages = f".venv/lib/python3.{sys.version_info.minor}/site-packages"
    home.file(".venv/pyvenv.cfg", "")
    home.file(f"{packages}/own_package.py", "print('found')")
    plugin(home, "import own_package\n")
    assert "name it in INTENTLY_PLUGIN_PATH" in await error_of(PROGRAM)
    monkeypatch.setenv(variable, str(home.project / ".venv"))
    assert (await printed(PROGRAM))[0] == "found"
    assert "is protected" in await error_of(f'file.write("{packages}/own_package.py", "")')


async def test_a_plain_import_of_a_sibling_gets_advice(home):
    plugin(home, "import helper\n")
    home.file("plugins/hello/helper.py", "")
    assert "`from . import helper`" in await error_of(PROGRAM)


@pytest.mark.parametrize(
    ("path", "text", "advice"),
    [
        ("plugins/hello.py", CODE, "Move it to plugins/hello/__init__.py"),
        ("hello.py", CODE, "`--plugin hello.py`"),
        ("plugins/hello/__init__.py", CODE, "plugins/hello is not a plugin yet"),
        ("plugins/hello/_spec.py", SPEC.replace('"hello"', '"greeter"'), "names that plugin `greeter`"),
    ],
    ids=["one file", "in the root", "no spec", "another name"],
)
async def test_python_code_that_is_not_a_plugin_gets_advice(home, path, text, advice):
    home.file(path, text)
    assert advice in await error_of(PROGRAM)
