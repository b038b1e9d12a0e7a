"""Errors of providers, approvals, traces, cases and evaluations in Chinese. What is stored stays English."""

import asyncio
import re
from unicodedata import east_asian_width

import pytest

from intently.analysis.errors import IntentlyError
from intently.analysis.message_parts import edited
from intently.analysis.messages import localized, set_translations, tr
from intently.exec.capturing_host import CapturingHost
from intently.exec.cases.testing import replay
from intently.exec.evals.evaluation import Evaluation
from intently.exec.evals.examples import Examples, load_data_set
from intently.exec.evals.report import report_of
from intently.exec.evals.table import report_lines
from intently.exec.library.library import Library
from intently.exec.run import Run
from intently.exec.system.language import use_language
from intently.exec.traces import store
from intently.exec.traces.rendering import as_text
from intently.exec.workflow import Invocation
from support.model_server import failure
from support.pipelines import echo

KEY = "a1b2c3d4e5f6g7h8i9"


@pytest.fixture(autouse=True)
def chinese(home):
    home.own(echo())
    use_language("zh-cn")
    yield
    set_translations(None)


def words_in(text):
    """Returns the Latin words outside backticks and addresses."""
    return set(
        re.findall(r"[A-Za-z]{2,}", re.sub(r"`[^`]*`|[\w:.~-]*/[!-~]+", "", localized(text), flags=re.A))
    )


def entry_in(home):
    return Library.around(home.project).titled("demo")


def run_of(home):
    return Run(entry_in(home), Invocation(home.project, "你好"))


def finish(run):
    return asyncio.run(run.result(run.entry.approval(), CapturingHost()))


def test_a_failure_is_stored_in_english_and_shown_in_chinese_with_no_key_in_either(home, model):
    home.configure(cluster=[home.node | {"api_key": KEY}])
    model.reply = lambda _: failure(401, f"密钥 {KEY} 无效")
    with pytest.raises(IntentlyError):
        finish(run_of(home))
    stored = next(store.traces_folder().iterdir()).read_text(encoding="utf-8")
    assert "The server refused the key" in stored and "服务器" not in stored and KEY not in stored
    error = store.require().records[-1].error
    assert words_in(error) == {"HTTP", "hidden", "scripted", "ollama"}


def test_a_hidden_key_is_in_no_translation():
    def hide(text):
        return text.replace(KEY, "***")

    inner = tr("The server is busy ({said}).", said=KEY)
    shown = localized(edited(tr("Item {number}: {cause}", number=1, cause=inner), hide))
    assert "***" in shown and not words_in(shown)
    # No single value holds this key.
    split = tr("{subject} has changed.", subject=KEY[:9] + tr("{path}", path=KEY[9:]))
    assert localized(edited(split, hide)) == "***已更改。"


def test_the_view_of_a_trace_and_the_usage(home):
    finish(run := run_of(home))
    assert not words_in(as_text(store.require())) & {"ok", "call", "user", "reply", "result"}
    assert words_in(run.budget.usage.summary) == {"token"}


def test_a_question_for_approval(home):
    class Asking(CapturingHost):
        async def confirm(self, question):
            self.question = question
            return True

    action = tr("read {path}, outside the workspace", path="/一\n二")
    approval = Library.around(home.project).opened(home.file("sub/a.yaml", echo())).approval()
    asyncio.run(approval.ask(host := Asking(), [action]))
    assert host.question.detail == "- read /一\n    二, outside the workspace"
    assert not words_in(host.question.text + host.question.detail)


def test_a_case_is_the_same_in_each_language_and_its_verdict_is_chinese(home, monkeypatch):
    assert home.run("run", "--record", "en.case.yaml", "demo", "你好").returncode == 0
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    assert home.run("run", "--record", "zh.case.yaml", "demo", "你好").returncode == 0
    case = home.project / "zh.case.yaml"
    assert case.read_bytes() == (home.project / "en.case.yaml").read_bytes()
    assert home.run("test", "en.case.yaml").returncode == 0
    case.write_bytes(case.read_bytes().replace("query: 你好".encode(), "query: 再见".encode()))
    verdict = asyncio.run(replay(case, Library.around(home.project)))
    assert verdict.status == "failed" and not words_in(verdict.message)
    assert "recorded" not in localized(verdict.diff)


def test_the_report_of_an_evaluation_keeps_its_columns_in_line(home):
    data = load_data_set(home.file("rows.csv", "text,label\n甲,甲\n乙,甲\n"))
    evaluation = Evaluation(Examples(data, "text", "label"), {"demo": entry_in(home)}, [], home.project)
    asyncio.run(evaluation.run(CapturingHost()))
    lines = list(report_lines(report_of(evaluation), evaluation.names))
    assert words_in("\n".join(lines)) == {"demo", "token"}

    def starts(line):
        wide = "".join("xx" if east_asian_width(one) in "WF" else one for one in line)
        return [gap.end() for gap in re.finditer("  +", wide)]

    assert starts(lines[0]) == starts(lines[1])
