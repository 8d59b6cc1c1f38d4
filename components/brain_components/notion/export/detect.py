"""Tells a Notion export from a folder of notes. This module imports nothing heavy."""

import os
from collections import deque
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote

from brain_components.notion.export import names
from brain_components.readers.app_layouts import is_zipped_export

_WRAPPERS = 4
_SAMPLED_ENTRIES = 2000
_SAMPLED_PAGES = 200
_SAMPLED_BYTES = 200_000
_WRITING = (".md", ".markdown", ".mdx", ".txt", ".rst", ".org", ".html", ".htm", ".pdf", ".docx", ".pptx", ".xlsx")


def is_export(path: Path) -> bool:
    """True for any zip but another app's export, and for a folder that holds an unpacked export and little else."""
    try:
        if path.is_dir():
            return _holds_export(path, _WRAPPERS)
    except OSError:
        return False
    return names.is_zip(path.name) and not is_zipped_export(path)


def _holds_export(folder: Path, wrappers: int) -> bool:
    files, folders = _entries(folder)
    pages = [name for name in files if _is_page(name)]
    parts = [name for name in files if names.is_zip(name) and names.is_part(name) and "export" in name.lower()]
    others = [name for name in files if _is_writing(name)]
    if not pages:
        if others and not names.is_download(folder.name):
            return False
        if parts:
            return all(name in parts or name == names.SITEMAP for name in files) and _wraps(
                folder, folders, wrappers, 1
            )
        return _wraps(folder, folders, wrappers, 0)
    if names.is_download(folder.name):
        return True

    stems = {names.name_key(name.stem) for name in map(names.parse_name, pages) if name}
    own = {name for name in folders if names.parse_folder(name)[1] or names.name_key(name) in stems}
    own_pages = len(pages) + _count(folder / name for name in own)[0]
    added = len(_unlinked(others, [folder / name for name in pages]))
    more_pages, more_added = _count(folder / name for name in folders if name not in own)
    return added <= len(pages) + len(own) and 2 * (added + more_added) <= own_pages + more_pages


def _wraps(folder: Path, folders: list[str], wrappers: int, found: int) -> bool:
    """Whether every folder in it that holds any writing is an export, and there is at least one export."""
    if len(folders) > _SAMPLED_PAGES and not any(names.parse_folder(name)[1] for name in folders):
        return False
    for name in folders:
        pages, added = _count([folder / name])
        if pages and wrappers and _holds_export(folder / name, wrappers - 1):
            found += 1
        elif added or pages:
            return False
    return found > 0


def _entries(folder: Path) -> tuple[list[str], list[str]]:
    files: list[str] = []
    folders: list[str] = []
    with os.scandir(folder) as entries:
        for entry in entries:
            if not names.is_litter(entry.name):
                (folders if entry.is_dir(follow_symlinks=False) else files).append(entry.name)
    return files, folders


def _count(folders: Iterable[Path]) -> tuple[int, int]:
    """How many pages and how many other written files a sample of these folders holds."""
    waiting = deque(folders)
    pages = added = seen = 0
    while waiting and seen < _SAMPLED_ENTRIES:
        folder = waiting.popleft()
        try:
            files, inner = _entries(folder)
        except OSError:
            continue
        waiting.extend(folder / name for name in inner)
        pages += sum(_is_page(name) or (names.is_zip(name) and names.is_download(name)) for name in files)
        added += sum(map(_is_writing, files))
        seen += 1 + len(files) + len(inner)
    return pages, added


def _unlinked(files: list[str], pages: list[Path]) -> list[str]:
    """In a flat export the attachments lie beside the pages, and only a link tells them from someone's notes."""
    if not files or len(files) > _SAMPLED_PAGES:
        return files
    texts = []
    for page in pages[:_SAMPLED_PAGES]:
        try:
            with page.open("rb") as stream:
                texts.append(stream.read(_SAMPLED_BYTES).decode("utf-8", errors="replace"))
        except OSError:
            continue
    text = names.name_key(unquote(" ".join(texts)))
    return [name for name in files if names.name_key(name) not in text]


def _is_page(file_name: str) -> bool:
    # Other programs name a note by a bare id.
    return " " in file_name and names.parse_name(file_name) is not None


def _is_writing(file_name: str) -> bool:
    return file_name.lower().endswith(_WRITING) and file_name != names.SITEMAP and not _is_page(file_name)
