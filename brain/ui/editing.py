"""Writing, clipping, correcting and deleting the brain's own notes, and taking any of that back."""

import hashlib

from starlette.responses import Response

from brain import FullNote
from brain.errors import ConflictError, ReadOnlyError, UsageError
from brain.ui.reader import find_note, is_own
from brain.ui.text import value
from brain.ui.web import Call, action, note_address, view

_AT_FIRST = 30


def new(call: Call) -> Response:
    return call.page("editing", note=None, own=call.brain.notes.all()[:_AT_FIRST])


def add(call: Call) -> Response:
    note = call.brain.notes.add(call.raw("body"), title=call.get("title") or None, tags=call.listed("tags", ","))
    return call.go(note_address(note.id), "Saved.")


def clip(call: Call) -> Response:
    if not call.get("url"):
        raise UsageError("No address was given. Paste that of an article.")
    return call.go(note_address(call.brain.clip(call.get("url")).id), "Saved.")


def edit(call: Call) -> Response:
    note = _own_note(call)
    body = call.brain.notes.body(note.id)
    return call.page(
        "editing", note=note, here=note_address(note.id), body=body, tags=_tags(note), version=_version(note, body)
    )


def save(call: Call) -> Response:
    note, body = _own_note(call), call.raw("body")
    now = call.brain.notes.body(note.id)
    if _version(note, now) != call.get("version"):
        call.confirm(
            f"The note has changed since you began. It now reads:\n\n{note.title} {_tags(note)}\n\n{now[:2000]}",
            "Replace it with my text",
        )
    title = call.get("title") if call.get("title") != note.title else None
    tags = call.listed("tags", ",") if call.get("tags") != _tags(note) else None
    if (body.strip("\n"), title, tags) == (now, None, None):
        return call.go(note_address(note.id), "Nothing was changed.")
    call.brain.notes.edit(note.id, body=body, title=title, tags=tags)
    return call.go(note_address(note.id), "Saved. You can undo that in History.")


def delete(call: Call) -> Response:
    note = _own_note(call)
    call.confirm(f"Delete “{note.title}”? History can bring it back.", "Delete it")
    return call.go("/history", call.brain.notes.delete(note.id).outcome)


def tick(call: Call) -> Response:
    """The form names the task's words too, since its line may have moved."""
    number, words = call.number("line") - 1, call.get("task")

    def ticked(text: str) -> str:
        lines = text.split("\n")
        if not (0 <= number < len(lines) and words in lines[number] and "[ ]" in lines[number]):
            raise ConflictError("That line has no empty checkbox now. Reload the page, or edit the note.")
        return "\n".join([*lines[:number], lines[number].replace("[ ]", "[x]", 1), *lines[number + 1 :]])

    call.brain.notes.rewrite(_own_note(call).id, ticked)
    return call.go(".", "Ticked off. You can undo that in History.")


def history(call: Call) -> Response:
    shown = call.number("n", _AT_FIRST)
    changes = call.brain.changes.history(shown + 1)
    return call.page("history", changes=changes[:shown], more=len(changes) > shown and call.address(n=shown * 3))


def undo(call: Call) -> Response:
    try:
        change = call.brain.changes.undo(call.get("id"), force=bool(call.get("confirmed")))
    except ConflictError:
        call.confirm("It has been edited since, and undoing this drops those edits too.", "Undo it all the same")
        raise
    return call.go(".", change.outcome)


def version(text: str) -> str:
    """A form sends it back, which shows whether the text has changed meanwhile."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def _version(note: FullNote, body: str) -> str:
    return version(repr((note.title, _tags(note), body)))


def _own_note(call: Call) -> FullNote:
    if not is_own(call, note := find_note(call)):
        raise ReadOnlyError("Only notes that were written here can be changed here. Correct this one in its own app.")
    return note


def _tags(note: FullNote) -> str:
    """Those in its text stay there."""
    return value(note.properties.get("tags"))


ROUTES = [
    view("/new", new),
    action("/new", add),
    action("/clip", clip),
    view("/notes/{id}/edit", edit),
    action("/notes/{id}/edit", save),
    action("/notes/{id}/delete", delete),
    action("/notes/{id}/tick", tick),
    view("/history", history),
    action("/changes/{id}/undo", undo),
]
