"""Starts and stops the service."""

import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from filelock import FileLock, Timeout

from brain import Brain, BrainError, IndexReport
from brain.client.discovery import ServiceDiscovery
from brain.events import OnNotice
from brain.service.background_sync import BackgroundSync
from brain.service.routes import application

_PATIENCE_SECONDS = 2


def serve(
    brain: Brain,
    port: int,
    notion_minutes: float,
    on_ready: Callable[[str], None],
    on_report: Callable[[IndexReport], None],
    notice: OnNotice,
) -> None:
    """Run until Ctrl-C or a request to terminate. `brain` must not use a service itself; port 0 is any free one."""
    brain.source_locations()
    discovery = ServiceDiscovery(brain.home)
    try:
        lock = FileLock(brain.home / "serve.lock").acquire(timeout=0.5)
    except Timeout as error:
        raise BrainError(f"`brain serve` already runs for this brain; {discovery.address_file} says where.") from error
    with lock, listen(port) as listener, brain.twin(notice) as indexing:
        port = listener.getsockname()[1]
        app = application(brain, discovery.token(), port)
        config = uvicorn.Config(
            app, http="h11", log_config=None, access_log=False, lifespan="off", ws="none", timeout_graceful_shutdown=1
        )
        # uvicorn raises the signal again once it has stopped.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        background_sync = BackgroundSync(indexing, notion_minutes * 60, on_report, notice)
        background_sync.start()
        try:
            with suppress(BrainError):
                brain.search("warm up", on_notice=lambda _: None)
            discovery.announce(port)
            on_ready(f"http://127.0.0.1:{port}")
            uvicorn.Server(config).run([listener])
        except KeyboardInterrupt:
            pass
        finally:
            discovery.withdraw()
            if not background_sync.stop(_PATIENCE_SECONDS):
                # Indexing is made to survive a kill, and the interpreter's shutdown would pull the store from under it.
                sys.stdout.flush()
                os._exit(0)


def listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise BrainError(f"Cannot listen on port {port}: {error.strerror}. Choose another with --port.") from error
    # Otherwise the body of each reply waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
