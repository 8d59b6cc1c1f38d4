"""Where a command's time went. While no stopwatch runs, `lap` costs nothing."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import ClassVar

_inner: ContextVar[list[float] | None] = ContextVar("seconds in inner laps", default=None)


@dataclass
class Timing:
    step: str
    #: Not counting the steps inside it.
    seconds: float = 0.0
    calls: int = 0


class Stopwatch:
    running: ClassVar["Stopwatch | None"] = None

    def __init__(self) -> None:
        # No portable call tells when the process began, but until now it has done nothing but compute.
        self._began = time.perf_counter() - time.process_time()
        self._timings: dict[str, Timing] = {}
        Stopwatch.running = self

    def stop(self) -> list[Timing]:
        """The slowest step first. They add up to the whole."""
        Stopwatch.running = None
        timings = list(self._timings.values())
        rest = time.perf_counter() - self._began - sum(timing.seconds for timing in timings)
        return sorted(
            [*timings, Timing("start-up, imports and the catalog", max(0, rest), 1)], key=lambda t: -t.seconds
        )


@contextmanager
def lap(step: str) -> Iterator[None]:
    if (watch := Stopwatch.running) is None:
        yield
        return
    outer, inner, began = _inner.get(), [0.0], time.perf_counter()
    token = _inner.set(inner)
    try:
        yield
    finally:
        _inner.reset(token)
        seconds = time.perf_counter() - began
        timing = watch._timings.setdefault(step, Timing(step))
        timing.seconds += max(0, seconds - inner[0])
        timing.calls += 1
        if outer:
            outer[0] += seconds
