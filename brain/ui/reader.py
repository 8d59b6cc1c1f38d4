"""A document, with the passage that was cited or found lit in it, and its connections beside it."""

import sys
import threading
from pathlib import Path
from typing import Any

import click
from starlette.responses import Response

from brain import BrainError, FullNote, Note
from brain.errors import NotFoundError
from brain.highlights import Span
from brain.reading_view import body_lines, page_unit
from brain.ui.lighting import Light
from brain.ui.note_markup import References, is_picture, note_markup, source_markup
from brain.ui.paging import parts
from brain.ui.passages import spans_at
from brain.ui.web import Call, action, address, note_address, view

_RELATED = 6
_OPENING_SECONDS = 3
# Any other file may be run by the program that opens it.
_SAFE_TO_OPEN = {".md", ".markdown", ".txt", ".org", ".pdf", ".docx", ".pptx", ".xlsx", ".csv", ".epub", ".eml"}
_SAFE_TO_OPEN |= {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".canvas"}
# An SVG is a document too, and could run a script when it is opened by itself.
_PICTURE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; sandbox"


def read(call: Call) -> Response:
    note = find_note(call)
    spans = spans_at(call, note.text)
    passage, quote = spans or (None, None)
    is_source = bool(call.get("source"))
    lines = note.text.split("\n") if is_source else body_lines(note)
    if 0 < (line := call.number("line")) <= len(lines):
        start = sum(len(one) + 1 for one in note.text.split("\n")[: line - 1])
        quote = start, (note.text + "\n").index("\n", start)

    def line_of(span: Span) -> int:
        return note.text.count("\n", 0, span[0])

    def lead_of(span: Span) -> str:
        return note.text[note.text.rfind("\n", 0, span[0]) + 1 : span[0]]

    cut, aim = parts(lines), line_of(quote or passage or (0, 0))
    number = min(len(cut), call.number("part") or next(n for n, one in enumerate(cut, 1) if aim < one.end))
    part = cut[number - 1]
    shown, shift = [*part.repeated, *lines[part.first : part.end]], len(part.repeated) - part.first
    tags = ('<span class="passage">', "</span>") if quote else ('<mark class="passage">', "</mark>")
    lights = [
        Light(line_of(span) + shift, note.text[span[0] : span[1]].split("\n"), *around, lead_of(span))
        for span, around in ((passage, tags), (quote, ("<mark>", "</mark>")))
        if span
    ]
    references = _references(call, note)
    page = 1 + sum("\f" in one for one in lines[: part.first])
    body = source_markup(shown, lights) if is_source else note_markup(shown, references, lights, page_unit(note), page)
    pictures = {name: references.picture(name) for name in references.attached if not is_source}
    if note.path and is_picture(note.path):
        pictures[note.title] = references.picture("")
    return call.page(
        "reader",
        note=note,
        here=note_address(note.id),
        body=body,
        pictures=pictures,
        has_moved=spans is None,
        is_source=is_source,
        # Front matter and the title are not in the body, so a passage there is lit in the list of properties.
        is_above=bool(lights) and "<mark" not in body and not call.number("part"),
        part=number,
        count=len(cut),
        is_own=is_own(call, note),
        is_upload=Path(note.path or "").is_relative_to(call.brain.uploads.folder),
        can_open=Path(note.path or "").suffix.lower() in _SAFE_TO_OPEN,
        original=note.conflict_of and Path(note.conflict_of).name,
    )


def connections(call: Call) -> Response:
    """The reader fetches them afterwards, so that the note does not wait for them."""
    id = call.get("id")
    found: dict[str, Any] = {"links": call.brain.links(id), "related": [], "problem": ""}
    try:
        found["related"] = call.brain.related(id, k=_RELATED)
    except BrainError as error:
        found["problem"] = str(error)
    return call.part("connections", **found)


def picture(call: Call) -> Response:
    found = call.brain.picture(call.get("id"), call.raw("name") or None)
    return Response(found.data, media_type=found.media_type, headers={"Content-Security-Policy": _PICTURE_POLICY})


def launch(call: Call) -> Response:
    """A page may not link to a file, but this process runs on the person's own desktop."""
    path = Path(find_note(call).path or "")
    if not path.is_file():
        raise NotFoundError(f"{path} is not there now. Reconnect its drive, or sync under Sources.")
    if not _launched(path, bool(call.get("locate")) or path.suffix.lower() not in _SAFE_TO_OPEN):
        raise BrainError(f"No program here could open it. The file is {path}")
    return call.go("", "Opened. What you save there is found at the next search.")


def find_note(call: Call) -> FullNote:
    try:
        return call.brain.show(call.get("id"))
    except NotFoundError as error:
        raise NotFoundError("This document is not in the brain now. It was renamed, moved or removed.") from error


def is_own(call: Call, note: Note) -> bool:
    path = Path(note.path or "")
    return path.is_relative_to(call.brain.notes.folder) and path.suffix == ".md"


def _launched(path: Path, locate: bool) -> bool:
    """On Linux a failure shows only in the opener's status, and a success may not end until the editor does."""
    statuses: list[int] = []
    waits = sys.platform == "linux"
    opener = threading.Thread(target=lambda: statuses.append(click.launch(str(path), waits, locate)), daemon=True)
    opener.start()
    opener.join(_OPENING_SECONDS)
    # Windows' Explorer ends with status 1 even when it has shown the file.
    return not any(statuses) or (locate and sys.platform == "win32")


def _references(call: Call, note: FullNote) -> References:
    def resolve(written: list[str]) -> dict[str, tuple[str, str]]:
        targets = call.brain.resolve_links(note.id, written) if written else {}
        return {
            key: (note_address(one.id, line=one.lines and one.lines[0]), one.label or _label(key, one.title))
            for key, one in targets.items()
        }

    def picture_address(name: str) -> str:
        return address(f"{note_address(note.id)}/picture", name=name)

    return References(resolve, picture_address, call.brain.attached_pictures(note.id))


def _label(wikilink: str, title: str) -> str:
    """The words as they were written, unless those are a path or a Dendron name."""
    name, _, anchor = wikilink.strip("[]").partition("#")
    name = title if "/" in name or ("." in name and " " not in name) else name
    return " > ".join(filter(None, [name, "" if anchor.startswith("^") else anchor.partition(",")[0]])) or title


ROUTES = [
    view("/notes/{id}", read),
    view("/notes/{id}/connections", connections),
    view("/notes/{id}/picture", picture),
    action("/notes/{id}/open", launch),
]
