import asyncio

import pytest
from lsprotocol import types

from intently.exec.system.config_template import TEMPLATE
from support.editor import until
from support.model_server import Raw
from support.pipelines import echo, pipeline, step, val

ASKS = "str answer = @~ hi ~\nprint(answer)\n"


@pytest.fixture
async def editor(start_editor):
    editor = await start_editor("extended", also=["errorButtons"])
    editor.answer = lambda question: None
    return editor


@pytest.fixture
def cause(home):
    """Gives the node a mistake, and returns the start of its error."""
    home.configure(cluster=[home.node | {"model": "${NO_SUCH_MODEL}"}])
    return "`model` names the environment variable NO_SUCH_MODEL"


async def fail(editor, home, program=None):
    if program is None:
        uri = editor.open(home.file("a.txt", "one\ntwo"))
        await editor.finish("demo", uri, "one\ntwo")
    else:
        uri = editor.open(home.file("a.ibci", program))
        await editor.click(uri, "Run")
        await editor.idle(uri)


async def offer_of(editor, home, program=None):
    await fail(editor, home, program)
    (offer,) = await until(lambda: editor.questions)
    assert offer.type == types.MessageType.Error and editor.messages == []
    return offer.message, [action.title for action in offer.actions]


async def test_the_cause_comes_before_the_workflow_the_step_and_the_item(editor, home, cause):
    lines = val("line", "query_raw", each=True)
    home.own(
        pipeline(
            step("tag_a", "{line}", "small", lines),
            name="demo",
            api={"input": "query_raw", "output": "dialog"},
        )
    )
    message, buttons = await offer_of(editor, home)
    assert message.startswith(cause) and message.endswith("(in demo, step `tag_a`, item 1 of 2 ('one'))")
    assert buttons == ["Open config", "Show trace"]


async def test_a_programs_model_error_starts_with_its_cause(editor, home, cause):
    message, buttons = await offer_of(editor, home, ASKS)
    assert message.startswith(cause) and "(in a.ibci, " in message and "a.ibci:1" in message
    assert buttons == ["Open config", "Show trace"]


async def test_the_cause_passes_through_a_pipeline_that_a_program_runs(editor, home, cause):
    home.own(echo())
    message, buttons = await offer_of(editor, home, 'import pipeline\npipeline.run("demo", "x")\n')
    assert message.startswith(cause) and message.endswith("a.ibci:2, pipeline `demo`, step `tag_out`)")
    assert "Open config" in buttons


async def test_a_model_error_that_a_program_caught_is_not_blamed_for_a_later_one(editor, home, cause):
    program = "try:\n    print(@~ hi ~)\nexcept:\n    pass\nprint(1 / 0)\n"
    message, buttons = await offer_of(editor, home, program)
    assert message.startswith("Division by zero. (in a.ibci, ") and message.endswith("a.ibci:5)")
    assert buttons == ["Show trace"]


async def test_a_config_with_errors_can_be_opened(editor, home):
    home.own(echo())
    home.configure(cluster=[home.node | {"parallel": "many"}])
    before, editor.answer = home.config.read_text(), lambda question: question.actions[0]
    message, buttons = await offer_of(editor, home)
    assert message.startswith("The config has errors") and buttons[0] == "Open config"
    assert await until(lambda: editor.shown_texts) == [before]


async def test_open_config_creates_a_missing_config(start_editor, home, model):
    home.own(echo())
    home.config.unlink()
    model.reply = lambda _: Raw(b'{"error": "out of memory"}', 400)
    editor = await start_editor("extended", also=["errorButtons"])
    await offer_of(editor, home)
    assert await until(lambda: editor.shown_texts) == [TEMPLATE]
    assert editor.shown == [home.config.as_uri()] and home.config.stat().st_mode & 0o777 == 0o600


async def test_the_run_ends_while_the_buttons_wait_and_show_trace_names_that_run(editor, home):
    home.own(echo(reg="^[0-9]+$"))
    clicked, opened = asyncio.Event(), []
    features = editor.client.protocol.fm.features

    async def answer(params):
        await clicked.wait()
        return params.actions[0]

    del features[types.WINDOW_SHOW_MESSAGE_REQUEST]
    editor.client.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)(answer)
    editor.client.feature("intently/openTrace")(lambda params: opened.append(params.id))
    await fail(editor, home)
    clicked.set()
    (run,) = (await editor.request("runs")).runs
    assert await until(lambda: opened) == [run.id]


async def test_without_a_trace_there_is_no_button_for_it(start_editor, home, cause, monkeypatch):
    monkeypatch.setenv("INTENTLY_TRACES", "0")
    home.own(echo())
    editor = await start_editor("extended", also=["errorButtons"])
    assert (await offer_of(editor, home))[1] == ["Open config"]


@pytest.mark.parametrize("profile", ["plain", "neovim", "lsp4ij", "bare"])
async def test_other_editors_get_a_plain_message(start_editor, home, cause, profile):
    home.own(echo())
    editor = await start_editor(profile)
    await fail(editor, home)
    (message,) = editor.messages
    assert message.startswith(cause) and editor.questions == []
