"""Every message has a translation in every catalogue, and only the user's screen gets it."""

import ast
import re
import runpy
from pathlib import Path
from string import Formatter

import polib
import pytest

from intently.analysis.errors import IntentlyError
from intently.analysis.messages import joined, localized, set_translations, tr
from intently.analysis.text import counted
from intently.exec.ibci import wire
from intently.exec.system import language

ROOT = Path(__file__).parent.parent
SCRIPT = runpy.run_path(str(ROOT / "scripts" / "translations.py"))
CATALOGUES = sorted(language.CATALOGUES.glob("*.po"))
UNKNOWN = "Did you mean `{match}`?"


@pytest.fixture(autouse=True)
def english_afterwards():
    yield
    set_translations(None)


def placeholders(template, is_format):
    """A template without values may hold any braces, but its `{names}` must stay too."""
    if not is_format:
        return set(re.findall(r"\{\w+\}", template))
    return {(name, form) for _, name, form, _ in Formatter().parse(template) if name is not None}


def faults_in(catalogue):
    for entry in catalogue:
        is_format = "python-brace-format" in entry.flags
        wanted = placeholders(entry.msgid_plural or entry.msgid, is_format)
        if not entry.translated():
            yield f"not translated: {entry.msgid}"
        elif any(
            placeholders(one, is_format) != wanted for one in entry.msgstr_plural.values() or [entry.msgstr]
        ):
            yield f"other placeholders: {entry.msgid}"


@pytest.mark.parametrize("path", CATALOGUES, ids=lambda path: path.stem)
def test_a_catalogue_translates_each_message_with_its_placeholders(path):
    stored = polib.pofile(path)
    current = SCRIPT["updated"](stored)
    assert list(faults_in(current)) == []
    assert {one.msgid for one in stored} == {one.msgid for one in current}, "Run scripts/translations.py."


def test_a_missing_translation_and_other_placeholders_are_found():
    old = polib.POFile()
    old.append(polib.POEntry(msgid=UNKNOWN, msgstr="是否想写 `{name}`？"))
    faults = list(faults_in(SCRIPT["updated"](old)))
    assert f"other placeholders: {UNKNOWN}" in faults
    assert "not translated: {count:,} item" in faults


def unmarked_sentences(path):
    """Yields the lines where an error or a diagnostic is given words that are not in `tr`."""
    for call in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(call, ast.Call) and re.search(
            r"(Intently|Usage|Config|Step|Located)Error$|^Declined$|report\.add$", ast.unparse(call.func)
        ):
            for argument in call.args:
                parts = argument.values if isinstance(argument, ast.JoinedStr) else [argument]
                if any(re.search(r"[a-z] [a-z]", one.value) for one in parts if is_text(one)):
                    yield f"{path.name}:{call.lineno}"


def is_text(node):
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def test_errors_and_diagnostics_are_marked_for_translation(tmp_path):
    (tmp_path / "new.py").write_text('raise UsageError(f"There is no {name}.")')
    assert list(unmarked_sentences(tmp_path / "new.py")) == ["new.py:1"]
    # The Python API and MCP answer programs and models, in English.
    shown = [path for path in (ROOT / "server").rglob("*.py") if path.parent.name not in ("api", "mcp")]
    assert [line for path in shown for line in unmarked_sentences(path)] == []


@pytest.mark.parametrize(
    ("variables", "editor", "is_chinese"),
    [
        ({"LANG": "zh_CN.UTF-8"}, None, True),
        ({"LANG": "zh_SG.GBK"}, None, True),
        ({"LANG": "zh_TW.UTF-8"}, None, False),
        ({"LANG": "zh_CN.UTF-8", "LC_ALL": "C"}, None, False),
        ({"LC_MESSAGES": "zh_CN"}, None, True),
        ({"LANG": "zh_CN.UTF-8"}, "en", False),
        ({}, "zh-cn", True),
        ({}, "zh-Hans-CN", True),
        ({}, "../locales/zh_CN", False),
        ({"INTENTLY_LANGUAGE": "en"}, "zh-cn", False),
        ({"INTENTLY_LANGUAGE": "zh"}, "ru", True),
    ],
)
def test_the_language_is_the_editors_or_else_the_systems(monkeypatch, variables, editor, is_chinese):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    language.use_language(editor)
    assert localized(tr(UNKNOWN, match="x")).isascii() is not is_chinese


def test_another_language_is_one_more_file(tmp_path, monkeypatch):
    (tmp_path / "ru.po").write_text(
        'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n'
        'Plural-Forms: nplurals=3; plural=n==1 ? 0 : n<5 ? 1 : 2;\\n"\n\n'
        'msgid "{count:,} file"\nmsgid_plural "{count:,} files"\n'
        'msgstr[0] "{count:,} файл"\nmsgstr[1] "{count:,} файла"\nmsgstr[2] "{count:,} файлов"\n',
        encoding="utf-8",
    )
    monkeypatch.setattr(language, "CATALOGUES", tmp_path)
    language.use_language("ru-RU")
    assert [localized(counted(count, "file")) for count in (1, 3, 7)] == ["1 файл", "3 файла", "7 файлов"]


def test_a_message_stays_english_and_translatable_on_its_way():
    language.use_language("zh-cn")
    # A user's text is never a template, even if it reads like one of ours.
    message = str(IntentlyError("a: " + joined("\n", [tr(UNKNOWN, match="{match}"), UNKNOWN]) + "!"))
    arrived = wire.decoded(wire.encoded({"error": (message,)})[wire.HEADER_BYTES :])["error"][0]
    assert arrived == f"a: {UNKNOWN}\n{UNKNOWN}!"
    assert localized(arrived) == f"a: 是否想写 `{{match}}`？\n{UNKNOWN}!"
