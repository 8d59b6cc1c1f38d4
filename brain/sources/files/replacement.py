"""Decides whether a newly named export takes the place of one that was indexed before. In doubt, both stay."""

import re
from collections.abc import Collection
from pathlib import Path

from brain.catalog import Catalog
from brain.catalog.sources import SourceRecord
from brain.events import OnNotice
from brain.sources.files.nesting import FILE, enclosing_folder


def replace_earlier(catalog: Catalog, new: SourceRecord, earlier: Collection[int], notice: OnNotice) -> None:
    """Among the `earlier` sources, forget each older file that is named like this one and has mostly the same notes."""
    namesakes = [old for old in catalog.sources.all(FILE) if old.id in earlier and _stem(old) == _stem(new)]
    notes, saved = _notes(catalog, new) if namesakes and new.kind == FILE else (set(), 0)
    for old in namesakes if notes else ():
        held, then = _notes(catalog, old)
        if then <= saved and 2 * len(held & notes) >= len(held) > 0 and not enclosing_folder(catalog, old):
            gone = len({key for key, _ in held} - {key for key, _ in notes})
            catalog.sources.forget(old)
            removed = f" Notes that it no longer holds were removed: {gone:,}." if gone else ""
            notice(f"{Path(new.location).name} replaces the earlier export, {old.location}.{removed}")


def _stem(source: SourceRecord) -> str:
    """Its name without the date or the number that an app or a browser adds."""
    return re.sub(r"[\W\d_]+", "", Path(source.location).name).casefold()


def _notes(catalog: Catalog, source: SourceRecord) -> tuple[set[tuple[str, str]], int]:
    """The key and title of each note, and when the file was saved. No notes if some of it could not be read."""
    states = {id: state for id, state in catalog.copies(source).each_state() if "part" in state}
    problems = (problem for state in states.values() for problem in state.get("file_problems", ()))
    if any(kind == "failed" and not place for kind, place, _ in problems):
        return set(), 0
    notes = {(states[id]["part"], entry.meta["title"]) for id, entry in catalog.documents.get(states).items()}
    if (path := Path(source.location)).exists():
        return notes, path.stat().st_mtime_ns
    return notes, max((int(state["stamp"].split()[1]) for state in states.values() if state["stamp"]), default=0)
