"""A web site whose replies a test sets. It also serves as a proxy, which is asked for whole addresses."""

import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler

from tests.scripted_server import ScriptedServer


class ScriptedSite(ScriptedServer):
    def __init__(self):
        super().__init__(_Handler)
        self.replies = {}
        #: The path and the headers of each request.
        self.requests = []

    @property
    def paths(self):
        return [path for path, _ in self.requests]

    def serve(self, path, body=b"", type="text/html", status=200, **headers):
        """Returns the address."""
        body = body.encode() if isinstance(body, str) else body
        headers = {"Content-Length": len(body), "Content-Type": type, **headers}
        lines = "".join(
            f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items() if value is not None
        )
        return self.serve_raw(path, f"HTTP/1.0 {status} X\r\n{lines}\r\n".encode() + body)

    def redirect(self, path, target, **headers):
        return self.serve(path, status=302, Location=target, **headers)

    def serve_raw(self, path, reply, drips=0):
        """After `reply` come `drips` more bytes, twenty in a second."""
        self.replies[path] = reply, drips
        return self.url + path if path.startswith("/") else path


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server.script
        site.requests.append((self.path, self.headers))
        reply, drips = site.replies.get(self.path.partition("?")[0], (b"HTTP/1.0 404 X\r\n\r\n", 0))
        with suppress(OSError):
            self.wfile.write(reply)
            for _ in range(drips):
                time.sleep(0.05)
                self.wfile.write(b"a")
