"""A request as a command to paste into a shell."""

import json
import shlex

from ...analysis.config.model import Node
from ...analysis.config.providers import PROVIDERS
from ...analysis.keys import KEY_VARIABLE
from . import ollama, openai_compatible
from .address import base_url
from .provider import ModelError, Request


def _authorization(node: Node, has_user: bool) -> list[str]:
    named = KEY_VARIABLE.fullmatch((node.api_key or "").strip())
    if node.api_key or PROVIDERS[node.provider].needs_key:
        return [f'-H "Authorization: Bearer ${named[1] if named else "API_KEY"}"']
    return ['-u "$API_USER:$API_PASSWORD"'] if has_user else []


def curl_for(node: Node, request: Request) -> str | None:
    """Returns the `curl` command, or None for a model that has no address."""
    if node.provider == "local" or node.provider not in PROVIDERS:
        return None
    try:
        base, client = base_url(node), ollama if node.provider == "ollama" else openai_compatible
    except ModelError:
        return None
    body = client.body_of(node, request) | {"stream": False}
    body.pop("stream_options", None)
    # A query may hold a token.
    query = '"?$API_QUERY"' if base.query else ""
    url = f"{base.scheme}://{base.netloc.rpartition('@')[2]}{base.path.rstrip('/')}{client.CHAT_PATH}"
    parts = [
        f"curl {shlex.quote(url)}{query}",
        "-H 'Content-Type: application/json'",
        *_authorization(node, bool(base.username)),
        f"--data-raw {shlex.quote(json.dumps(body, ensure_ascii=False))}",
    ]
    return " \\\n  ".join(parts)
