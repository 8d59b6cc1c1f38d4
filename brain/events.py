"""How an operation tells its caller about its progress, and about what the user should know."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from brain_components.events import PARTS_READ, listening


@dataclass(frozen=True)
class Progress:
    #: What is being done, such as "Reading files".
    stage: str
    done: int
    #: None while it is not known. It may grow as more is discovered.
    total: int | None
    #: What is counted, in the plural.
    unit: str

    def __str__(self) -> str:
        return f"{self.stage}: {self.done:,}{'' if self.total is None else f' of {self.total:,}'} {self.unit}"


OnProgress = Callable[[Progress], None]
#: Receives what the user should know although nothing failed.
OnNotice = Callable[[str], None]


@contextmanager
def summary_progress(on_progress: OnProgress | None) -> Iterator[None]:
    """Within the block, the steps of a model's summary are reported."""

    def report(done: int, total: int) -> None:
        if on_progress:
            on_progress(Progress("Summarising", done, total, "parts"))

    with listening(PARTS_READ, report):
        yield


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
