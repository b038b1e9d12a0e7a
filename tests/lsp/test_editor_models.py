import asyncio

import pytest

from support.cluster import refusing_url
from support.editor import until
from support.home import SYSTEM
from support.pipelines import echo

MODELS = [
    {"vendor": "acme", "id": "gemini-9", "family": "gemini", "name": "Big One"},
    {"vendor": "acme", "id": "small-1", "family": "gpt-mini", "name": "Small One"},
]


class FakeModels:
    """Answers as the extension does. `errors` are the codes of the next requests' failures."""

    def __init__(self, editor):
        self.editor, self.models, self.chats, self.errors = editor, MODELS, [], []
        self.release, self.was_cancelled = asyncio.Event(), False
        self.release.set()

        async def chat(params):
            return await self._chat(params)

        editor.client.feature("intently/languageModels")(lambda params: {"models": self.models})
        editor.client.feature("intently/chat")(chat)

    async def _chat(self, params):
        self.chats.append(params)
        if self.errors:
            return {"error": {"code": self.errors.pop(0), "message": f"Not now: {params.messages[-1]}"}}
        self.editor.client.protocol.notify("intently/chatText", {"chat": params.chat, "text": "first"})
        try:
            await self.release.wait()
        except asyncio.CancelledError:
            self.was_cancelled = True
            raise
        return {"text": "first and last"}


@pytest.fixture
def start(start_editor, home):
    async def start(**node):
        home.own(echo(output="dialog"))
        home.configure(cluster=[{"provider": "vscode"} | node] if node else [])
        editor = await start_editor("extended", also=["languageModels"])
        return editor, FakeModels(editor), editor.open(home.file("a.txt", "one"))

    return start


@pytest.mark.parametrize("name", ["acme/small-1", "small-1", "gpt-mini", "small one"])
async def test_a_reply_streams_from_the_named_model(start, name):
    editor, models, uri = await start(model=name, temperature=0.5, extra_body={"top_p": 1})
    models.release.clear()
    await editor.run("demo", uri, "one")
    assert (await until(lambda: editor.streamed))[0].text == "first"
    models.release.set()
    await editor.idle(uri)
    (chat,) = models.chats
    assert (chat.vendor, chat.model, chat.messages) == ("acme", "small-1", [SYSTEM, "one"])
    assert chat.options._asdict() == {"temperature": 0.5, "top_p": 1}
    assert (editor.results, editor.messages) == (["first and last"], [])


async def test_a_key_is_hidden_in_an_error_but_a_prompt_is_sent_as_it_is(start, home):
    key = "sk-test-0123456789abcdefghij"
    editor, models, _ = await start(model="small-1", api_key=key)
    uri, models.errors = editor.open(home.file("b.txt", key)), ["Unknown"]
    await editor.finish("demo", uri, key)
    assert models.chats[0].messages == [SYSTEM, key]
    assert editor.messages[0].startswith("The model failed") and key not in editor.messages[0]


async def test_cancelling_the_run_cancels_the_request(start):
    editor, models, uri = await start(model="small-1")
    models.release.clear()
    await editor.run("demo", uri, "one")
    await until(lambda: editor.streamed)
    await editor.finish("cancel", uri, 0)
    await until(lambda: models.was_cancelled)
    assert (editor.results, editor.messages) == ([], [])


async def test_a_run_is_cancelled_by_the_id_of_its_stream(start):
    editor, models, uri = await start(model="small-1")
    models.release.clear()
    await editor.run("demo", uri, "one")
    await until(lambda: editor.streamed)
    editor.client.protocol.notify("intently/cancelRun", {"run": editor.streamed[0].run})
    await until(lambda: models.was_cancelled)
    assert (editor.results, editor.messages) == ([], [])


async def test_a_timeout_cancels_the_request(start):
    editor, models, uri = await start(model="small-1", timeout_secs=1)
    models.release.clear()
    await editor.finish("demo", uri, "one")
    await until(lambda: models.was_cancelled)
    assert editor.messages[0].startswith("The model did not finish in 1 s.")


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("NoPermissions", "intently is not allowed to use this model."),
        ("NotFound", "VS Code no longer has this model."),
        ("Unknown", "The model failed: Not now: one."),
    ],
)
async def test_an_error_starts_with_its_cause_and_is_not_retried(start, code, cause):
    editor, models, uri = await start(model="small-1")
    models.errors = [code]
    await editor.finish("demo", uri, "one")
    assert editor.messages[0].startswith(cause) and len(models.chats) == 1


async def test_a_block_only_slows_the_run(start):
    editor, models, uri = await start(model="small-1")
    models.errors = ["Blocked", "Blocked"]
    await editor.finish("demo", uri, "one")
    assert (editor.results, len(models.chats)) == (["first and last"], 3)


async def test_a_wrong_name_gets_the_names_that_exist(start):
    editor, models, uri = await start(model="huge")
    await editor.finish("demo", uri, "one")
    models.models = []
    await editor.finish("demo", uri, "one")
    wrong, none = editor.messages
    assert wrong.startswith(
        "VS Code has no model `huge`. Set `model` to one of: `acme/gemini-9`, `acme/small-1`."
    )
    assert none.startswith("VS Code has no language models.")


async def test_without_a_config_or_ollama_a_small_model_is_chosen_and_named_once(start, monkeypatch):
    with refusing_url() as url:
        monkeypatch.setenv("OLLAMA_HOST", url)
        editor, models, uri = await start()
        await editor.finish("demo", uri, "one")
        await editor.finish("demo", uri, "one")
    assert [chat.model for chat in models.chats] == ["small-1", "small-1"]
    assert editor.messages == ["Using acme/small-1 (vscode), as the config names no model."]


async def test_without_a_config_a_running_ollama_comes_first(start):
    editor, models, uri = await start()
    await editor.finish("demo", uri, "one")
    assert (editor.results, models.chats) == (["ONE"], [])


@pytest.mark.parametrize("node", [{"model": "small-1"}, {}])
async def test_the_preview_says_that_the_system_message_becomes_a_user_message(start, home, node):
    editor, _, _ = await start(**node)
    for path in (home.own(echo()), home.file("a.ibci", "str answer = @~ hi ~\n")):
        found = await editor.request("preview", uri=editor.open(path), position={"line": 0, "character": 16})
        assert sum("as a first user message" in note for note in found.current.notes) == 1
        assert found.current.curl is None


async def test_a_terminal_and_another_editor_say_where_the_provider_works(editor, home):
    home.own(echo())
    home.configure(cluster=[{"provider": "vscode", "model": "small-1"}])
    await editor.finish("demo", editor.open(home.file("a.txt", "one")), "one")
    run, doctor = home.run("demo", "one"), home.run("doctor")
    cause = "The `vscode` provider works only in VS Code"
    assert editor.messages[0].startswith(cause)
    assert (run.returncode, doctor.returncode) == (1, 1)
    assert f"Step `tag_out`: {cause}" in str(run.stderr) and cause in str(doctor.stdout)
