"""Prefers a note to the conflict copies that a sync tool has made of it."""

from collections.abc import Iterable, Sequence

from brain.catalog.documents import Entry
from brain_components.text.conflicts import original_place


def copies_beside_notes(entries: Iterable[Entry]) -> dict[str, str]:
    """The ids of the conflict copies whose note is among these too, each with the id of that note."""
    ids, copies = {}, []
    for entry in entries:
        ids[entry.meta.get("file_path"), entry.meta.get("part")] = entry.id
        copies.append((entry.id, original_place(entry.meta)))
    return {id: ids[place] for id, place in copies if place and place in ids}


def without_copies(entries: Sequence[Entry]) -> list[Entry]:
    copies = copies_beside_notes(entries)
    return [entry for entry in entries if entry.id not in copies]
