import asyncio
import gzip
import hashlib
import socket
from base64 import b64encode

import pytest

from intently.analysis.errors import IntentlyError
from intently.exec.readers import web
from intently.exec.readers.documents import read_text
from intently.exec.readers.folders import downloads_folder
from intently.exec.readers.web import download
from support.web_site import WebSite

LIMIT = 10**6


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def site():
    with WebSite() as site:
        yield site


async def refusal(url):
    with pytest.raises(IntentlyError) as raised:
        await download(url, LIMIT)
    assert list(downloads_folder().iterdir()) == []
    return str(raised.value)


@pytest.mark.parametrize(
    ("content_type", "extension"),
    [
        ("Text/HTML; charset=utf-8", "html"),
        ("application/pdf; charset=ISO-8859-1", "pdf"),
        ("text/plain; charset=nonsense", "txt"),
        ("image/webp", "webp"),
        ("made/up", "tmp"),
        ("", "tmp"),
    ],
)
async def test_the_file_is_named_by_url_and_content_type(site, content_type, extension):
    url = site.serve("/a", b"\xff\r\n", {"Content-Type": content_type})
    path = await download(url, LIMIT)
    assert path == downloads_folder() / f"vibe-{hashlib.md5(url.encode()).hexdigest()}.{extension}"
    assert path.read_bytes() == b"\xff\r\n"
    assert list(path.parent.iterdir()) == [path]
    assert path.parent.stat().st_mode & 0o077 == 0


async def test_redirects_are_followed_as_a_browser(site):
    site.serve("/new", b"here")
    path = await download(site.serve("/old", b"", {"Location": "/new"}, status=302), LIMIT)
    assert path.read_bytes() == b"here"
    assert site.requests[-1]["User-Agent"].startswith("Mozilla/5.0")


async def test_a_redirect_loop(site):
    assert "redirects" in await refusal(site.serve("/loop", b"", {"Location": "/loop"}, status=302))


@pytest.mark.parametrize(
    ("content_type", "body", "text"),
    [
        ("text/plain; charset=gb2312", "朱镕基\r\n".encode("gbk"), "朱镕基\r\n"),
        ("text/plain; charset=iso-8859-1", "“café”".encode("cp1252"), "“café”"),
        ("application/json; charset=utf-16", '"я"'.encode("utf-16"), '"я"'),
        ("text/html; charset=koi8-r", '<meta charset="koi8-r"><p>Привет'.encode("koi8-r"), "Привет"),
        ("text/html", '<meta charset="shift_jis"><p>日本語'.encode("shift_jis"), "日本語"),
    ],
)
async def test_text_reads_a_download_in_any_declared_charset(site, content_type, body, text):
    assert (
        read_text(await download(site.serve("/a", body, {"Content-Type": content_type}), LIMIT), print)
        == text
    )


@pytest.mark.parametrize(
    ("status", "words"), [(404, "404 Not Found. Check the URL"), (503, "Try again later")]
)
async def test_an_error_page_is_not_data(site, status, words):
    assert words in await refusal(site.serve("/a", b"sorry", status=status))


async def test_a_failed_download_keeps_the_earlier_file(site):
    path = await download(site.serve("/a", b"whole"), LIMIT)
    with pytest.raises(IntentlyError, match="Could not fetch"):
        await download(site.serve("/a", b"ha", {"Content-Length": "5"}), LIMIT)
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"whole"]


async def test_the_limit_itself_is_allowed(site):
    assert (await download(site.serve("/a", bytes(LIMIT)), LIMIT)).stat().st_size == LIMIT


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (b"", {"Content-Length": str(LIMIT + 1)}),
        (bytes(LIMIT + 1), {}),
        (gzip.compress(bytes(LIMIT + 1)), {"Content-Encoding": "gzip"}),
    ],
    ids=["announced", "streamed", "compressed"],
)
async def test_too_large_is_refused_without_waiting_for_the_end(site, body, headers):
    message = await refusal(site.serve("/a", body, headers, hang=True))
    assert "larger than 1 MB. Raise INTENTLY_MAX_DOWNLOAD_MB" in message


async def test_credentials_are_sent_but_never_shown(site):
    url = site.serve("/a?token=hush", b"", status=403).replace("://", "://ann:hush@")
    message = await refusal(url)
    assert site.requests[0]["Authorization"] == f"Basic {b64encode(b'ann:hush').decode()}"
    assert "403" in message
    assert "hush" not in message


@pytest.mark.parametrize("url", ["http://", "http://ann:hush/hush@127.0.0.1/", "http://127.0.0.1:99999/"])
async def test_an_invalid_url(url):
    message = await refusal(url)
    assert "not valid" in message
    assert "hush" not in message


async def test_a_server_that_is_down():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert "Check the URL and the network" in await refusal(f"http://127.0.0.1:{deaf.getsockname()[1]}/")


async def test_a_server_that_never_finishes(site, monkeypatch):
    monkeypatch.setattr(web, "TIMEOUT_SECONDS", 0.2)
    assert "took more than 0.2 s" in await refusal(site.serve("/a", b"start", hang=True))


async def test_cancelling_hangs_up_and_leaves_no_file(site):
    task = asyncio.create_task(download(site.serve("/a", b"start", hang=True), LIMIT))
    assert await asyncio.to_thread(site.hanging.wait, 30)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert await asyncio.to_thread(site.hung_up.wait, 30)
    assert list(downloads_folder().iterdir()) == []


async def test_a_cache_that_cannot_be_written(site, tmp_path):
    downloads_folder().parent.parent.mkdir(parents=True)
    downloads_folder().parent.touch()
    with pytest.raises(IntentlyError, match="Could not write to"):
        await download(site.serve("/a", b""), LIMIT)
