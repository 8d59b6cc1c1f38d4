"""Where each document stands: in folders, in a hierarchy of names such as `van.tyres`, or under other pages."""

import math
import re
from collections import Counter
from collections.abc import Mapping

from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain.connections.cache import all_entries, cached
from brain_components.text.hidden import has_note_syntax

Place = tuple[str, ...]


class Outline:
    def __init__(self, entries: Mapping[str, Entry]) -> None:
        self.places = {id: _place(entry, entries) for id, entry in entries.items()}
        #: How many documents are at or under each place.
        self.sizes = Counter(place[:depth] for place in self.places.values() for depth in range(len(place) + 1))
        self._at: dict[Place, list[str]] = {}
        self._below: dict[Place, list[str]] = {}
        for id, place in self.places.items():
            self._at.setdefault(place, []).append(id)
            self._below.setdefault(place[:-1], []).append(id)

    def children(self, id: str) -> list[str]:
        return self._below.get(self.places[id], []) if id in self.places else []

    def parents(self, id: str) -> list[str]:
        return self._at.get(self.places[id][:-1], []) if id in self.places else []

    def nearness(self, one: str, other: str) -> float:
        """From 0 to 1: the fewer documents the smallest place that holds both has, the higher."""
        first, second = self.places.get(one, ()), self.places.get(other, ())
        depth = next((n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), None)
        shared = first[: min(len(first), len(second)) if depth is None else depth]
        return 1 - self.breadth(shared)

    def breadth(self, place: Place) -> float:
        """From 0 for a place with one document to 1 for one with all, on a logarithmic scale."""
        return math.log(max(1, self.sizes[place])) / math.log(max(2, len(self.places)))


@cached()
def outline(catalog: Catalog) -> Outline:
    return Outline(all_entries(catalog))


def _place(entry: Entry, entries: Mapping[str, Entry]) -> Place:
    meta = entry.meta
    if (page := entries.get(meta.get("attached_to") or "")) and not page.meta.get("attached_to"):
        return (*_place(page, entries), entry.id)
    if "parent_ids" in meta or not meta.get("file_path"):
        return (*(meta.get("parent_ids") or meta.get("parents") or ()), entry.id)
    *folders, name = re.split(r"[/\\]", meta["file_path"].casefold())
    if meta.get("part"):
        return (*folders, name, *(meta.get("parents") or ()), entry.id)
    if not has_note_syntax(meta):
        return (*folders, name)
    # Dendron parts a name with dots and Logseq with underscores. A dot before a space is punctuation.
    return (*folders, *re.split(r"\.(?! )|___|%2f", name.rpartition(".")[0]))
