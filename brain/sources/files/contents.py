"""Compares a file's content with the catalog's copy of it."""

import hashlib
from pathlib import Path
from typing import Any

from brain.catalog import Catalog
from brain.errors import UnreadableError
from brain_components.readers.file_status import is_placeholder
from brain_components.text.decoding import decode
from brain_components.text.plain import without_image_data

_LARGEST_COMPARED = 200_000_000


def is_unchanged(catalog: Catalog, id: str, state: dict[str, Any], file: Path) -> bool:
    if not file.is_file() or (status := file.stat()).st_size > _LARGEST_COMPARED or is_placeholder(status):
        return False
    if state.get("digest"):
        return bool(digest_of(file, status.st_size) == state["digest"])
    entry = catalog.documents.get([id], with_text=True).get(id)
    return entry is not None and is_verbatim(entry.text, file.read_bytes())


def is_verbatim(text: str | None, data: bytes) -> bool:
    """Whether a note's text is its file's. If it is not, the note's state needs the file's digest."""
    try:
        return without_image_data(decode(data)) == text
    except UnreadableError:
        return False


def digest_of(file: Path, size: int) -> str | None:
    """None for a file that a search could not hash in time."""
    if size > _LARGEST_COMPARED:
        return None
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()
