import pytest

from intently.analysis.features import edited
from intently.analysis.silencing import Silencer
from support import marks, programs

PIPELINE = marks.source("""
    actions:
      - tag: tag_a
        run: small
        colour: red
        size: big
        action: |
          Say hello
          to {who}.
        shape: round
""")
PROGRAM = "@-\n@-\nllm f(str unused):\n__user__\nMOCK:TRU\nllmend\n"


def left(text, everywhere=()):
    analysis = marks.analysed(text) if "actions" in text else programs.analysed(text)
    return [
        one.span.of(text) for one in Silencer(text, analysis.features, everywhere).shown(analysis.diagnostics)
    ]


@pytest.mark.parametrize(
    ("old", "new", "gone"),
    [
        ("red", "red  # intently: ignore unknown-key  # meant", ["colour"]),
        ("    size", "    # intently: ignore unknown-key\n\n    # why\n    size", ["size"]),
        ("red", "red  # intently: ignore literal-data", []),
        (
            "version",
            "\ufeff# intently: ignore-file literal-data, unknown-key\nversion",
            ["colour", "size", "shape"],
        ),
        ("action: |", "action: |  # intently: ignore literal-placeholder", ["{who}"]),
        ("hello", "hello # intently: ignore-file unknown-key", []),
        ("red", "'red # intently: ignore unknown-key'", []),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_comment_silences_its_code_on_its_line(old, new, gone, line_end):
    text = PIPELINE.replace(old, new).replace("\n", line_end)
    assert left(text) == [word for word in ("colour", "size", "{who}", "shape") if word not in gone]


def test_a_setting_silences_everywhere_but_never_an_error():
    assert left(PIPELINE.replace("small", "huge"), ["unknown-key", "bad-value"]) == ["huge", "{who}"]


@pytest.mark.parametrize(("text", "support"), [(PIPELINE, marks), (PROGRAM, programs)])
def test_the_offered_comment_silences_one_diagnostic_and_changes_no_prompt(text, support):
    analysis = support.analysed(text)
    for diagnostic in analysis.diagnostics:
        after = edited(text, Silencer(text, analysis.features).fix_for(diagnostic).edits)
        assert len(left(after)) == len(left(text)) - 1
        assert [span.of(after) for span in support.analysed(after).features.texts()] == [
            span.of(text) for span in analysis.features.texts()
        ]
