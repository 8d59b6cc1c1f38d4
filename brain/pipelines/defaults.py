"""What the settings offer to the parameters that a graph leaves null."""

import hashlib
import os
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from brain.errors import UsageError
from brain.pipelines.definition import Definition, class_name, typed_specs
from brain.settings import Settings

if TYPE_CHECKING:
    from brain.pipelines.graph import Graph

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


def fill(
    definition: Definition,
    settings: Settings,
    read: Callable[[str], Definition],
    build: Callable[[Definition], "Graph"],
) -> Definition:
    """The graph with its nulls filled in. `read` gives another graph by name, and `build` fills and checks it."""
    data = deepcopy(definition.data)
    for name, component in data["components"].items():
        for spec in typed_specs(component):
            parameters = spec["init_parameters"] = spec.get("init_parameters") or {}
            for key, value in from_settings(class_name(spec), settings).items():
                if parameters.get(key) is None and value is not None:
                    parameters[key] = value
            if class_name(spec) == "StepGenerator" and parameters.get("chat_generator") is None:
                parameters["chat_generator"] = read("ask").components.get("model")
            if class_name(spec) == "SearchGraph" and parameters.get("pipeline") is None:
                inner = read(str(parameters.get("name") or "search"))
                if any(class_name(other) == "SearchGraph" for other in inner.components.values()):
                    raise definition.error(name, "it must name a graph that does the searching itself.")
                search = build(inner)
                search.check_role("search")
                parameters["pipeline"] = search.definition.data
    return replace(definition, data=data)


def with_nested(outer: Definition, inner: Definition) -> Definition:
    data = deepcopy(outer.data)
    for spec in data["components"].values():
        if class_name(spec) == "SearchGraph":
            spec["init_parameters"]["pipeline"] = inner.data
    return replace(outer, data=data)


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
