"""What the analysis of a program says arrives in Chinese, and what a model is sent stays as it is."""

import re
import runpy
from pathlib import Path

import pytest

from intently.analysis.ibci.catalogue import builtins
from intently.analysis.ibci.codes import IbciCode
from intently.analysis.messages import localized, set_translations
from intently.exec.system.language import use_language
from support.markers import Workspace
from support.markers_syntax import examples_in
from support.programs import analysed, at_cursor, completions, hover

HERE = Path(__file__).parent
CHINESE = re.compile("[\u4e00-\u9fff]")
# Text in backticks or quotes is the user's, or is code.
QUOTED = re.compile(r"`[^`]*`|“.*”", re.DOTALL)
ENGLISH = re.compile(r"[A-Za-z]{2,} [a-z]{2,}")


@pytest.fixture(autouse=True)
def chinese(monkeypatch):
    monkeypatch.delenv("INTENTLY_LANGUAGE", raising=False)
    use_language("zh-cn")
    yield
    set_translations(None)


def untranslated(messages):
    shown = dict.fromkeys(localized(message) for message in messages if message)
    return [text for text in shown if not CHINESE.search(text) or ENGLISH.search(QUOTED.sub("", text))]


def words_about(analysis):
    for diagnostic in analysis.diagnostics:
        # The regex engine gives its reasons only in English.
        if diagnostic.code is not IbciCode.BAD_PATTERN:
            yield diagnostic.message
        yield from (fix.title for fix in analysis.features.fixes(diagnostic))
    yield from (mention.referent.why_fixed for mention in analysis.features.mentions)
    for preview in filter(None, (stop.preview() for stop in analysis.features.stops())):
        yield from (preview.step, preview.repeats, *preview.notes, *preview.sources)


def test_diagnostics_fixes_and_notes_of_the_marker_files_are_chinese(tmp_path):
    files = sorted(set((HERE / "markers").rglob("*.md")) - {HERE / "markers" / "README.md"})
    examples = [one for path in files for one in examples_in(path.read_text(encoding="utf-8"))]
    messages = []
    for number, example in enumerate(examples):
        workspace = Workspace.written(tmp_path.resolve() / str(number), example.files)
        for analysis in filter(None, (workspace.analysis(workspace.key(name)) for name in example.files)):
            messages += words_about(analysis)
    assert len(set(messages)) > 200
    assert untranslated(messages) == []


def test_each_doc_in_the_tables_of_built_ins_is_offered_for_translation():
    script = runpy.run_path(str(HERE.parents[2] / "scripts" / "translations.py"))
    source = "".join(path.read_text(encoding="utf-8") for path in Path(builtins.__file__).parent.glob("*.py"))
    written = re.findall(r'^[^ "\n][^\n]* ::((?:(?!""").)*(?:\n    [^" ].*)*)', source, re.MULTILINE)
    assert len(written) > 200
    assert {" ".join(doc.split()) for doc in written} <= {one.text for one in script["_docs_of_built_ins"]()}


@pytest.mark.parametrize(
    "text", ["<CURSOR>", "file.<CURSOR>", '"".<CURSOR>', "class P:\n    func __<CURSOR>"]
)
def test_the_docs_of_completions_are_chinese(text):
    docs = [one.documentation for one in completions(text).values()]
    assert any(docs) and untranslated(docs) == []


def test_hover_and_signature_help_are_chinese_around_the_code():
    assert "int n  # 参数" in hover("func f(int <CURSOR>n):\n    pass")
    assert CHINESE.search(hover("<CURSOR>print(1)"))
    analysis, offset = at_cursor("range(<CURSOR>1)")
    assert CHINESE.search(localized(analysis.signature(offset).documentation))


def test_inserted_code_stays_english():
    inserted = [one.snippet for one in completions("<CURSOR>").values() if one.snippet]
    (fix,) = analysed("int n = @~ Count ~").features.improvements(0)
    assert not any(CHINESE.search(localized(text)) for text in (*inserted, fix.edits[0].text))


def test_a_prompt_differs_only_in_the_labels_of_its_holes():
    text = "class P:\n    str name\n    Exception why\nfunc f(str who):\n    P p = @~ Describe $who ~"

    def request():
        (stop,) = analysed(text).features.stops()
        preview = stop.preview()
        return preview.holes, [re.sub("‹.*?›", "‹›", localized(one.text)) for one in preview.shown_messages]

    holes, in_chinese = request()
    set_translations(None)
    assert in_chinese == request()[1]
    assert {"‹who›", "‹调用方的意图›"} <= set(holes)
