"""Creates the provider for a node. HTTP providers are imported on first use, as httpx is slow to load."""

import re

from ...analysis.config.model import Node
from ...analysis.config.providers import PROVIDERS
from . import local
from .provider import NodeError, Provider

# The hosted providers cannot be asked what a model can do, so its name decides.
_VISION_NAMES = {
    "deepseek": r"vision",
    "qwen": r"vl|omni|^qvq",
    "kimi": r"vision|^kimi-latest|^kimi-k2\.[5-9]",
    "zhipu": r"\dv",
}


def require_provider(node: Node) -> None:
    if node.provider not in PROVIDERS:
        raise NodeError(f"`{node.provider}` is not a provider. Use one of: {', '.join(PROVIDERS)}.")
    if node.provider == "local" and not local.is_installed():
        raise NodeError(f"The `local` provider is not installed. To install it, {local.INSTALL_HINT}.")


def open_provider(node: Node) -> Provider:
    require_provider(node)
    if node.provider == "local":
        return local.LocalProvider(node)
    if node.provider == "ollama":
        from .ollama import OllamaProvider

        return OllamaProvider(node)
    from .openai_compatible import OpenAICompatibleProvider

    return OpenAICompatibleProvider(node)


async def accepts_images(node: Node) -> bool:
    require_provider(node)
    if node.provider == "ollama":
        from .endpoint import Endpoint
        from .ollama_models import capabilities

        async with Endpoint(node) as endpoint:
            return "vision" in await capabilities(endpoint, node.model)
    if node.provider in _VISION_NAMES:
        return bool(re.search(_VISION_NAMES[node.provider], node.model, re.IGNORECASE))
    return node.provider == "openai"
