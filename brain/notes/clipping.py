"""Saves a web page as one of the brain's own notes. An address has one note, and edits to it are never overwritten."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import httpx

from brain import home_files
from brain.errors import UnreadableError
from brain.events import OnNotice
from brain.notes.addresses import is_same_page, shown, typed_address, web_address
from brain.notes.changes import Changes
from brain.notes.download import download
from brain.notes.note_text import Edit, body_of, edited, new_note, with_fields
from brain.notes.own_notes import Notes
from brain.notes.page_text import PageText, read_page
from brain.results import Change, Note
from brain_components.readers.markdown_reader import describe
from brain_components.text.decoding import decode
from brain_components.text.front_matter import front_matter_end, read_front_matter


class _NothingToChange(Exception):
    def __init__(self, file: Path, text: str) -> None:
        self.file = file
        self.text = text


def clip(
    address: str, title: str | None, tags: Sequence[str], notes: Notes, changes: Changes, notice: OnNotice
) -> Note:
    typed = typed_address(address)
    url, title = shown(typed), title if title and title.strip() else None
    # A title that is too long is refused before anything is fetched.
    new_note("-", title, tags)
    page = read_page(download(typed), notice)
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    fields = {**page.properties, "clipped": now, "checksum": _checksum(page.body)}
    outcomes: list[str] = []

    def propose() -> Change:
        if not (earlier := _earlier_clip(notes.folder, url)):
            text = new_note(page.body, title or page.title, tags, {"url": str(url), **fields})
            return notes.propose_file(text)
        file, before = earlier
        old = decode(before)
        new, outcome = _refreshed(old, page, fields)
        outcomes.append(f"This address was clipped before. {outcome}")
        meta = describe(old, file.stem)
        has = {tag.casefold() for tag in meta["tags"]}
        added = [tag for tag in tags if tag.casefold() not in has]
        own = describe(old[: front_matter_end(old)], "")["tags"]
        new = edited(new, Edit(title=title, tags=[*own, *added] if added else None)) if title or added else new
        if new == old:
            raise _NothingToChange(file, old)
        return notes.propose_text(meta["title"], file, before, new)

    try:
        note = notes.made_by(changes.make(propose))
    except _NothingToChange as same:
        note = notes.at(same.file, same.text)
    for outcome in outcomes:
        notice(outcome)
    return note


def _refreshed(old: str, page: PageText, fields: dict[str, str]) -> tuple[str, str]:
    """The earlier note as it should be now, and what to tell the user."""
    clipped = read_front_matter(old).get("checksum")
    if fields["checksum"] in (clipped, _checksum(body_of(old))):
        return old, "The article has not changed, so the note's text stays as it is."
    if clipped != _checksum(body_of(old)):
        return old, (
            "The article has changed, but you have edited the note, so its text stays as it is. To clip the new "
            "version beside it, remove the note's `clipped:` line and clip again."
        )
    text = with_fields(f"{old[: front_matter_end(old)]}\n{page.body}\n", {**fields, "updated": fields["clipped"]})
    return text, "The article has changed, and the note now has the new text. `brain note undo` brings back the old."


def _earlier_clip(folder: Path, url: httpx.URL) -> tuple[Path, bytes] | None:
    """The files are read, since the catalog lacks a note that has an ignored tag or has just been renamed."""
    for file in sorted(folder.rglob("*.md")):
        is_hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
        if is_hidden or file.is_symlink() or not file.is_file():
            continue
        data = home_files.read(file) or b""
        with suppress(UnreadableError):
            fields = read_front_matter(decode(data)) if b"clipped" in data else {}
            known = web_address(str(fields.get("url"))) if fields.get("clipped") else None
            if known and is_same_page(known, url):
                return file, data
    return None


def _checksum(body: str) -> str:
    """Tells whether the note's text is still the one that was clipped."""
    return hashlib.sha256(body.strip().encode()).hexdigest()[:12]
