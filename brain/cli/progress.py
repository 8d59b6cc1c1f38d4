"""Shows progress on standard error: a bar in a terminal, and elsewhere a plain line now and then."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from brain import Progress
from brain.cli.terminal import tell

_PLAIN_LINE_SECONDS = 10


class _Pace:
    """The rate and the time left of each stage."""

    def __init__(self) -> None:
        self._starts: dict[str, tuple[float, int]] = {}

    def describe(self, progress: Progress) -> str:
        if not progress.done:
            self._starts.pop(progress.stage, None)
        began, at_first = self._starts.setdefault(progress.stage, (time.monotonic(), progress.done))
        total = "" if progress.total is None else f"/{progress.total:,}"
        text = f"{progress.done:,}{total} {progress.unit}"
        if progress.done > at_first and (elapsed := time.monotonic() - began) > 0:
            rate = (progress.done - at_first) / elapsed
            text += f", {rate:,.0f}/s" if rate >= 10 else f", {rate:.1f}/s"
            if progress.total and progress.total > progress.done:
                text += f", {timedelta(seconds=round((progress.total - progress.done) / rate))} left"
        return text


@contextmanager
def progress_display() -> Iterator[Callable[[Progress], None]]:
    with _bar() if sys.stderr.isatty() else _plain_lines() as show:
        yield show


@contextmanager
def _plain_lines() -> Iterator[Callable[[Progress], None]]:
    pace, last = _Pace(), time.monotonic()

    def show(progress: Progress) -> None:
        nonlocal last
        text = pace.describe(progress)
        if time.monotonic() - last >= _PLAIN_LINE_SECONDS:
            last = time.monotonic()
            tell(f"{progress.stage}: {text}", None)

    yield show


@contextmanager
def _bar() -> Iterator[Callable[[Progress], None]]:
    from rich import progress as rich
    from rich.console import Console

    pace = _Pace()
    columns = (
        rich.SpinnerColumn(),
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TextColumn("{task.fields[pace]}", markup=False),
    )
    with rich.Progress(*columns, console=Console(file=sys.stderr), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=None, pace="")

        def show(progress: Progress) -> None:
            total = progress.total or progress.done + 1
            bar.reset(
                task, total=total, completed=progress.done, description=progress.stage, pace=pace.describe(progress)
            )

        yield show
