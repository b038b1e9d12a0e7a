import re

import pytest

from intently.analysis.config.model import DEFAULT_SYSTEM
from intently.analysis.config_file.shape import CONFIG
from intently.analysis.errors import IntentlyError
from intently.analysis.messages import localized, set_translations
from intently.analysis.vibe.ide.descriptions import describe_operator, describe_tag
from intently.analysis.vibe.operators import OPERATORS
from intently.analysis.vibe.syntax.shape import PIPELINE, STEP
from intently.analysis.vibe.tags import TAGS
from intently.analysis.yaml.cursor import field_markdown
from intently.exec.system.language import use_language
from support.marks import analysed, completions, hover, one_step, source
from support.pipelines import echo, pipeline, preview, run, step, val

CODE = re.compile(r"(?s)```.*?```|`[^`]*`|'[^']*'")
ENGLISH = re.compile(r"\b[A-Za-z]?[a-z]+ [a-z]+\b")


@pytest.fixture(autouse=True)
def chinese():
    use_language("zh-cn")
    yield
    set_translations(None)


def assert_chinese(text):
    shown = localized(text)
    assert re.search("[\u4e00-\u9fff]", shown) and not ENGLISH.search(CODE.sub("", shown)), shown


@pytest.mark.parametrize(
    "text",
    [
        "- a list\n",
        source("actions:\n  - tag: tag_a\n   run: [\n"),
        source("notify: maybe\napi: {outptu: dialog}\nargs: [{name: a}]\n"),
        source("actions:\n  - {tag: tag_a, run: small, action: Hi, attempts: 0, save: out/}\n"),
        source(one_step("data: query_raw", "mods: 'default:a|tirm|take:x'", "each: 3")),
        source(one_step("data: query_raw", run="cmd", action="sh -c 'echo {x}'")),
    ],
    ids=range(6),
)
def test_diagnostics_and_their_fixes_are_translated(text):
    analysis = analysed(text)
    assert analysis.diagnostics
    for diagnostic in analysis.diagnostics:
        assert diagnostic.message.isascii()
        assert_chinese(diagnostic.message)
        for fix in analysis.features.fixes(diagnostic):
            assert_chinese(fix.title)


def test_advice_on_a_command_names_the_placeholder():
    [found] = analysed(source(one_step("data: query_raw", run="cmd", action="sh -c 'echo {x}'"))).diagnostics
    assert "sh {x}`" in localized(found.message)


def test_the_docs_of_operators_tags_and_keys_are_translated():
    for doc in (
        *map(describe_operator, OPERATORS.values()),
        *(describe_tag(tag) for tag in TAGS.values() if tag.name != "system_user"),
        *map(field_markdown, (*PIPELINE.fields, *STEP.fields, *CONFIG.fields)),
    ):
        assert_chinese(doc)


def test_hover_on_a_candidate_is_translated():
    assert_chinese(hover(source(one_step("data: a b", "when: 'is:em<CURSOR>pty'", "each: true"))))


def test_a_template_is_found_and_inserted_in_english():
    template = completions(source("actions:\n  - <CURSOR>"))["model step"]
    assert_chinese(template.label)
    assert template.filter_text == "model step"
    assert localized(template.snippet).isascii()


def test_a_preview_translates_only_its_holes_and_notes(home):
    text = pipeline(
        step("tag_a", "date", "cmd"), step("tag_b", "The query is {x}", "small", val("x", "tag_a"), ask=True)
    )
    shown = preview(text)[-1]
    assert localized(shown.messages[-1].text) == f"The query is {shown.holes[0]}"
    assert_chinese(shown.holes[0])
    assert_chinese(shown.notes[-1])


def test_a_model_gets_english(home):
    assert localized(DEFAULT_SYSTEM) == DEFAULT_SYSTEM
    assert localized(preview(echo(), "selection")[0].messages[-1].text) == "selection"


def test_the_error_of_an_operator_is_english_until_it_is_shown(home):
    with pytest.raises(IntentlyError, match="`get` found no field `b`"):
        run(pipeline(step("tag_a", "{x}", "value", val("x", '{"a": 1}', "get:b"))))
    [shown] = preview(pipeline(step("tag_a", "{x}", "value", val("x", '{"a": 1}', "get:b"))))
    assert "found no field" in shown.notes[0]
    assert_chinese(shown.notes[0])
