"""The HTTP side of the stand-in: a server on loopback, with TLS if it is given a certificate."""

import json
import shutil
import ssl
import subprocess
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: dict[str, str]
    #: By lower-case name.
    headers: dict[str, str]
    body: dict[str, Any]


@dataclass(frozen=True)
class Reply:
    #: 0 drops the connection without a word.
    status: int
    #: An iterable of bytes is sent with no Content-Length.
    body: dict[str, Any] | bytes | Iterable[bytes] = b""
    headers: dict[str, str] = field(default_factory=dict)


def error(status: int, code: str, message: str = "It went wrong.", retry_after: object = None, **more: Any) -> Reply:
    body = {"object": "error", "status": status, "code": code, "message": message, "request_id": "r", **more}
    return Reply(status, body, {} if retry_after is None else {"Retry-After": str(retry_after)})


DROPPED = Reply(0)
BAD_GATEWAY = Reply(502, b"<html><h1>502 Bad Gateway</h1></html>", {"Content-Type": "text/html"})
NOT_FOUND = error(404, "object_not_found", "Could not find it. Make sure that it is shared with your connection.")


def make_certificate(folder: Path) -> Path | None:
    """A file with a key and a self-signed certificate for 127.0.0.1; None without openssl."""
    if not (openssl := shutil.which("openssl")):
        return None
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    options = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=stand-in -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([openssl, *options.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    certificate.write_bytes(certificate.read_bytes() + key.read_bytes())
    return certificate


class Server:
    def __init__(self, answer: Callable[[Request], Reply], certificate: Path | None = None) -> None:
        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def handle(self) -> None:
                # A client may hang up at any point, as it does on a file that is too large.
                with suppress(OSError):
                    super().handle()

            def do_GET(self) -> None:
                url, data = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
                headers = {name.lower(): value for name, value in self.headers.items()}
                query = dict(parse_qsl(url.query))
                _send(self, answer(Request(self.command, unquote(url.path), query, headers, json.loads(data or b"{}"))))

            do_POST = do_GET

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        self.url = f"http{'s' if certificate else ''}://127.0.0.1:{self._server.server_port}"
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()
        self._thread.join()


def _send(handler: BaseHTTPRequestHandler, reply: Reply) -> None:
    body = json.dumps(reply.body).encode() if isinstance(reply.body, dict) else reply.body
    handler.close_connection = not reply.status or not isinstance(body, bytes)
    if not reply.status:
        return
    handler.send_response_only(reply.status)
    length = {"Content-Length": str(len(body))} if isinstance(body, bytes) else {"Connection": "close"}
    for name, value in {"Content-Type": "application/json", **length, **reply.headers}.items():
        handler.send_header(name, value)
    handler.end_headers()
    for chunk in [body] if isinstance(body, bytes) else body:
        handler.wfile.write(chunk)
