"""Finds the service and exchanges JSON with it.

A served search takes about as long as importing this, so it does without `pathlib`, `typing` and `http.client`.
"""

from __future__ import annotations

import hmac
import json
import os
import socket

from brain.version import __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

ADDRESS_FILE, TOKEN_FILE = "serve.json", "serve.token"
GREETING_SECONDS = 2

#: A service with other values of these would answer from another store or another model.
DECISIVE: dict[str, tuple[str, ...]] = {"search": ("QDRANT_URL", "PG_CONN_STR", "BRAIN_TRACE_URL", "BRAIN_TRACE_TEXT")}
DECISIVE["ask"] = (
    *DECISIVE["search"],
    "OLLAMA_HOST",
    "OLLAMA_MODEL",
    "OPENAI_BASE_URL",
    "OPENAI_MODEL",
    "BRAIN_MEMORY",
)


def installed_build() -> str:
    """Changes with every installation, since two checkouts can carry one version number."""
    return f"{__version__}+{os.stat(os.path.join(os.path.dirname(os.path.dirname(__file__)), 'api.py')).st_mtime_ns}"


BUILD = installed_build()


def announced(home: str) -> tuple[dict[str, Any], str] | None:
    """What a service of any version has written of itself, and the token. It may be gone by now."""
    try:
        with open(os.path.join(home, ADDRESS_FILE), "rb") as file:
            address = json.loads(file.read())
        with open(os.path.join(home, TOKEN_FILE), "rb") as file:
            token = file.read().decode("ascii").strip()
        # A copy of the home has these files too.
        return (address | {"port": int(address["port"])}, token) if address.get("home", home) == home else None
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None


def proof(
    token: str,
    challenge: str,
    port: int,
    action: str,
    setting: Callable[[str], str | None] = os.environ.get,
    build: str = BUILD,
) -> str:
    """Shows that its maker has the token, this build and the same settings, and gives none of them away."""
    message = json.dumps([challenge, port, build, [setting(name) or "" for name in DECISIVE.get(action, ())]])
    return hmac.new(token.encode(), message.encode(), "sha256").hexdigest()


def is_genuine(port: int, token: str, action: str, build: str = BUILD) -> bool:
    """Another program may have the port by now, and must see neither the token nor a query."""
    challenge = os.urandom(16).hex()
    given = ",".join(name for name in DECISIVE.get(action, ()) if os.environ.get(name))
    hello = f"GET /v1/hello?challenge={challenge}&action={action}&given={given}"
    return [*exchange(port, hello, GREETING_SECONDS)] == [{"proof": proof(token, challenge, port, action, build=build)}]


def exchange(port: int, start: str, timeout: float, token: str = "", request: object = None) -> Iterator[Any]:
    """Each line of JSON in the reply. In HTTP/1.0 that is all there is to read."""
    body = json.dumps(request).encode() if request else b""
    headers = {"Host": f"127.0.0.1:{port}", "Content-Length": len(body), "Authorization": f"Bearer {token or 'none'}"}
    head = "".join([f"{start} HTTP/1.0\r\n", *(f"{name}: {value}\r\n" for name, value in headers.items()), "\r\n"])
    with socket.socket() as connection:
        connection.settimeout(GREETING_SECONDS)
        # As bytes, the address needs no IDNA codec.
        connection.connect((b"127.0.0.1", port))
        connection.settimeout(timeout)
        connection.sendall(head.encode() + body)
        with connection.makefile("rb") as reply:
            try:
                while _waiting(reply.readline, 10_000).strip():
                    pass
                if not token:
                    yield json.loads(reply.readline(1000))
                while token and (line := _waiting(reply.readline, -1)):
                    yield json.loads(line)
            except KeyboardInterrupt:
                # Closing would wait for a read that was left behind.
                connection.shutdown(socket.SHUT_RDWR)
                raise


def _waiting(read: Callable[[int], bytes], limit: int) -> bytes:
    if os.name != "nt":
        return read(limit)
    from brain_components.stoppable import stoppable

    return stoppable(lambda: read(limit))
