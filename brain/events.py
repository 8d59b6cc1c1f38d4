"""How an operation tells its caller about its progress, and about what the user should know."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from brain_components.cancelling import CANCELLATION
from brain_components.cancelling import Cancellation as Cancellation
from brain_components.cancelling import Cancelled as Cancelled
from brain_components.events import INDEX_IS_BEHIND, PARTS_READ, listening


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


def index_behind(is_behind: bool) -> AbstractContextManager[None]:
    """Within the block, components are told whether some notes are not in the index yet."""
    return listening(INDEX_IS_BEHIND, is_behind)


def cancelled_by(cancellation: Cancellation) -> AbstractContextManager[None]:
    """Within the block, a question raises `Cancelled` soon after another thread has called `cancellation.cancel`."""
    return listening(CANCELLATION, cancellation)


class AnswerListener:
    """Passes on an answer's pieces, and each of its notices once."""

    def __init__(self, on_text: Callable[[str], None] | None, on_notice: OnNotice) -> None:
        self._on_text = on_text
        self._on_notice = on_notice
        self.wants_text = on_text is not None
        self.notices: list[str] = []
        self.shown = ""

    def notice(self, text: str) -> None:
        if text not in self.notices:
            self.notices.append(text)
            self._on_notice(text)

    def text(self, piece: str) -> None:
        self.shown += piece
        if self._on_text:
            self._on_text(piece)

    def finish(self, answer: str) -> None:
        """Pass on the rest of the answer, or all of it if it does not begin with what was shown."""
        self.text(answer[len(self.shown) :] if answer.startswith(self.shown) else f"\n\n{answer}")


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
