"""Tells whether the files behind some results still say what the catalog does."""

from collections.abc import Iterable
from enum import Enum, auto
from pathlib import Path
from typing import Any

from brain.catalog import Catalog
from brain.sources import registry
from brain.sources.files.contents import is_unchanged
from brain.sources.files.nesting import is_mounted
from brain_components.readers.folder_walk import FoundFile


class Drift(Enum):
    CHANGED = auto()
    GONE = auto()
    #: Its drive is away, or the last index run could not read it. The copy is kept on purpose, and may be old.
    UNCHECKED = auto()


def drifted(catalog: Catalog, ids: Iterable[str]) -> dict[str, Drift]:
    """Those of the documents whose files have changed or gone. Only sources that hold plain files are looked at."""
    sources = {source.id: source for source in catalog.sources.all() if registry.get(source.kind).holds_files}
    found = {}
    # Many results may be parts of one large file, which is then hashed once.
    is_current: dict[tuple[str, str | None], bool] = {}
    for id, source_id, state, failed in catalog.documents.states(ids):
        if source_id not in sources:
            continue
        try:
            if (version := (state["path"], state.get("digest"))) not in is_current:
                is_current[version] = _is_current(catalog, id, state)
            if not is_current[version]:
                # A copy that itself records the failure is a part that was read in that same sync.
                found[id] = Drift.UNCHECKED if failed and "failed" not in state else Drift.CHANGED
        except (FileNotFoundError, NotADirectoryError):
            found[id] = Drift.GONE if is_mounted(sources[source_id]) else Drift.UNCHECKED
        except OSError:
            found[id] = Drift.UNCHECKED
    return found


def _is_current(catalog: Catalog, id: str, state: dict[str, Any]) -> bool:
    path = Path(state["path"])
    file = FoundFile.of(path, path.stat())
    if state["stamp"] == file.signature:
        return True
    if file.is_placeholder:
        if (state["stamp"] or "").startswith(f"{file.size} {file.modified_ns} "):
            return True
        raise OSError("It cannot be compared without a download.")
    # A sync tool or a backup moves the signature and leaves the content.
    return is_unchanged(catalog, id, state, path)
