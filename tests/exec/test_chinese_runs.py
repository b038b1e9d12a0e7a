"""Under a Chinese locale a run's errors are Chinese, and all that it computes, sends or stores is not."""

import re

import pytest
import yaml

from intently.analysis.messages import Message
from intently.exec.ibci.child.runtime.exceptions import message_of
from intently.exec.traces.store import traces_folder
from support.debug_client import DebugClient, Refused
from support.pipelines import pipeline, step, val

CATCHING = """\
import idbg
import json
import math
class Plain:
    int x = 1
func tell(any message):
    print(message.upper(), [message])
list empty = []
try:
    print(empty[3])
except Exception as error:
    tell(error.message)
try:
    print(math.sqrt(-1))
except Exception as error:
    tell(error.message)
tell((str)Plain())
json.parse("[" * 300)
try:
    int n = @~ a number ~
    llmexcept:
        tell(idbg.last_result()["error"])
        retry
except LLMError as error:
    tell(error.message)
    print(@~ explain $error ~)
    tell(error.raw_response)
int unread = @~ none ~
"""
EACH = pipeline(
    step("tag_out", "{word}", "small", val("word", "query_raw", "split:,", each="items"),
         reply={"type": "integer", "minimum": 5}, attempts=2, on_error="skip")
)  # fmt: skip


@pytest.fixture
def chinese(home, monkeypatch):
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    return home


def english_in(text):
    return re.findall(r"[A-Za-z]+ [a-z]+\b", re.sub(r"`[^`]*`|'[^']*'", "", text))


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("func f(int n) -> int:\n    return 1 / n\nprint(f(0))", "除数为零。\n  位于 a.ibci:2，在 f 中"),
        ("list items = []\nprint(items[0])", "a.ibci:2: Exception: 列表索引越界"),
        ("try:\n    print(1 / 0)\nexcept Exception as error:\n    raise error", "除数为零"),
        ('any a = "x"\nprint(a - 1)', "`-` 不能用于 `str` 和 `int`"),
        ("any a = []\nprint(a.pop())", "列表为空"),
        ('import math\nany a = "x"\nprint(math.abs(a))', "math.abs 的参数"),
        ('import schema\nschema.assert_schema({"a": 1}, {"required": ["b\\nc", "d"]})', "缺少 `d`"),
        ("list[int] all = @~ [1, 2.5] ~\nprint(all)", "`[1]` 是 2.5，而不是整数"),
        ("int unread = @~ none ~", "a.ibci:1：此调用失败了"),
        ('import ihost\nihost.run_isolated("child.ibci", {})', "child.ibci:2: Exception: 列表索引越界"),
        ('import pipeline\npipeline.run("demo", "1")', "小于最小值 5"),
    ],
)
def test_a_failure_of_a_program_is_chinese(chinese, source, words):
    chinese.own(EACH)
    chinese.file("child.ibci", "list items = []\nprint(items[0])")
    said = chinese.run("run", chinese.file("a.ibci", source)).stderr
    assert (words in said, english_in(said)) == (True, [])


def test_a_pipeline_reports_skipped_and_failed_items_in_chinese(chinese):
    path = chinese.file("a.yaml", EACH)
    for query, lead in (("7,1", "跳过了"), ("1,2", "都失败了")):
        said = chinese.run("run", path, query).stderr
        [line] = [line for line in said.split("\n") if lead in line]
        assert ("小于最小值 5" in line, english_in(line)) == (True, [])


@pytest.mark.parametrize(("name", "text"), [("a.ibci", CATCHING), ("a.yaml", EACH)], ids=["ibci", "vibe"])
def test_the_language_changes_nothing_but_what_is_shown(home, model, monkeypatch, name, text):
    home.node["parallel"] = 1
    home.configure()

    def run(locale):
        monkeypatch.setenv("LANG", locale)
        model.requests.clear()
        done = home.run("run", "--record", "a.case.yaml", home.file(name, text), "7,1")
        [trace] = traces_folder().glob("*.jsonl")
        stored = trace.read_text("utf-8"), (home.project / "a.case.yaml").read_text("utf-8")
        trace.unlink()
        untimed = re.sub(r'"(id|started)": "[^"]*"|\d+\.\d+(e-\d+)?', "", stored[0])
        sent = [request.body for request in model.requests]
        return done.stderr, (done.returncode, done.stdout, sent, untimed, yaml.safe_load(stored[1]))

    (english, expected), (said, found) = run("en_US.UTF-8"), run("zh_CN.UTF-8")
    assert found == expected
    assert "It could not be used. The reply " in str(found[2])
    assert ("The reply was" in english or "last reply was" in english, "回复是" in said) == (True, True)


@pytest.mark.parametrize(
    "code",
    [
        *("[][0]", "[][0] = 1", "''[0]", "()[0]", "[][::0]", "1 << -1", "[]['a']", "(1,)['a']", "'a'['a']"),
        *("1 - ''", "1 < ''", "-''", "'' + 1", "'' * 0.5", "1 in ''", "1 in 1", "list(1)", "None()"),
        *("None[0]", "''[0] = 1", "len(1)", "{[]}", "a, b = 1", "a, = 1, 2", "a, b = 1,"),
    ],
)
@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_the_usual_errors_of_python_can_be_translated(code):
    with pytest.raises((TypeError, ValueError, IndexError)) as caught:
        exec(code, {})
    assert isinstance(message_of(caught.value), Message)


def test_the_debugger_refuses_in_chinese_and_keeps_the_names_of_scopes(chinese):
    path = chinese.file("a.ibci", "import math\nlist items = [1]\nprint(items)\n")
    with DebugClient() as client:
        client.break_at(path, 3)
        client.launch(path)
        assert client.values("Globals") == {"items": "[1]"}
        for expression, words in (("items[5]", "索引越界"), ("math.random()", "调试器只能查看")):
            with pytest.raises(Refused, match=words):
                client.evaluate(expression)
