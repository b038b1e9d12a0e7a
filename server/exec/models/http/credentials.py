"""Reads a node's key and headers when they are needed, and keeps their secrets out of every message."""

import base64
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from urllib.parse import SplitResult, quote, unquote

from ....analysis.config.model import Node
from ....analysis.config.providers import PROVIDERS
from ....analysis.keys import VARIABLE, names_a_secret
from ....analysis.messages import tr
from ...system.secrets import secrets_of
from ..provider import NodeError
from ..variables import expanded

_SECRET_PART_LENGTH = 8
"""A part of a secret with this length is hidden too, because servers echo shortened or masked keys."""
_HIDDEN = "‹hidden›"


@dataclass(frozen=True)
class KeyHeader:
    """The header in which a provider wants the key."""

    name: str = "Authorization"
    prefix: str = "Bearer "


@dataclass
class Credentials:
    headers: Mapping[str, str] = field(repr=False)
    secrets: list[str] = field(repr=False)
    source: str | None
    """The place where the user can correct the credentials. It is None if the node has none."""

    def hide(self, text: str) -> str:
        """Returns a server's words on one line. It also hides the short and masked keys that they echo."""
        for secret in self.secrets:
            if len(secret) < _SECRET_PART_LENGTH:
                text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", _HIDDEN, text)
        pieces = {
            secret[start : start + _SECRET_PART_LENGTH]
            for secret in self.secrets
            for start in range(len(secret) - _SECRET_PART_LENGTH + 1)
        }
        return " ".join(_HIDDEN if any(piece in word for piece in pieces) else word for word in text.split())


def _key_credentials(node: Node, url: SplitResult, header: KeyHeader) -> Credentials:
    key, source = (node.api_key or "").strip(), "`api_key`"
    if node.is_configured and (variable := VARIABLE.search(key)):
        key = expanded(key, "api_key")
        source = tr("the environment variable {name}", name=variable[1])
    if key:
        if not re.fullmatch(r"[!-~]+", key):
            raise NodeError(
                tr(
                    "The key in {source} has a space, a line break or a character outside ASCII. "
                    "Copy it again.",
                    source=source,
                )
            )
        return Credentials({header.name.lower(): header.prefix + key}, [quote(key, safe="")], source)
    if url.username:
        password = unquote(url.password or "")
        token = base64.b64encode(f"{unquote(url.username)}:{password}".encode()).decode()
        secrets = (password or url.username).split()
        return Credentials(
            {"authorization": f"Basic {token}"}, secrets, tr("the user name and password in `host`")
        )
    return Credentials({}, [], None)


def credentials_for(node: Node, url: SplitResult, header: KeyHeader) -> Credentials:
    """Returns the header with the key, and the node's own `headers`, which win over it."""
    key = _key_credentials(node, url, header)
    headers, source = dict(key.headers), key.source
    for name, written in node.headers:
        value = headers[name.lower()] = expanded(written.strip(), "headers")
        if not re.fullmatch(r"[ -~]*", value):
            raise NodeError(
                tr("The header `{name}` has a line break or a character outside ASCII. Remove it.", name=name)
            )
        if value and (names_a_secret(name) or VARIABLE.search(written)):
            source = source or tr("the node's `headers`")
    for name, _, value in (part.partition("=") for part in url.query.split("&")):
        if value and names_a_secret(name):
            source = source or tr("the query in `host`")
    if source is None and PROVIDERS[node.provider].needs_key:
        example = f"${{{node.provider.upper()}_API_KEY}}"
        raise NodeError(
            tr(
                "`{provider}` needs a key. Add `api_key: {example}` and set that variable.",
                provider=node.provider,
                example=example,
            )
        )
    return Credentials(headers, [*key.secrets, *secrets_of(replace(node, host=url.geturl()))], source)
