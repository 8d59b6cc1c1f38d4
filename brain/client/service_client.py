"""Hands a search or a question to `brain serve`, whose models are loaded. Nothing here imports Haystack."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from brain import errors
from brain.client.discovery import ServiceDiscovery
from brain.client.wire import exchange, is_genuine
from brain.events import OnNotice, OnProgress, Progress
from brain.options import Filters
from brain.results import Answer, Citation, Hit
from brain.stopwatch import lap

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
        try:
            if not is_genuine(port, token, action):
                return
            for reply in exchange(port, f"POST /v1/{action}", _SILENCE_SECONDS[action], token, request):
                if "error" not in reply:
                    yield reply
                elif reply["error"]["type"] in errors.__all__:
                    raise getattr(errors, reply["error"]["type"])(reply["error"]["message"])
        except (OSError, ValueError, OverflowError):
            return
