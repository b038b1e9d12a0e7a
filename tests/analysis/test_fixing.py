"""What users type by mistake, and the fix that each gets first."""

import pytest

from intently.analysis.features import edited
from intently.analysis.fixing import is_sound
from intently.analysis.interface import AnalysisInputs
from intently.analysis.languages import analyse

HEAD = "version: 0.0.2\nname: demo\nabout: A test\nactions:\n- tag: tag_a\n  run: small\n"
VAL = HEAD + "  action: '{x}'\n  val:\n  - name: x\n    data: query_raw\n"
UNDECLARED = HEAD + "  action: '{x} {y}'\n"


def fixed(text):
    around = AnalysisInputs(is_program=not text.startswith(HEAD), key="a")
    analysis = analyse(text, around)
    offered = [fix for one in analysis.diagnostics for fix in analysis.features.fixes(one)]
    sound = [fix for fix in offered if is_sound(fix, text, analysis, lambda new: analyse(new, around))]
    return edited(text, sound[0].edits) if sound else None


@pytest.mark.parametrize(
    ("text", "part"),
    [
        (VAL + "    mods: trim｜upper\n", "mods: trim|upper"),
        (VAL + "    mods: 'take：3'\n", "mods: 'take:3'"),
        (UNDECLARED + "  val: &v [{name: y, data: query_raw}]\n", "&v [{name: x, data: query_raw}, {name: y"),
        (
            UNDECLARED + "  val:\n  - # a well-known thing\n    name: y\n    data: query_raw\n",
            "\n  - name: x\n",
        ),
        (HEAD + "  action: '{x}'\n  val:\n", "val:\n    - name: x\n      data: query_raw"),
        (HEAD + "  action: '{null}'\n", "name: 'null'"),
        (VAL + "    mods：trim\n", "mods: trim"),
        (VAL + "    mods: upper:all\n", "mods: upper\n"),
        (VAL.replace("query_raw", "{query_raw}"), "data: query_raw"),
        (VAL.replace("'{x}'", "{x}"), "action: '{x}'"),
        ("if True\n    pass\n", "if True:\n"),
        ("int a = 1;\n", "= 1\n"),
        ("@ Be brief\nint n = 1\nprint(@~ Hi ~)\n", "int n = 1\n@ Be brief\nprint"),
    ],
)
def test_the_fix(text, part):
    assert part in fixed(text)


@pytest.mark.parametrize(
    "text",
    [
        VAL + "    mods: trim\n    mod: upper\n",
        "int a = 1; int b = 2\n",
        'int a = 1\nstr a = "x"\n',
        "if True:\n    @-#x\n",
        'print（“他说"好"，对”，1）\n',
    ],
)
def test_a_fix_that_would_add_an_error_is_withheld(text):
    assert fixed(text) is None
