"""Tells whether the files behind some results still say what the catalog does."""

import hashlib
import json
from collections.abc import Iterable
from enum import Enum, auto
from pathlib import Path
from typing import Any

from brain.catalog import Catalog
from brain.errors import UnreadableError
from brain_components.readers.folder_walk import FoundFile
from brain_components.text.decoding import decode
from brain_components.text.plain import without_image_data

_LARGEST_COMPARED = 200_000_000


class Drift(Enum):
    CHANGED = auto()
    GONE = auto()
    #: Its drive is away, or the last index run could not read it. The copy is kept on purpose, and may be old.
    UNCHECKED = auto()


def drifted(catalog: Catalog, ids: Iterable[str]) -> dict[str, Drift]:
    """Those of the documents whose files have changed or gone. Notion's and an export's are not looked at."""
    sql = """SELECT documents.id, documents.state, location, EXISTS (
            SELECT 1 FROM problems WHERE kind = 'failed' AND item = json_extract(documents.state, '$.path')
        ) FROM documents JOIN sources ON sources.id = source_id
        WHERE kind IN ('folder', 'file') AND documents.id IN (SELECT value FROM json_each(?))"""
    found = {}
    for id, saved, location, failed in catalog.database.run(sql, json.dumps(list(ids))):
        state = json.loads(saved)
        try:
            if not _is_current(catalog, id, state):
                found[id] = Drift.UNCHECKED if failed else Drift.CHANGED
        except (FileNotFoundError, NotADirectoryError):
            found[id] = Drift.GONE if _is_mounted(catalog, location) else Drift.UNCHECKED
        except OSError:
            found[id] = Drift.UNCHECKED
    return found


def _is_current(catalog: Catalog, id: str, state: dict[str, Any]) -> bool:
    path = Path(state["path"])
    file = FoundFile.of(path, path.stat())
    if state["stamp"] == file.stamp:
        return True
    # A sync tool or a backup moves the stamp and leaves the content.
    if file.size > _LARGEST_COMPARED or not path.is_file():
        return False
    if state.get("digest"):
        with path.open("rb") as opened:
            return bool(hashlib.file_digest(opened, "sha256").hexdigest() == state["digest"])
    entry = catalog.documents.get([id], with_text=True).get(id)
    try:
        return entry is not None and without_image_data(decode(path.read_bytes())) == entry.text
    except UnreadableError:
        return False


def _is_mounted(catalog: Catalog, location: str) -> bool:
    source = catalog.sources.find(location)
    if source and source.kind == "file":
        return Path(location).parent.is_dir()
    try:
        device = Path(location).stat().st_dev
        return source is None or source.state.get("device", device) == device or any(Path(location).iterdir())
    except OSError:
        return False
