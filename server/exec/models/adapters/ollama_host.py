"""Reads the environment variable OLLAMA_HOST."""

import ipaddress

from ..address import SCHEME_PORTS

_OLLAMA_PORT = 11434


def ollama_url(setting: str) -> str:
    """Reads OLLAMA_HOST as Ollama does: each part is optional, and a bad port means the default one."""
    setting = setting.strip().strip("\"'").strip()
    if setting == "ollama.com":
        return "https://ollama.com:443"
    scheme, has_scheme, rest = setting.partition("://")
    default_port = SCHEME_PORTS.get(scheme, _OLLAMA_PORT) if has_scheme else _OLLAMA_PORT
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
