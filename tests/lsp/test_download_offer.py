"""With no model at hand, an editor asks before it downloads one."""

import pytest

from intently.exec.models.local.default import DEFAULT_MODEL, DEFAULT_SIZE
from intently.exec.models.local.places import cached_folder
from support.cluster import refusing_url
from support.hub import Hub

TWO_TRIES = """\
for int attempt in [1, 2]:
    try:
        str reply = @~ hi ~
        print(reply)
    except Exception as error:
        print("failed")
"""


@pytest.fixture
def hub(home, monkeypatch):
    home.config.unlink()
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    with refusing_url() as url, Hub(monkeypatch) as running:
        monkeypatch.setenv("OLLAMA_HOST", url)
        yield running


@pytest.mark.parametrize("is_dismissed", [False, True])
async def test_a_refusal_downloads_nothing_and_holds_for_that_run(hub, start_editor, home, is_dismissed):
    editor = await start_editor()
    editor.answer = lambda question: None if is_dismissed else question.actions[1]
    uri = editor.open(home.file("a.ibci", TWO_TRIES))
    for runs in (1, 2):
        await editor.click(uri, "Run")
        await editor.idle(uri)
        assert len(editor.questions) == runs
    assert editor.shown_texts == ["failed\nfailed\n"] * 2, editor.messages
    question = editor.questions[0]
    assert [action.title for action in question.actions] == ["Download", "Cancel"]
    for part in (
        "no Ollama answers at http://127.0.0.1:",
        DEFAULT_MODEL,
        DEFAULT_SIZE,
        "ollama pull",
        "its key",
    ):
        assert part in question.message
    assert not hub.requests and not cached_folder(DEFAULT_MODEL).parent.exists()
