"""Fetches one web address, within limits of size, time and redirects."""

import gzip
import io
import threading
import time
import zlib
from concurrent.futures import Future, wait
from dataclasses import dataclass
from typing import Any

import httpx

from brain.errors import BrainError, NotFoundError, UnreadableError
from brain.notes.addresses import is_local_ip, localities, shown, web_address
from brain.version import __version__
from brain_components.https import http_client

MAX_MEGABYTES = 10
MAX_SECONDS = 30.0
MAX_REDIRECTS = 5
FROM_A_BROWSER = "Save the page from a browser, and `brain index` the file."

HTML_TYPES = ("text/html", "application/xhtml+xml")
TEXT_TYPES = ("text/plain", "text/markdown", "text/x-markdown")
# These say nothing, so the bytes decide.
_UNKNOWN_TYPES = ("", "application/octet-stream")
_HEADERS = {
    "User-Agent": f"Mozilla/5.0 (compatible; local-second-brain/{__version__})",
    "Accept": "text/html, application/xhtml+xml, text/markdown;q=0.9, text/plain;q=0.8, */*;q=0.1",
    "Accept-Encoding": "gzip",
}
_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Page:
    #: Where the redirects ended.
    url: httpx.URL
    data: bytes
    media_type: str
    charset: str | None


def download(url: httpx.URL) -> Page:
    """httpx limits only the wait for each byte, so the work is done in a thread that is left behind when time is up."""
    deadline = time.monotonic() + MAX_SECONDS
    outcome: Future[Page] = Future()
    with http_client(headers=_HEADERS, timeout=MAX_SECONDS) as client:

        def work() -> None:
            try:
                outcome.set_result(_Download(client, url, deadline).run())
            except BaseException as error:
                outcome.set_exception(error)

        threading.Thread(target=work, daemon=True).start()
        # On Windows, Ctrl-C does not interrupt one long wait.
        while not wait([outcome], _POLL_SECONDS).done:
            if time.monotonic() > deadline:
                raise _too_slow(url)
    return outcome.result()


def not_a_page(url: httpx.URL, kind: str) -> UnreadableError:
    return UnreadableError(f"{url} is {kind}, not a web page. Download it, and `brain index` the file.")


class _Download:
    def __init__(self, client: httpx.Client, typed: httpx.URL, deadline: float) -> None:
        self._client = client
        self._typed = typed
        self._deadline = deadline
        self._url = shown(typed)
        self._was_public = False
        self._is_direct = False
        self._peer_is_local: bool | None = None

    def run(self) -> Page:
        try:
            for _ in range(MAX_REDIRECTS + 1):
                if page := self._request():
                    return page
        except httpx.TimeoutException:
            raise _too_slow(self._url) from None
        except (httpx.InvalidURL, ValueError):
            raise self._not_to_the_web() from None
        except httpx.HTTPError as error:
            raise self._unreachable(error) from error
        raise UnreadableError(f"{shown(self._typed)} redirects more than {MAX_REDIRECTS} times. {FROM_A_BROWSER}")

    def _request(self) -> Page | None:
        """None after a redirect."""
        if time.monotonic() > self._deadline:
            raise _too_slow(self._url)
        self._client.cookies.clear()
        self._peer_is_local = None
        # A connection of its own for each request, so that each is checked.
        headers, trace = {"Connection": "close"}, {"trace": self._check_connection}
        with self._client.stream("GET", self._url, auth=self._login(), headers=headers, extensions=trace) as response:
            if response.has_redirect_location:
                self._follow(response.headers["Location"])
                return None
            if not response.is_success:
                raise self._refused(response.status_code)
            media_type = response.headers.get("Content-Type", "").partition(";")[0].partition(",")[0].strip().lower()
            if media_type not in (*HTML_TYPES, *TEXT_TYPES, *_UNKNOWN_TYPES):
                kind = "a PDF" if media_type == "application/pdf" else f"a file of type {media_type[:80]!r}"
                raise not_a_page(self._url, kind)
            return Page(self._url, self._body(response), media_type, response.charset_encoding)

    def _login(self) -> tuple[str, str] | None:
        """A name and a password in the typed address go to that host alone."""
        typed = self._typed
        is_same_host = (self._url.host, self._url.port) == (typed.host, typed.port)
        return (typed.username, typed.password) if typed.userinfo and is_same_host else None

    def _follow(self, location: str) -> None:
        if not (target := web_address(str(self._url.join(location)))):
            raise self._not_to_the_web()
        target = shown(target)
        if (self._url.scheme, target.scheme) == ("https", "http"):
            raise UnreadableError(
                f"{self._url} redirects to {target}, which is not encrypted. Clip that if you want it."
            )
        if not self._was_public:
            self._was_public = (
                False in localities(self._url) if self._peer_is_local is None else not self._peer_is_local
            )
        self._url = target
        if self._was_public and True in localities(target):
            raise self._to_local()

    def _check_connection(self, event: str, details: dict[str, Any]) -> None:
        """A name may resolve differently the second time, so the peer is checked too, before anything is sent."""
        if event == "connection.connect_tcp.started":
            port = self._url.port or (443 if self._url.scheme == "https" else 80)
            self._is_direct = (details["host"], details["port"]) == (self._url.raw_host.decode(), port)
        elif event == "connection.connect_tcp.complete" and self._is_direct:
            stream = details["return_value"]
            try:
                self._peer_is_local = is_local_ip(stream.get_extra_info("server_addr")[0])
            except OSError as error:
                stream.close()
                raise httpx.ConnectError(str(error)) from error
            if self._was_public and self._peer_is_local:
                stream.close()
                raise self._to_local()

    def _body(self, response: httpx.Response) -> bytes:
        """httpx would unpack each piece whole, however large it grows."""
        limit = MAX_MEGABYTES * 1_000_000
        received = bytearray()
        for piece in response.iter_raw():
            received += piece
            if time.monotonic() > self._deadline:
                raise _too_slow(self._url)
            if len(received) > limit:
                break
        data, packing = bytes(received), response.headers.get("Content-Encoding", "").strip().lower()
        if len(data) <= limit and packing not in ("", "identity", "none", "utf-8"):
            try:
                data = _unpacked(data, packing, limit + 1)
            except (OSError, EOFError, zlib.error):
                raise UnreadableError(
                    f"{self._url} came compressed ({packing[:40]!r}) in a way that cannot be read. {FROM_A_BROWSER}"
                ) from None
        if len(data) > limit:
            raise UnreadableError(f"{self._url} is too large: over {MAX_MEGABYTES} MB. {FROM_A_BROWSER}")
        return data

    def _refused(self, status: int) -> BrainError:
        answered = f"{self._url} answered {status} {httpx.codes.get_reason_phrase(status)}".strip()
        if status in (404, 410):
            return NotFoundError(f"{answered}. Check the address.")
        if status == 407:
            return UnreadableError(f"{answered}. Put your name and password in HTTP_PROXY and HTTPS_PROXY.")
        if status in (401, 402, 403):
            return UnreadableError(f"{answered}: it wants a login, or admits only browsers. {FROM_A_BROWSER}")
        if status in (408, 429) or status >= 500:
            return UnreadableError(f"{answered}. Try again later.")
        return UnreadableError(f"{answered}. Check the address in a browser.")

    def _unreachable(self, error: httpx.HTTPError) -> UnreadableError:
        host, cause = self._url.netloc.decode(), " ".join(str(error).split())[:200].rstrip(".")
        if "certificate" in cause.lower():
            return UnreadableError(
                f"The certificate of {host} is not trusted ({cause}). If your company issued it, add the company's "
                "own to the system's certificates, or name its file in SSL_CERT_FILE."
            )
        if isinstance(error, httpx.ConnectError | httpx.ProxyError):
            return UnreadableError(
                f"Cannot connect to {host} ({cause}). Check the address, your connection, and any proxy in HTTPS_PROXY "
                "or HTTP_PROXY."
            )
        # The library's message may quote the server's headers, with cookies in them.
        return UnreadableError(f"The reply from {host} was cut short or malformed. Try again later.")

    def _not_to_the_web(self) -> UnreadableError:
        return UnreadableError(f"{self._url} redirects to something that is no http or https address. Check it.")

    def _to_local(self) -> UnreadableError:
        return UnreadableError(
            f"{shown(self._typed)} redirects from a public address to a private one, {self._url}, which was not "
            "fetched. If you trust it, clip that address."
        )


def _unpacked(data: bytes, packing: str, most: int) -> bytes:
    if packing != "deflate":
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            return file.read(most)
    unpacker = zlib.decompressobj()
    if len(unpacked := unpacker.decompress(data, most)) < most and not unpacker.eof:
        raise EOFError
    return unpacked


def _too_slow(url: httpx.URL) -> UnreadableError:
    return UnreadableError(f"{shown(url)} is too slow: it did not arrive within {MAX_SECONDS:g} s. Try again later.")
