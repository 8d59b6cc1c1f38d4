"""Starts the service for a person at a terminal, and never for a script."""

import os
import sys
from contextlib import suppress

from brain import Brain, BrainError
from brain.cli.terminal import tell


def start_service_if_wanted(brain: Brain) -> None:
    """Call it once the results are out, so that the start does not slow them."""
    if not _is_typed() or not brain.source_locations():
        return
    from brain.client.control import start_for_next_time

    try:
        if notice := start_for_next_time(brain.settings):
            tell(notice, None)
    except (BrainError, OSError) as error:
        tell(f"The service was not started: {error}")


def _is_typed() -> bool:
    if os.environ.get("CI") or not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        return False
    if sys.platform != "win32":
        with suppress(OSError):
            # A script that is run at a terminal has that terminal too. But a shell makes a job of each typed command,
            # while the commands of a script share its job.
            return os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp() != os.getpgid(os.getppid())
    return True
