"""What the settings offer to the parameters that a graph leaves null."""

import hashlib
import os
from typing import Any

from brain.errors import UsageError
from brain.settings import Settings

#: Every setting that can change a graph.
NAMES = (
    "OLLAMA_HOST",
    "OLLAMA_MODEL",
    "QDRANT_URL",
    "NOTION_BASE_URL",
    "OPENAI_BASE_URL",
    "OPENAI_MODEL",
    "BRAIN_MEMORY",
)


def from_settings(name: str, settings: Settings) -> dict[str, Any]:
    """The values for a class of this name."""
    if name == "EdgeDocumentStore":
        return {"path": str(settings.index_folder)}
    if name == "QdrantStore":
        url = settings.get("QDRANT_URL")
        if url and "@" in url:
            raise UsageError("QDRANT_URL holds a password, which would show in the graphs. Use QDRANT_API_KEY.")
        return {"url": url, "index": _own_name(settings)}
    if name == "PgvectorStore":
        return {"table_name": _own_name(settings)}
    if name == "NotionFetcher":
        return {"base_url": settings.get("NOTION_BASE_URL")}
    if name == "MemoryInjector":
        return {"folder": str(settings.home / "memory"), "enabled": None if allows_memory(settings) else False}
    if name == "CompatibleGenerator":
        url = settings.get("OPENAI_BASE_URL")
        if url and ("@" in url or not url.startswith(("http://", "https://"))):
            raise UsageError("Write OPENAI_BASE_URL like http://127.0.0.1:8080/v1, and put a key in OPENAI_API_KEY.")
        return {"url": url, "model": settings.get("OPENAI_MODEL")}
    if name.startswith("Ollama"):
        return {"url": settings.ollama_url, "model": settings.get("OLLAMA_MODEL") if "Generator" in name else None}
    return {}


def allows_memory(settings: Settings) -> bool:
    return (settings.get("BRAIN_MEMORY") or "on").lower() not in ("off", "0", "false", "no")


def _own_name(settings: Settings) -> str:
    """A name on a shared server that no other brain has, not even one in the same folder of another machine."""
    import platform

    place = f"{platform.node().partition('.')[0].lower()} {os.path.normcase(settings.home)}"
    return f"brain_{hashlib.sha256(place.encode(errors='replace')).hexdigest()[:12]}"
