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
        with file.open("rb") as opened:
            return bool(hashlib.file_digest(opened, "sha256").hexdigest() == state["digest"])
    entry = catalog.documents.get([id], with_text=True).get(id)
    try:
        return entry is not None and without_image_data(decode(file.read_bytes())) == entry.text
    except UnreadableError:
        return False
