"""Keeps a client waiting for a slow tool: with progress, until it cancels, and for no longer than it has patience."""

import contextvars
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from anyio import from_thread
from mcp.server.mcpserver import Context

from brain import BrainError, Progress
from brain.events import OnProgress

T = TypeVar("T")

_PROGRESS_SECONDS = 0.5


def reporter(context: Context[Any, Any]) -> Callable[[Progress | str], None]:
    """It raises once the client has cancelled."""
    thread, steps, last = threading.current_thread(), 0, -_PROGRESS_SECONDS

    def report(progress: Progress | str) -> None:
        nonlocal steps, last
        if threading.current_thread() is not thread:
            return
        from_thread.check_cancelled()
        if time.monotonic() - last >= _PROGRESS_SECONDS:
            # The protocol wants a number that only grows, and each stage counts from nought.
            steps, last = steps + 1, time.monotonic()
            from_thread.run(context.report_progress, steps, None, str(progress))

    return report


def within_seconds(
    seconds: float, context: Context[Any, Any], work: Callable[[Callable[[str], None], OnProgress], T]
) -> T | None:
    """What `work(on_text, on_progress)` returns, or None if it takes longer. It is then stopped at its next call."""
    result: Future[T] = Future()
    is_abandoned = threading.Event()
    stage: Progress | str = "Answering"

    def go_on(_: object) -> None:
        if is_abandoned.is_set():
            raise BrainError("Nobody waits for this any more.")

    def on_progress(step: Progress) -> None:
        nonlocal stage
        stage = step
        go_on(step)

    def run() -> None:
        try:
            result.set_result(work(go_on, on_progress))
        except BaseException as error:
            result.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
    report, deadline = reporter(context), time.monotonic() + seconds
    try:
        while not wait([result], _PROGRESS_SECONDS).done:
            if time.monotonic() > deadline:
                return None
            report(stage)
        return result.result()
    finally:
        is_abandoned.set()
