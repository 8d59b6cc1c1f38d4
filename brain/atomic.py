"""Writes a file so that a crash leaves the old content or the new."""

import os
from pathlib import Path


def replace_file(file: Path, data: bytes) -> None:
    """Only its owner can read the new file. A link is replaced, never written through."""
    file.parent.mkdir(parents=True, exist_ok=True)
    # Hidden, so that neither an index run nor a watcher takes it for a note.
    draft = file.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as opened:
            opened.write(data)
            opened.flush()
            os.fsync(opened.fileno())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
