import asyncio

import pytest

from intently.analysis.config.model import Node
from intently.exec.models import local
from intently.exec.models.adapters.ollama_host import ollama_url
from intently.exec.models.discovery import choose_node
from intently.exec.models.provider import ModelError
from support.cluster import RecordingCluster, ask, refusing_url
from support.model_server import Raw, ScriptedModel

MODELS = {"embed": ["embedding"], "big:cloud": ["completion"], "one": ["completion"], "two": ["completion"]}


@pytest.mark.parametrize(
    ("setting", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        (":1234", "http://127.0.0.1:1234"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        ("box", "http://box:11434"),
        (' "box:1234" ', "http://box:1234"),
        ("box:99999", "http://box:11434"),
        ("http://box", "http://box:80"),
        ("https://box/ollama/", "https://box:443/ollama"),
        ("::1", "http://[::1]:11434"),
        ("[::]:1234", "http://[::1]:1234"),
        ("ollama.com", "https://ollama.com:443"),
    ],
)
def test_the_forms_of_ollama_host(setting, url):
    assert ollama_url(setting) == url


async def test_an_ollama_node_without_a_host_uses_ollama_host(monkeypatch):
    with ScriptedModel() as model:
        monkeypatch.setenv("OLLAMA_HOST", model.url.removeprefix("http://"))
        assert (await ask(Node("ollama", "scripted"))).reply.text == "hi"


@pytest.mark.parametrize(("loaded", "chosen"), [([], "one"), (["embed", "two"], "two")])
async def test_a_chat_model_is_chosen_once_and_a_loaded_one_first(loaded, chosen, monkeypatch):
    with ScriptedModel(models=MODELS, loaded=loaded) as model:
        monkeypatch.setenv("OLLAMA_HOST", model.url)
        async with RecordingCluster() as cluster:
            assert await asyncio.gather(cluster.texts("a"), cluster.texts("b")) == [["a"], ["b"]]
    assert {request.body["model"] for request in model.requests} == {chosen}
    (activity,) = cluster.activities
    assert f"{chosen} (ollama at {model.url})" in activity.message and cluster.warnings == []


async def test_an_old_ollama_needs_neither_ps_nor_capabilities(monkeypatch):
    with ScriptedModel() as model:
        model.routes["/api/ps"] = Raw(b"404 page not found", 404)
        model.routes["/api/show"] = Raw(b'{"details":{"families":["llama"]}}')
        monkeypatch.setenv("OLLAMA_HOST", model.url)
        assert (await choose_node()).model == "scripted"


async def test_without_a_chat_model_the_local_provider_is_chosen(monkeypatch):
    monkeypatch.setattr(local, "is_installed", lambda: True)
    with refusing_url() as dead, ScriptedModel(models={"embed": ["embedding"]}) as embedder:
        for url in (dead, embedder.url):
            monkeypatch.setenv("OLLAMA_HOST", url)
            assert await choose_node() == Node("local", local.DEFAULT_MODEL)


async def test_without_ollama_or_the_local_provider_the_error_gives_both_fixes(monkeypatch):
    monkeypatch.setattr(local, "is_installed", lambda: False)
    with refusing_url() as dead, ScriptedModel(models={}) as empty, ScriptedModel() as other:
        other.routes["/api/tags"] = Raw(b"<html>")
        for url, fix in [(dead, "ollama serve"), (empty.url, "ollama pull"), (other.url, "OLLAMA_HOST")]:
            monkeypatch.setenv("OLLAMA_HOST", url)
            with pytest.raises(ModelError, match=fix) as failed:
                await RecordingCluster().texts("a")
            assert url in str(failed.value) and local.INSTALL_HINT in str(failed.value)
