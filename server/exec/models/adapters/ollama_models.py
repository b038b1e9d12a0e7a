"""What an Ollama server says about its models."""

from ..http.endpoint import Endpoint
from ..http.events import Json, field

_VISION_FAMILIES = {"clip", "mllama"}
_EMBEDDING_FAMILIES = {"bert", "nomic-bert"}


async def capabilities(endpoint: Endpoint, model: str) -> set[str]:
    """Returns the model's capabilities, such as `completion` and `vision`.

    Older servers do not list them, and show them only in the model's details.
    """
    shown = await endpoint.fetch("/api/show", {"model": model})
    with endpoint.checking_fields():
        listed = {str(name) for name in field(shown, "capabilities", list) or ()}
        families = {str(name) for name in field(shown.get("details") or {}, "families", list) or ()}
    found = listed or {"embedding" if families & _EMBEDDING_FAMILIES else "completion"}
    if families & _VISION_FAMILIES or shown.get("projector_info"):
        found.add("vision")
    return found


async def own_models(endpoint: Endpoint, path: str) -> list[str]:
    """The names that `/api/tags` or `/api/ps` lists, without those that run in Ollama's cloud."""
    listing = await endpoint.fetch(path)
    with endpoint.checking_fields():
        models = field(listing, "models", list) or ()
        return [name for model in models if (name := field(model, "name", str)) and not _is_cloud(model)]


async def loaded_context(endpoint: Endpoint, model: str) -> int | None:
    """Returns the size of the context with which the model is loaded."""
    listing = await endpoint.fetch("/api/ps")
    with endpoint.checking_fields():
        loaded = field(listing, "models", list) or ()
        same = (one for one in loaded if field(one, "name", str) in (model, f"{model}:latest"))
        return next((field(one, "context_length", int) for one in same), None)


def _is_cloud(model: Json) -> bool:
    return bool(model.get("remote_host")) or model["name"].endswith((":cloud", "-cloud"))
