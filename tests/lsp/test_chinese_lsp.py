"""The server follows the editor's language."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from support.editor import until
from support.pipelines import echo

MISTAKE = "# intently: nonsense\nstr answer = @~ hi ~\nprint(answer)\n"


@pytest.mark.parametrize(
    ("locale", "system", "start"),
    [("zh-cn", "C.UTF-8", "请写成"), (None, "zh_CN.UTF-8", "请写成"), ("en", "zh_CN.UTF-8", "Write")],
)
async def test_the_editors_language_comes_before_the_systems(
    start_editor, home, monkeypatch, locale, system, start
):
    monkeypatch.setenv("LANG", system)
    editor = await start_editor(locale=locale)
    uri = editor.open(home.file("a.ibci", MISTAKE))
    (found,) = await until(lambda: uri in editor.diagnostics and editor.diagnostics[uri].diagnostics)
    assert found.message.startswith(start) and found.code == "bad-comment"


async def test_what_is_shown_is_translated_and_what_is_written_is_not(start_editor, home):
    editor = await start_editor(locale="zh-cn")
    uri = editor.open(home.file("a.ibci", MISTAKE))
    lenses = await editor.ask("codeLens", uri, types.CodeLensParams)
    assert {"运行", "预览"} <= {lens.command.title for lens in lenses}
    (hint,) = await editor.hints(uri)
    assert " token" in hint.label and "tokens" not in hint.label
    assert "**用户消息**" in (await editor.hover(uri, "hi")).contents.value
    with pytest.raises(JsonRpcException, match="内置"):
        await editor.rename(uri, "print", "show")
    await until(lambda: editor.diagnostics[uri].diagnostics)
    (found,) = editor.diagnostics[uri].diagnostics
    context = types.CodeActionContext([found], only=["quickfix"])
    (action,) = await editor.ask("codeAction", uri, types.CodeActionParams, found.range, context)
    assert action.title.startswith("在此处忽略")
    editor.edit(action.edit)
    assert editor.texts[uri] == f"# intently: ignore bad-comment\n{MISTAKE}"


async def test_a_translated_button_answers_a_question(start_editor, home):
    home.in_workspace(echo("cmd", "printf error"))
    editor = await start_editor(locale="zh-cn")
    uri = editor.open(home.file("a.txt", "one"))
    await editor.finish("demo", uri, "one")
    assert [action.title for action in editor.questions[0].actions] == ["允许", "取消"]
    assert editor.texts[uri] == "error"


async def test_a_translated_button_of_a_failure_works(start_editor, home):
    home.own(echo())
    home.configure(cluster=[home.node | {"model": "${NO_SUCH_MODEL}"}])
    editor = await start_editor("extended", also=["errorButtons"], locale="zh-cn")
    await editor.finish("demo", editor.open(home.file("a.txt", "one")), "one")
    await until(lambda: editor.shown)
    (offer,) = editor.questions
    assert offer.actions[0].title == "打开配置文件" and "（位于 demo" in offer.message
