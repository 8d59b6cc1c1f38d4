"""Starts Streamlit on loopback, with this project's settings and no others."""

import os
import signal
import socket
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

import streamlit as st
import uvicorn
from streamlit import config

from brain import Brain, BrainError
from brain.events import Notices
from brain.service.server import listen
from brain.ui import app
from brain.ui.guard import Guard
from brain.ui.host import Host

_USUAL_PORT = 8501
_OPTIONS = {
    "browser.gatherUsageStats": False,
    "client.allowedOrigins": [],
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "viewer",
    "global.developmentMode": False,
    "logger.level": "error",
    # Runs of one tab follow each other, so two callbacks never overlap.
    "runner.fastReruns": False,
    # With the models loaded, a full collection costs more than the run before it.
    "runner.postScriptGC": False,
    "server.address": "127.0.0.1",
    "server.enableAgentApi": False,
    "server.fileWatcherType": "none",
    "server.headless": True,
    "server.maxUploadSize": 2000,
    "server.showEmailPrompt": False,
    "theme.light.primaryColor": "#0f766e",
    "theme.dark.primaryColor": "#14998c",
}


def serve(brain: Brain, notices: Notices, port: int | None, on_ready: Callable[[str], None]) -> None:
    """Run until Ctrl-C or a request to terminate. `notices` must be the `on_notice` of `brain`."""
    brain.source_locations()
    host = Host(brain, notices)
    with _listener(port) as listener:
        port = listener.getsockname()[1]
        _configure(port)

        @asynccontextmanager
        async def lifespan(_: st.App) -> AsyncIterator[None]:
            on_ready(f"http://127.0.0.1:{port}")
            yield

        def page() -> None:
            app.draw(host)

        guarded = Guard(st.App(page, lifespan=lifespan, on_script_error=app.show_error), port)
        settings = uvicorn.Config(
            guarded, ws="websockets-sansio", log_config=None, access_log=False, timeout_graceful_shutdown=1
        )
        # uvicorn raises the signal again once it has stopped.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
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


def _configure(port: int) -> None:
    """The person's settings for other Streamlit apps could fetch a theme or a font, so none is read."""
    for name in [name for name in os.environ if name.startswith("STREAMLIT_")]:
        del os.environ[name]
    config.get_config_files = lambda file_name: []
    config.get_config_options(force_reparse=True, options_from_flags=_OPTIONS | {"server.port": port})
