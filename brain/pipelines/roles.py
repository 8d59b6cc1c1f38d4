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
        "desk",
        ("query", "history", "found", "said", "hook_context", "tools", "has_tools", "expects_facts", "on_text"),
        "answer",
    ),
    "ask": Role(
        "query", ("filters", "mode", "top_k", "embed", "notes", "vet", "use_model", "on_text", "today"), "answer"
    ),
    "search": Role("query", ("filters", "mode", "top_k", "embed", "notes", "per_document"), "documents"),
    "ingest_files": Role("sources", ("list_only", "ignore", "exclude", "cache", "on_page"), "documents"),
    "ingest_export": Role("export", (), "documents"),
    "ingest_notion": Role("crawl", (), "documents"),
    "index": Role("documents", ("vector_cache", "embed"), None),
}
INDEXING_ROLES = ("index", "ingest_files", "ingest_export", "ingest_notion")
