"""What the settings offer to the parameters that a graph leaves null."""

import hashlib
import os
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

from brain.errors import UsageError
from brain.pipelines.definition import Definition, class_name, typed_specs
from brain.pipelines.indexing_defaults import fill_caches
from brain.pipelines.upgrade import fit_swapped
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
# The classes that hold a graph: its role, and which of these classes it may hold in turn.
_NESTING: dict[str, tuple[str, set[str]]] = {
    "SearchGraph": ("search", set()),
    "DatedSearch": ("search", set()),
    "BridgeSearch": ("search", set()),
    "FollowUpRewriter": ("search", set()),
    "SummaryGraph": ("summarize", set()),
    "EvidenceFinder": ("ask", {"SearchGraph", "DatedSearch", "BridgeSearch", "SummaryGraph"}),
    "NotionPageReader": ("ingest_notion", set()),
}


def fill(
    definition: Definition,
    settings: Settings,
    read: Callable[[str], Definition],
    build: Callable[[Definition], "Graph"],
) -> Definition:
    """The graph with its nulls filled in. `read` gives another graph by name, and `build` fills and checks it."""
    filled = replace(definition, data=deepcopy(definition.data))
    fit_swapped(filled, settings)
    read = cache(read)

    @cache
    def nested(role: str, name: str) -> dict[str, Any]:
        if role in ("ingest_notion", "summarize"):
            # Few runs need these, so they are not built until one does.
            return fill(read(name), settings, read, build).data
        graph = build(read(name))
        graph.check_role(role)
        return graph.definition.data

    for node, component in filled.components.items():
        for spec in typed_specs(component):
            kind, parameters = class_name(spec), spec.get("init_parameters") or {}
            spec["init_parameters"] = parameters
            for key, value in from_settings(kind, settings).items():
                if parameters.get(key) is None and value is not None:
                    parameters[key] = value
            if parameters.get("catalog", "") is None:
                parameters["catalog"] = str(settings.catalog_file)
            # A copy of a filled graph must not write notes into the brain that it was copied from.
            if "brain" in parameters and not isinstance(parameters["brain"], str):
                parameters["brain"] = settings.to_dict()
            if kind in ("StepGenerator", "SummaryWriter") and parameters.get("chat_generator") is None:
                parameters["chat_generator"] = deepcopy(read("ask").components.get("model"))
            if kind in _NESTING and parameters.get("pipeline") is None:
                role, may_hold = _NESTING[kind]
                name = str(parameters.get("name") or role)
                if _nesting_classes(read(name)) - may_hold:
                    raise definition.error(node, f"it must name a graph that does the work of {role}.yaml itself.")
                parameters["pipeline"] = nested(role, name)
    fill_caches(filled, settings)
    return filled


def with_nested(outer: Definition, inner: Definition) -> Definition:
    """An ask graph with another search graph in it, or a chat graph with another ask graph."""
    data = deepcopy(outer.data)
    graphs = {"ask": inner.data, "search": searching_definition(inner).data}
    for spec in (spec for component in data["components"].values() for spec in typed_specs(component)):
        if (role := _NESTING.get(class_name(spec), ("",))[0]) in graphs:
            spec["init_parameters"]["pipeline"] = graphs[role]
    return replace(outer, data=data)


def searching_definition(definition: Definition) -> Definition:
    """The graph that an ask graph searches with, or the graph itself if it holds none."""
    held = definition.nested()
    return next((held[name] for name in held if class_name(definition.components[name]) == "SearchGraph"), definition)


def _nesting_classes(definition: Definition) -> set[str]:
    specs = (spec for component in definition.components.values() for spec in typed_specs(component))
    return {class_name(spec) for spec in specs} & _NESTING.keys()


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
    if name == "QueryReader":
        directory = "brain.components.directory.CatalogDirectory"
        return {"notes": {"type": directory, "init_parameters": {"catalog": None}}}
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
