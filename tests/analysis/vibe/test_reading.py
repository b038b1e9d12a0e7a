"""After any edits, the incremental analysis of a pipeline gives the same answers as a full analysis."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intently.analysis.diagnostics import errors_in
from intently.analysis.interface import AnalysisInputs
from intently.analysis.vibe import incremental
from intently.analysis.vibe.analysis import PipelineAnalysis
from intently.analysis.vibe.incremental import IncrementalPipeline
from intently.analysis.yaml.layout import ItemLayout, Layout
from intently.analysis.yaml.parser import parse

TEXT = """\
# intently: sample = 文本😋
version: 0.0.2
name: demo
about: A test
actions: # the steps

  - tag: tag_list
    run: cmd
    val:
      - {name: a, data: arg_file, mods: 'trim|take:{arg_size}'}
    action: ls {a}
  # A comment
  -
    tag: tag_note
    run: small
    off: {data: tag_list, when: 'equals:x'}
    val:
      - name: list
        data: tag_list
        each: true
    action: |
      - Say {list} # intently: no comment

  - tag: tag_end
    run: value
    val:
      - name: note
        data: tag_note
      - name: q
        data: query_raw
    action: "{note}
      {q}"
args:
  - {name: arg_file, input: path}
  - {name: arg_size, input: number, default: 3}
"""
TYPED = [
    *"x :#'\"{}|-\n😋",
    "",
    "\n  - ",
    "tag_end",
    "&a ",
    "*a",
    "\n---\n",
    "\nactions:\n",
    "\n  - tag: t\n",
]
EDITS = st.lists(st.tuples(st.integers(0, len(TEXT)), st.integers(0, 3), st.sampled_from(TYPED)), max_size=3)


@pytest.fixture(autouse=True)
def any_length(monkeypatch):
    monkeypatch.setattr(incremental, "LEAST_CHARACTERS", 0)


def whole(text):
    return IncrementalPipeline(Layout(parse(text)))


def test_a_keystroke_reads_only_its_own_step():
    before = whole("").edited(TEXT)
    after = before.edited(TEXT.replace("Say", "Tell"))
    assert isinstance(after.layout, ItemLayout)
    assert [old is new for old, new in zip(before.pipeline.steps, after.pipeline.steps, strict=True)] == [
        True,
        False,
        True,
    ]


def test_a_syntax_error_stays_in_its_step_and_place():
    text = TEXT.replace("run: value", "run value")
    pipeline = whole("").edited(text)
    assert isinstance(pipeline.layout, ItemLayout) and pipeline.diagnostics == whole(text).diagnostics != []


def test_steps_can_be_added_at_one_place_without_end():
    pipeline = whole("").edited(TEXT)
    for number in range(40):
        pipeline = pipeline.edited(
            pipeline.text.replace("  # A comment\n", f"  # A comment\n  - tag: t{number}\n")
        )
        assert pipeline.diagnostics == whole(pipeline.text).diagnostics


@settings(max_examples=300)
@given(
    EDITS,
    st.integers(0, len(TEXT)),
    st.sampled_from([TEXT, TEXT.replace("\n", "\r\n"), "\ufeff" + TEXT[: TEXT.index("\nargs")]]),
)
def test_any_edits(edits, offset, text):
    pipeline = whole("").edited(text)
    for at, removed, typed in edits:
        assert pipeline.diagnostics is not None
        pipeline = pipeline.edited(pipeline.text[:at] + typed + pipeline.text[at + removed :])
    expected, offset = whole(pipeline.text), min(offset, len(pipeline.text))
    if expected.layout.document.repairs:
        # The two analyses recover from a syntax error separately, so their guesses may differ.
        assert errors_in(pipeline.diagnostics)
        return
    ours, theirs = (PipelineAnalysis(one, AnalysisInputs()) for one in (pipeline, expected))
    assert ours.diagnostics == theirs.diagnostics
    assert ours.hover(offset) == theirs.hover(offset)
    assert sorted(ours.features.texts()) == sorted(theirs.features.texts())
    assert ours.features.late_diagnostics() == theirs.features.late_diagnostics()
