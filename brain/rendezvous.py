"""How commands find `brain serve`: two owner-only files in the brain's folder."""

import hashlib
import hmac
import json
import os
from dataclasses import dataclass
from pathlib import Path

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
BUILD = f"{__version__}+{Path(__file__).with_name('api.py').stat().st_mtime_ns}"


@dataclass(frozen=True)
class Rendezvous:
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
        _write_private(self.token_file, token)
        return token

    def announce(self, port: int) -> None:
        address = {"url": f"http://127.0.0.1:{port}", "port": port, "pid": os.getpid(), "version": BUILD}
        _write_private(self.address_file, json.dumps(address))

    def withdraw(self) -> None:
        self.address_file.unlink(missing_ok=True)

    def find(self) -> tuple[int, str] | None:
        """The port and the token of a service of this version, if one has been announced. It may be gone by now."""
        try:
            address = json.loads(self.address_file.read_bytes())
            token = self.token_file.read_bytes().decode("ascii").strip()
            return (int(address["port"]), token) if address["version"] == BUILD else None
        except (OSError, ValueError, KeyError, TypeError):
            return None


def proof(token: str, challenge: str, port: int, action: str) -> str:
    """Shows that its maker has the token, this build and the same settings, and gives none of them away."""
    settings = [os.environ.get(name) or "" for name in _DECISIVE.get(action, ())]
    message = json.dumps([challenge, port, BUILD, settings]).encode()
    return hmac.new(token.encode(), message, hashlib.sha256).hexdigest()


def _write_private(file: Path, text: str) -> None:
    draft = file.with_name(f"{file.name}.new")
    draft.unlink(missing_ok=True)
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w", encoding="utf-8") as opened:
        opened.write(text)
    draft.replace(file)
