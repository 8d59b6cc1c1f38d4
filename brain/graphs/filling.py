"""What the settings offer to the parameters that a graph leaves null."""

import hashlib
import os
from typing import Any

from brain.errors import UsageError
from brain.settings import Settings

#: Every setting that can change a graph.
NAMES = ("OLLAMA_HOST", "OLLAMA_MODEL", "QDRANT_URL", "NOTION_BASE_URL")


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
    if name.startswith("Ollama"):
        return {"url": settings.ollama_url, "model": settings.get("OLLAMA_MODEL") if "Generator" in name else None}
    return {}


def _own_name(settings: Settings) -> str:
    """A name on a shared server that no other brain has, not even one in the same folder of another machine."""
    import platform

    place = f"{platform.node().partition('.')[0].lower()} {os.path.normcase(settings.home)}"
    return f"brain_{hashlib.sha256(place.encode(errors='replace')).hexdigest()[:12]}"
