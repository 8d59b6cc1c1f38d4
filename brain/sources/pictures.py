"""Reads the pictures that a document shows, from its own source and nowhere else."""

import os
import posixpath
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path

import filetype

from brain.catalog import Catalog
from brain.errors import NotFoundError, UnreadableError
from brain.results import PICTURE_ENDINGS, Picture
from brain.sources.files.ignoring import patterns
from brain_components.notion.export.archive import Archive
from brain_components.notion.export.attachments import Attachment
from brain_components.notion.export.limits import Limits
from brain_components.readers.folder_walk import is_ignored
from brain_components.text.folding import normalized

_MAX_BYTES = 50_000_000
_MAX_BYTES_OF_A_PAGE = 200_000_000
_MOST_FOLDERS_SEARCHED = 20_000


def pictures_by_page(attachments: Iterable[Attachment]) -> dict[str, dict[str, str]]:
    """For each page of a Notion export, the place of each of its pictures in the export, by the picture's name."""
    found: dict[str, dict[str, str]] = {}
    for one in attachments:
        if one.page and one.name.lower().endswith(PICTURE_ENDINGS):
            found.setdefault(one.page, {})[one.name] = "/".join(one.member.path)
    return found


def attached_pictures(catalog: Catalog, id: str) -> list[str]:
    return [name for _, _, state, _ in catalog.documents.states([id]) for name in _in_export(state)]


def find_picture(catalog: Catalog, id: str, target: str | None) -> Picture:
    data = None
    for _, source_id, state, _ in catalog.documents.states([id]):
        source = next(source for source in catalog.sources.all() if source.id == source_id)
        root, file = Path(source.location), catalog.documents.get([id])[id].meta.get("file_path")
        with suppress(OSError, ValueError, UnreadableError):
            if target in (places := _in_export(state)):
                data = _read_export(root, root.stat().st_mtime_ns, frozenset(places.values())).get(places[str(target)])
            elif file and (target or file).lower().endswith(PICTURE_ENDINGS):
                top, ignored = root if root.is_dir() else root.parent, patterns(catalog, source)
                paths = _candidates(top, Path(file), target) if target else iter([Path(file)])
                allowed = (path for path in paths if _is_inside(path, top) and not is_ignored(top, path, ignored))
                if (path := next(allowed, None)) and path.stat().st_size <= _MAX_BYTES:
                    data = path.read_bytes()
    if data and (kind := filetype.image_match(data)):
        return Picture(kind.mime, data)
    if data and (target or "").lower().endswith(".svg") and b"<svg" in data[:4000]:
        return Picture("image/svg+xml", data)
    raise NotFoundError(f"The picture {target or id} is not in its note's source, or cannot be read.")


def _in_export(state: dict[str, object]) -> dict[str, str]:
    places = state.get("pictures")
    return places if isinstance(places, dict) else {}


@lru_cache(maxsize=1)
def _read_export(export: Path, _modified: int, places: frozenset[str]) -> dict[str, bytes]:
    """All of one page's pictures at once, since opening an export checks the whole of it."""
    found, room = {}, _MAX_BYTES_OF_A_PAGE
    with closing(Archive(export, Limits())) as archive:
        for member in archive.members:
            if (place := "/".join(member.path)) in places and member.size <= min(room, _MAX_BYTES):
                found[place], room = member.read(), room - member.size
    return found


def _candidates(top: Path, note: Path, target: str) -> Iterator[Path]:
    """Beside the note, from the top of the folder, and then the nearest of its name, as in Obsidian."""
    target = target.replace("\\", "/")
    for folder in (note.parent, top):
        yield Path(os.path.normpath(folder / target.lstrip("/")))
    if target.startswith(("./", "../")):
        return
    ending = "/" + normalized(posixpath.normpath(target)).lstrip("/")
    name, found = posixpath.basename(ending), list[Path]()
    for _, (parent, folders, files) in zip(range(_MOST_FOLDERS_SEARCHED), os.walk(top), strict=False):
        folders[:] = sorted(one for one in folders if not one.startswith("."))
        namesakes = (Path(parent, file) for file in files if normalized(file) == name)
        found += (path for path in namesakes if normalized(path.as_posix()).endswith(ending))
    yield from sorted(found, key=lambda path: (-len(os.path.commonpath([path, note])), len(path.parts)))


def _is_inside(path: Path, top: Path) -> bool:
    """A note from elsewhere could name any file on the machine, also through a link."""
    return path.is_relative_to(top) and path.is_file() and path.resolve().is_relative_to(top.resolve())
