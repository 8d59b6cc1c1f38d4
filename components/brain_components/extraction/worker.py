"""Runs native readers in another process, so that one which hangs or crashes costs a single file.

`multiprocessing` is not used: outside Linux it imports the user's main script again, which then needs a guard.
"""

import atexit
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Any, TypeVar

from brain_components.errors import BrainError, UnreadableError
from brain_components.extraction.worker_process import MAX_GIGABYTES, OUT_OF_MEMORY, Request

T = TypeVar("T")

_START = "import sys; sys.path[:] = sys.argv[1:]; from brain_components.extraction.worker_process import serve; serve()"
_START_SECONDS = 120
# The OCR models take hundreds of megabytes, which a resident program should get back.
_IDLE_SECONDS = 30
_AGAIN = "`brain index --refetch` tries it again"


class WorkerError(BrainError):
    """The worker or a library in it could not start. That is no fault of the file."""


class Worker:
    """One process, started by the first job and kept for the next. Jobs take turns."""

    def __init__(self, *, keeps_state: bool = False) -> None:
        """With `keeps_state`, a job relies on the earlier ones, so the process stays however long it is idle."""
        self._keeps_state = keeps_state
        self._turn = threading.RLock()
        self._process: subprocess.Popen[bytes] | None = None
        self._replies: SimpleQueue[tuple[str, Any]] = SimpleQueue()
        self._idle: threading.Timer | None = None
        self._owner = os.getpid()

    def run(self, job: Callable[..., Iterable[T]], *arguments: object, timeout: float) -> Generator[T, None, None]:
        """What `job`, a generator in an importable module, yields. It has `timeout` seconds for each item.

        Raises `UnreadableError` when the job fails, hangs or crashes.
        """
        with self._turn:
            if self._idle:
                self._idle.cancel()
            kind, value = "", None
            try:
                self._send((pickle.dumps(job), arguments, timeout))
                while True:
                    kind, value = self._reply(timeout)
                    if kind != "item":
                        break
                    yield value
                if kind != "done":
                    raise self._error(kind, value, timeout)
            finally:
                if kind not in ("done", "refused"):
                    self.stop()
                elif not self._keeps_state:
                    self._idle = threading.Timer(_IDLE_SECONDS, self._retire)
                    self._idle.daemon = True
                    self._idle.start()

    def stop(self) -> None:
        process, self._process = self._process, None
        if process and self._owner == os.getpid():
            process.kill()
            process.wait()
            with suppress(OSError):
                _pipe(process.stdin).close()

    def _retire(self) -> None:
        with self._turn:
            if self._idle is threading.current_thread():
                self.stop()

    def _send(self, request: Request) -> None:
        if self._process is None or self._owner != os.getpid() or self._process.poll() is not None:
            self.stop()
            self._process = self._start()
        # A process that has just died is noticed by the missing reply.
        with suppress(OSError):
            pickle.dump(request, _pipe(self._process.stdin))
            _pipe(self._process.stdin).flush()

    def _start(self) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-c", _START, *map(os.path.abspath, sys.path)]
        pipe = subprocess.PIPE
        try:
            process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, cwd=tempfile.gettempdir()
            )
        except OSError as error:
            raise WorkerError(f"the converter process could not start ({error}); try again") from error
        self._process, self._owner, self._replies = process, os.getpid(), SimpleQueue()
        threading.Thread(target=_listen, args=(_pipe(process.stdout), self._replies), daemon=True).start()
        if self._reply(_START_SECONDS)[0] != "ready":
            raise WorkerError(f"the converter process could not start with {sys.executable}; install brain again")
        return process

    def _reply(self, timeout: float) -> tuple[str, Any]:
        try:
            return self._replies.get(timeout=timeout)
        except Empty:
            return "late", None

    def _error(self, kind: str, message: str, timeout: float) -> BrainError:
        if kind == "refused":
            return UnreadableError(message)
        if kind == "broken":
            return WorkerError(f"a library that reads it does not load ({message}); install brain again")
        if kind == "late":
            return UnreadableError(f"its reader made no progress for {timeout:g} s; raise timeout, or {_AGAIN}")
        code = None
        with suppress(subprocess.TimeoutExpired):
            code = self._process.wait(5) if self._process else None
        if code == OUT_OF_MEMORY:
            return UnreadableError(f"reading it takes over {MAX_GIGABYTES} GB of memory; split it, or ignore it")
        return UnreadableError(f"its reader crashed (status {code}); save it anew, or {_AGAIN}")


def _listen(pipe: IO[bytes], replies: SimpleQueue[tuple[str, Any]]) -> None:
    with pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
        # Whatever the interpreter printed while it started comes before the greeting.
        if any(line.endswith(b"ready\n") for line in iter(pipe.readline, b"")):
            replies.put(("ready", None))
            while True:
                replies.put(pickle.load(pipe))
    replies.put(("gone", None))


def _pipe(pipe: IO[bytes] | None) -> IO[bytes]:
    assert pipe is not None
    return pipe


#: The worker that all converters share.
WORKER = Worker()
atexit.register(WORKER.stop)
