"""What all tabs share: the one brain, and the work that outlasts a run of the page.

Streamlit stops a run at any click and starts it again from the top. So nothing that acts is done in a run: a callback,
which is called once, starts a job in a thread, and the runs only look at it.
"""

import logging
import threading
import time
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from brain import Brain, BrainError, Check, IndexReport, Progress
from brain.errors import explained
from brain.events import Notices

Outcome = TypeVar("Outcome")

# A sync that finds nothing new is over before the second click of a double click.
_DOUBLE_CLICK_SECONDS = 1.0
_MODEL_CHECK_SECONDS = 15


class Job(Generic[Outcome]):
    def __init__(self, title: str, work: Callable[["Job[Outcome]"], Outcome], notices: Notices) -> None:
        self.title = title
        self.started = time.monotonic()
        #: The answer so far.
        self.text = ""
        self.progress: Progress | None = None
        self.notices: list[str] = []
        self.outcome: Outcome | None = None
        self.error: str | None = None
        self._thread = threading.Thread(target=self._run, args=(work, notices), daemon=True)
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def write(self, piece: str) -> None:
        self.text += piece

    def advance(self, progress: Progress) -> None:
        self.progress = progress

    def _run(self, work: Callable[["Job[Outcome]"], Outcome], notices: Notices) -> None:
        with notices.collect(self.notices):
            try:
                self.outcome = work(self)
            except Exception as error:
                if not isinstance(error, BrainError):
                    logging.getLogger(__name__).warning("%s failed", self.title, exc_info=True)
                self.error = explained(error)


#: Its outcome is a report, or a sentence on what was done.
Sync = Job[IndexReport | str]


class Host:
    def __init__(self, brain: Brain, notices: Notices) -> None:
        self.brain = brain
        self.notices = notices
        #: The latest change to the sources, by any tab.
        self.sync: Sync | None = None
        self._jobs: list[Job[Any]] = []
        self._lock = threading.RLock()
        #: What was last found out about the language model.
        self.model_checks: list[Check] = []
        self._checked: float | None = None

    @property
    def is_busy(self) -> bool:
        return any(job.is_running for job in self._jobs)

    @property
    def is_syncing(self) -> bool:
        sync = self.sync
        return sync is not None and (sync.is_running or time.monotonic() - sync.started < _DOUBLE_CLICK_SECONDS)

    def start(self, title: str, work: Callable[[Job[Outcome]], Outcome]) -> Job[Outcome]:
        with self._lock:
            job = Job(title, work, self.notices)
            self._jobs = [*(other for other in self._jobs if other.is_running), job]
        return job

    def start_sync(self, title: str, work: Callable[[Sync], IndexReport | str]) -> None:
        """One at a time. Asking again for the one that is under way does nothing."""
        with self._lock:
            if not (self.sync and self.is_syncing):
                self.sync = self.start(title, work)
            elif self.sync.title != title:
                raise BrainError(f"{self.sync.title} is still under way. Try again when it has finished.")

    def check_model(self) -> list[Check]:
        if self._checked is None or time.monotonic() - self._checked > _MODEL_CHECK_SECONDS:
            self.model_checks = [check for check in self.brain.doctor("Ollama") if check.name == "Ollama"]
            self._checked = time.monotonic()
        return self.model_checks
