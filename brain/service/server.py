"""Starts and stops the service."""

import os
import signal
import socket
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress

import uvicorn
from filelock import FileLock, Timeout

from brain import Brain, BrainError, IndexReport
from brain.client import control
from brain.client.discovery import ServiceDiscovery
from brain.events import OnNotice
from brain.service.background_sync import BackgroundSync
from brain.service.lifetime import IdleLimits, Lifetime
from brain.service.routes import Controls, SearchCommand, application

_PATIENCE_SECONDS = 2


class AlreadyRunningError(BrainError):
    """Another service has this brain."""


def serve(
    brain: Brain,
    port: int,
    notion_minutes: float,
    on_ready: Callable[[str], None],
    on_report: Callable[[IndexReport], None],
    notice: OnNotice,
    *,
    limits: IdleLimits | None = None,
    options: Sequence[str] = (),
    search_command: SearchCommand | None = None,
    on_replaced: Callable[[], None] = lambda: None,
) -> None:
    """Run until Ctrl-C or a request to stop. `brain` must not use a service itself.

    Port 0 is the one that it had last, or any that is free. `options` are the command's, for whoever restarts it.
    `on_replaced` is called at the end if another version has been installed meanwhile.
    """
    brain.source_locations()
    discovery, limits = ServiceDiscovery(brain.home), limits or IdleLimits()
    is_automatic, is_done = bool(limits.leave_after), True
    with _sole_service(discovery, is_automatic), _listen(port, discovery, notice) as listener:
        port, indexing = listener.getsockname()[1], brain.twin(notice)
        lifetime = Lifetime([brain, indexing], limits, notice)
        background_sync = BackgroundSync(
            indexing, notion_minutes * 60, on_report, notice, lifetime=lifetime, starts_embedding=not is_automatic
        )
        brain.before_reading = lambda _: background_sync.wait_for_changes(brain.backlog)
        brain.backlog_remedy = "The service is catching up."

        def stop() -> None:
            server.should_exit = True

        app = application(brain, discovery.token(), port, Controls(lifetime, stop, search_command))
        server = uvicorn.Server(
            uvicorn.Config(
                app,
                http="h11",
                log_config=None,
                access_log=False,
                lifespan="off",
                ws="none",
                timeout_graceful_shutdown=1,
            )
        )
        # uvicorn raises the signal again once it has stopped.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        background_sync.start()
        try:
            with suppress(BrainError):
                brain.search("warm up", on_notice=lambda _: None)
            discovery.announce(port, leave_after=limits.leave_after, options=[*options])
            on_ready(f"http://127.0.0.1:{port}")
            lifetime.watch(stop)
            server.run([listener])
        except KeyboardInterrupt:
            pass
        finally:
            discovery.withdraw()
            if is_done := background_sync.stop(_PATIENCE_SECONDS):
                indexing.close()
    sys.stdout.flush()
    if lifetime.is_replaced and not is_automatic:
        on_replaced()
    if not is_done:
        # Indexing is made to survive a kill, and the interpreter's shutdown would pull the store from under it.
        os._exit(0)


def listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise BrainError(f"Cannot listen on port {port}: {error.strerror}. Choose another with --port.") from error
    # Otherwise the body of each reply waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _listen(port: int, discovery: ServiceDiscovery, notice: OnNotice) -> socket.socket:
    if not port and (last := discovery.last_port()):
        with suppress(BrainError):
            return listen(last)
        notice(f"Port {last} is taken, so the service has a new address. Give that to any chat app that uses it.")
    return listen(port)


def _sole_service(discovery: ServiceDiscovery, is_automatic: bool) -> AbstractContextManager[object]:
    if (running := discovery.running()) and control.gives_way(running, is_automatic=is_automatic):
        control.stop(discovery.home)
    try:
        lock = FileLock(discovery.lock_file).acquire(timeout=0.5)
    except Timeout as error:
        where = f" at {running['url']}" if running else ""
        raise AlreadyRunningError(
            f"`brain serve` already runs for this brain{where}. `brain serve --stop` ends it."
        ) from error
    # What a killed service has left names a process id that may be another program's by now.
    discovery.withdraw()
    return lock
