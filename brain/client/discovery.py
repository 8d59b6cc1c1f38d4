"""How commands find `brain serve`: two owner-only files in the brain's folder."""

import hashlib
import hmac
import json
import os
from dataclasses import dataclass
from pathlib import Path

from brain.atomic import replace_file
from brain.version import __version__

# A service that was started with other values of these would answer from another store or another model.
_DECISIVE: dict[str, tuple[str, ...]] = {"search": ("QDRANT_URL", "PG_CONN_STR", "BRAIN_TRACE_URL", "BRAIN_TRACE_TEXT")}
_DECISIVE["ask"] = (
    *_DECISIVE["search"],
    "OLLAMA_HOST",
    "OLLAMA_MODEL",
    "OPENAI_BASE_URL",
    "OPENAI_MODEL",
    "BRAIN_MEMORY",
)
#: Changes with every installation, since two checkouts can carry one version number.
BUILD = f"{__version__}+{Path(__file__).parent.with_name('api.py').stat().st_mtime_ns}"


@dataclass(frozen=True)
class ServiceDiscovery:
    home: Path

    @property
    def token_file(self) -> Path:
        return self.home / "serve.token"

    @property
    def address_file(self) -> Path:
        return self.home / "serve.json"

    def token(self) -> str:
        """The token, which is made at the first start and stays until its file is deleted."""
        token = self.token_file.read_bytes().decode("ascii", "ignore").strip() if self.token_file.is_file() else ""
        token = token or os.urandom(32).hex()
        replace_file(self.token_file, token.encode())
        return token

    def announce(self, port: int) -> None:
        address = {"url": f"http://127.0.0.1:{port}", "port": port, "pid": os.getpid(), "version": BUILD}
        # A copy of the home has this file too.
        address["home"] = str(self.home)
        replace_file(self.address_file, json.dumps(address).encode())

    def withdraw(self) -> None:
        self.address_file.unlink(missing_ok=True)

    def find(self) -> tuple[int, str] | None:
        """The port and the token of a service of this version, if one has been announced. It may be gone by now."""
        try:
            address = json.loads(self.address_file.read_bytes())
            token = self.token_file.read_bytes().decode("ascii").strip()
            is_ours = address["version"] == BUILD and address.get("home", str(self.home)) == str(self.home)
            return (int(address["port"]), token) if is_ours else None
        except (OSError, ValueError, KeyError, TypeError):
            return None


def proof(token: str, challenge: str, port: int, action: str) -> str:
    """Shows that its maker has the token, this build and the same settings, and gives none of them away."""
    settings = [os.environ.get(name) or "" for name in _DECISIVE.get(action, ())]
    message = json.dumps([challenge, port, BUILD, settings]).encode()
    return hmac.new(token.encode(), message, hashlib.sha256).hexdigest()
