"""Finds out which nodes answer, without generating or downloading anything."""

import asyncio
from dataclasses import dataclass, replace
from difflib import get_close_matches

from ...analysis.config.model import Config, Node
from ...analysis.errors import IntentlyError
from .address import describe
from .connect import accepts_images, require_provider
from .discovery import PROBE_SECONDS, choose_node
from .endpoint import Endpoint
from .events import field
from .failures import NoSuchPath, TimedOut
from .ollama_models import capabilities
from .provider import NodeError


@dataclass(frozen=True)
class Finding:
    subject: str
    ok: bool
    message: str


async def examine(config: Config) -> list[Finding]:
    """A finding for each node, in the config's order."""
    if config.nodes:
        return list(await asyncio.gather(*map(_examine_node, config.nodes)))
    try:
        node = await choose_node()
    except IntentlyError as error:
        return [Finding("model", False, str(error))]
    finding = await _examine_node(node)
    return [
        replace(
            finding, message=(f"This model was chosen because the config names no model. {finding.message}")
        )
    ]


async def _examine_node(node: Node) -> Finding:
    subject = describe(node) + (f", role {node.role}" if node.role else "")
    probed = replace(node, timeout_secs=min(node.timeout_secs, PROBE_SECONDS))
    try:
        message = await _probe(probed)
        if node.role == "vision" and not await accepts_images(probed):
            raise NodeError("The model cannot read images. Give this role a model that can.")
    except TimedOut:
        return Finding(
            subject,
            False,
            f"The server did not answer in {probed.timeout_secs:g} s. Check `host` and the server.",
        )
    except IntentlyError as error:
        return Finding(subject, False, str(error))
    return Finding(subject, True, message)


async def _probe(node: Node) -> str:
    require_provider(node)
    if node.provider == "local":
        return "The `local` provider is installed. A run downloads the model if it is not yet cached."
    async with Endpoint(node) as endpoint:
        if node.provider != "ollama":
            return await _probe_listing(endpoint)
        if "completion" not in await capabilities(endpoint, node.model):
            raise NodeError("The model cannot chat. Name an instruct model.")
        return "The server answers and has the model."


async def _probe_listing(endpoint: Endpoint) -> str:
    node = endpoint.node
    try:
        with endpoint.checking_fields():
            listed = field(await endpoint.fetch("/models"), "data", list) or ()
            names = [name for model in listed if (name := field(model, "id", str))]
    except NoSuchPath:
        # These two providers do not document this path.
        if node.provider in ("qwen", "zhipu"):
            return "The server answers but lists no models, so only a run can check the model and the key."
        raise
    if node.model in names or f"{node.model}:latest" in names:
        return "The server answers and has the model."
    # Aliases and wildcards are not listed, and llama.cpp takes any name.
    nearest = endpoint.failures.quote(", ".join(get_close_matches(node.model, names, n=5, cutoff=0)))
    raise NodeError(
        f"The server answers but does not list this model (it has: {nearest or 'none'}). "
        "Correct `model`, unless the server takes names that it does not list."
    )
