"""Keeps other web pages away from this one, and this one away from the network."""

import base64
import hashlib
import re
from importlib.resources import files

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send


class Guard:
    """Streamlit's own check admits any port of this machine, and looks up its public address to judge the rest."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._hosts = [name if port == 80 else f"{name}:{port}" for name in ("127.0.0.1", "localhost")]
        policy = (
            "default-src 'self'",
            f"script-src 'self' 'wasm-unsafe-eval' {_inline_scripts()}",
            "style-src 'self' 'unsafe-inline'",
            "img-src 'self' data: blob:",
            "font-src 'self' data:",
            "worker-src 'self' blob:",
            f"connect-src 'self' {' '.join(f'ws://{host}' for host in self._hosts)}",
            *(f"{name} 'none'" for name in ("object-src", "frame-ancestors", "form-action")),
        )
        self._headers = {
            "Content-Security-Policy": "; ".join(policy),
            "Cross-Origin-Opener-Policy": "same-origin",
            "Cross-Origin-Resource-Policy": "same-origin",
            "Referrer-Policy": "same-origin",
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(self._headers)
            await send(message)

        if scope["type"] == "lifespan" or self._is_own(Headers(scope=scope)):
            await self._app(scope, receive, send_with_policy)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            refusal = PlainTextResponse(f"This page answers only itself. Open http://{self._hosts[0]}", 403)
            await refusal(scope, receive, send)

    def _is_own(self, headers: Headers) -> bool:
        host = headers.get("host", "").lower()
        return host in self._hosts and headers.get("origin", f"http://{host}").lower() == f"http://{host}"


def _inline_scripts() -> str:
    """The hashes of the scripts in Streamlit's own page, which are the only inline ones that may run."""
    scripts = re.findall(
        r"(?s)<script>(.*?)</script>", files("streamlit").joinpath("static/index.html").read_text("utf-8")
    )
    return " ".join(f"'sha256-{base64.b64encode(hashlib.sha256(one.encode()).digest()).decode()}'" for one in scripts)
