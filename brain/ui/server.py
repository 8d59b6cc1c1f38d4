"""Serves the page on loopback."""

import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import closing, suppress

import uvicorn

from brain import Brain, BrainError
from brain.events import Notices
from brain.service.server import listen
from brain.ui.app import application
from brain.ui.guard import Guard
from brain.ui.host import Host

_USUAL_PORT = 8501


def serve(
    brain: Brain,
    notices: Notices,
    port: int | None,
    on_ready: Callable[[str], None],
    open_browser: Callable[[str], None] = lambda _: None,
) -> None:
    """Run until Ctrl-C or a request to terminate. `notices` must be the `on_notice` of `brain`.

    Both callbacks get an address that lets the owner in. That of `open_browser` is safe on a command line.
    """
    brain.source_locations()
    with _listener(port) as listener, closing(Host(brain, notices)) as host:
        port = listener.getsockname()[1]
        guard = Guard(application(host), port)
        settings = uvicorn.Config(
            guard, http="h11", ws="none", lifespan="off", log_config=None, access_log=False, timeout_graceful_shutdown=1
        )
        # uvicorn raises the signal again once it has stopped.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            on_ready(f"http://127.0.0.1:{port}/?token={guard.token}")
            open_browser(f"http://127.0.0.1:{port}/?token={guard.launch_token}")
            uvicorn.Server(settings).run([listener])
    if host.is_busy:
        # A sync is made to survive a kill, and closing the brain would pull the store from under it.
        sys.stdout.flush()
        os._exit(0)


def _listener(port: int | None) -> socket.socket:
    if port is None:
        with suppress(BrainError):
            return listen(_USUAL_PORT)
    return listen(port or 0)
