"""The way that each type of file takes through the file ingest graph."""

from dataclasses import dataclass
from typing import Any

from brain.pipelines.definition import class_name, fingerprint
from brain.pipelines.graph import Graph
from brain.pipelines.indexing_defaults import without_caches
from brain_components.converters.collection import CollectionConverter
from brain_components.readers.markdown_reader import MarkdownReader

# Raise this when the readers change what they make of the same bytes; every file is then converted again.
READER_VERSION = 4


@dataclass(frozen=True)
class Route:
    #: Changes when a file that was read in full might read differently. Limits are no part of it.
    config_hash: str
    #: The same with the limits, for a file that was not read in full.
    limits: str
    #: Whether its files are Markdown notes, which are quicker to read than to look up.
    is_notes: bool
    #: Its reader, if that gives the notes of a file a batch at a time.
    collection: CollectionConverter | None
    #: Why its files cannot be read on this machine.
    unavailable: str | None
    #: Whether it has a component of a plugin or of the user's, whose code can change while the graph does not.
    is_custom: bool
    #: Whether even a small file may take seconds, with no step at which to stop. Docling takes that long to start.
    is_slow: bool


def trace(graph: Graph, finder: str, output: str) -> Route:
    """Follows one output of the finder through every component that it leads to."""
    connections = graph.definition.connections
    used = [connection for connection in connections if connection["sender"] == f"{finder}.{output}"]
    readers = [graph.pipeline.get_component(_component(connection["receiver"])) for connection in used]
    names: list[str] = []
    for connection in used:
        if (name := _component(connection["receiver"])) not in names:
            names.append(name)
            used += [onward for onward in connections if _component(onward["sender"]) == name]
    specs = [without_caches(graph.definition)[name] for name in names]
    reasons = (reader.unavailable() for reader in readers if hasattr(reader, "unavailable"))
    return Route(
        config_hash=fingerprint(READER_VERSION, [*map(_without_limits, specs)]),
        limits=fingerprint(specs, [spec["init_parameters"].get("timeout") for spec in specs]),
        is_notes=len(names) == 1 and isinstance(readers[0], MarkdownReader),
        collection=next((reader for reader in readers if isinstance(reader, CollectionConverter)), None),
        unavailable=next(filter(None, reasons), None),
        is_custom=not all(spec["type"].startswith(("brain_components.", "haystack")) for spec in specs),
        is_slow=any(class_name(spec) in ("OfficeConverter", "DoclingConverter") for spec in specs),
    )


def _component(end: str) -> str:
    return end.partition(".")[0]


def _without_limits(spec: dict[str, Any]) -> dict[str, Any]:
    if not spec["type"].startswith("brain_components."):
        return spec
    return {**spec, "init_parameters": {k: v for k, v in spec["init_parameters"].items() if not k.startswith("max_")}}
