"""One request of `net` and its redirects. It is slow to import, so `net` loads it at the first request."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import httpx
import webencodings

from .....analysis.errors import IntentlyError
from .....analysis.message_parts import edited
from .....analysis.messages import tr
from ....system import http_causes
from ....system.credentials import without_credentials
from ....system.network import blocking_client_for
from ....system.settings import max_download_bytes
from ...faults import Fault

_MAX_REDIRECTS = 20
_PUBLIC_HEADERS = frozenset({"accept", "accept-encoding", "accept-language", "content-type", "user-agent"})


@dataclass(frozen=True)
class HttpResponse:
    shown_url: str
    text: str


@dataclass(frozen=True)
class Exchange:
    approve: Callable[[str], None]
    timeout: float
    headers: dict[str, str]
    """The headers that the program has set, with names in lower case."""

    def answer_to(self, method: str, url: str, body: str | None, media_type: str) -> HttpResponse:
        with self._final_response(method, url, body, media_type) as response:
            if response.is_error:
                raise _failure(response.url, http_causes.of_status(response))
            return HttpResponse(_shown(response.url), _text(response))

    def headers_of(self, url: str) -> dict[str, str]:
        with self._final_response("HEAD", url) as response:
            spelled = (name.decode("latin-1") for name, _ in response.headers.raw)
            return {name: response.headers[name] for name in spelled}

    def status_of(self, url: str) -> int:
        with self._final_response("GET", url, follows_redirects=False) as response:
            return response.status_code

    @contextmanager
    def _final_response(
        self,
        method: str,
        url: str,
        body: str | None = None,
        media_type: str = "",
        follows_redirects: bool = True,
    ) -> Iterator[httpx.Response]:
        """Redirects are followed here, since each needs its own permission, proxy rule and headers."""
        address = _address(url)
        headers = self.headers if body is None else {"content-type": media_type} | self.headers
        request: httpx.Request | None = None
        for _ in range(_MAX_REDIRECTS + 1):
            self.approve(_action(method, address))
            with (
                self._failures_as_faults(address),
                blocking_client_for(str(address), self.timeout, may_redirect=False) as client,
            ):
                request = request or client.build_request(
                    method,
                    address,
                    headers=[(name.encode(), value.encode()) for name, value in headers.items()],
                    content=None if body is None else body.encode(errors="replace"),
                )
                # Closing the client closes the response too.
                response = client.send(request, stream=True)
                if response.next_request is None or not follows_redirects:
                    yield response
                    return
            request = response.next_request
            if not _may_share_secrets(address, request.url):
                # httpx drops only `Authorization`, but any header may hold a key.
                for name in self.headers.keys() - _PUBLIC_HEADERS - {"host"}:
                    request.headers.pop(name, None)
            method, address = request.method, _address(str(request.url))
        raise _failure(
            address,
            tr("it redirects more than {limit} times. Check the URL", limit=_MAX_REDIRECTS),
        )

    @contextmanager
    def _failures_as_faults(self, url: httpx.URL) -> Iterator[None]:
        try:
            yield
        except httpx.TimeoutException:
            raise _failure(
                url, tr("nothing came for {timeout:g} s. Raise net.set_timeout", timeout=self.timeout)
            ) from None
        except (httpx.InvalidURL, UnicodeError):
            raise _failure(url, tr("the URL, or one that it redirects to, is not valid")) from None
        except httpx.HTTPError as error:
            raise _failure(url, http_causes.of_error(error)) from None
        except IntentlyError as error:
            raise Fault(str(error)) from None


def _address(url: str) -> httpx.URL:
    # The message quotes nothing, because a password cannot be found in a URL that does not parse.
    invalid = Fault(tr("The URL is not valid. It must start with http:// or https://, then a host."))
    try:
        address = httpx.URL(url)
        if address.scheme not in ("http", "https") or not address.host:
            raise invalid
    except (httpx.InvalidURL, UnicodeError):
        raise invalid from None
    if not 0 <= (address.port or 0) <= 65535:
        raise invalid
    return address


def _may_share_secrets(source: httpx.URL, target: httpx.URL) -> bool:
    return (source.host, source.port) == (target.host, target.port) and target.scheme in (
        source.scheme,
        "https",
    )


def _text(response: httpx.Response) -> str:
    limit = max_download_bytes()
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > limit:
            raise _failure(response.url, http_causes.of_size(limit))
    encoding = webencodings.lookup(response.charset_encoding or "") or webencodings.UTF8
    return str(webencodings.decode(bytes(body), encoding)[0])


def _shown(url: httpx.URL) -> str:
    return without_credentials(str(url.copy_with(userinfo=b"", fragment=None)))


def _action(method: str, url: httpx.URL) -> str:
    if method in ("GET", "HEAD"):
        return tr("fetch {url}", url=_shown(url))
    return tr("send a {method} to {url}", method=method, url=_shown(url))


def _failure(url: httpx.URL, cause: str) -> Fault:
    return Fault(
        tr("The request to {url} failed: {cause}.", url=_shown(url), cause=edited(cause, without_credentials))
    )
