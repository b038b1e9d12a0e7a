import re

import pytest

from intently.analysis.vibe.operators import OPERATORS
from support.marks import HEAD, analysed, completed, completions, one_step, source

ARGS = "args:\n  - {name: arg_tone, input: string}\n"
LATER = (
    "  - {tag: tag_free, run: value, action: x}\n  - {tag: tag_reader, run: value, action: x, val: [{name: "
    "a, data: tag_a}]}\n"
)


def in_candidate(line):
    return source(ARGS + one_step(line) + LATER)


@pytest.mark.parametrize(
    ("marked", "offered", "absent"),
    [
        ("<CURSOR>", {"version", "new pipeline"}, set()),
        (HEAD + "<CURSOR>\napi:\n", {"args", "actions"}, {"name", "api", "new pipeline"}),
        (HEAD + "api:\n  ou<CURSOR>\n  input: query_raw\n", {"output", "args"}, {"input"}),
        (HEAD + "api:\n  output: <CURSOR>", {"replace", "clipboard", "dialog"}, set()),
        (HEAD + "api:\n  input: <CURSOR>", {"query_raw"}, {"system_os"}),
        (HEAD + ARGS + "api:\n  args:\n    <CURSOR>", {"arg_tone"}, {"input"}),
        (HEAD + ARGS + "api:\n  args:\n    arg_tone: q<CURSOR>", {"query_file_path"}, set()),
        (
            HEAD + ARGS + "  - name: b\n    default: '{<CURSOR>'",
            {"arg_tone", "system_os"},
            {"b", "query_raw"},
        ),
        (HEAD + "actions:\n  - <CURSOR>", {"tag", "model step"}, set()),
        (HEAD + "actions:\n  - tag: a\n    run: <CURSOR>\n    action: x", {"value", "cmd", "small"}, set()),
        (HEAD + "actions:\n  - tag: a\n    action: |\n      text\n    <CURSOR>", {"run", "off"}, {"tag"}),
        (HEAD + "actions:\n  - {tag: a, ask: <CURSOR>}", {"true", "false"}, set()),
        (HEAD + "actions:\n  - action: '{lang}'\n    val:\n      - name: <CURSOR>", {"lang"}, set()),
        (in_candidate("<CURSOR>"), {"data", "mods", "each"}, {"name", "run"}),
        (in_candidate("each:\n          <CURSOR>"), {"split", "merge"}, {"data"}),
        (
            in_candidate("data: <CURSOR>"),
            {"arg_tone", "tag_free", "query_raw", "system_os"},
            {"tag_a", "tag_reader"},
        ),
        (in_candidate("mods: 'trim|<CURSOR>"), set(OPERATORS), set()),
        (in_candidate("when: '<CURSOR>'"), {"is", "contains"}, {"trim", "file"}),
        (in_candidate("fail: 'is:<CURSOR>'"), {"empty", "url"}, {"not"}),
        (in_candidate("fail: is:empty:<CURSOR>"), {"not"}, {"empty"}),
        (in_candidate("mods: 'filter:<CURSOR>'"), {"eq:", "not:"}, set()),
        (in_candidate("mods: 'file:{<CURSOR>'"), {"arg_tone", "tag_free"}, {"x"}),
        (source(one_step(action="|\n      Say {<CURSOR>")), {"x"}, {"query_raw"}),
        (source(one_step(action="Say {<CURSOR>} now")), {"x"}, set()),
        (source(one_step(action="{<CURSOR>")), {"x"}, set()),
    ],
)
def test_what_is_offered(marked, offered, absent):
    for text in (marked, "\ufeff" + marked.replace("\n", "\r\n")):
        found = completions(text)
        assert offered <= set(found)
        assert not absent & set(found)


@pytest.mark.parametrize("action", ["|\n      Say <CURSOR>", "|\n      wor<CURSOR>", "'Say {{<CURSOR>'"])
def test_prose_gets_nothing(action):
    assert completions(source(one_step(action=action))) == {}


@pytest.mark.parametrize(
    ("line", "label", "result"),
    [
        ("mo<CURSOR>", "mods", "mods:"),
        ("mo<CURSOR>de: trim", "mods", "mods: trim"),
        ("data: 'que<CURSOR>ry'", "query_raw", "data: 'query_raw'"),
        ("mods: 'trim | up<CURSOR>'", "upper", "mods: 'trim | upper'"),
        ("mods: 'split:\\<CURSOR>'", "\\n", "mods: 'split:\\n'"),
        ("mods: 'default:{a<CURSOR>'", "arg_tone", "mods: 'default:{arg_tone}'"),
        ("data:<CURSOR>", "query_raw", "data: query_raw"),
        ("mods:<CURSOR>", "trim", "mods: trim"),
        ("each:<CURSOR>", "true", "each: true"),
        ("each: {split: '<CURSOR>'}", "\\x1F", "each: {split: '\\x1F'}"),
        ("mods: 'default:{<CURSOR>}'", "arg_tone", "mods: 'default:{arg_tone}'"),
    ],
)
def test_what_is_inserted(line, label, result):
    assert completed(in_candidate(line), label) == result


def expanded(snippet, indent):
    text = re.sub(r"\$\{\d:([^}]*)\}", r"\1", re.sub(r"\$\{\d\|([^,|]*)[^}]*\}", r"\1", snippet))
    return text.replace("\n", "\n" + indent)


@pytest.mark.parametrize("label", ["new pipeline", "model step", "command step", "value step"])
def test_a_template_is_a_valid_pipeline(label):
    before, indent = ("", "") if label == "new pipeline" else (HEAD + "actions:\n  - ", "  ")
    text = before + expanded(completions(before + "<CURSOR>")[label].snippet, indent)
    assert len(analysed(text).pipeline.steps) == 1
    assert analysed(text).diagnostics == []


def test_operators_come_with_their_documentation():
    found = completions(in_candidate("mods: <CURSOR>"))
    assert found["compare"].snippet == "compare:${1|gt,lt,gte,lte|}:${2:N}"
    assert "mods: 'split:,'" in found["split"].documentation


@pytest.mark.parametrize(
    ("line", "opens"),
    [
        ("mods: '", True),
        ('mods: "', True),
        ("- {name: 'a', mods: '", True),
        ("mods: 'upper'", False),
        ('mods: "split:,"', False),
        ("mods: ''", False),
    ],
)
def test_only_an_opening_quote_opens_the_list(line, opens):
    text = in_candidate(line)
    assert analysed(text).opens_completion(text.index(line) + len(line)) is opens
