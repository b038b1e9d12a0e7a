"""The model to use when the config names none."""

import asyncio
import re
from contextlib import aclosing

from ...analysis.config.model import Node
from ...analysis.messages import tr
from .adapters.ollama import OllamaAdapter
from .adapters.ollama_models import capabilities, own_models
from .address import shown
from .editor_models import EditorModelFailed, EditorModels
from .http.endpoint import Endpoint
from .http.failures import NoSuchPath
from .local import extra
from .local.default import DEFAULT_MODEL, DEFAULT_SIZE, NAME_A_KEY, OLLAMA_PULL, START_OLLAMA
from .local.places import cached_folder
from .provider import ModelError, ModelHost, SilentHost, TransientError

PROBE_SECONDS = 5
_LISTING_SECONDS = 20
"""The editor may first have to start the extensions that supply its models."""
_SMALL_MODEL = re.compile(r"\b(mini|nano|haiku|flash)\b", re.IGNORECASE)


async def choose_node(host: ModelHost) -> Node:
    ollama = OllamaAdapter(Node("ollama", "", timeout_secs=PROBE_SECONDS), SilentHost())
    where = shown(ollama.base_url)
    try:
        async with aclosing(ollama):
            if model := await _chat_model(ollama.endpoint):
                return Node("ollama", model)
        problem = tr("the Ollama at {where} has no chat model of its own", where=where)
        fix = tr("run {command}", command=OLLAMA_PULL)
    except TransientError:
        problem, fix = tr("no Ollama answers at {where}", where=where), START_OLLAMA
    except ModelError as error:
        problem, fix = (
            tr("{where} does not answer as Ollama does ({error})", where=where, error=error),
            tr("correct OLLAMA_HOST"),
        )
    if host.editor_models and (model := await _editor_model(host.editor_models)):
        return Node("vscode", model)
    tried = tr(
        "The config names no model, the editor offers none, and {problem}."
        if host.editor_models
        else "The config names no model, and {problem}.",
        problem=problem,
    )
    return await _built_in_node(host, tried, fix)


async def _built_in_node(host: ModelHost, tried: str, ollama_fix: str) -> Node:
    node, has_engine = Node("local", DEFAULT_MODEL), extra.is_installed()
    if not (has_engine or (host.installs_engine and extra.can_install())):
        raise ModelError(
            tr(
                "There is no model to use. {tried}\nEither {ollama_fix}, or {name_a_key}, or install the "
                "built-in model: {install_hint}.",
                tried=tried,
                ollama_fix=ollama_fix,
                name_a_key=NAME_A_KEY,
                install_hint=extra.INSTALL_HINT,
            )
        )
    has_model = cached_folder(DEFAULT_MODEL).is_dir()
    if has_model and has_engine:
        return node
    if has_model:
        question = tr("Download the engine of the built-in model?")
        needs = tr(
            "It is already downloaded, but its engine ({size}) is missing. {after_update}",
            size=extra.SIZE,
            after_update=extra.AFTER_UPDATE,
        )
    else:
        question = tr("Download the built-in model?")
        needs = (
            tr("It is downloaded once: {size}.", size=DEFAULT_SIZE)
            if has_engine
            else tr(
                "It is downloaded once: {size}, and {engine_size} for its engine.",
                size=DEFAULT_SIZE,
                engine_size=extra.SIZE,
            )
        )
    others = tr(
        "You can instead {ollama_fix}, or {name_a_key}.", ollama_fix=ollama_fix, name_a_key=NAME_A_KEY
    )
    detail = tr(
        "{tried}\n\nThe built-in model, {model}, needs no server or key. {needs}\n\n{others}",
        tried=tried,
        model=DEFAULT_MODEL,
        needs=needs,
        others=others,
    )
    if not await host.offer_download(question, detail):
        raise ModelError(
            tr(
                "There is no model to use. For the built-in one, run again and choose Download.\n{others}",
                others=others,
            )
        )
    if not has_engine:
        await extra.install(host.report)
    return node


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
