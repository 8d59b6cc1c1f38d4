"""What the commands give each kind of graph and expect of it. Sockets are matched by name, on any component."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Role:
    #: A graph must leave an input of this name unconnected.
    input: str
    #: Further inputs, passed to the components that have them.
    options: tuple[str, ...]
    #: A graph must leave an output of this name unconnected.
    output: str | None


# A graph has the first role that it fits.
ROLES = {
    "chat": Role(
        "earlier",
        ("query", "previous_state", "conversation", "filters", "image", "use_model", "use_memory", "stop_if_changed"),
        "answer",
    ),
    "ask": Role("query", ("filters", "mode", "top_k", "embed", "use_model", "stop_if_changed"), "answer"),
    "search": Role("query", ("filters", "mode", "top_k", "embed", "per_document", "stop_if_changed"), "documents"),
    "summarize": Role("references", ("question", "task", "filters", "use_model", "stop_if_changed"), "answer"),
    "related": Role("note", ("top_k", "stop_if_changed"), "documents"),
    "ingest_files": Role("sources", ("list_only", "ignore", "exclude", "cache", "on_page"), "documents"),
    "ingest_export": Role("export", (), "documents"),
    "ingest_notion": Role("crawl", (), "documents"),
    "index": Role("documents", ("vector_cache", "embed"), None),
}
INDEXING_ROLES = ("index", "ingest_files", "ingest_export", "ingest_notion")
