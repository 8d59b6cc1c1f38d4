"""What Obsidian and Logseq leave out of their own search."""

import json
import re
from collections.abc import Callable
from pathlib import Path

from brain_components.errors import UnreadableError
from brain_components.text.decoding import decode, well_formed

OBSIDIAN_SETTINGS = Path(".obsidian", "app.json")
_LOGSEQ_SETTINGS = Path("logseq", "config.edn")
#: The old copies of pages that Logseq keeps.
LOGSEQ_BACKUPS = ("logseq/bak/", "logseq/version-files/")


def exclusions(folder: Path) -> Callable[[str], bool] | None:
    """If `folder` is a vault that excludes something: tests a path from it, written with `/`, also after a folder.

    Raises `UnreadableError` if its settings cannot be understood.
    """
    patterns = [*_obsidian(folder / OBSIDIAN_SETTINGS), *_logseq(folder / _LOGSEQ_SETTINGS)]
    return (lambda name: any(pattern.search(name) for pattern in patterns)) if patterns else None


def is_settings_file(path: Path) -> bool:
    return any(path.parts[-2:] == settings.parts for settings in (OBSIDIAN_SETTINGS, _LOGSEQ_SETTINGS))


def _obsidian(file: Path) -> list[re.Pattern[str]]:
    """ "Excluded files": each is the beginning of a path, or a regular expression between slashes."""
    if not file.is_file():
        return []
    try:
        listed = json.loads(decode(file.read_bytes()).strip() or "{}").get("userIgnoreFilters") or ()
        filters = [well_formed(one.strip()) for one in listed if one.strip()]
        written = (
            one[1:-1] if re.fullmatch("/.+/", one) else f"^{re.escape(one.lstrip('/') or '/')}" for one in filters
        )
        return [re.compile(pattern, re.IGNORECASE) for pattern in written]
    except (OSError, ValueError, AttributeError, TypeError, re.error, UnreadableError) as error:
        raise UnreadableError(
            f"its excluded files cannot be read ({error}), so they were indexed; correct them in Obsidian's settings"
        ) from error


def _logseq(file: Path) -> list[re.Pattern[str]]:
    """`:hidden ["/archive" "/pages/old.md"]`"""
    if not file.is_file():
        return []
    settings = re.sub(r'("(?:[^"\\]|\\.)*")|;.*', r"\1", file.read_text(encoding="utf-8", errors="replace"))
    hidden = re.search(r":hidden\s*\[([^\]]*)\]", settings)
    paths = [well_formed(path).strip("/") for path in re.findall(r'"([^"]*)"', hidden[1] if hidden else "")]
    return [re.compile(f"^{re.escape(path)}(?:/|$)") for path in paths if path]
