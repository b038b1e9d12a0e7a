"""Where a node is, and how to name it without showing a password."""

import ipaddress
import os
from contextlib import suppress
from urllib.parse import SplitResult, urlsplit

from ...analysis.config.model import Node
from ...analysis.config.providers import PROVIDERS
from .provider import NodeError

_OLLAMA_PORT = 11434
_SCHEME_PORTS = {"http": 80, "https": 443}


def base_url(node: Node) -> SplitResult:
    if node.provider == "ollama" and not node.host:
        return _checked(ollama_url(os.environ.get("OLLAMA_HOST", "")), "OLLAMA_HOST")
    return _checked(node.host or PROVIDERS[node.provider].default_host or "", "The node's `host`")


def describe(node: Node) -> str:
    """The node's name in a message."""
    if node.provider in PROVIDERS and node.provider != "local":
        with suppress(NodeError):
            return f"{node.model} ({node.provider} at {shown(base_url(node))})"
    return f"{node.model} ({node.provider})"


def shown(url: SplitResult) -> str:
    """Formats the URL without the parts that can hold a secret."""
    return url._replace(netloc=url.netloc.rpartition("@")[2], query="", fragment="").geturl()


def ollama_url(setting: str) -> str:
    """Reads OLLAMA_HOST as Ollama does: each part is optional, and a bad port means the default one."""
    setting = setting.strip().strip("\"'").strip()
    if setting == "ollama.com":
        return "https://ollama.com:443"
    scheme, has_scheme, rest = setting.partition("://")
    default_port = _SCHEME_PORTS.get(scheme, _OLLAMA_PORT) if has_scheme else _OLLAMA_PORT
    if not has_scheme:
        scheme, rest = "http", setting
    authority, slash, path = rest.partition("/")
    user, at, address = authority.rpartition("@")
    if address.startswith("["):
        host, _, port = address[1:].partition("]")
        port = port.removeprefix(":")
    elif address.count(":") == 1:
        host, _, port = address.partition(":")
    else:
        host, port = address, ""
    number = int(port) if port.isascii() and port.isdigit() and int(port) < 2**16 else default_port
    return f"{scheme}://{user}{at}{_connectable(host)}:{number}{slash}{path}".rstrip("/")


def _connectable(host: str) -> str:
    """Returns the host to connect to. A server that listens on every interface is reached by loopback."""
    try:
        address = ipaddress.ip_address(host or "0.0.0.0")
    except ValueError:
        return host
    if address.version == 4:
        return "127.0.0.1" if address.is_unspecified else host
    return "[::1]" if address.is_unspecified else f"[{host}]"


def _checked(url: str, source: str) -> SplitResult:
    with suppress(ValueError):
        parts = urlsplit(url.strip())
        if parts.scheme in _SCHEME_PORTS and parts.hostname and parts.port != 0:
            return parts._replace(path=parts.path.rstrip("/"), fragment="")
    raise NodeError(f"{source} is not a valid address. Write it as http://HOST:PORT or https://HOST/PATH.")
