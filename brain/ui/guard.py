"""Keeps other users and other web pages away from this one, and this one away from the network."""

import hmac
import os
import secrets
import sys
from contextlib import suppress
from pathlib import Path

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

#: It tells a script that the page is up, and nothing else.
HEALTH_PATH = "/_stcore/health"
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    # Back must show a note as it is now, and the browser's cache on disk must not outlive a purge.
    "Cache-Control": "no-store",
}
_LOCKED = (
    "This page is for its owner only.\n\nOpen the address that `brain ui` printed when it started. It ends in a "
    "token, which lets this browser in until the page is stopped."
)
_COOKIE_SECONDS = 365 * 24 * 3600
_SOCKETS = Path("/proc/net/tcp")


class Guard:
    """A token in the address is exchanged for a cookie, which every other request needs. Both end with the process."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._port = port
        self._hosts = [name if port == 80 else f"{name}:{port}" for name in ("127.0.0.1", "localhost")]
        self.token, self._session = secrets.token_urlsafe(32), secrets.token_urlsafe(32)
        #: For a browser's command line. On Linux every user can read that, so it works only from the owner's sockets.
        self.launch_token = secrets.token_urlsafe(32) if sys.platform == "linux" else self.token
        # A browser does not keep the cookies of different ports apart.
        self._cookie = f"brain-{port}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        own = self._own_reply(Request(scope)) if scope["type"] == "http" else None
        await (own or self._app)(scope, receive, send_with_policy)

    def _own_reply(self, request: Request) -> Response | None:
        if not self._is_from_here(request):
            return PlainTextResponse(f"This page answers only itself. Open http://{self._hosts[0]}", 403)
        if request.url.path == HEALTH_PATH:
            return PlainTextResponse("ok")
        has_cookie = _equal(request.cookies.get(self._cookie), self._session)
        if request.method == "GET" and (token := request.query_params.get("token")):
            is_launch = _equal(token, self.launch_token) and self._is_owners_socket(request)
            if has_cookie or is_launch or _equal(token, self.token):
                reply = RedirectResponse(str(request.url.remove_query_params("token")), 303)
                reply.set_cookie(self._cookie, self._session, _COOKIE_SECONDS, httponly=True, samesite="lax")
                return reply
        return None if has_cookie else PlainTextResponse(_LOCKED, 401)

    def _is_from_here(self, request: Request) -> bool:
        """Another site may link to the page. A page on another local port sends the cookie too, so it is no proof."""
        headers = request.headers
        host = headers.get("host", "").lower()
        is_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
        return (
            host in self._hosts
            and headers.get("origin", f"http://{host}").lower() == f"http://{host}"
            and (is_link or headers.get("sec-fetch-site", "none") in ("none", "same-origin"))
        )

    def _is_owners_socket(self, request: Request) -> bool:
        """Root counts, since it can read the notes anyway, and since it relays a Windows browser into WSL."""
        if sys.platform == "linux" and request.client:
            ends = [f"{request.client.port:04X}", f"{self._port:04X}"]
            with suppress(OSError):
                rows = (line.split() for line in _SOCKETS.read_text("ascii").splitlines()[1:])
                # A closed socket, in any state but 01, is listed as root's.
                owners = {int(row[7]) for row in rows if [row[1][-4:], row[2][-4:], row[3]] == [*ends, "01"]}
                return bool(owners) and owners <= {os.getuid(), 0}
        return False


def _equal(given: str | None, secret: str) -> bool:
    return hmac.compare_digest((given or "").encode(errors="replace"), secret.encode())
