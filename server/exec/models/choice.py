"""`run --model`: sends every request of a run to one model."""

from contextlib import suppress
from dataclasses import replace

from ...analysis.config.model import Config, Node
from ...analysis.diagnostics import did_you_mean, listed
from ...analysis.errors import UsageError
from ...analysis.messages import tr
from .provider import NodeError
from .variables import expanded


def model_of(node: Node) -> str:
    with suppress(NodeError):
        return expanded(node.model, "model")
    return node.model


def with_only(config: Config, model: str | None) -> Config:
    """Keeps the nodes of that model, for every role. If the config has no nodes, the model is Ollama's."""
    if model is None:
        return config
    nodes = config.nodes or (Node("ollama", model),)
    if chosen := tuple(replace(node, role=None) for node in nodes if model_of(node) == model):
        return replace(config, nodes=chosen)
    names = list(dict.fromkeys(map(model_of, nodes)))
    raise UsageError(
        tr(
            "No node of the config has the model `{model}`.{advice}",
            model=model,
            advice=did_you_mean(model, names, tr("Use {names}.", names=listed(names))),
        )
    )
