"""Hands a search or a question to `brain serve`, whose models are loaded. Nothing here imports Haystack."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from brain import errors
from brain.filters import Filters
from brain.progress import OnNotice
from brain.rendezvous import Rendezvous, proof
from brain.results import Answer, Citation, Hit

_GREETING_SECONDS = 2
_SILENCE_SECONDS = {"search": 150, "ask": 900}


class Shortcut:
    """Each method returns None if no service of this version and these settings gave a whole answer."""

    def __init__(self, home: Path, notice: OnNotice) -> None:
        self._rendezvous = Rendezvous(home)
        self._notice = notice

    def search(self, query: str, filters: Filters, **options: Any) -> list[Hit] | None:
        for reply in self._replies("search", {"query": query, "filters": filters.to_dict(), **options}):
            for notice in reply["notices"]:
                self._notice(notice)
            return [Hit(**hit) for hit in reply["results"]]
        return None

    def ask(self, question: str, filters: Filters, on_text: Callable[[str], None], **options: Any) -> Answer | None:
        request = {"question": question, "filters": filters.to_dict(), "stream": True, **options}
        for event in self._replies("ask", request):
            if "notice" in event:
                self._notice(event["notice"])
            elif "text" in event:
                on_text(event["text"])
            else:
                event["citations"] = [Citation(**cited) for cited in event["citations"]]
                return Answer(**event)
        return None

    def _replies(self, action: str, request: dict[str, Any]) -> Iterator[dict[str, Any]]:
        if not (found := self._rendezvous.find()):
            return
        from http.client import HTTPConnection, HTTPException

        port, token = found
        challenge = os.urandom(16).hex()
        try:
            with closing(HTTPConnection("127.0.0.1", port, _GREETING_SECONDS)) as connection:
                # Another program may have the port by now, and must see neither the token nor the query.
                connection.request("GET", f"/v1/hello?challenge={challenge}&action={action}")
                greeting = json.loads(connection.getresponse().read(1000))
                if greeting != {"proof": proof(token, challenge, port, action)} or not connection.sock:
                    return
                connection.sock.settimeout(_SILENCE_SECONDS[action])
                headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
                connection.request("POST", f"/v1/{action}", json.dumps(request).encode(), headers)
                with connection.getresponse() as response:
                    for line in response:
                        reply = json.loads(line)
                        if "error" not in reply:
                            yield reply
                        elif reply["error"]["type"] in errors.__all__:
                            raise getattr(errors, reply["error"]["type"])(reply["error"]["message"])
        except (OSError, HTTPException, ValueError, OverflowError):
            return
