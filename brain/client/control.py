"""Starts the service in the background, and stops it."""

import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from brain.client.discovery import BUILD, ServiceDiscovery
from brain.client.wire import GREETING_SECONDS, announced, exchange, is_genuine
from brain.errors import BrainError, UsageError
from brain.settings import Settings

_START_SECONDS = 120
_STOP_SECONDS = 10
# A start that fails is not tried again at every search.
_RETRY_SECONDS = 300
_USUAL_MINUTES = 240


def command(settings: Settings, options: Sequence[str]) -> list[str]:
    """Runs the service of this brain with a log, from any folder and with any environment."""
    python = Path(sys.executable)
    if sys.platform == "win32" and python.with_name("pythonw.exe").is_file():
        # It opens no console window.
        python = python.with_name("pythonw.exe")
    place = ["--home", str(settings.root), "--profile", settings.profile or "default"]
    return [str(python), "-P", "-m", "brain", "serve", *place, *options]


def launch(settings: Settings, options: Sequence[str]) -> "subprocess.Popen[bytes]":
    """Start it apart from this terminal. It holds no folder and no pipe of this process."""
    apart: dict[str, Any] = {"start_new_session": True}
    if sys.platform == "win32":
        apart = {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}
    nowhere = subprocess.DEVNULL
    return subprocess.Popen(
        command(settings, options), stdin=nowhere, stdout=nowhere, stderr=nowhere, cwd=settings.home.anchor, **apart
    )


def detach(settings: Settings, options: Sequence[str]) -> tuple[dict[str, Any], bool]:
    """The service's announcement once it answers, and whether it was started just now."""
    discovery = ServiceDiscovery(settings.home)
    settings.create_home()
    if (before := discovery.running()) and not gives_way(before, is_automatic=False):
        return before, False
    process = launch(settings, options)

    def other() -> dict[str, Any] | None:
        return address if (address := discovery.running()) != before else None

    _wait(lambda: bool(other()) or process.poll() is not None, _START_SECONDS)
    # It ends at once if another one was starting.
    _wait(lambda: bool(other()) or not discovery.is_running(), 0 if process.returncode != 0 else _START_SECONDS)
    if address := other():
        return address, process.poll() is None
    process.kill()
    cause = " ".join(last_lines(discovery.log_file, 1)) or "Run `brain serve` to see why."
    raise BrainError(f"The service did not start. {cause.removeprefix('Error: ')} Its log is {discovery.log_file}.")


def wait_for_login(discovery: ServiceDiscovery) -> dict[str, Any] | None:
    """The announcement of a service that the system has been told to start."""
    _wait(discovery.is_running, _STOP_SECONDS)
    _wait(lambda: bool(discovery.running()) or not discovery.is_running(), _START_SECONDS)
    return discovery.running()


def stop(home: Path) -> bool:
    """Returns whether one was running."""
    discovery = ServiceDiscovery(home)
    discovery.starting_file.unlink(missing_ok=True)
    if not discovery.is_running():
        return False
    _wait(lambda: bool(announced(str(home))) or not discovery.is_running(), _START_SECONDS)
    if found := announced(str(home)):
        address, token = found
        with suppress(OSError, ValueError, OverflowError):
            if is_genuine(address["port"], token, "", str(address.get("version"))):
                reply = [*exchange(address["port"], "POST /v1/stop", GREETING_SECONDS, token)]
                _wait(lambda: not discovery.is_running(), _STOP_SECONDS if reply == [{"stopping": True}] else 0)
        # It hangs, or is of a release without that route. While the lock is held, the process id is its own.
        for force in (signal.SIGTERM, getattr(signal, "SIGKILL", signal.SIGTERM)):
            if discovery.running() == address:
                with suppress(OSError):
                    os.kill(int(address["pid"]), force)
                _wait(lambda: not discovery.is_running(), _STOP_SECONDS)
        if discovery.running() != address:
            return True
    if discovery.is_running():
        raise BrainError(f"The service would not stop. End its process, which {discovery.address_file} names.")
    return True


def gives_way(running: dict[str, Any], *, is_automatic: bool) -> bool:
    """Whether a running service makes room for a new one: an older version does, as does one that nobody started."""
    return _age(str(running.get("version"))) < _age(BUILD) or bool(running.get("leave_after") and not is_automatic)


def may_start(settings: Settings) -> bool:
    return (settings.get("BRAIN_AUTO_SERVE") or "").lower() not in ("off", "0", "no", "false", "never")


def start_for_next_time(settings: Settings) -> str | None:
    """After a search at a terminal: start the service unless it runs or is turned off. Returns what to say."""
    if not may_start(settings):
        return None
    discovery = ServiceDiscovery(settings.home)
    running = discovery.running()
    if discovery.is_running() and not (running and gives_way(running, is_automatic=True)):
        return None
    with suppress(OSError):
        if time.time() - discovery.starting_file.stat().st_mtime < _RETRY_SECONDS:
            return None
    if running and not running.get("leave_after"):
        discovery.starting_file.touch()
        launch(settings, running.get("options") or ["--port", str(running["port"])])
        return "The service was of an older version, so it is being restarted in the background."
    minutes = _minutes(settings)
    discovery.starting_file.touch()
    launch(settings, ["--leave-after", f"{minutes:g}"])
    return (
        f"Started `brain serve` in the background, so that the next search is instant. It leaves after {minutes:g} "
        "idle minutes. `brain serve --stop` ends it, and BRAIN_AUTO_SERVE=off keeps it from starting."
    )


def last_lines(file: Path, count: int) -> list[str]:
    with suppress(OSError):
        return [*filter(str.strip, file.read_text(encoding="utf-8", errors="replace").splitlines())][-count:]
    return []


def _minutes(settings: Settings) -> float:
    given = settings.get("BRAIN_AUTO_SERVE_MINUTES") or str(_USUAL_MINUTES)
    if not re.fullmatch(r"\d*\.?\d+", given) or not float(given):
        raise UsageError(f"BRAIN_AUTO_SERVE_MINUTES is {given!r}. Make it a number above 0, such as {_USUAL_MINUTES}.")
    return float(given)


def _age(build: str) -> list[list[int]]:
    """Sorts builds by their version, and then by when they were installed."""
    return [[*map(int, re.findall(r"\d+", part))] for part in build.split("+")]


def _wait(condition: Callable[[], bool], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
