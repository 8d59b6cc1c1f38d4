"""`--timings`."""

import click

from brain.cli.terminal import one_line, tell
from brain.stopwatch import Stopwatch

_SMALLEST_SHOWN = 0.0005


def start_timings(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted and not Stopwatch.running and not context.resilient_parsing:
        watch = Stopwatch()
        context.find_root().call_on_close(lambda: _tell(watch))


def _tell(watch: Stopwatch) -> None:
    timings = watch.stop()
    total = sum(timing.seconds for timing in timings)
    tell(f"\n{total:8.3f} s in all", None)
    for timing in timings:
        if timing.seconds >= _SMALLEST_SHOWN:
            calls = f" ({timing.calls:,} times)" if timing.calls > 1 else ""
            tell(f"{timing.seconds:8.3f} s {timing.seconds / total:4.0%}  {one_line(timing.step)}{calls}", None)
