"""The files in the brain's folder by which commands find `brain serve`. Only their owner can read them."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from brain.atomic import replace_file
from brain.client.wire import ADDRESS_FILE, TOKEN_FILE, announced
from brain.client.wire import BUILD as BUILD
from brain.client.wire import proof as proof


@dataclass(frozen=True)
class ServiceDiscovery:
    home: Path

    @property
    def token_file(self) -> Path:
        return self.home / TOKEN_FILE

    @property
    def address_file(self) -> Path:
        return self.home / ADDRESS_FILE

    @property
    def lock_file(self) -> Path:
        """The service holds it for as long as it runs."""
        return self.home / "serve.lock"

    @property
    def log_file(self) -> Path:
        return self.home / "serve.log"

    @property
    def starting_file(self) -> Path:
        """It is there from the moment that a search starts the service until that answers."""
        return self.home / "serve.starting"

    def token(self) -> str:
        """The token, which is made at the first start and stays until its file is deleted."""
        token = self.token_file.read_bytes().decode("ascii", "ignore").strip() if self.token_file.is_file() else ""
        token = token or os.urandom(32).hex()
        replace_file(self.token_file, token.encode())
        return token

    def last_port(self) -> int:
        """A chat app is set up with one address, so the service keeps its port. 0 if it has had none."""
        with suppress(OSError, ValueError):
            return int((self.home / "serve.port").read_bytes()) % 65_536
        return 0

    def announce(self, port: int, **details: Any) -> None:
        address = {"url": f"http://127.0.0.1:{port}", "port": port, "pid": os.getpid(), "version": BUILD}
        address |= {"home": str(self.home), "since": datetime.now().astimezone().isoformat(timespec="seconds")}
        replace_file(self.home / "serve.port", str(port).encode())
        replace_file(self.address_file, json.dumps(address | details).encode())
        self.starting_file.unlink(missing_ok=True)

    def withdraw(self) -> None:
        self.address_file.unlink(missing_ok=True)

    def find(self) -> tuple[int, str] | None:
        """The port and the token of a service of this version, if one has been announced. It may be gone by now."""
        found = announced(str(self.home))
        return (found[0]["port"], found[1]) if found and found[0].get("version") == BUILD else None

    def is_running(self) -> bool:
        """Also true of a service that is still starting, or is of another version."""
        from filelock import FileLock, Timeout

        if not self.home.is_dir():
            return False
        try:
            # Another command may hold it for a moment, to ask the same.
            with FileLock(self.lock_file).acquire(timeout=0.02, poll_interval=0.005):
                return False
        except Timeout:
            return True

    def running(self) -> dict[str, Any] | None:
        """What the service that runs now has announced."""
        found = announced(str(self.home))
        return found[0] if found and self.is_running() else None
