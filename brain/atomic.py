"""Writes a file so that a crash leaves the old content or the new."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from brain_components.renaming import rename


def replace_file(file: Path, data: bytes) -> None:
    """Only its owner can read the new file. A link is replaced, never written through."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with replacing(file) as opened:
        opened.write(data)


@contextmanager
def replacing(file: Path) -> Iterator[BinaryIO]:
    """The same for content that is written in pieces. The file appears when the block ends."""
    # Hidden, so that neither an index run nor a watcher takes it for a note.
    draft = file.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with create_private(draft) as opened:
            yield opened
        move(draft, file)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def create_private(file: Path) -> Iterator[BinaryIO]:
    """A new file for its owner alone, which is on the disk when the block ends."""
    with open(file, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as opened:
        yield opened
        opened.flush()
        os.fsync(opened.fileno())


def move(path: Path, to: Path) -> None:
    """Rename a file or a folder, so that a power cut does not take it back."""
    rename(path, to)
    if sys.platform != "win32":
        # Some file systems cannot sync a folder.
        with suppress(OSError):
            folder = os.open(to.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
