"""Every known stretch of a preview is what the run sends. Only holes may differ."""

import asyncio
import re
from collections import Counter
from pathlib import Path
from random import Random

import pytest

from intently.analysis.config.model import Config
from intently.analysis.ibci.prompts.assembly import INTENTS_HEADING, INTENTS_LEAD_IN
from intently.analysis.ibci.prompts.previews import Previewer
from support.generated_programs import OVERRIDE, generated_program
from support.home import write
from support.programs import analysed, program
from support.running import run

HOLE = re.compile("‹[^›]*›")
CONDITION = re.compile(" ‹(?:when called|on some paths)[^›]*›$")
UNKNOWN_INTENTS = re.compile("‹[^›]*intents[^›]*›")
ANY_ORDER = "‹in another order on some paths›"
MARK = re.compile(r"site\d+")


def fits(shown, sent):
    return (
        re.fullmatch(".*".join(re.escape(part.strip()) for part in HOLE.split(shown)), sent, re.S) is not None
    )


def split_system(message):
    """Returns the intents, and the other lines."""
    lines = [line for line in message.split("\n") if line and line not in (INTENTS_HEADING, INTENTS_LEAD_IN)]
    intents = [line[2:] for line in lines if line.startswith("- ")]
    return intents, "\n".join(line for line in lines if not line.startswith("- "))


def is_optional(shown):
    """An intent that is only a hole may be empty, and then it is not sent."""
    return bool(CONDITION.search(shown)) or not HOLE.sub("", shown).strip()


def fit_in_order(shown, sent, done=0):
    if not shown:
        return done == len(sent)
    text = CONDITION.sub("", shown[0])
    is_next = done < len(sent) and fits(text, sent[done])
    # A text is sent only once.
    may_be_left_out = is_optional(shown[0]) or any(fits(text, one) for one in sent[:done])
    return (is_next and fit_in_order(shown[1:], sent, done + 1)) or (
        may_be_left_out and fit_in_order(shown[1:], sent, done)
    )


def intents_fit(shown, sent):
    has_unknown = any(map(UNKNOWN_INTENTS.fullmatch, shown))
    if not has_unknown and ANY_ORDER not in shown:
        return fit_in_order(shown, sent)
    if has_unknown and sent == [OVERRIDE]:
        return True  # The preview says that an unknown `@!` may hide the other intents.
    texts = [CONDITION.sub("", one) for one in shown if one != ANY_ORDER]
    are_all_sent = all(is_optional(one) or any(fits(one, text) for text in sent) for one in shown)
    return are_all_sent and all(any(fits(text, one) for text in texts) for one in sent)


def assert_fits(preview, request):
    shown = {message.role: message.text for message in preview.messages}
    if not preview.holes:
        assert (shown["system"], shown["user"]) == (request.system, request.user)
    assert fits(shown["user"], request.user), (shown["user"], request.user)
    (intents, rest), (sent_intents, sent_rest) = split_system(shown["system"]), split_system(request.system)
    # If it is not known whether there is a retry hint, the words that introduce it belong to the hole.
    assert fits(re.sub(".*(‹hint of[^›]*›)", r"\1", rest), sent_rest), (request.user, rest, sent_rest)
    assert intents_fit(intents, sent_intents), (request.user, intents, sent_intents)


def compared(model, main, library=""):
    """Runs the program, and returns each request with the preview of its call."""
    model.reply = lambda _: "1"
    model.requests.clear()
    write(Path.cwd() / "lib.ibci", program(library))
    modules = analysed(program(main), write(Path.cwd() / "main.ibci", program(main))).program.modules
    previews = {
        mark[0]: preview
        for module in modules.values()
        for preview in Previewer(module, Config()).all()
        if (mark := MARK.match(preview.messages[1].text))
    }
    asyncio.run(run(main))
    pairs = [(previews[MARK.match(request.user)[0]], request) for request in model.requests]
    for preview, request in pairs:
        assert_fits(preview, request)
    return pairs


def test_every_preview_of_a_generated_program_fits_its_requests(model):
    counts = Counter()
    for seed in range(12):
        for preview, _ in compared(model, *generated_program(Random(seed))):
            counts["all"] += 1
            counts["without holes"] += not preview.holes
    assert counts["all"] > 300
    assert counts["without holes"] > 20


LIBRARY = """
    str name = "old"
    list items = [1]
    func ask():
        print(@~ site1 $name $items ~)
    """


@pytest.mark.parametrize(
    ("main", "shown"),
    [
        ("import lib\nlib.ask()", "old [1]"),
        ("import lib\nprint(lib.items, lib.name)\nlib.ask()", "old [1]"),
        ('import lib\nlib.name = "new"\nlib.ask()', "‹name› [1]"),
        ('import lib as other\nother.name += "er"\nother.ask()', "‹name› [1]"),
        ('import lib\nlib.name, x = "new", 1\nlib.ask()', "‹name› [1]"),
        ('import lib\nfunc change(any it):\n    it.name = "new"\nchange(lib)\nlib.ask()', "‹name› [1]"),
        ("import lib\nlib.items.append(2)\nlib.ask()", "old ‹items›"),
        ("import lib\nlib.items[0] = 2\nlib.ask()", "old ‹items›"),
        ("import lib\nlist mine = lib.items\nmine.append(2)\nlib.ask()", "old ‹items›"),
        ("from lib import items as mine, ask\nmine.append(2)\nask()", "old ‹items›"),
        ("from lib import *\nitems.append(2)\nask()", "old ‹items›"),
        ('from lib import name, ask\nname = "only a copy"\nask()', "old [1]"),
    ],
)
def test_a_variable_that_another_module_changes_is_a_hole(model, main, shown):
    [(preview, _)] = compared(model, main, LIBRARY)
    assert preview.messages[1].text == f"site1 {shown}"


@pytest.mark.parametrize(
    "main",
    [
        'str x = "a"\nx = "b"\nx += "c"\nprint(@~ site1 $x ~)',
        "int x = 2\nfor i in range(3):\n    @+ a $x\n    print(@~ site1 $x ~)\n    @-",
        'str x = "a"\nif True:\n    x = "b"\nelse:\n    x = "b"\nprint(@~ site1 $x ~)',
        "list x = [1, None]\nprint(x)\nprint(@~ site1 $x $x[1] ~)",
        'str x = "a"\n@+ about $x\nx = "b"\nprint(@~ site1 ~)',
        'str x = "a"\nai.set_global_intent(x)\nx = "b"\nprint(@~ site1 $x ~)',
        'ai.set_global_intent(None)\nai.set_retry_hint(["a"])\nprint(@~ site1 ~)',
        'retry ["a"]\nprint(@~ site1 ~)\nprint(@~ site2 ~)',
        "@ once\nprint({@~ site1 ~: @~ site2 ~})",
        'dict d = {"1": "a"}\n@ once\nd[@~ site1 ~] += (str)@~ site2 ~',
        "@ outer\nif True:\n    if True:\n        @ lost\n    else:\n        @ lost\n    print(@~ site1 ~)",
        "@+ kept\nfn later = snapshot: (int)@~ site1 ~\n@-\nlater()",
        'str x = "a"\nfunc f():\n    str y = x + "b"\n    print(@~ site1 $y ~)\nf()',
    ],
)
def test_a_simple_value_is_not_a_hole(model, main):
    assert {preview.holes for preview, _ in compared(model, main)} == {()}


@pytest.mark.parametrize(
    "main",
    [
        pytest.param(
            'from lib import name\nfunc f():\n    print(@~ site2 $name ~)\nf()\nname = "new"',
            id="an imported name is assigned once",
        ),
        pytest.param(
            'str x = "a"\n@+ about $x\nfn later = snapshot: @~ site1 $x ~\nx = "b"\nlater()',
            id="a snapshot's intent reads a live variable",
        ),
        pytest.param(
            "if False:\n    @+ a\n    @+ b\nelse:\n    @+ b\n    @+ a\nprint(@~ site1 ~)",
            id="the order of intents depends on the path",
        ),
        pytest.param(
            "for i in range(3):\n    @+ a\n    if i == 2:\n        @-\n        print(@~ site1 ~)\n    @+ b",
            id="a loop pushes copies of an intent",
        ),
        pytest.param(
            "class A:\n    func f(self):\n        intent_context.clear_inherited()\n"
            '        print(@~ site1 ~)\nai.set_global_intent("stays")\nany a = A()\na.f()',
            id="an unknown caller has a global intent",
        ),
        pytest.param(
            "@ once\nprint(2 < 1 < (int)@~ site1 ~, @~ site2 ~)", id="a chain of comparisons stops early"
        ),
        pytest.param(
            "".join(f"{'    ' * n}for i{n} in range(1):\n{'    ' * n}    @+ level {n}\n" for n in range(8))
            + "print(@~ site1 ~)",
            id="eight nested loops",
        ),
        pytest.param(
            'str x = "a"\n'
            + "".join(
                f"{'    ' * n}try:\n{'    ' * n}    x += 'b'\n{'    ' * n}finally:\n" for n in range(14)
            )
            + f"{'    ' * 14}print(@~ site1 $x ~)",
            id="too many paths to follow",
        ),
    ],
)
def test_what_cannot_be_known_is_a_hole(model, main):
    assert all(preview.holes for preview, _ in compared(model, main, LIBRARY)[-1:])
    assert model.requests


TWO_FUNCTIONS = "".join(f"llm {name}():\n__user__\n{name}\nllmend\n" for name in ("first", "second"))


def test_a_call_of_a_list_item_has_no_preview():
    previews = Previewer(analysed(TWO_FUNCTIONS + "[first, second][1]()").program.entry, Config()).all()
    assert [preview.messages[1].text for preview in previews] == ["first", "second"]


@pytest.mark.parametrize(
    ("main", "library"),
    [
        ("import lib\nlib.first = lib.second\nlib.first()", ""),
        ("from lib import first\nfirst()", "first = second"),
    ],
)
def test_a_reassigned_function_of_another_module_is_marked(tmp_path, main, library):
    write(tmp_path / "lib.ibci", TWO_FUNCTIONS + library)
    [preview] = Previewer(analysed(main, write(tmp_path / "main.ibci", main)).program.entry, Config()).all()
    assert "‹unless first has been reassigned›" in preview.holes
