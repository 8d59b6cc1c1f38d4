"""Decides whether an export takes the place of one that was indexed before. In doubt, both stay."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, Self

from brain.catalog.sources import SourceRecord
from brain.sources.base import SyncRun
from brain.sources.files.ignoring import literal, own_patterns
from brain.sources.files.nesting import FILE, enclosing_folder
from brain.sources.notion_export import KIND
from brain_components.notion.export.contents import Coverage, OpenedExport
from brain_components.notion.export.names import is_part
from brain_components.notion.ids import last_id

# A zip's times have no zone, so two that are closer than this may be in either order.
_SAME_TIME = timedelta(days=1)


@dataclass(frozen=True)
class Extent:
    """What a source remembers of its export's `Coverage`, since the download may be gone by the next one."""

    roots: frozenset[str]
    workspace: str | None
    made: datetime | None

    @classmethod
    def of(cls, coverage: Coverage) -> Self:
        return cls(coverage.roots, coverage.workspace, coverage.made)

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        made = datetime.fromisoformat(state["made"]) if state.get("made") else None
        return cls(frozenset(state.get("roots", ())), state.get("workspace"), made)

    def to_state(self) -> dict[str, Any]:
        return {"roots": sorted(self.roots), "workspace": self.workspace, "made": self.made and self.made.isoformat()}


def replace_earlier(run: SyncRun, export: OpenedExport, present: set[str]) -> list[str]:
    """Forget the exports that this one replaces. `present` are its copies' ids. Returns what to tell the user."""
    new = export.coverage()
    notices = []
    for source in run.catalog.sources.all(KIND):
        # Reading an old export again must not drop one that was indexed after it.
        if source.id >= run.source.id:
            continue
        old = Extent.from_state(source.state)
        held = run.catalog.copies(source).states()
        if new.ids.isdisjoint((*old.roots, *held)):
            continue
        pages = (id for id, state in held.items() if last_id(id) and "row" not in state)
        absent = {id for id in pages if id not in present and id not in new.ids}
        if doubt := _doubt(old, new, absent, Path(run.source.location).name):
            if run.source.synced is None:
                notices.append(
                    f"Kept the export {source.location} as well, because {doubt}. Pages in both appear once, as this "
                    "one has them. To drop either, use `brain sources remove`."
                )
            continue
        gone = _take_over(run, source, held, export, present)
        removed = f" Documents that it no longer holds were removed: {gone:,}." if gone else ""
        notices.append(f"This export replaces the earlier one, {source.location}.{removed}")
    return notices


def _doubt(old: Extent, new: Coverage, absent: set[str], name: str) -> str | None:
    """Why the pages that are `absent` from the new export may not have been deleted, if there is a reason."""
    if old.workspace and new.workspace and old.workspace != new.workspace:
        return "it is of another workspace"
    if old.made and new.made and new.made < old.made - _SAME_TIME:
        return "it is the newer of the two"
    # Only the export of a whole workspace shows that a top page is gone, and not merely left out. Even then, a
    # colleague's export of the same workspace lacks one's private pages.
    missing = old.roots - new.ids
    if missing and (new.sitemap is None or missing & new.sitemap or 2 * len(missing) > len(old.roots)):
        return "this one covers only some of its pages"
    if is_part(name) and new.sitemap and absent & new.sitemap:
        return "this one is only one part of an export"
    if not new.has_subpages and (absent & new.linked or (absent and new.has_pageless_rows)):
        return "this one was made without subpages"
    return None


def _take_over(
    run: SyncRun, old: SourceRecord, held: dict[str, dict[str, Any]], export: OpenedExport, present: set[str]
) -> int:
    """Forget `old`, but for what the new export cannot replace. Returns how many documents go with it."""
    copies = run.catalog.copies(old)
    saved = run.catalog.copies(run.source).states()
    unread = [
        id
        for id, state in held.items()
        if id not in saved and (id in present or not export.unread.isdisjoint((id, state.get("table"))))
    ]
    kept = {*unread, *(file for id in unread for file in copies.attachments(id) if file not in saved)}
    copies.hand_over(kept, run.source)
    for id, state in held.items():
        # The notes that somebody added to an unpacked export are in no later one.
        if "path" in state and id not in saved and Path(state["path"]).is_file():
            copies.hand_over([id], run.catalog.sources.remember(FILE, state["path"]))
            kept.add(id)
    _hide_from_enclosing_folder(run, old)
    run.catalog.sources.forget(old)
    return len(held.keys() - saved.keys() - kept)


def _hide_from_enclosing_folder(run: SyncRun, old: SourceRecord) -> None:
    """Once an unpacked export is no source of its own, a folder around it would read its pages as plain notes."""
    if Path(old.location).is_dir() and (outer := enclosing_folder(run.catalog, old)):
        ignore = [*own_patterns(outer), f"/{literal(Path(old.location).relative_to(outer.location).as_posix())}/"]
        run.catalog.sources.remember(outer.kind, outer.location, {**outer.options, "ignore": ignore})
