"""The ignore patterns of folders, and how they reach the sources inside those folders."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from brain.catalog import Catalog
from brain.catalog.sources import SourceRecord
from brain.errors import UnreadableError
from brain.settings import Settings
from brain.sources.files.contents import is_unchanged
from brain.sources.files.nesting import FOLDER
from brain_components.readers.folder_walk import IGNORE_FILE, FoundFile, walk
from brain_components.text.decoding import decode, well_formed

_MOST_COMPARED = 200


def own_patterns(source: SourceRecord) -> list[str]:
    return list(source.options.get("ignore", ()))


def patterns(catalog: Catalog, source: SourceRecord, *, with_files: bool = True) -> list[str]:
    """All that hold for a source: those of the folders around it, `with_files` their `.brainignore`s, then its own."""
    root = Path(source.location)
    around = {Path(other.location): other for other in catalog.sources.all(FOLDER)}
    found: list[str] = []
    is_inside = False
    for folder in reversed(root.parents):
        is_inside |= folder in around
        given = own_patterns(around[folder]) if folder in around else []
        if is_inside and with_files:
            with suppress(FileNotFoundError, UnreadableError):
                given += decode((folder / IGNORE_FILE).read_bytes()).split("\n")
        found += seen_from_inside(given, root.relative_to(folder).parts)
    return found + own_patterns(source)


def inner_places(catalog: Catalog, settings: Settings, source: SourceRecord) -> list[Path]:
    """What lies in a source's folder and is no part of it: other sources, and the brain's own files."""
    others = [Path(other.location) for other in catalog.sources.all() if other.id != source.id]
    return [path for path in (*others, *settings.private_paths) if Path(source.location) in path.parents]


def erase_if_moved_out(catalog: Catalog, source: SourceRecord, gone: Mapping[str, Mapping[str, Any]]) -> None:
    """Of the files that are gone, given by id with their states, erase those that now lie under a pattern."""
    if not gone or not (given := patterns(catalog, source, with_files=False)):
        return
    from pathspec import GitIgnoreSpec

    root, rules, copies = Path(source.location), GitIgnoreSpec.from_lines(given), catalog.copies(source)
    files = (file for file in walk(root) if isinstance(file, FoundFile))
    covered = [file for file in files if rules.match_file(well_formed(file.path.relative_to(root).as_posix()))]
    stamps = {(str(file.size), str(file.modified_ns)) for file in covered}
    by_name: dict[str, list[Path]] = {}
    for file in covered:
        by_name.setdefault(file.path.name, []).append(file.path)
    for id, state in gone.items():
        namesakes = by_name.get(Path(state["path"]).name, ())
        with suppress(OSError):
            # A file that was read just after it was written has no stamp.
            namesakes = namesakes if state.get("stamp") else [file.path for file in covered[:_MOST_COMPARED]]
            is_renamed = tuple((state.get("stamp") or "").split()[:2]) in stamps
            if is_renamed or any(is_unchanged(catalog, id, dict(state), path) for path in namesakes):
                copies.erase(copies.of_file(id))


def seen_from_inside(given: Sequence[str], path: Sequence[str]) -> list[str]:
    """A folder's patterns, written for the folder at `path` within it. One that names that folder itself is dropped."""
    moved = []
    for sign, parts, ending in _parsed(given):
        rests = [parts]
        for name in path:
            rests = [rest for before in rests for rest in _after(before, name) if rest]
            rests = [*dict.fromkeys(rests)]
        moved += [_written(sign, rest, ending) for rest in rests]
    return moved


def seen_from_outside(given: Sequence[str], path: Sequence[str]) -> list[str]:
    """The patterns of the folder at `path`, written for the folder around it."""
    return [_written(sign, (*map(literal, path), *parts), ending) for sign, parts, ending in _parsed(given)]


def literal(name: str) -> str:
    return re.sub(r"[][*?\\]", r"\\\g<0>", name)


def _parsed(given: Sequence[str]) -> Iterator[tuple[str, tuple[str, ...], str]]:
    """Each pattern's "!", its parts from the top of the folder, and its closing "/"."""
    for line in (line.rstrip() for line in given if not line.startswith("#")):
        body = line.removeprefix("!").rstrip("/")
        if parts := tuple(filter(None, body.split("/"))):
            yield "!" * line.startswith("!"), parts if "/" in body else ("**", *parts), "/" * line.endswith("/")


def _written(sign: str, parts: Sequence[str], ending: str) -> str:
    return f"{sign}{'' if parts[0] == '**' else '/'}{'/'.join(parts)}{ending}"


def _after(parts: tuple[str, ...], name: str) -> Iterator[tuple[str, ...]]:
    """What is left of a pattern, in each way in which it can take one step into a folder."""
    if parts[:1] == ("**",):
        yield parts
        yield from _after(parts[1:], name)
    elif parts and fnmatchcase(name, re.sub(r"\\(.)", lambda mark: _escaped(mark[1]), parts[0])):
        yield parts[1:]


def _escaped(letter: str) -> str:
    return f"[{letter}]" if letter in "[*?" else letter
