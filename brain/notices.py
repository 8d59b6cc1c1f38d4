"""Lets callers that share one `Brain` each hear only the notices of their own work."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from brain.progress import OnNotice


class Notices:
    """Give it to a `Brain` as `on_notice`. What comes while nobody collects goes to `otherwise`."""

    def __init__(self, otherwise: OnNotice) -> None:
        self._otherwise = otherwise
        self._collected: ContextVar[list[str] | None] = ContextVar("notices", default=None)

    def __call__(self, text: str) -> None:
        if (collected := self._collected.get()) is None:
            self._otherwise(text)
        elif text not in collected:
            collected.append(text)

    @contextmanager
    def collect(self, into: list[str] | None = None) -> Iterator[list[str]]:
        collected = [] if into is None else into
        token = self._collected.set(collected)
        try:
            yield collected
        finally:
            self._collected.reset(token)
