"""Waiting that Ctrl-C can end. On Windows it does not interrupt the read of a socket."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

_READS_BLOCK_SIGNALS = sys.platform == "win32"
_POLL_SECONDS = 0.1


def stoppable(call: Callable[[], T]) -> T:
    """The call is made in another thread, which is left behind if this one is interrupted."""
    if not _READS_BLOCK_SIGNALS or threading.current_thread() is not threading.main_thread():
        return call()
    results: list[T] = []
    errors: list[BaseException] = []

    def run() -> None:
        try:
            results.append(call())
        except BaseException as error:
            errors.append(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    while thread.is_alive():
        thread.join(_POLL_SECONDS)
    if errors:
        raise errors[0]
    return results[0]


def stoppable_items(items: Iterable[T]) -> Iterator[T]:
    iterator = iter(items)
    while found := stoppable(lambda: list(islice(iterator, 1))):
        yield found[0]
