"""Reads a node's key when it is needed, and keeps the key out of every message."""

import base64
import os
import re
from dataclasses import dataclass, field
from urllib.parse import SplitResult, quote, unquote

from ...analysis.config.model import Node
from ...analysis.config.providers import PROVIDERS
from ...analysis.keys import KEY_VARIABLE
from .provider import NodeError

_SECRET_PART_LENGTH = 8
"""A part of a secret with this length is hidden too, because servers echo shortened or masked keys."""
_HIDDEN = "‹hidden›"


@dataclass(frozen=True)
class Credentials:
    authorization: str | None = field(default=None, repr=False)
    secrets: tuple[str, ...] = field(default=(), repr=False)
    source: str = "`api_key`"
    """The place where the user can correct the credentials."""

    def hide(self, text: str) -> str:
        """Returns `text` on one line, without the words that reveal a secret."""
        for secret in self.secrets:
            if len(secret) < _SECRET_PART_LENGTH:
                text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", _HIDDEN, text)
        pieces = {
            secret[start : start + _SECRET_PART_LENGTH]
            for secret in self.secrets
            for start in range(len(secret) - _SECRET_PART_LENGTH + 1)
        }
        return " ".join(_HIDDEN if any(piece in word for piece in pieces) else word for word in text.split())


def credentials_for(node: Node, url: SplitResult) -> Credentials:
    key, source = (node.api_key or "").strip(), "`api_key`"
    if node.is_configured and (variable := KEY_VARIABLE.fullmatch(key)):
        key, source = os.environ.get(variable[1], "").strip(), f"the environment variable {variable[1]}"
        if not key:
            raise NodeError(f"`api_key` names {source}, which is not set. Set it where intently starts.")
    if key:
        if not re.fullmatch(r"[!-~]+", key):
            raise NodeError(
                f"The key in {source} has a space, a line break or a character outside ASCII. Copy it again."
            )
        return Credentials(f"Bearer {key}", (key, quote(key, safe="")), source)
    if url.username:
        password = unquote(url.password or "")
        token = base64.b64encode(f"{unquote(url.username)}:{password}".encode()).decode()
        secrets = (token, *(password or url.username).split())
        return Credentials(f"Basic {token}", secrets, "the user name and password in `host`")
    if PROVIDERS[node.provider].needs_key:
        example = f"${{{node.provider.upper()}_API_KEY}}"
        raise NodeError(f"`{node.provider}` needs a key. Add `api_key: {example}` and set that variable.")
    return Credentials()
