"""Knows the names that sync tools give to the other version of a file that was changed in two places."""

import re
from collections.abc import Mapping
from typing import Any

_INSIDE = r"(?:[^()/\\]|\([^()/\\]{0,60}\))"
_MARK = re.compile(
    r"\.sync-conflict-\d{8}-\d{6}(?:-[A-Z0-9]{7})?"  # Syncthing
    r"|_conflict-\d{8}-\d{6}"  # ownCloud
    rf"| ?\((?:{_INSIDE}{{1,100}}?['’]s? )?conflicted copy\b{_INSIDE}{{0,100}}\)",  # Dropbox, Nextcloud, Obsidian Sync
    re.IGNORECASE,
)


def original_name(name: str) -> str:
    """A file's name, with or without its extension, as it was before any conflict."""
    return (_MARK.sub("", name) or name) if "conflict" in name.lower() else name


def original_path(path: str | None) -> str | None:
    """The path of the file that this one is a conflict copy of, or None if it is no such copy."""
    if not path or "conflict" not in path.lower():
        return None
    name = re.split(r"[/\\]", path)[-1]
    original = original_name(name)
    return path.removesuffix(name) + original if original != name else None


def original_place(meta: Mapping[str, Any]) -> tuple[str, str | None] | None:
    """The file and the `part` of the note that this one is a conflict copy of, if it is one."""
    path, part = meta.get("file_path") or "", meta.get("part")
    if (original := meta.get("conflict_part")) is not None:
        # In an unpacked export, a note's file is named after its part.
        return (path.removesuffix(f"{part}.md") + f"{original}.md" if path.endswith(f"{part}.md") else path), original
    return (file, part) if (file := original_path(path)) else None
