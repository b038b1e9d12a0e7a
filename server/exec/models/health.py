"""Finds out which nodes answer, without generating or downloading anything."""

import asyncio
from contextlib import aclosing
from dataclasses import dataclass, replace

from ...analysis.config.model import Config, Node
from ...analysis.errors import IntentlyError
from ...analysis.message_parts import sentences
from ...analysis.messages import tr
from .adapters import adapter_for
from .discovery import PROBE_SECONDS, choose_node
from .http.failures import TimedOut
from .provider import NodeError, SilentHost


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
        node = await choose_node(SilentHost())
    except IntentlyError as error:
        return [Finding(tr("model"), False, str(error))]
    finding = await _examine_node(node)
    reason = tr("This model was chosen because the config names no model.")
    return [replace(finding, message=sentences(reason, finding.message))]


async def _examine_node(node: Node) -> Finding:
    seconds = min(node.timeout_secs, PROBE_SECONDS)
    adapter = adapter_for(replace(node, timeout_secs=seconds), SilentHost())
    subject = adapter.name + (tr(", role {role}", role=node.role) if node.role else "")
    try:
        async with aclosing(adapter):
            message = await adapter.probe()
            if node.role == "vision" and not (
                await adapter.reads_images() if node.vision is None else node.vision
            ):
                raise NodeError(tr("The model cannot read images. Give this role a model that can."))
    except TimedOut:
        return Finding(
            subject,
            False,
            tr("The server did not answer in {seconds:g} s. Check `host` and the server.", seconds=seconds),
        )
    except IntentlyError as error:
        return Finding(subject, False, str(error))
    return Finding(subject, True, message)
