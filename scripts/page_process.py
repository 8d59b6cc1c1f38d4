"""Runs `brain ui` for the scripts that visit it."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def running_page(home: str | None = None) -> Iterator[str]:
    """Gives the address with the token. Without `home`, BRAIN_HOME counts."""
    # With -I the checkout is not on the path, so it is the installed package that runs.
    command = [sys.executable, "-I", "-m", "brain", "ui", "--port", "0", "--no-browser", "--json"]
    environment = os.environ | ({"BRAIN_HOME": home} if home else {})
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as server:
        try:
            yield json.loads(server.stdout.readline())["url"]
        finally:
            server.terminate()
