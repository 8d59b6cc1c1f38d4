"""Keeps other users, and web pages in the owner's browser, away from the API."""

import hmac

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from brain.service.replies import error_body, json_reply

OPEN_PATH = "/v1/hello"


class Guard:
    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app = app
        self._authorization = f"Bearer {token}".encode()
        self._hosts = {f"{name}:{port}" for name in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refused = self._refusal(scope) if scope["type"] != "lifespan" else None
        await (refused or self._app)(scope, receive, send)

    def _refusal(self, scope: Scope) -> Response | None:
        def refusal(status: int, kind: str, message: str) -> Response:
            return json_reply(error_body(scope["path"], status, kind, message), status)

        headers = Headers(scope=scope)
        # A page can point its own name at 127.0.0.1, but it cannot change what the browser says in these.
        if headers.get("host", "").lower() not in self._hosts:
            return refusal(403, "Forbidden", "The Host is not this machine. Use http://127.0.0.1 with the port.")
        if "origin" in headers and headers["origin"].lower() not in {f"http://{host}" for host in self._hosts}:
            return refusal(403, "Forbidden", "Web pages may not call this API. Call it from a program.")
        given = headers.get("authorization", "").encode("latin-1")
        if scope["path"] != OPEN_PATH and not hmac.compare_digest(given, self._authorization):
            return refusal(401, "Unauthorized", "Send 'Authorization: Bearer' and the token in serve.token.")
        return None
