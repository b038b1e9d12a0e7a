"""An operator or a built-in runs only as far as its declared effect allows."""

import sys
from dataclasses import replace

import pytest

from intently.analysis.effects import PURE, WRITE_FILE
from intently.analysis.errors import Declined, IntentlyError
from intently.analysis.ibci.catalogue.builtins import FUNCTIONS
from intently.analysis.ibci.catalogue.modules import MODULE_MEMBERS
from intently.analysis.vibe.operators import OPERATORS
from intently.exec.ibci.parent import process
from support import running
from support.pipelines import RecordingHost, pipeline, run, step, val

WRITES = pipeline(step("tag_a", "{x}", "value", val("x", "text", "file:out.txt:append")))
CHILD_WITH_ANOTHER_CATALOGUE = """
import dataclasses, runpy
from intently.analysis import effects
from intently.analysis.ibci.catalogue.modules import MODULE_MEMBERS
symbol = MODULE_MEMBERS[{module!r}][{name!r}]
declaration = dataclasses.replace(symbol.type, effect=effects.EFFECTS.get({effect!r}))
MODULE_MEMBERS[{module!r}][{name!r}] = dataclasses.replace(symbol, type=declaration)
runpy.run_module("intently.exec.ibci.child")
"""


def test_every_operator_that_the_runtime_performs_and_every_built_in_declares_an_effect():
    assert [name for name, operator in OPERATORS.items() if not (operator.apply or operator.effect)] == []
    tables = [FUNCTIONS, *MODULE_MEMBERS.values()]
    functions = [symbol for table in tables for symbol in table.values() if symbol.kind == "function"]
    assert len(functions) > 100 and [one.name for one in functions if one.type.effect is None] == []


@pytest.mark.parametrize("effect", [None, PURE])
def test_an_operator_that_declares_no_effect_does_not_run(home, monkeypatch, effect):
    monkeypatch.setitem(OPERATORS, "file", replace(OPERATORS["file"], effect=effect))
    with pytest.raises(IntentlyError, match="does not declare its effect"):
        run(WRITES)
    assert not (home.project / "out.txt").exists()


def test_the_declaration_alone_makes_an_operator_ask(home, monkeypatch):
    text, host = pipeline(step("tag_a", "{x}", "value", val("x", ".", "resolve:dir"))), RecordingHost([False])
    monkeypatch.setitem(OPERATORS, "resolve", replace(OPERATORS["resolve"], effect=WRITE_FILE))
    with pytest.raises(Declined):
        run(text, host=host, workspace=home.project)
    assert host.questions[0].detail == "- write the file dir"


def test_the_question_names_the_file_that_an_operator_appends_to(home):
    run(WRITES, host=(host := RecordingHost([True])), workspace=home.project)
    assert host.questions[0].detail == "- write the file out.txt"


@pytest.mark.parametrize("effect", [None, "pure", "read"])
@pytest.mark.parametrize(
    ("module", "name", "arguments"),
    [
        ("file", "write", '"out.txt", "x"'),
        ("file", "remove", '"old.txt"'),
        ("net", "post", '"URL/api/chat", {}'),
    ],
)
async def test_a_built_in_that_declares_too_little_does_not_run(
    home, model, monkeypatch, module, name, arguments, effect
):
    script = CHILD_WITH_ANOTHER_CATALOGUE.format(module=module, name=name, effect=effect)
    monkeypatch.setattr(process, "CHILD_COMMAND", (sys.executable, "-c", script))
    old = home.file("old.txt", "")
    error = await running.error_of(f"{module}.{name}({arguments.replace('URL', model.url)})")
    assert "does not declare its effect" in error
    assert old.exists() and not (model.requests or (home.project / "out.txt").exists())
