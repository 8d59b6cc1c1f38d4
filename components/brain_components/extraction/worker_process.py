"""The inside of the worker: takes jobs from standard input and answers on standard output."""

import faulthandler
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Iterator
from queue import SimpleQueue
from typing import IO, Any

from brain_components.errors import UnreadableError

MAX_GIGABYTES = 4
OUT_OF_MEMORY = 86
_GRACE_SECONDS = 5

#: A pickled function, which is imported only when its turn comes; its arguments; and its time limit.
Request = tuple[bytes, tuple[object, ...], float]


def serve() -> None:
    # Ctrl-C reaches the whole process group, and the parent decides what it means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Libraries print, and on Windows some block at import while another thread reads standard input.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    jobs: SimpleQueue[Request] = SimpleQueue()
    threading.Thread(target=_receive, args=(requests, jobs), daemon=True).start()
    threading.Thread(target=_watch_memory, daemon=True).start()
    replies.write(b"ready\n")
    replies.flush()
    while True:
        for reply in _replies(*jobs.get()):
            pickle.dump(reply, replies)
            replies.flush()


def _replies(job: bytes, arguments: tuple[object, ...], timeout: float) -> Iterator[tuple[str, Any]]:
    def arm() -> None:
        # This timer needs no interpreter lock, so it ends even an orphan that is stuck inside native code.
        faulthandler.dump_traceback_later(timeout + _GRACE_SECONDS, exit=True)

    last: tuple[str, Any] = ("done", None)
    try:
        arm()
        for item in pickle.loads(job)(*arguments):
            faulthandler.cancel_dump_traceback_later()
            yield "item", item
            arm()
    except UnreadableError as error:
        last = "refused", str(error)
    except ImportError as error:
        last = "broken", _brief(error)
    except Exception as error:
        last = "refused", f"is damaged or cut short ({_brief(error)}); save or download it again"
    faulthandler.cancel_dump_traceback_later()
    yield last


def _receive(requests: IO[bytes], jobs: SimpleQueue[Request]) -> None:
    """The pipe closes when the parent ends, however it ends."""
    try:
        while True:
            jobs.put(pickle.load(requests))
    finally:
        os._exit(0)


def _watch_memory() -> None:
    if sys.platform != "win32":
        import resource

        unit = 1 if sys.platform == "darwin" else 1024
        # Linux starts this count at the parent's size.
        allowed = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss + MAX_GIGABYTES * 1e9 / unit
        while resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < allowed:
            time.sleep(0.2)
        os._exit(OUT_OF_MEMORY)


def _brief(error: BaseException) -> str:
    while error.__cause__:
        error = error.__cause__
    return " ".join(str(error).split())[:150] or type(error).__name__
