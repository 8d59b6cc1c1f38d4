"""Lists the files of an unpacked export, and tells whether an export has changed."""

import hashlib
import os
import stat
import time
from dataclasses import dataclass, field
from pathlib import Path

from brain_components.errors import Problem
from brain_components.notion.export.names import is_litter

_DIRECTORY_BYTES = 1_000_000
# FAT keeps times to two seconds, so a file this fresh could change again and keep its time.
_SETTLE_NS = 2_000_000_000


@dataclass(frozen=True)
class Listing:
    #: Each file's path below the folder, with its status.
    files: list[tuple[tuple[str, ...], os.stat_result]] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)
    failed: list[Problem] = field(default_factory=list)


def list_folder(root: Path) -> Listing:
    """Every ordinary file below `root`, in a stable order. Links are not followed."""
    listing = Listing()
    waiting: list[tuple[str, ...]] = [()]
    while waiting:
        folder = waiting.pop()
        try:
            with os.scandir(long_path(root.joinpath(*folder))) as entries:
                found = [
                    (entry.name, entry.stat(follow_symlinks=False)) for entry in entries if not is_litter(entry.name)
                ]
        except OSError as error:
            reason = f"cannot be listed ({error.strerror}); check its permissions"
            listing.failed.append(Problem(str(root.joinpath(*folder)), reason))
            continue
        for name, status in sorted(found):
            if stat.S_ISDIR(status.st_mode):
                waiting.append((*folder, name))
            elif stat.S_ISREG(status.st_mode):
                listing.files.append(((*folder, name), status))
            else:
                reason = "a link or a special file, which no export holds; index what it points to"
                listing.skipped.append(Problem(str(root.joinpath(*folder, name)), reason))
    return listing


def file_signature(status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def export_signature(path: Path) -> str | None:
    """Changes when the zip or folder does, and needs no page to be read. None if there is no telling."""
    digest = hashlib.sha256()
    if path.is_dir():
        listing = list_folder(path)
        now = time.time_ns()
        if listing.failed or any(abs(now - status.st_mtime_ns) < _SETTLE_NS for _, status in listing.files):
            return None
        for name, status in listing.files:
            digest.update(ascii((name, file_signature(status))).encode())
        return digest.hexdigest()
    if not path.is_file():
        return None
    try:
        status = path.stat()
        with path.open("rb") as stream:
            # A zip ends with the checksums of its members.
            stream.seek(max(0, status.st_size - _DIRECTORY_BYTES))
            digest.update(stream.read(_DIRECTORY_BYTES))
    except OSError:
        return None
    return f"{status.st_size} {status.st_mtime_ns} {digest.hexdigest()}"


def long_path(path: Path) -> Path:
    """`path` in the form that Windows opens although it is over 260 characters, as an export's often are."""
    text = str(path)
    if os.name != "nt" or not path.is_absolute() or text.startswith("\\\\?\\"):
        return path
    return Path(f"\\\\?\\UNC{text[1:]}" if text.startswith("\\\\") else f"\\\\?\\{text}")
