"""`net`: HTTP."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from .....analysis.ibci.catalogue.printing import printed
from .....analysis.messages import tr
from .....analysis.replies.json_text import from_json
from ...faults import Fault
from ..values.arguments import as_dict, as_float, as_text
from ..values.json_text import to_json, wrapped_in_dict

if TYPE_CHECKING:
    from .http_exchange import HttpResponse

_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_UNSENDABLE = re.compile(r"[\x00-\x08\x0a-\x1f\x7f\ud800-\udfff]")
# The HTTP library works these out, and crashes in mid-request on a wrong one.
_FRAMING_HEADERS = ("content-length", "transfer-encoding")
# A socket refuses a timeout that is too large.
_MAX_TIMEOUT_SECONDS = 1e6


class Net:
    def __init__(self, approve: Callable[[str], None]) -> None:
        self._approve = approve
        self._timeout = 10.0
        self._default_headers: dict[str, str] = {}
        self._authorization: dict[str, str] = {}

    def get(self, url: object, headers: object = None) -> str:
        return self._ask("GET", url, headers).text

    def get_json(self, url: object, headers: object = None) -> dict[str, object]:
        return _parsed(self._ask("GET", url, headers))

    def delete(self, url: object, headers: object = None) -> str:
        return self._ask("DELETE", url, headers).text

    def post(self, url: object, body: object, headers: object = None) -> str:
        return self._ask("POST", url, headers, to_json(body)).text

    def put(self, url: object, body: object, headers: object = None) -> str:
        return self._ask("PUT", url, headers, to_json(body)).text

    def post_json(self, url: object, body: object, headers: object = None) -> dict[str, object]:
        return _parsed(self._ask("POST", url, headers, to_json(body)))

    def post_form(self, url: object, fields: object, headers: object = None) -> str:
        from urllib.parse import urlencode

        pairs = [
            (printed(name), printed(item))
            for name, value in as_dict(fields, "fields").items()
            for item in (value if isinstance(value, list | tuple) else [value])
            if item is not None
        ]
        form = urlencode(pairs, errors="replace")
        return self._ask("POST", url, headers, form, "application/x-www-form-urlencoded").text

    def head(self, url: object, headers: object = None) -> dict[str, str]:
        from .http_exchange import Exchange

        return Exchange(self._approve, self._timeout, self._headers(headers)).headers_of(as_text(url, "URL"))

    def get_status_code(self, url: object) -> int:
        from .http_exchange import Exchange

        return Exchange(self._approve, self._timeout, self._headers(None)).status_of(as_text(url, "URL"))

    def set_timeout(self, seconds: object) -> None:
        self._timeout = min(max(0.1, as_float(seconds, "timeout")), _MAX_TIMEOUT_SECONDS)

    def set_default_headers(self, headers: object) -> None:
        self._default_headers = _checked(headers)

    def set_bearer_token(self, token: object) -> None:
        self._authorization = _checked({"Authorization": f"Bearer {as_text(token, 'token')}"})

    def set_basic_auth(self, user: object, password: object) -> None:
        from base64 import b64encode

        pair = f"{as_text(user, 'user')}:{as_text(password, 'password')}".encode(errors="replace")
        self._authorization = _checked({"Authorization": f"Basic {b64encode(pair).decode()}"})

    def clear_auth(self) -> None:
        self._authorization = {}

    def _headers(self, extra: object) -> dict[str, str]:
        return self._default_headers | self._authorization | ({} if extra is None else _checked(extra))

    def _ask(
        self,
        method: str,
        url: object,
        headers: object,
        body: str | None = None,
        media_type: str = "application/json",
    ) -> HttpResponse:
        from .http_exchange import Exchange

        exchange = Exchange(self._approve, self._timeout, self._headers(headers))
        return exchange.answer_to(method, as_text(url, "URL"), body, media_type)


def _checked(headers: object) -> dict[str, str]:
    """We check them here, because the HTTP library's error would quote a value that may be a token."""
    checked = {}
    for key, item in as_dict(headers, "headers").items():
        name, value = as_text(key, tr("name of a header")), printed(item).strip()
        if not _HEADER_NAME.fullmatch(name):
            raise Fault(tr("A header's name is not valid. Use letters, digits and `-`."))
        if _UNSENDABLE.search(value):
            raise Fault(
                tr("The header {name} holds a line break or a control character. Remove it.", name=name)
            )
        if name.lower() not in _FRAMING_HEADERS:
            checked[name.lower()] = value
    return checked


def _parsed(answer: HttpResponse) -> dict[str, object]:
    try:
        return wrapped_in_dict(from_json(answer.text))
    except ValueError as error:
        raise Fault(
            tr(
                "The answer of {url} is not JSON ({error}). Read it as text.",
                url=answer.shown_url,
                error=error,
            )
        ) from None
