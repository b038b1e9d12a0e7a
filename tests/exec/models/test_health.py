import socket

from intently.analysis.config.model import Config, Node
from intently.exec.models.health import examine
from intently.exec.models.local import extra
from intently.exec.models.local.default import DEFAULT_MODEL
from support.cluster import node_at, refusing_url
from support.model_server import Raw, ScriptedModel, failure


async def test_each_node_gets_a_finding_and_no_model_is_asked(monkeypatch):
    monkeypatch.setattr(extra, "is_installed", lambda: False)
    models = {"scripted": ["completion"], "embed": ["embedding"]}
    with (
        ScriptedModel(models=models) as model,
        refusing_url() as dead,
        socket.create_server(("127.0.0.1", 0)) as silent,
    ):
        model.routes["/locked/models"] = failure(401, "bad key sk-12345678")
        model.routes["/bare/models"] = Raw(b"", 404)
        expected = [
            (node_at(model.url), True, "has the model"),
            (node_at(model.url, "openai"), True, "has the model"),
            (node_at(model.url, model="absent"), False, "`ollama pull absent`"),
            (node_at(model.url, model="embed"), False, "cannot chat"),
            (node_at(model.url, role="vision"), False, "cannot read images"),
            (node_at(model.url, "openai", "scriptde"), False, "it has: scripted"),
            (node_at(model.url + "/locked", "kimi", api_key="sk-12345678"), False, "bad key ‹hidden›"),
            (node_at(model.url + "/bare", "openai"), False, "`/v1`"),
            (node_at(model.url + "/bare", "zhipu", api_key="key"), True, "only a run can check"),
            (node_at(dead), False, "`ollama serve`"),
            (
                node_at(f"http://127.0.0.1:{silent.getsockname()[1]}", timeout_secs=0.1),
                False,
                "did not answer",
            ),
            (node_at(model.url, "olama"), False, "not a provider"),
            (Node("local", "any"), False, extra.INSTALL_HINT),
        ]
        findings = await examine(Config(nodes=tuple(node for node, _, _ in expected)))
    for finding, (node, ok, message) in zip(findings, expected, strict=True):
        assert node.model in finding.subject and finding.ok == ok and message in finding.message
    assert model.requests == []


async def test_without_nodes_the_finding_is_the_choice_that_a_run_would_make(monkeypatch):
    with ScriptedModel() as model, refusing_url() as dead:
        monkeypatch.setenv("OLLAMA_HOST", model.url)
        (ollama,) = await examine(Config())
        monkeypatch.setenv("OLLAMA_HOST", dead)
        monkeypatch.setattr(extra, "is_installed", lambda: True)
        (embedded,) = await examine(Config())
        monkeypatch.setattr(extra, "is_installed", lambda: False)
        (nothing,) = await examine(Config())
    assert ollama.ok and model.url in ollama.subject
    assert embedded.ok and DEFAULT_MODEL in embedded.subject
    assert not nothing.ok and "ollama serve" in nothing.message
