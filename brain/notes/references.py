"""Finds which of the brain's own notes a person means."""

import re
from pathlib import Path

from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain.errors import AmbiguousError, NotFoundError, ReadOnlyError
from brain.search.conditions import normalized
from brain.search.lookup import find_document
from brain_components.text.keywords import content_words

_MOST_LISTED = 9
_POINTING = re.compile(
    r"(?i)\W*(?:(?:that|this|the|my|last|latest|previous|newest|most|recent|same|it|notes?|one)\W*)+"
)
_FILLER = content_words("note notes one about called titled named regarding please")


def is_pointing(reference: str) -> bool:
    """Whether it is no more than "that note" or "the last one"."""
    return _POINTING.fullmatch(reference[:200].replace("_", " ")) is not None


def find_own_note(catalog: Catalog, folder: Path, reference: str, *, by_words: bool = False) -> Entry:
    """By id, path or title, or "last". With `by_words`, also by words that the note holds."""
    source = catalog.sources.find(str(folder))
    ids = catalog.copies(source).states() if source else {}
    own = [entry for entry in catalog.documents.get(ids, with_text=True).values() if _is_inside(entry, folder)]
    own.sort(key=_touched, reverse=True)
    matches = [entry for entry in own if normalized(reference) in _names(entry)]
    if not matches and is_pointing(reference):
        matches = own[:1]
    if not matches:
        other = _any_document(catalog, reference)
        matches = [entry for entry in own if other and entry.id == other.id]
        if not matches and by_words and not (other and reference in (other.id, other.meta.get("file_path"))):
            matches = _holding(own, content_words(reference) - _FILLER)
        if not matches and other:
            place = other.meta.get("file_path") or "Notion"
            raise ReadOnlyError(
                f"“{other.meta.get('title')}” is read-only: only the brain's own notes can be changed. See {place}."
            )
    if not matches:
        ignored = f" One with an ignored tag is edited as a file in {folder}." if catalog.left_out.tags() else ""
        raise NotFoundError(
            f"None of the brain's own notes fits {reference!r}, and other sources are read-only. "
            f"`brain note list` shows those that can be changed.{ignored}"
        )
    if len(matches) > 1:
        shown = matches[:_MOST_LISTED]
        lines = [f"{n}. {entry.meta.get('title')} (id {entry.id})" for n, entry in enumerate(shown, 1)]
        question = f"{len(matches)} notes fit {reference!r}. Which one do you mean?"
        raise AmbiguousError("\n".join([question, *lines]), tuple(entry.id for entry in shown))
    return matches[0]


def _any_document(catalog: Catalog, reference: str) -> Entry | None:
    try:
        return find_document(catalog, reference)
    except NotFoundError:
        return None


def _is_inside(entry: Entry, folder: Path) -> bool:
    """A link in the folder may lead to a source file, and a converted file is not its text."""
    file = Path(entry.meta.get("file_path") or "")
    return not entry.meta.get("rewritten") and file.is_file() and file.resolve().is_relative_to(folder.resolve())


def _touched(entry: Entry) -> int:
    return Path(entry.meta["file_path"]).stat().st_mtime_ns


def _names(entry: Entry) -> set[str]:
    file = Path(entry.meta["file_path"])
    return {normalized(name) for name in (entry.id, file, file.name, entry.meta.get("title"))}


def _holding(entries: list[Entry], words: set[str]) -> list[Entry]:
    """Those whose title has all the words, else those that hold them all, else those that hold most of them."""
    if titled := [entry for entry in entries if words and words <= content_words(entry.meta.get("title") or "")]:
        return titled
    shares = [len(words & content_words(entry.text)) / max(1, len(words)) for entry in entries]
    return [entry for entry, share in zip(entries, shares, strict=True) if share == max(shares) and share > 0.5]
