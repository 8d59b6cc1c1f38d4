"""Lets one thread stop the run of a graph in another, also while that waits for a language model.

```python
cancellation = Cancellation()  # another thread calls cancellation.cancel()
with listening(CANCELLATION, cancellation):
    pipeline.run({"query": "What do tyres cost?"})
```
"""

import socket
import threading
from contextlib import suppress
from contextvars import ContextVar
from typing import Any


class Cancelled(BaseException):
    """No `Exception`, so that nothing takes it for a failure and tries again."""


class Cancellation:
    def __init__(self) -> None:
        self.is_cancelled = False
        self._mutex = threading.Lock()
        self._sockets: list[socket.socket] = []

    def cancel(self) -> None:
        """A model's server stops writing once its connection is shut."""
        with self._mutex:
            self.is_cancelled = True
            sockets, self._sockets = self._sockets, []
        for connection in sockets:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def check(self) -> None:
        if self.is_cancelled:
            raise Cancelled

    def on_request(self, request: Any) -> None:
        self.check()
        request.extensions["trace"] = self._on_step

    def _on_step(self, step: str, details: dict[str, Any]) -> None:
        if step.endswith(("connect_tcp.complete", "start_tls.complete")):
            with self._mutex:
                self._sockets.append(details["return_value"].get_extra_info("socket"))
            if self.is_cancelled:
                self.cancel()


CANCELLATION: ContextVar[Cancellation | None] = ContextVar("cancellation", default=None)


def check_cancelled() -> None:
    """Call it before a slow step."""
    if cancellation := CANCELLATION.get():
        cancellation.check()


def cancellable() -> dict[str, Any]:
    """The options that make a new httpx client's requests end with the run."""
    cancellation = CANCELLATION.get()
    return {"event_hooks": {"request": [cancellation.on_request]}} if cancellation else {}
