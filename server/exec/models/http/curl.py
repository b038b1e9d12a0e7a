"""Writes a request as a command to paste into a shell. Each secret becomes a shell variable."""

import json
import re
import shlex
from collections.abc import Iterator, Mapping
from urllib.parse import SplitResult

from ....analysis.config.model import Node
from ....analysis.config.providers import PROVIDERS
from ....analysis.keys import VARIABLE, names_a_secret
from ..address import shown
from .credentials import KeyHeader
from .events import Json

_PUBLIC_QUERY = re.compile(r"api-version=[\w.-]+")


def key_variable(node: Node) -> str:
    named = VARIABLE.fullmatch((node.api_key or "").strip())
    return named[1] if named else "API_KEY"


def _own_header(name: str, value: str) -> str:
    if names_a_secret(name) and not VARIABLE.search(value):
        value = f"${{{re.sub(r'[^A-Z0-9]', '_', name.upper())}}}"
    parts = enumerate(VARIABLE.split(f"{name}: {value}"))
    return "".join(f'"${part}"' if index % 2 else shlex.quote(part) for index, part in parts if part)


def _header_options(
    node: Node, url: SplitResult, key_header: KeyHeader, variable: str, fixed: Mapping[str, str]
) -> Iterator[str]:
    replaced = {name.lower() for name, _ in node.headers}
    yield from (
        f"-H {shlex.quote(f'{name}: {fixed[name]}')}" for name in fixed if name.lower() not in replaced
    )
    if (node.api_key or PROVIDERS[node.provider].needs_key) and key_header.name.lower() not in replaced:
        yield f'-H "{key_header.name}: {key_header.prefix}${variable}"'
    elif url.username:
        yield '-u "$API_USER:$API_PASSWORD"'
    yield from (f"-H {_own_header(name, value)}" for name, value in node.headers)


def curl_command(
    node: Node, url: SplitResult, key_header: KeyHeader, variable: str, headers: Mapping[str, str], body: Json
) -> str:
    """`variable` names the shell variable that holds the key."""
    body = {name: value for name, value in body.items() if name != "stream_options"} | {"stream": False}
    if _PUBLIC_QUERY.fullmatch(url.query):
        address = shlex.quote(f"{shown(url)}?{url.query}")
    else:
        address = shlex.quote(shown(url)) + ('"?$API_QUERY"' if url.query else "")
    options = _header_options(node, url, key_header, variable, headers)
    data = f"--data-raw {shlex.quote(json.dumps(body, ensure_ascii=False))}"
    return " \\\n  ".join([f"curl {address}", *options, data])
