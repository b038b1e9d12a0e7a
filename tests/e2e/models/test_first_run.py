"""A first run with no config and no Ollama. The default model is a tiny one. Needs the `local` extra."""

import pytest

from intently.exec.models.local.default import DEFAULT_MODEL, DEFAULT_SIZE
from support.capabilities import capabilities
from support.cluster import refusing_url
from support.editor import Editor
from support.pipelines import echo
from support.tiny_llama import RECITAL, TinyLlama


@pytest.fixture(autouse=True)
def no_model(home, hub, tmp_path, monkeypatch):
    home.config.unlink()
    home.own(echo(output="dialog"))
    hub.publish(DEFAULT_MODEL, TinyLlama().save(tmp_path / "model"))
    with refusing_url() as url:
        monkeypatch.setenv("OLLAMA_HOST", url)
        yield


async def test_an_editor_asks_once_and_its_second_run_loads_nothing(home, hub):
    editor, requests_when_asked = Editor(), []
    editor.answer = lambda question: requests_when_asked.append(len(hub.requests)) or question.actions[0]
    await editor.start(home.project, capabilities("plain", "utf-16"))
    try:
        uri = editor.open(home.file("a.txt", "one"))
        await editor.finish("demo", uri, "one")
        assert "Loading" in str(editor.progress)
        editor.progress.clear()
        await editor.finish("demo", uri, "one")
    finally:
        await editor.stop()
    assert (requests_when_asked, editor.shown_texts) == ([0], [RECITAL, RECITAL])
    assert "Loading" not in str(editor.progress)


def test_a_terminal_shows_the_size_once_and_goes_on(home):
    first, second = home.run("demo", "one"), home.run("demo", "one")
    assert (first.stdout.strip(), second.stdout.strip()) == (RECITAL, RECITAL)
    assert DEFAULT_SIZE in first.stderr and "no Ollama answers" in first.stderr
    assert DEFAULT_SIZE not in second.stderr
