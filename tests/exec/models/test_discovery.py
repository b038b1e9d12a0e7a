import asyncio

import pytest

from intently.analysis.config.model import Node
from intently.exec.models.adapters.ollama_host import ollama_url
from intently.exec.models.discovery import choose_node
from intently.exec.models.local import extra
from intently.exec.models.local.default import DEFAULT_MODEL, DEFAULT_SIZE
from intently.exec.models.local.places import cached_folder
from intently.exec.models.provider import ModelError, SilentHost
from support.cluster import RecordingCluster, ask, refusing_url
from support.model_server import Raw, ScriptedModel
from support.pipelines import RecordingHost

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
        assert (await choose_node(SilentHost())).model == "scripted"


async def test_without_a_chat_model_the_local_provider_is_chosen(monkeypatch):
    monkeypatch.setattr(extra, "is_installed", lambda: True)
    with refusing_url() as dead, ScriptedModel(models={"embed": ["embedding"]}) as embedder:
        for url in (dead, embedder.url):
            monkeypatch.setenv("OLLAMA_HOST", url)
            assert await choose_node(SilentHost()) == Node("local", DEFAULT_MODEL)


async def test_without_ollama_or_the_local_provider_the_error_gives_both_fixes(monkeypatch):
    monkeypatch.setattr(extra, "is_installed", lambda: False)
    with refusing_url() as dead, ScriptedModel(models={}) as empty, ScriptedModel() as other:
        other.routes["/api/tags"] = Raw(b"<html>")
        for url, fix in [(dead, "ollama serve"), (empty.url, "ollama pull"), (other.url, "OLLAMA_HOST")]:
            monkeypatch.setenv("OLLAMA_HOST", url)
            with pytest.raises(ModelError, match=fix) as failed:
                await RecordingCluster().texts("a")
            assert url in str(failed.value) and extra.INSTALL_HINT in str(failed.value)


@pytest.fixture
def editor_host(home, monkeypatch):
    """An editor on a machine with no Ollama and no engine. `installs` counts the calls of pip."""

    async def pip():
        host.installs += 1

    host = RecordingHost()
    host.installs_engine, host.installs = True, 0
    monkeypatch.setattr(extra, "_run_pip", pip)
    monkeypatch.setattr(extra, "can_install", lambda: True)
    monkeypatch.setattr(extra, "is_installed", lambda: host.installs > 0)
    with refusing_url() as dead:
        monkeypatch.setenv("OLLAMA_HOST", dead)
        yield host


async def test_the_engine_is_installed_only_when_it_is_first_chosen(editor_host, model, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("OLLAMA_HOST", model.url)
        assert (await choose_node(editor_host)).provider == "ollama"
    assert (editor_host.offers, editor_host.installs) == ([], 0)
    for _ in range(2):
        assert await choose_node(editor_host) == Node("local", DEFAULT_MODEL)
    assert [extra.SIZE in offer for offer in editor_host.offers] == [True, False]
    assert editor_host.installs == 1


async def test_a_refusal_installs_nothing_and_names_the_other_ways(editor_host):
    editor_host.accepts_downloads = False
    with pytest.raises(ModelError, match=r"ollama serve.*its key"):
        await choose_node(editor_host)
    assert editor_host.installs == 0


async def test_only_what_is_missing_is_offered(editor_host):
    cached_folder(DEFAULT_MODEL).mkdir(parents=True)
    for _ in range(2):
        await choose_node(editor_host)
    [offer] = editor_host.offers
    assert extra.SIZE in offer and DEFAULT_SIZE not in offer


async def test_nothing_is_installed_outside_a_virtual_environment(editor_host, monkeypatch):
    monkeypatch.setattr(extra, "can_install", lambda: False)
    with pytest.raises(ModelError, match="pip install"):
        await choose_node(editor_host)
    assert (editor_host.offers, editor_host.installs) == ([], 0)
