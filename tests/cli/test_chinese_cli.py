"""The command line follows the system's language, except in what other software reads."""

import json
import re

import pytest

from intently.analysis.text import display_width
from intently.cli.commands import COMMANDS
from support.pipelines import echo

CHINESE = re.compile("[一-鿿]")
ENGLISH_PHRASE = re.compile(r"\b(?:the|an?|is|of|to|and|not|usage|options)\b ?[a-z:]")
MISTAKE = "# intently: nonsense\nprint(1)\n"


@pytest.fixture(autouse=True)
def chinese(home, monkeypatch):
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")


def is_chinese(text):
    return bool(CHINESE.search(text)) and not ENGLISH_PHRASE.search(text)


@pytest.mark.parametrize("command", COMMANDS)
def test_help(home, command):
    text = home.run(command, "--help").stdout
    assert text.startswith("用法") and is_chinese(text), text


@pytest.mark.parametrize(
    "words", [["check"], ["check", "--format", "x", "."], ["run", "--limit", "0", "a"], ["status", "x"]]
)
def test_a_wrong_command_line(home, words):
    done = home.run(*words)
    assert done.returncode == 2 and is_chinese(done.stderr), done.stderr
    assert not re.search("(?i)argument|invalid", done.stderr)


def test_check_keeps_codes_and_levels_for_software(home):
    path = home.file("a.ibci", MISTAKE)
    text, github, data = (
        home.run("check", "--format", one, path).stdout for one in ("text", "github", "json")
    )
    assert re.match(r".*a\.ibci:1:\d+: 警告: 请.* \[bad-comment\]\nCheck successful", text)
    assert re.match(r"::warning file=.*,title=bad-comment::请", github)
    (finding,) = json.loads(data)
    assert (finding["severity"], finding["code"], finding["message"][0]) == ("warning", "bad-comment", "请")


def test_a_table_counts_a_chinese_character_as_two_columns(home):
    rows = home.run("status").stdout.splitlines()[2:]
    assert {display_width(re.match(r"\S+ +", row)[0]) for row in rows} == {11}


def test_a_preview_has_the_same_prompt_in_each_language(home, monkeypatch):
    home.own(echo())
    text = home.run("preview", "demo", "error").stdout
    assert text.startswith("=== 执行计划") and "--- 用户消息\nerror\n" in text

    def prompts():
        (found,) = json.loads(home.run("preview", "--format", "json", "demo", "error").stdout)
        return found["step"], found["run"], found["messages"]

    in_chinese = prompts()
    monkeypatch.setenv("LANG", "C.UTF-8")
    assert prompts() == in_chinese


def test_a_junit_report_stays_in_english(home):
    home.own(echo())
    data = home.file("a.csv", "in,out\na,b\nb,\n")
    done = home.run("eval", "demo", "--data", data, "--query", "in", "--expect", "out", "--junit", "a.xml")
    report = (home.project / "a.xml").read_text(encoding="utf-8")
    assert CHINESE.search(done.stdout) and "Expected b, but got A" in report and not CHINESE.search(report)

    home.file("a.case.yaml", "version: 99\n")
    done = home.run("test", "--junit", "a.xml")
    report = (home.project / "a.xml").read_text(encoding="utf-8")
    assert done.stdout.endswith("1 个出错\n") and "<error message=" in report and not CHINESE.search(report)


def test_a_starter_is_described_in_chinese_and_prompts_in_english(home):
    assert is_chinese(home.run().stdout)
    assert is_chinese(home.run("translate", "--help").stdout)
    assert "Translate this text into English." in home.run("preview", "translate", "x").stdout
