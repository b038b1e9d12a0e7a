"""The `fetch` operator, which saves a URL as a file."""

from __future__ import annotations

import asyncio
import hashlib
import mimetypes
from pathlib import Path

import httpx

from ...analysis.errors import IntentlyError
from ...analysis.message_parts import edited
from ...analysis.messages import tr
from ..system import http_causes
from ..system.credentials import without_credentials
from ..system.files import rename
from ..system.network import client_for
from .documents import HTML_EXTENSIONS
from .folders import downloads_folder, partial_file

TIMEOUT_SECONDS = 60

_USER_AGENT = (
    "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36"
)
# Some Python versions do not know these types, and some systems have no MIME table that adds them.
_EXTENSIONS = {"application/xhtml+xml": ".xhtml", "image/webp": ".webp", "text/markdown": ".md"}


async def download(url: str, max_bytes: int) -> Path:
    digest = hashlib.md5(url.encode(errors="replace"), usedforsecurity=False).hexdigest()
    with partial_file("download") as partial:
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                response = await _save(url, partial, max_bytes)
        except (TimeoutError, httpx.TimeoutException):
            raise _failure(
                url,
                tr("it took more than {seconds} s. Try again later", seconds=TIMEOUT_SECONDS),
            ) from None
        except (httpx.InvalidURL, UnicodeError):
            raise _failure(url, tr("the URL is not valid. Check its host and port")) from None
        except httpx.HTTPError as error:
            raise _failure(url, http_causes.of_error(error)) from None
        media_type = response.headers.get("content-type", "").partition(";")[0].strip().lower()
        extension = _EXTENSIONS.get(media_type) or mimetypes.guess_extension(media_type) or ".tmp"
        if response.charset_encoding and _is_text(media_type):
            _recode(partial, response.charset_encoding, is_html=extension in HTML_EXTENSIONS)
        return rename(partial, downloads_folder() / f"vibe-{digest}{extension}")


async def _save(url: str, target: Path, max_bytes: int) -> httpx.Response:
    # The URL is parsed here first, because the parser's error message can quote a part of the password.
    address = httpx.URL(url)
    if not address.host or (address.port or 0) > 65535:
        raise httpx.InvalidURL(url)
    async with (
        client_for(url, TIMEOUT_SECONDS) as client,
        client.stream("GET", address, headers={"User-Agent": _USER_AGENT}, follow_redirects=True) as response,
    ):
        if not response.is_success:
            raise _failure(url, http_causes.of_status(response))
        announced = response.headers.get("content-length", "")
        if announced.isdecimal() and int(announced) > max_bytes:
            raise _failure(url, http_causes.of_size(max_bytes))
        with target.open("wb") as file:
            async for chunk in response.aiter_bytes():
                if file.tell() + len(chunk) > max_bytes:
                    raise _failure(url, http_causes.of_size(max_bytes))
                file.write(chunk)
    return response


def _is_text(media_type: str) -> bool:
    """Whether the media type is text.

    A charset proves nothing, as some servers send one for PDFs and images.
    """
    return media_type.startswith("text/") or media_type.endswith(("/json", "/xml", "+xml", "/javascript"))


def _recode(file: Path, charset: str, is_html: bool) -> None:
    import webencodings

    encoding = webencodings.lookup(charset)
    if encoding is None or encoding.name == "utf-8":
        return
    text, _ = webencodings.decode(file.read_bytes(), encoding)
    # A page's <meta> may still name the old charset, and only a BOM takes priority over it.
    file.write_bytes(text.encode("utf-8-sig" if is_html else "utf-8"))


def _failure(url: str, cause: str) -> IntentlyError:
    cause = edited(cause, without_credentials)
    return IntentlyError(tr("Could not fetch {url}: {cause}.", url=without_credentials(url), cause=cause))
