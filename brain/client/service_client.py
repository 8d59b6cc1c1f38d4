"""Hands a search or a question to `brain serve`, whose models are loaded. Nothing here imports Haystack."""

import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from brain import errors
from brain.client.discovery import ServiceDiscovery, proof
from brain.events import OnNotice, OnProgress, Progress
from brain.options import Filters
from brain.results import Answer, Citation, Hit
from brain.stopwatch import lap
from brain_components.stoppable import stoppable, stoppable_items

_GREETING_SECONDS = 2
_SILENCE_SECONDS = {"search": 150, "ask": 900}


class ServiceClient:
    """Each method returns None if no service of this version and these settings gave a whole answer."""

    def __init__(self, home: Path, notice: OnNotice) -> None:
        self._discovery = ServiceDiscovery(home)
        self._notice = notice

    def search(self, query: str, filters: Filters, **options: Any) -> list[Hit] | None:
        with lap("waiting for brain serve"):
            replies = list(self._replies("search", {"query": query, "filters": filters.to_dict(), **options}))
        for reply in replies:
            for notice in reply["notices"]:
                self._notice(notice)
            return [Hit(**hit) for hit in reply["results"]]
        return None

    def ask(
        self,
        question: str,
        filters: Filters,
        on_text: Callable[[str], None],
        on_progress: OnProgress | None = None,
        **options: Any,
    ) -> Answer | None:
        request = {"question": question, "filters": filters.to_dict(), "stream": True, "progress": True, **options}
        with lap("waiting for brain serve"):
            for event in self._replies("ask", request):
                if "notice" in event:
                    self._notice(event["notice"])
                elif "text" in event:
                    on_text(event["text"])
                elif "progress" in event:
                    if on_progress:
                        on_progress(Progress(**event["progress"]))
                else:
                    event["citations"] = [Citation(**cited) for cited in event["citations"]]
                    return Answer(**event)
        return None

    def _replies(self, action: str, request: dict[str, Any]) -> Iterator[dict[str, Any]]:
        if not (found := self._discovery.find()):
            return
        port, token = found
        challenge = os.urandom(16).hex()
        try:
            # Another program may have the port by now, and must see neither the token nor the query.
            hello = f"GET /v1/hello?challenge={challenge}&action={action}"
            if list(_exchange(port, hello, _GREETING_SECONDS)) != [{"proof": proof(token, challenge, port, action)}]:
                return
            for reply in _exchange(port, f"POST /v1/{action}", _SILENCE_SECONDS[action], token, request):
                if "error" not in reply:
                    yield reply
                elif reply["error"]["type"] in errors.__all__:
                    raise getattr(errors, reply["error"]["type"])(reply["error"]["message"])
        except (OSError, ValueError, OverflowError):
            return


def _exchange(port: int, start: str, timeout: float, token: str = "", request: object = None) -> Iterator[Any]:
    """Each line of JSON in the reply. In HTTP/1.0 that is all there is to read, and `http.client` is slow to import."""
    import socket

    body = json.dumps(request).encode() if request else b""
    headers = {"Host": f"127.0.0.1:{port}", "Content-Length": len(body), "Authorization": f"Bearer {token or 'none'}"}
    head = "".join([f"{start} HTTP/1.0\r\n", *(f"{name}: {value}\r\n" for name, value in headers.items()), "\r\n"])
    with socket.socket() as connection:
        connection.settimeout(_GREETING_SECONDS)
        connection.connect(("127.0.0.1", port))
        connection.settimeout(timeout)
        connection.sendall(head.encode() + body)
        with connection.makefile("rb") as reply:
            try:
                while stoppable(lambda: reply.readline(10_000)).strip():
                    pass
                yield from map(json.loads, stoppable_items(reply) if token else [reply.readline(1000)])
            except KeyboardInterrupt:
                # Closing would wait for a read that was left behind.
                connection.shutdown(socket.SHUT_RDWR)
                raise
