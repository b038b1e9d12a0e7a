"""Checks a node's address, and shows it without a password."""

from contextlib import suppress
from urllib.parse import SplitResult, urlsplit

from ...analysis.messages import tr
from .provider import NodeError

SCHEME_PORTS = {"http": 80, "https": 443}


def shown(url: SplitResult) -> str:
    """Formats the URL without the parts that can hold a secret."""
    return url._replace(netloc=url.netloc.rpartition("@")[2], query="", fragment="").geturl()


def checked_url(url: str, source: str) -> SplitResult:
    with suppress(ValueError):
        parts = urlsplit(url.strip())
        if parts.scheme in SCHEME_PORTS and parts.hostname and parts.port != 0:
            return parts._replace(path=parts.path.rstrip("/"), fragment="")
    raise NodeError(
        tr(
            "{source} is not a valid address. Write it as http://HOST:PORT or https://HOST/PATH.",
            source=source,
        )
    )
