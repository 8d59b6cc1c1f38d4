"""Tells the files of an app's export from ordinary ones where their extensions do not. It imports nothing heavy."""

import hashlib
import os
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

from brain_components.notion.export import names
from brain_components.readers.file_status import is_placeholder
from brain_components.readers.folder_walk import FoundFile
from brain_components.zips import DAMAGE, entry_count

#: The types that a finder's routes can name beside extensions.
BUNDLE, JOPLIN, KEEP, MAILBOX, ZIPPED = ".textbundle", ".jex", ".keep.json", ".mbox", ".export.zip"

JOPLIN_ITEM = re.compile(r"[0-9a-f]{32}\.md")
JOPLIN_NOTE = 1
#: So much of a file tells whether it is a Keep note.
KEEP_HEAD_BYTES = 32_768

_KEEP_MARK = re.compile(rb'"(?:isTrashed|userEditedTimestampUsec|createdTimestampUsec)"\s*:')
_KEEP_FILE = re.compile(r'"filePath"\s*:\s*"([^"\\/]{1,300})"')
_NEVER_BESIDE_KEEP = (".md", ".json")
_MOST_LISTED = 200_000


def joplin_type(tail: bytes) -> int | None:
    """What a file of Joplin's is, from its last line."""
    found = re.search(rb"[\r\n]type_: ?(\d{1,3})[\s\x1a]*\Z", tail.replace(b"\0", b""))
    return int(found[1]) if found else None


def is_keep_note(head: bytes) -> bool:
    head = head.replace(b"\0", b"")
    return head.lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n").startswith(b"{") and bool(_KEEP_MARK.search(head))


def keep_file_names(head: bytes) -> list[str]:
    """The names that a note's files may have."""
    return [name for given in _KEEP_FILE.findall(head.decode(errors="replace")) for name in keep_spellings(given)]


def keep_spellings(name: str) -> list[str]:
    """A note and its file do not always agree on the extension, as with `.jpeg` and `.jpg`."""
    return [name, *(PurePosixPath(name).stem + ending for ending in (".jpg", ".png", ".3gp"))]


def is_zipped_export(path: Path) -> bool:
    """Whether a zip holds the export of an app other than Notion, by the names in it."""
    with suppress(*DAMAGE), path.open("rb") as stream:
        if entry_count(stream, _MOST_LISTED) <= _MOST_LISTED:
            with ZipFile(stream) as archive:
                listed = {name.replace("\\", "/") for name in archive.namelist()}
            files = [name.rpartition("/")[2] for name in listed]
            is_notion = any(" " in name and names.parse_name(name) for name in files)
            return not is_notion and any(_is_exported(name, listed) for name in listed)
    # Of a download that broke off, only the names at the beginning are left.
    return _head(path)[30:].startswith(b"Takeout/")


def _is_exported(name: str, listed: Collection[str]) -> bool:
    if name.endswith(".json"):
        return "/Keep/" in f"/{name}" or (name.startswith("Takeout/") and f"{name[:-5]}.html" in listed)
    is_item = JOPLIN_ITEM.fullmatch(name.rpartition("/")[2])
    return bool(is_item) or f"{BUNDLE}/" in name.lower() or name.lower().endswith((".enex", ".eml", ".mbox", "/mbox"))


class Layouts:
    """Looks at each folder once, so make one for each walk. A file that is only in the cloud is never opened."""

    def __init__(self, types: Collection[str]) -> None:
        """`types` are those that have a reader. The files of any other export are taken for ordinary ones."""
        self._types = types
        self._names = cache(_names)
        self._keep = cache(self._keep_companions)
        self._joplin = cache(self._joplin_context)
        self._joplin_type = cache(_joplin_type)

    def place(self, file: FoundFile) -> FoundFile | None:
        """The file with its type and context, or None if it is read as a part of another."""
        path = file.path
        name, suffix = path.name, path.suffix.lower()
        if BUNDLE in self._types and BUNDLE in str(path).lower() and (text := self._bundle_text(path)):
            return replace(file, read_as=BUNDLE, context=_signature(text.parent.rglob("*"))) if text == path else None
        if JOPLIN in self._types:
            if JOPLIN_ITEM.fullmatch(name) and (kind := self._joplin_type(path)):
                return replace(file, read_as=JOPLIN, context=self._joplin(path.parent)) if kind == JOPLIN_NOTE else None
            if path.parent.name == "resources" and self._is_joplin_file(path):
                return None
        if KEEP in self._types:
            if suffix == ".json" and self._is_keep(file):
                files = (path.with_name(name) for name in keep_file_names(_head(path)))
                return replace(file, read_as=KEEP, context=_signature(files))
            if suffix not in _NEVER_BESIDE_KEEP and name in self._keep(path.parent):
                return None
        if MAILBOX in self._types:
            # Apple Mail writes `Work.mbox/mbox`, and Thunderbird `Work` beside its summary, `Work.msf`.
            if path.parent.suffix == MAILBOX and name in ("mbox", "table_of_contents"):
                return replace(file, read_as=MAILBOX) if name == "mbox" else None
            if suffix != ".md" and f"{name}.msf" in self._names(path.parent):
                return None if name in ("Trash", "Junk") else replace(file, read_as=MAILBOX)
            if suffix == ".msf" and path.stem in self._names(path.parent):
                return None
        if ZIPPED in self._types and suffix == ".zip":
            is_export = name.startswith("takeout-") if file.is_placeholder else is_zipped_export(path)
            return replace(file, read_as=ZIPPED * is_export)
        return file

    def _bundle_text(self, path: Path) -> Path | None:
        bundle = next((folder for folder in path.parents if folder.suffix.lower() == BUNDLE), None)
        texts = sorted(name for name in (self._names(bundle) if bundle else ()) if name.rpartition(".")[0] == "text")
        return bundle / texts[0] if bundle and texts else None

    def _is_joplin_file(self, path: Path) -> bool:
        item = f"{path.stem}.md"
        return bool(JOPLIN_ITEM.fullmatch(item) and self._joplin_type(path.parent.with_name(item)))

    def _joplin_context(self, folder: Path) -> str:
        items = (folder / name for name in self._names(folder) if JOPLIN_ITEM.fullmatch(name))
        others = [item for item in items if self._joplin_type(item) != JOPLIN_NOTE]
        return _signature([*others, *folder.glob("resources/*")])

    @staticmethod
    def _is_keep(file: FoundFile) -> bool:
        return file.path.parent.name == "Keep" if file.is_placeholder else is_keep_note(_head(file.path))

    def _keep_companions(self, folder: Path) -> set[str]:
        found: set[str] = set()
        for name in self._names(folder):
            if name.endswith(".json") and is_keep_note(head := _head(folder / name)):
                found |= {"Labels.txt", f"{name[:-5]}.html", *keep_file_names(head)}
        return found


def _names(folder: Path) -> frozenset[str]:
    with suppress(OSError):
        return frozenset(os.listdir(folder))  # noqa: PTH208
    return frozenset()


def _head(path: Path, *, from_end: int = 0) -> bytes:
    with suppress(OSError):
        if path.is_file() and not is_placeholder(status := path.stat()):
            with path.open("rb") as stream:
                stream.seek(max(0, status.st_size - from_end) if from_end else 0)
                return stream.read(KEEP_HEAD_BYTES)
    return b""


def _joplin_type(path: Path) -> int | None:
    return joplin_type(_head(path, from_end=200))


def _signature(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in sorted(paths):
        with suppress(OSError, ValueError):
            status = path.stat()
            digest.update(ascii((path.name, status.st_size, status.st_mtime_ns, status.st_ctime_ns)).encode())
    return digest.hexdigest()[:16]
