"""An analysis that reuses earlier results gives the same answers as a first analysis."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path
from random import Random
from textwrap import indent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intently.analysis.cancellation import Cancelled, cancellable
from intently.analysis.ibci.modules.program import Memory
from intently.analysis.ibci.syntax import chunks
from intently.analysis.text import Span
from support.generated_programs import generated_program
from support.programs import analysed

EXAMPLES = [path.read_text() for path in sorted((Path(__file__).parents[3] / "examples").rglob("*.ibci"))]
PIECES = [
    "",
    "\n",
    "    ",
    "@~",
    "~",
    '"',
    "(",
    ")",
    "[",
    ":",
    "$",
    "@",
    "@+ x\n",
    "llmend\n",
    "llm f():\n",
    "int x",
    "😀",
    ".",
]
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 5, 40, 10_000]), st.sampled_from(PIECES)),
    min_size=1,
    max_size=5,
)


@settings(max_examples=120)
@given(st.sampled_from(EXAMPLES), EDITS)
def test_an_edited_program_is_analysed_as_if_afresh(text, edits):
    memory = Memory()
    assert analysed(text, memory=memory).diagnostics is not None
    for share, removed, typed in edits:
        at = int(share * len(text))
        text = text[:at] + typed + text[at + removed :]
        remembered, afresh = analysed(text, memory=memory), analysed(text)
        assert remembered.diagnostics == afresh.diagnostics
        assert all(0 <= one.span.start <= one.span.end <= len(text) for one in afresh.diagnostics)
        for question in ("hover", "complete", "signature"):
            assert getattr(remembered, question)(at) == getattr(afresh, question)(at)


MEMBERS = """\
int size# = #
# Asks about the size.
func ask#(self, str topic):
    @+ about $topic
    int answer = @~ How big is $self.size# for $topic? ~
    return answer + self.size0
llm rate#(self, str what) -> int:
__user__
Rate $what.
llmend
func both#(self) -> int:
    return self.ask#("a") + self.rate#("b") + self.ask0("c")
"""
STATEMENTS = """\
# The running total.
auto total# = count + #
str word# = "w#"
@+#t about $word#
for item# in [1, 2]:
    last = total# + total0
@ once
int answer# = @~ How big is $total# for $word0 in $place? ~
llmexcept:
    str why = "a digit"
    retry why
class Box#:
    int width = 1
func inner#() -> Box#:
    word0 += "!"
    return Box#()
if answer# > inner#().width:
    return total#
@-
"""


def repeated(text):
    return "".join(
        indent(re.sub(r"#(?![ t])|#(?= [=i+>f])", str(number), text), "    ") for number in range(4)
    )


LONG_CLASS = f"class Big:\n{repeated(MEMBERS)}print(Big().both1())\n".replace("\n    __user__", "\n__user__")
LONG_FUNCTION = (
    f'str place = "here"\nfunc big(int count):\n{repeated(STATEMENTS)}@+ outer\nint result = big(1)\n'
)
LONG = [LONG_CLASS, LONG_FUNCTION]
LINES = [
    "",
    "int total0 = 1",
    'word0 = "x"',
    "global place",
    "return 'a'",
    "@+ more",
    "@ once",
    "str size0",
    "else:",
]
LINES += ["func ask0(self):", "place = 1", "import json", "print(last, why)", "@-", "class Box0:"]


def answers(analysis, text, offsets):
    """Returns what the editor can ask for."""
    features = analysis.features
    return (
        analysis.diagnostics,
        [(analysis.hover(at), analysis.complete(at), analysis.signature(at)) for at in offsets],
        features.previewer.all(),
        features.mentions,
        features.outline(),
        features.folds(),
        features.hints(Span(0, len(text))),
        [features.improvements(at) for at in offsets],
    )


def edited(text, random):
    """Returns the text after a random edit, and the place of the edit."""
    at = random.randrange(len(text))
    if random.random() < 0.4:
        return text[:at] + random.choice(PIECES) + text[at + random.choice([0, 1, 5]) :], at
    start, end = text.rfind("\n", 0, at) + 1, text.find("\n", at) + 1 or len(text)
    line = random.choice(["", *["    "] * 5, "        "]) + random.choice(LINES) + "\n"
    return text[:start] + line + text[random.choice([start, end]) :], start


@pytest.mark.parametrize("text", LONG, ids=["class", "function"])
def test_a_long_definition_is_split_and_has_no_errors(text):
    analysis = analysed(text)
    assert analysis.diagnostics == []
    assert max(len(placed.body) for placed in analysis.program.entry.top_level) > 10


@pytest.mark.parametrize("seed", range(16))
def test_an_edit_in_a_long_definition_is_analysed_as_if_afresh(seed):
    random, memory, text = Random(seed), Memory(), LONG[seed % 2]
    answers(analysed(text, memory=memory), text, [])
    for _ in range(4):
        changed, at = edited(text, random)
        assert answers(analysed(changed, memory=memory), changed, [at]) == answers(
            analysed(changed), changed, [at]
        )
        text = random.choice([text, changed])


@pytest.mark.parametrize(
    "text",
    [
        *LONG,
        LONG_CLASS.replace("int size2", "Nothing size1"),
        LONG_FUNCTION.replace("return total2", "return word2").replace("str word3", "str word1"),
        LONG_FUNCTION.replace("count):", "count) -> int:").replace("str why", "word0"),
        *(generated_program(Random(seed))[1] for seed in range(2)),
    ],
    ids=count(),
)
def test_splitting_a_definition_changes_no_answer(text, monkeypatch):
    offsets = [word.end() - 1 for word in re.finditer(r"\w\w+", text)][::37]
    found = []
    for pattern in (r"(?:class|func)\b", "(?!)"):
        monkeypatch.setattr(chunks, "LONG_DEFINITION", re.compile(pattern))
        diagnostics, at_offsets, *rest = answers(analysed(text), text, offsets)
        at_offsets = [(hover, sorted(map(repr, items)), signature) for hover, items, signature in at_offsets]
        found.append((diagnostics, *at_offsets, *rest))
    for split, whole in zip(*found, strict=True):
        assert split == whole


@pytest.mark.parametrize("column", [0, 2])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_completion_inside_the_indentation_stays_in_the_block(column, line_end):
    text = LONG_FUNCTION.replace("\n", line_end)
    at = text.index("    str word2") + column
    found = analysed(text).complete(at)
    assert {"count", "word1", "return"} <= {one.label for one in found}
    assert {one.replaces for one in found} == {Span(at, at)}


def cancelling_at(number):
    checks = count(1)

    def check():
        if next(checks) == number:
            raise Cancelled

    return cancellable(check)


@pytest.mark.parametrize("text", LONG, ids=["class", "function"])
def test_a_cancelled_analysis_leaves_the_caches_right(text):
    offsets, checks = [text.index("How big")], count()
    with cancellable(lambda: next(checks)):
        expected = answers(analysed(text), text, offsets)
    total = next(checks)
    assert total > 10 * text.count("\n")
    for number in range(1, total, total // 12):
        memory = Memory()
        analysis = analysed(text, memory=memory)
        with cancelling_at(number), pytest.raises(Cancelled):
            answers(analysis, text, offsets)
        assert answers(analysis, text, offsets) == expected
        assert analysed(text, memory=memory).diagnostics == expected[0]


def test_a_cancelled_analysis_keeps_its_finished_work():
    memory, is_done = Memory(), False
    for _ in range(20):
        with cancelling_at(1500), suppress(Cancelled):
            is_done = analysed(LONG_FUNCTION, memory=memory).diagnostics == []
    assert is_done
    with cancelling_at(1500), pytest.raises(Cancelled):
        assert analysed(LONG_FUNCTION).diagnostics == []


def test_versions_of_a_file_can_be_analysed_at_the_same_time():
    memory = Memory()
    versions = [LONG_FUNCTION.replace('"w0"', value) for value in ('"w0"', '"other"', "1")]
    expected = [answers(analysed(text), text, []) for text in versions]
    with ThreadPoolExecutor(3) as pool:
        found = pool.map(lambda text: answers(analysed(text, memory=memory), text, []), versions * 4)
        assert list(found) == expected * 4
