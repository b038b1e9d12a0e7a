"""The model to use when the config names none."""

import asyncio
import re
from contextlib import aclosing

from ...analysis.config.model import Node
from . import local
from .adapters.ollama import OllamaAdapter
from .adapters.ollama_models import capabilities, own_models
from .address import shown
from .editor_models import EditorModelFailed, EditorModels
from .http.endpoint import Endpoint
from .http.failures import NoSuchPath
from .provider import ModelError, SilentHost, TransientError

PROBE_SECONDS = 5
_SUGGESTED_MODEL = "qwen2.5-coder:3b"
_LISTING_SECONDS = 20
"""The editor may first have to start the extensions that supply its models."""
_SMALL_MODEL = re.compile(r"\b(mini|nano|haiku|flash)\b", re.IGNORECASE)


async def choose_node(editor: EditorModels | None = None) -> Node:
    ollama = OllamaAdapter(Node("ollama", "", timeout_secs=PROBE_SECONDS), SilentHost())
    where = shown(ollama.base_url)
    pull = f"run `ollama pull {_SUGGESTED_MODEL}`"
    try:
        async with aclosing(ollama):
            if model := await _chat_model(ollama.endpoint):
                return Node("ollama", model)
        problem, fix = f"the Ollama at {where} has no chat model of its own", pull
    except TransientError:
        problem, fix = f"no Ollama answers at {where}", f"start Ollama with `ollama serve` and {pull}"
    except ModelError as error:
        problem, fix = f"{where} does not answer as Ollama does ({error})", "correct OLLAMA_HOST"
    if editor and (model := await _editor_model(editor)):
        return Node("vscode", model)
    if local.is_installed():
        return Node("local", local.DEFAULT_MODEL)
    raise ModelError(
        f"There is no model to use: the config names none, and {problem}.\n"
        f"Either {fix}, or install the built-in model: {local.INSTALL_HINT}."
    )


async def _editor_model(editor: EditorModels) -> str | None:
    """Prefers a small model, because it takes the least from the user's quota."""
    try:
        models = await asyncio.wait_for(editor.available(), _LISTING_SECONDS)
    except (EditorModelFailed, TimeoutError):
        return None
    small = [model for model in models if _SMALL_MODEL.search(model.family)]
    return next((model.full_id for model in small or models), None)


async def _chat_model(endpoint: Endpoint) -> str | None:
    installed = await own_models(endpoint, "/api/tags")
    try:
        loaded = await own_models(endpoint, "/api/ps")
    except NoSuchPath:
        loaded = []
    for model in sorted(installed, key=lambda name: name not in loaded):
        try:
            if "completion" in await capabilities(endpoint, model):
                return model
        except ModelError:
            continue  # One damaged model must not hide the others.
    return None
