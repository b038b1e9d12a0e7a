"""Whatever is typed, analysis answers, and remembers nothing that changes its answer."""

from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from intently.analysis.ibci.modules.program import Memory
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
