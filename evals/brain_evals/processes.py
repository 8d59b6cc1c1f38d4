"""Times whole processes, as a user waits for them."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from brain import BrainError

# A benchmark measures the defaults, and must leave the user's own servers alone.
_LEFT_OUT = ("BRAIN_PROFILE", "QDRANT_URL", "PYTHONDONTWRITEBYTECODE")


@dataclass(frozen=True)
class Cost:
    seconds: float
    #: Peak resident memory. None on Windows, which does not report it.
    megabytes: float | None

    @classmethod
    def typical(cls, costs: Sequence["Cost"]) -> "Cost":
        """The median time and the highest memory."""
        return cls(median(c.seconds for c in costs), max(filter(None, (c.megabytes for c in costs)), default=None))


def _environment(home: Path) -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _LEFT_OUT} | {"BRAIN_HOME": str(home)}


def measure(home: Path, module: str, *arguments: str | Path, python: str = sys.executable) -> Cost:
    """Run `python -m module` with `home` as BRAIN_HOME."""
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        command = [python, "-m", module, *arguments]
        with subprocess.Popen(command, env=_environment(home), stdout=output, stderr=output) as process:
            megabytes = None
            if sys.platform != "win32":
                _, status, usage = os.wait4(process.pid, 0)
                process.returncode = os.waitstatus_to_exitcode(status)
                megabytes = round(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)
        seconds = time.perf_counter() - started
        if process.returncode:
            output.seek(0)
            raise BrainError(f"`{module} {arguments[0]}` failed: {output.read().decode(errors='replace')[-400:]}")
    return Cost(round(seconds, 3), megabytes)


@contextmanager
def served(home: Path, python: str = sys.executable, *options: str) -> Iterator[int]:
    """The process id of `brain serve`, once it answers."""
    command = [python, "-m", "brain", "serve", *options]
    with subprocess.Popen(
        command, env=_environment(home), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        try:
            if not process.stdout or not process.stdout.readline():
                raise BrainError("`brain serve` did not start. Run it by itself to see why.")
            yield process.pid
        finally:
            process.terminate()
