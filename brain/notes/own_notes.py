"""The brain's own notes: Markdown files in its home folder."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import BinaryIO

from brain import home_files
from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain.errors import ConflictError, NotFoundError, UsageError
from brain.events import OnNotice
from brain.notes.changes import Changes
from brain.notes.note_text import MAX_CHARACTERS, Edit, body_of, clean, edited, new_note
from brain.notes.references import find_own_note
from brain.options import several
from brain.results import Change, Draft, Note
from brain.search import build_results
from brain.settings import Settings
from brain.sources.files.folder import file_id
from brain_components.readers.markdown_reader import describe
from brain_components.text.decoding import decode


class Notes:
    """`Brain.notes`. A `reference` is an id, a path, a title or "last".

    `add`, `edit` and `delete` act at once, for a person. The `propose_` methods store a change that waits for
    `Brain.changes.approve`. All of it can be undone.
    """

    def __init__(self, settings: Settings, catalog: Callable[[], Catalog], changes: Changes, notice: OnNotice) -> None:
        self.folder = settings.home / "notes"
        self._settings = settings
        self._catalog = catalog
        self._changes = changes
        self._notice = notice

    def add(self, body: str, *, title: str | None = None, tags: Sequence[str] | str = ()) -> Note:
        """Save a new note, searchable at once. Without a title, its first words are one."""
        return self.made_by(self._changes.make(lambda: self.propose_add(body, title=title, tags=tags)))

    def edit(
        self,
        reference: str,
        *,
        body: str | None = None,
        append: str | None = None,
        replace: tuple[str, str] | None = None,
        title: str | None = None,
        tags: Sequence[str] | None = None,
    ) -> Change:
        edit = Edit(body, append, replace, title, None if tags is None else several(tags))
        return self._changes.make(lambda: self.propose_edit(reference, edit))

    def rewrite(self, reference: str, editor: Callable[[str], str]) -> Change:
        """Hand the file's whole text to `editor`, and save what it returns unless the file has changed meanwhile."""
        opened = self._opened(reference)
        change = self.propose_text(opened[0].title, *opened[1:], clean(editor(decode(opened[2]))))
        if (made := self._changes.approve(change.id)).status == "void":
            kept = self.add(body_of(change.text or ""), title=f"{opened[0].title[:280]} (your edit)")
            raise ConflictError(f"{made.outcome} Your text is saved as {kept.path}.")
        return made

    def body(self, reference: str) -> str:
        """What the note's file holds below its front matter, which is what `edit` replaces."""
        return body_of(decode(self._opened(reference)[2]))

    @staticmethod
    def corrected(draft: Change, body: str) -> str:
        """The text of a proposed note with another body, to give to `Brain.changes.approve`."""
        return edited(draft.text or "", Edit(body=body))

    def delete(self, reference: str) -> Change:
        return self._changes.make(lambda: self.propose_delete(reference))

    def find(self, reference: str, *, by_words: bool = False) -> Note:
        """One of the brain's own notes. With `by_words`, a few words that it holds will do."""
        return build_results.note(find_own_note(self._catalog(), self.folder, reference, by_words=by_words))

    def all(self) -> list[Note]:
        """Latest first."""
        source = self._catalog().sources.find(str(self.folder))
        entries = self._catalog().documents.get(self._catalog().copies(source).states() if source else ())
        return sorted(map(build_results.note, entries.values()), key=lambda note: note.modified or "", reverse=True)

    def made_by(self, change: Change) -> Note:
        """The note as an applied change left it."""
        return self.at(Path(change.path or ""), change.text or "")

    def at(self, file: Path, text: str) -> Note:
        """The note in a file that holds `text`, whether or not it is indexed."""
        entry = self._catalog().documents.get([file_id(file)]).get(file_id(file))
        return build_results.note(entry or Entry(file_id(file), {**describe(text, file.stem), "file_path": str(file)}))

    def transcribe(self, image: str | os.PathLike[str]) -> Draft:
        """Read a picture with a vision model, or else by OCR. Nothing is saved."""
        from brain.notes.transcription import transcribe

        return transcribe(Path(image).expanduser(), self._settings, self._notice)

    @staticmethod
    def read_text(stream: BinaryIO) -> str:
        """A note's text from a pipe or an upload, in any encoding. No more is read than shows that it is too long."""
        return clean(decode(stream.read(4 * MAX_CHARACTERS + 8)))

    def propose_add(
        self, body: str, *, title: str | None = None, tags: Sequence[str] | str = (), conversation: str | None = None
    ) -> Change:
        return self.propose_file(new_note(body, title, several(tags)), conversation)

    def propose_file(self, text: str, conversation: str | None = None) -> Change:
        """A new note from all of its text, with the front matter."""
        title = describe(text, "")["title"]
        file = self.folder / home_files.free_name(self.folder, title)
        return self._changes.propose("add", f"the note “{title}”", file, None, text.encode(), conversation)

    def propose_edit(self, reference: str, edit: Edit, conversation: str | None = None) -> Change:
        note, file, before = self._opened(reference)
        return self.propose_text(note.title, file, before, edited(decode(before), edit), conversation)

    def propose_text(self, title: str, file: Path, before: bytes, new: str, conversation: str | None = None) -> Change:
        """Replace all of a note's text. `before` is what its file holds."""
        old = decode(before)
        if new == old or not new.strip():
            raise UsageError(f"That would {'not change' if new == old else 'empty'} “{title}”. Say what to change.")
        after = (new.replace("\n", "\r\n") if b"\r\n" in before else new).encode()
        return self._changes.propose("update", f"the note “{title}”", file, before, after, conversation)

    def propose_delete(self, reference: str, conversation: str | None = None) -> Change:
        note, file, before = self._opened(reference)
        return self._changes.propose("delete", f"the note “{note.title}”", file, before, None, conversation)

    def _opened(self, reference: str) -> tuple[Note, Path, bytes]:
        note = self.find(reference)
        file = Path(note.path or "")
        if (data := home_files.read(file)) is None:
            raise NotFoundError(f"{file} is gone. Run `brain index`.")
        return note, file, data
