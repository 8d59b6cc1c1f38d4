"""The links between documents, in both directions."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain.connections.cache import all_entries, cached
from brain.results import Links, LinkTarget
from brain.search import build_results
from brain.search.freshness import Drift, drifted
from brain.search.link_resolver import LinkResolver, Resolved, document_keys
from brain.search.lookup import find_document
from brain.search.stored_links import links_in, stored_links
from brain_components.notion.ids import page_url
from brain_components.text.anchors import Anchors
from brain_components.text.folding import normalized
from brain_components.text.links import Link


def links_of(catalog: Catalog, reference: str) -> Links:
    note = find_document(catalog, reference)
    resolved = outgoing(catalog, note)
    targets = {entry.id: entry for _, one in resolved for entry in one.entries if entry.id != note.id}
    sources = sorted(incoming(catalog, note), key=lambda entry: (normalized(entry.meta.get("title")), entry.id))
    gone = gone_among(catalog, [*targets, *(entry.id for entry in sources)])
    files = _Files(catalog, note)
    broken: dict[str, str] = {}
    for link, one in resolved:
        if one.kind == "other" or not one.name or any(entry.id not in gone for entry in one.entries):
            continue
        if one.kind == "page":
            broken.setdefault(one.name, link.label or page_url(one.name))
        elif not (files.has(one.name, one.kind == "path") or files.has(one.name.partition("?")[0], False)):
            broken.setdefault(normalized(one.name), one.name)
    links, backlinks = ([build_results.note(e) for e in own if e.id not in gone] for own in (targets.values(), sources))
    return Links(links, backlinks, [*broken.values()])


def resolve_links(catalog: Catalog, id: str, written: Sequence[str]) -> dict[str, LinkTarget]:
    note, resolver = find_document(catalog, id), _resolver(catalog)
    if note.id not in resolver.entries:
        return {}
    # An Evernote link finds its note by its label.
    own_links = links_in(catalog, note) if any("evernote" in one for one in written) else []
    labels = {link.written: link.label for link in own_links}
    resolved = {one: resolver.resolve(catalog, Link(one, labels.get(one, "")), note) for one in written}
    anchored = {one.entries[0].id for one in resolved.values() if one.entries and one.anchor}
    anchors = {entry.id: Anchors(entry.text) for entry in catalog.documents.whole([*anchored])}
    targets = {}
    for text, one in resolved.items():
        for entry in one.entries[:1]:
            lines = None
            if one.anchor and (own := anchors.get(entry.id)):
                lines = own.logseq_block(one.anchor[2:-2]) if one.anchor.startswith("((") else own.find(one.anchor)
            title = entry.meta.get("title") or "Untitled"
            targets[text] = LinkTarget(entry.id, title, one.label, list(lines) if lines else None)
    return targets


def outgoing(catalog: Catalog, note: Entry) -> list[tuple[Link, Resolved]]:
    """Give the note with its text."""
    resolver = _resolver(catalog)
    links = links_in(catalog, note) if note.id in resolver.entries else []
    return [(link, resolver.resolve(catalog, link, note)) for link in links]


def incoming(catalog: Catalog, note: Entry) -> list[Entry]:
    """The other documents that link to a note. Only links that have one of its names in them are resolved."""
    resolver, by_key = _resolver(catalog), _links_by_key(catalog)
    found: dict[str, Entry] = {}
    for id, written, label in (row for key in document_keys(note) for row in by_key.get(key, ())):
        if id != note.id and id not in found and (source := resolver.entries.get(id)):
            targets = resolver.resolve(catalog, Link(written, label), source).entries
            if any(target.id == note.id for target in targets):
                found[id] = source
    return [*found.values()]


@cached()
def link_counts(catalog: Catalog) -> Counter[str]:
    """How many different links each document has in it."""
    links = {(id, written) for rows in _links_by_key(catalog).values() for id, written, _ in rows}
    return Counter(id for id, _ in links)


def gone_among(catalog: Catalog, ids: Iterable[str]) -> set[str]:
    """Those whose file has been moved or deleted since the last sync."""
    return {id for id, kind in drifted(catalog, ids).items() if kind is Drift.GONE}


@cached()
def _resolver(catalog: Catalog) -> LinkResolver:
    return LinkResolver(catalog, all_entries(catalog).values())


@cached()
def _links_by_key(catalog: Catalog) -> dict[str, list[tuple[str, str, str]]]:
    by_key: dict[str, list[tuple[str, str, str]]] = {}
    for id, stored in stored_links(catalog).items():
        for written, label, keys in stored.rows:
            for key in keys:
                by_key.setdefault(key, []).append((id, written, label))
    return by_key


class _Files:
    """Tells whether a link names a file that is there and is not indexed, such as a picture or an empty note."""

    def __init__(self, catalog: Catalog, note: Entry) -> None:
        path = note.meta.get("file_path")
        self._folders = [Path(path).parent] if path else []
        sources = (source.path for source in catalog.sources.all() if source.id == note.source_id)
        self._roots = [root for root in sources if path and root and root.is_dir()]

    def has(self, name: str, may_be_folder: bool) -> bool:
        name = name.replace("\\", "/")
        # On Windows, looking at such a path would call another machine.
        if name.startswith("//"):
            return False
        for folder in (*self._folders, *self._roots):
            with suppress(OSError, ValueError):
                paths = (folder / name, folder / name.lstrip("/"))
                if any(path.exists() if may_be_folder else path.is_file() for path in paths):
                    return True
        ending = "/" + normalized(name).lstrip("/")
        return any(
            path.endswith(own) for own in (ending, f"{ending}.md") for path in self._paths.get(own.split("/")[-1], ())
        )

    @cached_property
    def _paths(self) -> dict[str, list[str]]:
        """Obsidian finds a file by its name anywhere in the vault."""
        paths: dict[str, list[str]] = {}
        for folder, folders, names in (step for root in self._roots for step in os.walk(root)):
            folders[:] = [name for name in folders if not name.startswith(".") and name != "node_modules"]
            above = normalized(folder).replace(os.sep, "/")
            for name in map(normalized, names):
                paths.setdefault(name, []).append(f"{above}/{name}")
        return paths
