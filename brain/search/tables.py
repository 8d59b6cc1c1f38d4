"""Puts the rows of each Notion database back together."""

from collections.abc import Iterable

from brain.catalog.documents import Entry
from brain.results import Table
from brain.search import build_results


def tables(entries: Iterable[Entry]) -> list[Table]:
    """In Notion only a row has properties, and what is right above it is its database."""
    rows: dict[str, list[Entry]] = {}
    for entry in entries:
        if entry.meta.get("properties") and entry.meta.get("parent_ids") and not entry.meta.get("attached_to"):
            rows.setdefault(entry.meta["parent_ids"][-1], []).append(entry)
    found = []
    for id, members in rows.items():
        notes = [*map(build_results.note, members)]
        columns = dict.fromkeys(name for note in notes for name in note.properties)
        found.append(Table(id, " > ".join(notes[0].parents), [*columns], notes))
    return sorted(found, key=lambda table: (table.title.casefold(), table.id))
