from typing import NamedTuple

import pytest

from intently.analysis.errors import Declined
from intently.exec.ibci.child.stdlib.net_module import Net
from intently.exec.ibci.faults import Fault
from support.cluster import refusing_url
from support.web_site import WebSite


class Sent(NamedTuple):
    method: str
    body: bytes


def site_for_every_method():
    site = WebSite()
    site.sent = []

    class Handler(site.RequestHandlerClass):
        def answer(self):
            site.sent.append(Sent(self.command, self.rfile.read(int(self.headers.get("Content-Length", 0)))))
            super().do_GET()

        do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = answer

    site.RequestHandlerClass = Handler
    return site


@pytest.fixture
def site():
    with site_for_every_method() as made:
        yield made


@pytest.fixture
def asked():
    return []


@pytest.fixture
def net(asked):
    return Net(asked.append)


@pytest.mark.parametrize(
    ("name", "arguments", "sent", "media_type", "result"),
    [
        ("get", (), ("GET", b""), None, "[1]"),
        ("get_json", (), ("GET", b""), None, {"_list": [1]}),
        ("delete", (), ("DELETE", b""), None, "[1]"),
        ("post", ({"a": "é"},), ("POST", '{"a": "é"}'.encode()), "application/json", "[1]"),
        ("put", ({},), ("PUT", b"{}"), "application/json", "[1]"),
        ("post_json", ({},), ("POST", b"{}"), "application/json", {"_list": [1]}),
        (
            "post_form",
            ({"a": "x&y", "b": [1, 2], "c": None},),
            ("POST", b"a=x%26y&b=1&b=2"),
            "application/x-www-form-urlencoded",
            "[1]",
        ),
    ],
)
def test_request(net, site, name, arguments, sent, media_type, result):
    call = getattr(net, name)
    assert call(site.serve("/", b"[1]"), *arguments, {"X-Count": 5}) == result
    assert site.sent == [sent]
    assert (site.requests[0]["Content-Type"], site.requests[0]["X-Count"]) == (media_type, "5")
    with pytest.raises(Fault, match="503 Service Unavailable"):
        call(site.serve("/", b"", status=503), *arguments)


def test_head_and_status_do_not_raise_and_status_follows_no_redirect(net, site):
    assert net.head(site.serve("/gone", b"", {"X-Why": "old"}, 410))["X-Why"] == "old"
    assert net.get_status_code(site.serve("/", b"", {"Location": "/gone"}, 302)) == 302
    assert [sent.method for sent in site.sent] == ["HEAD", "GET"]


@pytest.mark.parametrize(
    ("body", "charset"),
    [
        ("é".encode(), ""),
        ("é".encode("utf-8-sig"), ""),
        (b"\xe9", "; charset=latin1"),
        ("é".encode(), "; charset=hex"),
    ],
)
def test_text_is_decoded(net, site, body, charset):
    assert net.get(site.serve("/", body, {"Content-Type": f"text/plain{charset}"})) == "é"


def test_default_headers_and_authorisation(net, site):
    url = site.serve("/", b"")
    net.set_default_headers({"X-Old": "1"})
    net.set_default_headers({"X-A": "default"})
    net.set_bearer_token("token")
    net.get(url)
    net.set_basic_auth("ann", "pass")
    net.get(url, {"x-a": "own"})
    net.clear_auth()
    net.get(url)
    assert [(seen["X-Old"], seen.get_all("X-A"), seen["Authorization"]) for seen in site.requests] == [
        (None, ["default"], "Bearer token"),
        (None, ["own"], "Basic YW5uOnBhc3M="),
        (None, ["default"], None),
    ]


@pytest.mark.parametrize("headers", [{"Content-Length": 1}, {"Transfer-Encoding": "gzip"}])
def test_a_wrong_framing_header_is_ignored(net, site, headers):
    net.post(site.serve("/", b""), {"a": 1}, headers)
    assert site.sent == [("POST", b'{"a": 1}')]


@pytest.mark.parametrize("headers", [{"X-Key": "hunter2\r\nX-Other: 1"}, {"X-Key: hunter2": ""}])
def test_a_bad_header_is_refused_without_being_quoted(net, site, headers):
    with pytest.raises(Fault, match="header") as raised:
        net.get(site.serve("/", b""), headers)
    assert "hunter2" not in str(raised.value)
    assert site.requests == []


def test_each_redirect_is_permitted_and_keys_stay_with_their_site(net, site, asked):
    with site_for_every_method() as other:
        last = other.serve("/", b"done")
        second = site.serve("/second", b"", {"Location": last}, 303)
        first = site.serve("/", b"", {"Location": "/second"}, 307)
        net.set_bearer_token("token")
        assert net.post(first, {}, {"X-Key": "key"}) == "done"
    assert asked == [f"send a POST to {first}", f"send a POST to {second}", f"fetch {last}"]
    assert site.sent + other.sent == [("POST", b"{}"), ("POST", b"{}"), ("GET", b"")]
    keys = [(seen["Authorization"], seen["X-Key"]) for seen in site.requests + other.requests]
    assert keys == [("Bearer token", "key"), ("Bearer token", "key"), (None, None)]


def test_nothing_is_sent_if_the_user_declines(site):
    def decline(_):
        raise Declined

    with pytest.raises(Declined):
        Net(decline).get(site.serve("/", b""))
    assert site.requests == []


def test_no_message_holds_a_password_or_query(net, site, asked):
    url = site.serve("/?key=hunter2", b"not JSON").replace("//", "//ann:hunter2@")
    with pytest.raises(Fault, match="is not JSON") as unparsed:
        net.get_json(url)
    with pytest.raises(Fault, match="404 Not Found") as missing:
        net.get(url + "x")
    assert "hunter2" not in f"{unparsed.value} {missing.value} {asked}"


@pytest.mark.parametrize("url", ["", "a.txt", "file:///a.txt", "http://", "http://127.0.0.1:x"])
def test_a_bad_url_is_refused_before_anything_is_sent(url):
    with pytest.raises(Fault, match="must start with http"):
        Net(pytest.fail).get(url)


def test_a_refused_connection(net):
    with refusing_url() as url, pytest.raises(Fault, match="Check the URL and the network"):
        net.get(url)


def test_a_loop_of_redirects(net, site):
    with pytest.raises(Fault, match="redirects more than 20 times"):
        net.get(site.serve("/", b"", {"Location": "/"}, 302))


def test_the_timeout_has_a_floor(net, site):
    net.set_timeout(0)
    with pytest.raises(Fault, match=r"nothing came for 0\.1 s"):
        net.get(site.serve("/", b"part", hang=True))


def test_the_download_limit(net, site, monkeypatch):
    monkeypatch.setenv("INTENTLY_MAX_DOWNLOAD_MB", "1")
    with pytest.raises(Fault, match="larger than 1 MB"):
        net.get(site.serve("/", b"x" * 1_000_001))
