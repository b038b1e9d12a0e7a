"""HTTP clients with the same proxy and certificate rules for models and for downloads."""

import ipaddress
import ssl
from functools import cache
from typing import TypeVar
from urllib.request import getproxies, getproxies_environment, proxy_bypass

import httpx

from ...analysis.errors import IntentlyError
from ...analysis.messages import tr

_Client = TypeVar("_Client", httpx.AsyncClient, httpx.Client)


def client_for(url: str, timeout: float, *, may_redirect: bool = True) -> httpx.AsyncClient:
    """A client for `url` that follows no redirects unless a request asks it to.

    `timeout` applies to connecting and to each read and write. Without `may_redirect`, an http URL
    cannot lead to https, which saves loading the certificates.
    """
    return _client(httpx.AsyncClient, url, timeout, may_redirect)


def blocking_client_for(url: str, timeout: float, *, may_redirect: bool = True) -> httpx.Client:
    """The same as `client_for`, but for code that has no event loop."""
    return _client(httpx.Client, url, timeout, may_redirect)


def _client(kind: type[_Client], url: str, timeout: float, may_redirect: bool) -> _Client:
    try:
        target = httpx.URL(url)
    except httpx.InvalidURL as error:
        raise IntentlyError(tr("The URL is not valid: {error}", error=error)) from None
    needs_certificates = may_redirect or target.scheme == "https"
    context = ssl_context() if needs_certificates else _context_without_certificates()
    try:
        return kind(verify=context, timeout=timeout, trust_env=not _goes_direct(target.host))
    except (ValueError, httpx.InvalidURL):
        # httpx's message quotes the proxy's URL, which may hold a password.
        raise IntentlyError(
            tr(
                "A proxy setting is not valid. HTTP_PROXY, HTTPS_PROXY and ALL_PROXY must each be unset or a "
                "URL such as http://proxy:3128 or socks5://proxy:1080, and NO_PROXY a list of host names."
            )
        ) from None


def may_use_proxy(host: str) -> bool:
    """Returns False if a request to this host certainly goes direct."""
    return bool(getproxies().keys() & {"http", "https", "all"}) and not _goes_direct(host)


def _goes_direct(host: str) -> bool:
    """A proxy would send a request for our loopback address to its own machine.

    Without proxy variables, httpx takes the proxy of Windows or macOS, but not its list of exceptions.
    """
    return is_loopback(host) or (not getproxies_environment() and bool(proxy_bypass(host)))


def is_loopback(host: str) -> bool:
    name = host.lower().removesuffix(".")
    if name == "localhost" or name.endswith(".localhost"):
        return True
    try:
        address = ipaddress.ip_address(name)
    except ValueError:
        return False
    return address.is_loopback or address.is_unspecified


@cache
def _context_without_certificates() -> ssl.SSLContext:
    return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


@cache
def ssl_context() -> ssl.SSLContext:
    """Returns the context that all clients share. Loading the certificates takes longer than a request."""
    try:
        return httpx.create_ssl_context()
    except OSError as error:
        raise IntentlyError(
            tr(
                "Cannot load the certificates ({error}). Correct or unset SSL_CERT_FILE and SSL_CERT_DIR.",
                error=error,
            )
        ) from None
