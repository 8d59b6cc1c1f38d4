"""What all tabs share: the one brain, and the work that outlasts a request."""

import logging
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from datetime import datetime
from typing import Any, Generic, Literal, TypeVar

from brain import Answer, Brain, BrainError, Check, IndexReport, Progress
from brain.errors import explained
from brain.events import Cancellation, Cancelled, Notices, OnNotice, cancelled_by
from brain.results import Backlog

Outcome = TypeVar("Outcome")

_MODEL_CHECK_SECONDS = 15
_FINISHED_JOBS_KEPT = 30


class Job(Generic[Outcome]):
    """Work in a thread of its own, which goes on when its tab is closed."""

    def __init__(self, title: str, key: str, work: Callable[["Job[Outcome]"], Outcome], notices: Notices) -> None:
        self.id = secrets.token_hex(6)
        self.title = title
        #: What it works on, such as a conversation.
        self.key = key
        self.started = datetime.now()
        #: The answer so far.
        self.text = ""
        self.progress: Progress | None = None
        self.notices: list[str] = []
        self.outcome: Outcome | None = None
        self.error: str | None = None
        self.was_stopped = False
        self._cancellation = Cancellation()
        self._thread = threading.Thread(target=self._run, args=(work, notices), daemon=True)
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    @property
    def is_stopping(self) -> bool:
        return self.is_running and self._cancellation.is_cancelled

    def stop(self) -> None:
        self._cancellation.cancel()

    def wait(self, seconds: float) -> None:
        self._thread.join(seconds)

    def write(self, piece: str) -> None:
        self.text += piece

    def advance(self, progress: Progress) -> None:
        self.progress = progress
        if threading.current_thread() is self._thread:
            self._cancellation.check()

    def _run(self, work: Callable[["Job[Outcome]"], Outcome], notices: Notices) -> None:
        with notices.collect(self.notices), cancelled_by(self._cancellation):
            try:
                self.outcome = work(self)
            except Cancelled:
                self.was_stopped = True
            except Exception as error:
                self.error = described(error)


#: Its outcome is a report, or a sentence on what was done.
Sync = Job[IndexReport | str]
#: The syncs after which a view has more to show.
SyncKind = Literal["adding", "restoring"] | None


def described(error: Exception) -> str:
    if not isinstance(error, BrainError | OSError):
        logging.getLogger(__name__).warning("The page met an error", exc_info=error)
    return explained(error)


class Host:
    def __init__(self, brain: Brain, notices: Notices) -> None:
        self.brain = brain
        self.notices = notices
        #: By this a tab can tell that the page has been started anew.
        self.id = secrets.token_hex(4)
        #: The latest change to the sources, by any tab.
        self.sync: Sync | None = None
        self.sync_kind: SyncKind = None
        #: While it is set, the brain's files are being replaced, and no view may open them.
        self.is_restoring = False
        #: What is to be deleted when the page stops.
        self.temporary = ExitStack()
        #: Its `has_looked` is False in a thread whose request has not looked for changed files yet.
        self.request = threading.local()
        self._jobs: list[Job[Any]] = []
        self._lock = threading.RLock()
        self._model_checks: tuple[float, list[Check]] | None = None
        brain.before_reading = self._look_once
        brain.backlog_remedy = "Sync under Sources to catch up."

    def close(self) -> None:
        self.temporary.close()

    @property
    def is_busy(self) -> bool:
        return bool(self.running())

    @property
    def is_syncing(self) -> bool:
        return bool(self.sync and self.sync.is_running)

    def job(self, id: str) -> Job[Any] | None:
        return next((job for job in self._jobs if job.id == id), None)

    def running(self) -> list[Job[Any]]:
        return [job for job in self._jobs if job.is_running]

    def latest(self, key: str) -> Job[Any] | None:
        return next((job for job in reversed(self._jobs) if job.key == key), None)

    def start(self, title: str, key: str, work: Callable[[Job[Outcome]], Outcome]) -> Job[Outcome]:
        """One at a time for each key."""
        with self._lock:
            if (other := self.latest(key)) and other.is_running:
                raise BrainError(
                    f"“{other.title[:80] or 'The last message'}” is still under way. Wait for it, or stop it."
                )
            job = Job(title, key, work, self.notices)
            old = [one for one in self._jobs if not one.is_running][:-_FINISHED_JOBS_KEPT]
            self._jobs = [*(one for one in self._jobs if one not in old), job]
        return job

    def start_sync(self, title: str, work: Callable[[Sync], IndexReport | str], kind: SyncKind = None) -> None:
        with self._lock:
            self.sync, self.sync_kind = self.start(title, "sync", work), kind
            # A summary that was kept may quote what this sync removes.
            self._jobs = [job for job in self._jobs if job.is_running or not isinstance(job.outcome, Answer)]

    def check_model(self) -> list[Check]:
        if not self._model_checks or time.monotonic() - self._model_checks[0] > _MODEL_CHECK_SECONDS:
            checks = [check for check in self.brain.doctor("Ollama") if check.name == "Ollama"]
            self._model_checks = time.monotonic(), checks
        return self._model_checks[1]

    def _look_once(self, notice: OnNotice) -> Backlog:
        """A view calls the brain many times, and one look at the files is enough."""
        if getattr(self.request, "has_looked", False):
            return Backlog()
        self.request.has_looked = True
        return self.brain.read_changes(notice)
