"""Finds the one document or source that a person means."""

import os
from pathlib import Path

from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain.catalog.sources import SourceRecord
from brain.errors import NotFoundError
from brain.search.conditions import normalized
from brain.search.conflicts import without_copies
from brain_components.notion.ids import page_id
from brain_components.text.decoding import well_formed

_MOST_LISTED = 5


def matching_documents(catalog: Catalog, reference: str, *, by_name: bool = True) -> list[Entry]:
    """Those with this id, Notion link or path, or else with this title or file name. A note hides its copies."""
    exact = catalog.documents.get([reference, page_id(reference) or ""])
    if reference in exact:
        return [exact[reference]]
    entries = list(catalog.documents)
    path = well_formed(_resolved(reference))
    matches = [entry for entry in entries if entry.meta.get("file_path") == path] or [*exact.values()]
    return matches or without_copies([entry for entry in entries if by_name and normalized(reference) in _names(entry)])


def find_document(catalog: Catalog, reference: str) -> Entry:
    """By id, Notion link, path, or a title or file name that only one document has."""
    matches, path = matching_documents(catalog, reference), well_formed(_resolved(reference))
    if not matches:
        raise NotFoundError(f"No document has the id, path or title {reference!r}. `brain list` shows them all.")
    if len(matches) > 1 and all(entry.meta.get("file_path") == path for entry in matches):
        shown = ", ".join(f"{entry.id} ({entry.meta.get('title')})" for entry in matches[:_MOST_LISTED])
        raise NotFoundError(f"{reference} holds {len(matches)} documents. Give one's id or title: {shown}.")
    if len(matches) > 1:
        places = ((e.id, e.meta.get("file_path") or " > ".join(e.meta.get("parents") or ())) for e in matches)
        shown = ", ".join(f"{id} ({place})" for id, place in list(places)[:_MOST_LISTED])
        raise NotFoundError(f"{len(matches)} documents are called {reference!r}. Give one's id: {shown}.")
    return catalog.documents.get([matches[0].id], with_text=True)[matches[0].id]


def find_source(catalog: Catalog, reference: str) -> SourceRecord:
    """By location, or by a last part that only one source has."""
    sources = catalog.sources.all()
    matches = [source for source in sources if source.location == reference]
    matches = matches or [source for source in sources if source.location == _resolved(reference)]
    matches = matches or [source for source in sources if Path(source.location).name == reference]
    if len(matches) != 1:
        raise NotFoundError(f"{reference!r} does not name one source. Give its location as `brain sources` shows it.")
    return matches[0]


def find_removed(catalog: Catalog, reference: str) -> str | None:
    """The location of a forgotten source. An earlier release kept no list of those, so a path that exists counts."""
    removed, path = catalog.sources.removed(), _resolved(reference)
    matches = [location for location in removed if location in (reference, path)]
    matches = matches or [location for location in removed if Path(location).name == reference]
    if len(matches) == 1:
        return matches[0]
    places = [source.path for source in catalog.sources.all() if source.path]
    is_apart = not any(Path(path).is_relative_to(place) or place.is_relative_to(path) for place in places)
    return path if is_apart and os.path.lexists(path) else None


def _resolved(reference: str) -> str:
    try:
        return os.path.realpath(Path(reference).expanduser())
    except (OSError, ValueError, RuntimeError):
        return reference


def _names(entry: Entry) -> set[str]:
    file = Path(entry.meta.get("file_path") or "").name
    names = [entry.meta.get("title"), entry.meta.get("name"), file, *(entry.meta.get("aliases") or ())]
    return {normalized(name) for name in names if name}
