import gzip
import socket
import zlib

import httpx
import pytest

from brain.errors import NotFoundError, UnreadableError, UsageError
from brain.notes import download
from brain.notes.addresses import is_local_ip, typed_address

PUBLIC_IP = "93.184.216.34"


def fetch(address):
    return download.download(typed_address(address))


@pytest.fixture
def proxy(site, monkeypatch):
    """The site stands for the web, as its proxy. No name is really looked up, and only loopback is connected to."""
    look_up = socket.getaddrinfo

    def scripted(host, port, *rest, **more):
        if host in ("127.0.0.1", "inside.test") or (host == "two-faced.test" and port):
            return look_up("127.0.0.1", port, *rest, **more)
        if host in ("news.test", "two-faced.test") and not port:
            return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (PUBLIC_IP, 0))]
        raise socket.gaierror("unknown name")

    monkeypatch.setattr(socket, "getaddrinfo", scripted)
    monkeypatch.setenv("HTTP_PROXY", site.url)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1,two-faced.test")
    return site


@pytest.mark.parametrize(
    "address",
    [
        "",
        "van tyres",
        "a.test/page",
        "file:///notes.md",
        "ftp://me:hunter2@a.test",
        "http://",
        "http://a b",
        "http://[1",
    ],
)
def test_what_is_no_web_address_is_refused_unquoted(address):
    with pytest.raises(UsageError, match="not a web address") as raised:
        typed_address(address)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    ("status", "error", "remedy"),
    [(404, NotFoundError, "Check the address"), (403, UnreadableError, "browser"), (503, UnreadableError, "later")],
)
def test_a_refusal_has_its_status_and_a_remedy(site, status, error, remedy):
    with pytest.raises(error, match=f"answered {status}.*{remedy}"):
        fetch(site.serve("/", "Sorry", status=status))


def test_no_connection(site, dead_address):
    with pytest.raises(UnreadableError, match=r"Cannot connect to 127\.0\.0\.1.*your connection"):
        fetch(dead_address)


def test_a_reply_that_is_cut_short_is_no_page(site):
    with pytest.raises(UnreadableError, match="cut short"):
        fetch(site.serve_raw("/", b"HTTP/1.0 200 OK\r\nContent-Length: 99\r\n\r\n<p>Half"))
    with pytest.raises(UnreadableError, match="compressed"):
        fetch(site.serve("/", gzip.compress(b"<p>Half")[:-9], Content_Encoding="gzip"))


@pytest.mark.parametrize(("packing", "pack"), [(None, bytes), ("gzip", gzip.compress), ("deflate", zlib.compress)])
def test_the_size_limit_holds_after_unpacking(site, packing, pack):
    assert fetch(site.serve("/", pack(b"Hello"), Content_Encoding=packing)).data == b"Hello"
    with pytest.raises(UnreadableError, match="too large: over 10 MB"):
        fetch(site.serve("/", pack(b" " * 10_000_001), Content_Encoding=packing))


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nX-Slow: ", b"HTTP/1.0 200 OK\r\n\r\n"], ids=["head", "body"])
def test_a_server_that_drips_is_given_up(site, monkeypatch, start):
    monkeypatch.setattr(download, "MAX_SECONDS", 0.4)
    with pytest.raises(UnreadableError, match="too slow"):
        fetch(site.serve_raw("/", start, drips=200))


def test_redirects_are_followed_without_cookies_but_not_for_ever(site):
    site.serve("/new", "Moved here")
    assert fetch(site.redirect("/old", "new", Set_Cookie="visitor=1")).url == f"{site.url}/new"
    assert "Cookie" not in site.requests[1][1]
    with pytest.raises(UnreadableError, match="redirects more than 5 times"):
        fetch(site.redirect("/loop", "/loop"))
    assert site.paths.count("/loop") == 6


@pytest.mark.parametrize("target", ["file:///notes.md", "ftp://127.0.0.1/a", "javascript:go()", "data:text/html,Hi"])
def test_a_redirect_to_another_scheme_is_refused(site, target):
    with pytest.raises(UnreadableError, match="no http or https address"):
        fetch(site.redirect("/", target))


def test_a_redirect_out_of_https_is_refused(site, monkeypatch):
    transport = httpx.MockTransport(lambda _: httpx.Response(302, headers={"Location": site.url}))
    monkeypatch.setattr(download, "http_client", lambda **options: httpx.Client(transport=transport, **options))
    with pytest.raises(UnreadableError, match="not encrypted"):
        fetch("https://127.0.0.1/")
    assert site.paths == []


def test_a_proxy_is_used_also_for_names_that_only_it_knows(proxy):
    proxy.serve("http://unknown.test/story", "Through the proxy")
    assert fetch(proxy.redirect("http://news.test/", "http://unknown.test/story")).data == b"Through the proxy"


@pytest.mark.parametrize("host", ["127.0.0.1", "inside.test", "two-faced.test", "printer"])
@pytest.mark.parametrize("start", ["http://news.test/", "http://unknown.test/"])
def test_a_public_address_cannot_lead_to_a_private_one(proxy, start, host):
    target = proxy.serve("/admin", "Private").replace("127.0.0.1", host)
    with pytest.raises(UnreadableError, match="from a public address to a private one"):
        fetch(proxy.redirect(start, target))
    assert proxy.paths == [start]


def test_which_ip_addresses_are_local():
    assert all(map(is_local_ip, ["10.1.2.3", "192.168.1.1", "169.254.1.1", "100.64.0.1", "::1", "::ffff:127.0.0.1"]))
    assert not is_local_ip(PUBLIC_IP)


def test_a_password_goes_to_its_own_host_alone(proxy):
    proxy.redirect("http://news.test/", "http://unknown.test/gone")
    with pytest.raises(NotFoundError) as raised:
        fetch("http://me:hunter2@news.test/")
    assert ["Authorization" in headers for _, headers in proxy.requests] == [True, False]
    assert "hunter2" not in str(raised.value)
