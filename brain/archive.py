"""The format of a backup: a zip of a brain's files, with a manifest that holds the hash of each."""

import errno
import hashlib
import json
import os
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, closing, nullcontext
from datetime import datetime
from pathlib import Path, PureWindowsPath
from typing import IO, Any

from brain.atomic import create_private, replacing
from brain.errors import BackupError
from brain.settings import BRAIN_ID, CATALOG, SOURCE_LIST, shareable_settings

FORMAT = 1
#: All in a home that a backup holds.
FOLDERS = ("notes", "memory", "pipelines", "uploads")
FILES = (CATALOG, SOURCE_LIST, "memory.off", "automatic-swaps.txt", ".env")

_MANIFEST = "brain-backup.json"
_MOST_MANIFEST_BYTES = 200_000_000
_BLOCK = 1 << 20
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, AttributeError, RuntimeError)


def write_archive(home: Path, file: Path, no_writers: AbstractContextManager[object] | None = None) -> int:
    """Returns how many files it holds. The catalog, the notes and the memory are read inside `no_writers`."""
    listed: dict[str, dict[str, Any]] = {}

    def add(name: str, opened: IO[bytes], edited: float) -> None:
        entry = zipfile.ZipInfo(name, datetime.now().timetuple()[:6])
        entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o600 << 16
        with archive.open(entry, "w", force_zip64=True) as packed:
            listed[name] = _copy(opened, packed) | {"edited": edited}

    def add_files(files: Mapping[str, Path]) -> None:
        for name, path in files.items():
            with path.open("rb") as opened:
                add(name, opened, os.fstat(opened.fileno()).st_mtime)

    with (
        tempfile.TemporaryDirectory(prefix=".backup-", dir=home) as work,
        replacing(file) as out,
        zipfile.ZipFile(out, "w") as archive,
    ):
        made = {CATALOG: Path(work, CATALOG)}
        with no_writers or nullcontext():
            facts = _snapshot(home / CATALOG, made[CATALOG])
            add_files({name: path for name, path in _files(home) if name not in (CATALOG, ".env")})
        if settings := shareable_settings(home / ".env"):
            made[".env"] = Path(work, ".env")
            made[".env"].write_text(settings, encoding="utf-8")
        add_files(made)
        now = datetime.now().astimezone().isoformat(timespec="seconds")
        manifest = {"format": FORMAT, **facts, "created": now, "files": listed}
        archive.writestr(_MANIFEST, json.dumps(manifest, indent=1))
    return len(listed)


def brain_in(file: Path) -> str | None:
    """The id of the brain that it is a backup of, which may be empty. None if it is no backup."""
    try:
        with zipfile.ZipFile(file) as archive, archive.open(_MANIFEST) as opened:
            return str(json.loads(opened.read(_MOST_MANIFEST_BYTES)).get("brain") or "")
    except (OSError, *_DAMAGE):
        return None


def unpack(file: Path, folder: Path, newest_catalog: int) -> dict[str, Any]:
    """Write the files into an empty folder, checking each, and return the manifest."""
    with file.open("rb") as opened:
        try:
            with zipfile.ZipFile(opened) as archive:
                manifest = _manifest(archive, file, newest_catalog)
                needed = sum(int(facts["size"]) for facts in manifest["files"].values())
                if needed > shutil.disk_usage(folder).free:
                    raise BackupError(f"{file} needs {needed / 1e6:,.0f} MB in {folder.parent}. Free some space.")
                for name, facts in manifest["files"].items():
                    _extract(archive, name, facts, folder)
        except _DAMAGE as error:
            raise _damaged(file, str(error)) from error
        except OSError as error:
            # A damaged offset makes the zip's reader seek before the start of the file.
            if error.errno != errno.EINVAL or error.filename:
                raise
            raise _damaged(file, "its table of contents is wrong") from error
    return manifest


def _manifest(archive: zipfile.ZipFile, file: Path, newest_catalog: int) -> dict[str, Any]:
    if _MANIFEST not in archive.namelist():
        raise BackupError(f"{file} is not a backup of a brain. Give a file that `brain backup` wrote.")
    with archive.open(_MANIFEST) as opened:
        manifest: dict[str, Any] = json.loads(opened.read(_MOST_MANIFEST_BYTES))
    if manifest["format"] > FORMAT or manifest["catalog_version"] > newest_catalog:
        raise BackupError(f"{file} was written by a newer version of brain. Upgrade brain to restore it.")
    if CATALOG not in manifest["files"] or not isinstance(manifest["created"], str):
        raise ValueError("it has no catalog, or no date")
    if strange := [name for name in archive.namelist() if name != _MANIFEST and name not in manifest["files"]]:
        raise ValueError(f"its manifest does not list {strange[0]!r}")
    if outside := [name for name in manifest["files"] if not _is_inside(name)]:
        raise ValueError(f"{outside[0]!r} is not a file of a brain")
    return manifest


def _is_inside(name: str) -> bool:
    top, *parts = name.split("/")
    if not parts:
        return top in FILES
    is_plain = os.name != "nt" or all(PureWindowsPath(part).parts == (part,) and ":" not in part for part in parts)
    return top in FOLDERS and is_plain and all(part.strip(". ") for part in parts)


def _extract(archive: zipfile.ZipFile, name: str, facts: Mapping[str, Any], folder: Path) -> None:
    # The reader stops at the size that the zip states, so nothing can expand past what was checked.
    if archive.getinfo(name).file_size != facts["size"]:
        raise ValueError(f"{name} has another size than it had")
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    with archive.open(name) as packed, create_private(path) as out:
        if _copy(packed, out)["sha256"] != facts["sha256"]:
            raise ValueError(f"{name} has another content than it had")
    os.utime(path, (facts["edited"], facts["edited"]))


def _damaged(file: Path, cause: str) -> BackupError:
    return BackupError(f"{file} is damaged or is not a backup ({cause}). Nothing was changed. Try another backup.")


def _snapshot(catalog: Path, copy: Path) -> dict[str, Any]:
    """One state of the catalog, whatever writes to it meanwhile. Returns what the manifest says of it."""
    try:
        with closing(sqlite3.connect(catalog, 60)) as original:
            original.execute("VACUUM INTO ?", (str(copy),))
        with closing(sqlite3.connect(copy)) as copied:
            id = copied.execute("SELECT max(value) FROM facts WHERE key = ?", (BRAIN_ID,)).fetchone()[0]
            version = copied.execute("PRAGMA user_version").fetchone()[0]
            return {"brain": id and json.loads(id), "catalog_version": version}
    except sqlite3.Error as error:
        raise BackupError(f"Cannot copy {catalog}: {error}. Check the free space, and run `brain doctor`.") from error


def _files(home: Path) -> Iterator[tuple[str, Path]]:
    """A linked file counts by its content. A linked folder counts only at the top, where it is the folder itself."""
    yield from ((name, home / name) for name in FILES if (home / name).is_file())
    for top in (home / name for name in FOLDERS if (home / name).is_dir()):
        for folder, _, names in os.walk(top, onerror=_fail):
            for path in (Path(folder, name) for name in sorted(names)):
                is_draft = path.name.startswith(".") and path.suffix == ".tmp"
                if path.is_file() and not is_draft and path.resolve().name not in (".env", "serve.token"):
                    yield path.relative_to(home).as_posix().encode(errors="backslashreplace").decode(), path


def _fail(error: OSError) -> None:
    raise error


def _copy(source: IO[bytes], target: IO[bytes]) -> dict[str, Any]:
    digest, size = hashlib.sha256(), 0
    while block := source.read(_BLOCK):
        digest.update(block)
        size += target.write(block)
    return {"sha256": digest.hexdigest(), "size": size}
