"""A zip that holds other exports, as a Google Takeout does."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from brain_components.apps import keep
from brain_components.apps.archives import Limits, Member
from brain_components.apps.evernote import evernote_records
from brain_components.apps.joplin import Library
from brain_components.apps.mail import Kept, mail_records
from brain_components.apps.note import Record
from brain_components.apps.textbundle import textbundle_records
from brain_components.errors import Problem, UnreadableError
from brain_components.readers.app_layouts import BUNDLE, JOPLIN_ITEM, KEEP_HEAD_BYTES, is_keep_note, keep_file_names

# What Takeout adds to every export.
_TAKEOUT_FILES = ("archive_browser.html", "Labels.txt")


def zipped_records(members: Sequence[Member], limits: Limits, kept: Kept) -> Iterator[Record | Problem]:
    """A `Problem` has an empty source if it is about the files that no reader here takes."""
    by_path = {member.path: member for member in members}
    used = {member.path for member in members if member.path.name in _TAKEOUT_FILES}

    def beside(folder: PurePosixPath, name: str) -> Member | None:
        return by_path.get(folder / name)

    bundled = [one for one in members if any(folder.suffix.lower() == BUNDLE for folder in one.path.parents)]
    used |= {one.path for one in bundled}
    yield from textbundle_records(bundled, "", limits)
    if items := [one for one in members if JOPLIN_ITEM.fullmatch(one.path.name)]:
        items += [one for one in members if one.path.parent.name == "resources"]
        used |= {one.path for one in items}
        library = Library(items, limits)
        yield from library.records(library.notes)
    for member in (member for member in members if member.path not in used):
        path, suffix = member.path, member.path.suffix.lower()
        try:
            if suffix == ".json" and is_keep_note(head := _head(member)):
                used |= {path, path.with_suffix(".html"), *(path.parent / name for name in keep_file_names(head))}
                yield keep.keep_record(member, path.name, partial(beside, path.parent), limits)
            elif suffix in (".enex", ".mbox", ".eml") or path.name == "mbox":
                used.add(path)
                records = evernote_records(member, limits) if suffix == ".enex" else mail_records(member, limits, kept)
                yield from (replace(record, name=record.name or path.name) for record in records)
        except UnreadableError as error:
            used.add(path)
            yield Problem(path.name, str(error))
    if others := [path.name for path in by_path if path not in used]:
        yield Problem(
            "", f"other files in it were not read ({len(others):,}, such as {others[0]}); unpack it for those"
        )


def _head(member: Member) -> bytes:
    with member.open() as stream:
        return stream.read(KEEP_HEAD_BYTES)
