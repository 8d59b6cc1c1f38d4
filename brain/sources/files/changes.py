"""Finds quickly what has changed in a folder since it was synced. It loads no graph, as every search waits for it.

The catalog keeps a listing of each folder. An entry is one number: a checksum of the name, then one of the size and the
times, then a bit for a file that is put off. No name is kept, since some are of notes that must leave no trace.
"""

import hashlib
import math
import os
import time
from array import array
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from zlib import crc32

from brain.catalog import Catalog
from brain.catalog.documents import file_id
from brain.catalog.sources import SourceRecord
from brain.settings import Settings
from brain.sources.files.contents import is_unchanged
from brain.sources.files.ignoring import inner_places, patterns
from brain.sources.files.nesting import FOLDER
from brain_components.readers.folder_walk import FoundFile, is_fresh, listings

_NAME_SHIFT = 32
_TIMES = 0xFFFF_FFFC
_PUT_OFF = 1
# Marks a file that may change again without its times showing it.
_FRESH = 2
_LONGEST_FRESH_NS = 2 * 10**9
_LARGEST_COMPARED = 1_000_000


@dataclass
class FolderChanges:
    #: The files that are new or changed, and the files and folders that are gone.
    paths: set[Path] = field(default_factory=set)
    #: Changed files that a search has found too slow to read, and that wait for a sync.
    put_off: set[Path] = field(default_factory=set)
    #: Whether all of the folder was looked at.
    is_complete: bool = True


@dataclass(frozen=True)
class _Listing:
    folder: str
    #: The entry of each name.
    entries: dict[str, int]
    saved: str | None


class FolderScan:
    """Make one before reading the files, and `record` it afterwards. `deadline` is by `time.monotonic`."""

    def __init__(self, catalog: Catalog, settings: Settings, source: SourceRecord, deadline: float = math.inf) -> None:
        self._catalog = catalog
        self._source = source
        self._deadline = deadline
        self._is_complete = True
        #: The folders that differ from their saved listings, by key.
        self._differing: dict[str, _Listing] = {}
        #: What is left in it at the end is of folders that are gone.
        self._saved = catalog.sources.listings(source)
        root, now = Path(source.location), time.time_ns()
        for folder, found in listings(root, patterns(catalog, source), inner_places(catalog, settings, source)):
            key = _key(folder)
            entries, saved = _entries(found, now), self._saved.pop(key, None)
            if _packed(entries.values()) != saved or any(entry & _FRESH for entry in entries.values()):
                self._differing[key] = _Listing(folder, entries, saved)
            if time.monotonic() > deadline:
                self._is_complete = False
                break

    def changes(self) -> FolderChanges:
        """A folder in which nothing turns out to need reading is recorded at once."""
        changes, settled = FolderChanges(is_complete=self._is_complete), self._vanished()
        for key, listing in self._differing.items():
            before, paths = _unpacked(listing.saved), set(self._gone(listing))
            put_off = {name for name, entry in listing.entries.items() if entry | _PUT_OFF in before}
            changes.put_off.update(Path(listing.folder, name) for name in put_off)
            for name, entry in listing.entries.items():
                if entry & _TIMES and (entry not in before or entry & _FRESH) and name not in put_off:
                    if time.monotonic() > self._deadline:
                        changes.is_complete = False
                        paths.add(Path(listing.folder, name))
                        break
                    if not self._is_current(path := Path(listing.folder, name)):
                        paths.add(path)
            changes.paths |= paths
            if not paths and (packed := _with_put_off(listing, changes.put_off)) != listing.saved:
                settled[key] = packed
        if settled:
            self._catalog.sources.set_listings(self._source, settled)
        return changes

    def record(self, put_off: Collection[Path] = (), unread: Collection[Path] = ()) -> None:
        """Note that the catalog has all that was seen, except that `unread` are still to be tried."""
        unfinished = {str(path.parent) for path in unread}
        recorded = self._vanished()
        for key, listing in self._differing.items():
            if listing.folder not in unfinished:
                recorded[key] = _with_put_off(listing, put_off)
        self._catalog.sources.set_listings(self._source, recorded)

    def _vanished(self) -> dict[str, str | None]:
        return dict.fromkeys(self._saved if self._is_complete else ())

    def _gone(self, listing: _Listing) -> Iterator[Path]:
        names = {entry >> _NAME_SHIFT for entry in listing.entries.values()}
        has_all = listing.saved is not None and all(one >> _NAME_SHIFT in names for one in _unpacked(listing.saved))
        if self._source.kind == FOLDER and not has_all and listing.folder.isprintable():
            held = self._catalog.copies(self._source).names_in(listing.folder)
            # A note can embed a hidden file, which no listing has.
            paths = (Path(listing.folder, name) for name in held - listing.entries.keys())
            yield from (path for path in paths if not (path.name.startswith(".") and path.exists()))

    def _is_current(self, path: Path) -> bool:
        """Whether the catalog has this very content, as when the file was only touched, or was read by other means."""
        id, state = self._catalog.copies(self._source).first_of_file(file_id(path)) or ("", {})
        with suppress(OSError):
            file = FoundFile.of(path, path.stat())
            if state.get("recipe") and state.get("stamp") == file.signature:
                return True
            is_comparable = bool(state.get("recipe")) and file.size <= _LARGEST_COMPARED
            return is_comparable and is_unchanged(self._catalog, id, state, path)
        return False


def listed_entries(catalog: Catalog) -> int:
    """How many files and folders the last scans found."""
    saved = (listing for source in catalog.sources.all() for listing in catalog.sources.listings(source).values())
    return sum(map(len, saved)) // len(_packed([0]))


def forget_folders(catalog: Catalog, source: SourceRecord, files: Collection[str]) -> None:
    """Call it for files whose copies are dropped. A folder that is moved back looks just as it did."""
    gone = (folder for folder in {Path(file).parent for file in files} if not folder.exists())
    catalog.sources.set_listings(source, {_key(str(folder)): None for folder in gone})


def _key(folder: str) -> str:
    return hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]


def _entries(found: dict[str, os.stat_result | None], now: int) -> dict[str, int]:
    entries, recent = {}, now - _LONGEST_FRESH_NS
    for name, status in found.items():
        entry = crc32(name.encode(errors="surrogatepass")) << _NAME_SHIFT
        if status:
            modified = status.st_mtime_ns
            entry |= hash((status.st_size, modified, status.st_ctime_ns)) & _TIMES or _TIMES
            if modified > recent and is_fresh(modified, now):
                entry |= _FRESH
        entries[name] = entry
    return entries


def _with_put_off(listing: _Listing, put_off: Collection[Path]) -> str:
    names = {path.name for path in put_off if str(path.parent) == listing.folder}
    return _packed([entry | (name in names) for name, entry in listing.entries.items()])


def _packed(entries: Collection[int]) -> str:
    return array("Q", sorted(entries)).tobytes().hex()


def _unpacked(listing: str | None) -> set[int]:
    return set(array("Q", bytes.fromhex(listing or "")))
