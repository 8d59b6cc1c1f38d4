"""Evernote's `.enex`: one notebook as XML.

Each note is cut out and parsed alone, so that a broken one costs no other. The file's DTD is never read, so no entity
is expanded.
"""

import binascii
import hashlib
import html
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from lxml import etree

from brain_components.apps.archives import DAMAGED, Limits, Member
from brain_components.apps.enml import enml_to_markdown
from brain_components.apps.note import (
    AppNote,
    Attachment,
    EncryptedError,
    InBinError,
    Record,
    dated,
    file_name,
    filled,
    local,
    moment,
    version_of,
)
from brain_components.apps.splitting import open_text, split
from brain_components.errors import UnreadableError
from brain_components.text.decoding import decode
from brain_components.text.signatures import mislabelled

_NOTE = re.compile(rb"<note(?:\s[^<>]{0,200})?>")
_DATA = re.compile(rb"<((?:alternate-)?data)(?:\s[^<>]{0,200})?(?<!/)>")
_OPEN, _CLOSE = b"<![CDATA[", b"]]>"
# Old versions of Evernote wrote these, though XML forbids them.
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ATTRIBUTES = {"author": "author", "source-url": "source", "place-name": "place"}


def evernote_records(file: Member, limits: Limits) -> Iterator[Record]:
    """An export has no ids. A note is known by when it was made, and by its title too if another shares that time."""
    times = Counter(_field(raw, b"created") for raw in _notes(file, limits))
    raw = b""
    for raw in _notes(file, limits):
        title, created = _field(raw, b"title"), _field(raw, b"created")
        key = _field(raw, b"guid") or (created if created and times[created] == 1 else f"{created} {title}")
        yield Record(key, title or "Untitled", version_of(raw), partial(_note, raw, file.path.stem, limits))
    if raw and len(raw) <= limits.max_bytes and b"</en-export" not in raw[raw.rfind(b"</note") + 1 :]:
        raise UnreadableError(DAMAGED)


def _notes(file: Member, limits: Limits) -> Iterator[bytes]:
    with open_text(file, limits) as stream:
        pieces = split(stream, _NOTE, limits.max_bytes)
        if b"<en-export" not in (head := next(pieces)):
            raise UnreadableError(mislabelled(head[:4096], "an Evernote export"))
        held = bytearray()
        for piece in pieces:
            # Inside a note's text, the mark is text.
            if held and (not _continues(piece) or len(held) > limits.max_bytes):
                yield bytes(held)
                held.clear()
            if piece.rfind(_OPEN) > piece.rfind(_CLOSE) or (held and _CLOSE not in piece):
                held += piece
            else:
                yield bytes(held) + piece if held else piece
                held.clear()
            head = b""
        if held:
            yield bytes(held)
        if head and not re.search(rb"</en-export|<en-export[^<>]*/>", head):
            raise UnreadableError(DAMAGED)


def _continues(piece: bytes) -> bool:
    return _OPEN not in piece or 0 <= piece.find(_CLOSE) < piece.find(_OPEN)


def _field(raw: bytes, name: bytes) -> str:
    """One of the note's own fields, which come before its tasks and files, without parsing it."""
    start, end = raw.find(b"<content"), raw.rfind(b"</content>")
    around = raw[:start][:5000] + raw[end : end + 5000] if 0 <= start < end else raw[:5000]
    own = re.split(rb"<task|<resource", around)[0]
    found = re.search(rb"<%s>\s*(?:<!\[CDATA\[)?([^<]{0,2000}?)(?:\]\]>)?\s*<" % name, own)
    return " ".join(html.unescape(found[1].decode(errors="replace")).split()) if found else ""


def _note(raw: bytes, notebook: str, limits: Limits) -> AppNote:
    if len(raw) > limits.max_bytes:
        raise UnreadableError(limits.too_large)
    note, payloads = _parsed(raw, limits)
    if _text(note, "deleted") or _text(note, "active") == "false":
        raise InBinError
    attachments, names = [], {}
    for resource in note.iterfind("resource"):
        name = file_name(_text(resource, "resource-attributes/file-name"), _text(resource, "mime"))
        number = _text(resource, "data")
        attachments.append(Attachment(name, partial(_decoded, payloads[int(number)] if number else b"")))
        with suppress(UnreadableError):
            names[hashlib.md5(attachments[-1].read(), usedforsecurity=False).hexdigest()] = name
    body = enml_to_markdown(_content(note), names, _tasks(note))
    if body.is_locked and not body.text:
        raise EncryptedError("Evernote")
    created, updated = (moment(_text(note, name)) for name in ("created", "updated"))
    properties = {"notebook": notebook} | {own: _text(note, f"note-attributes/{n}") for n, own in _ATTRIBUTES.items()}
    if reminder := moment(_text(note, "note-attributes/reminder-time")):
        properties["reminder"] = local(reminder).date().isoformat()
    meta = dated(created, updated) | {
        "tags": [tag.text.strip() for tag in note.iterfind("tag") if tag.text and tag.text.strip()],
        "parents": [notebook],
        "links": body.links,
        "properties": filled(properties),
    }
    lacks = ["a part of it is encrypted, and the rest was read; to index that, decrypt it in Evernote"] * body.is_locked
    return AppNote(_text(note, "title"), body.text, meta, attachments + body.pictures, lacks)


def _parsed(raw: bytes, limits: Limits) -> tuple[Any, list[memoryview]]:
    """The note's XML, with a number in place of each file's data, and that data."""
    kept, payloads = [], list[memoryview]()
    done, position = 0, max(0, raw.find(b"<resource", max(0, raw.find(b"</content>"))))
    while position and (found := _DATA.search(raw, position)):
        if (end := raw.find(b"</%s>" % found[1], found.end())) < 0:
            break
        kept += [raw[done : found.end()], b"%d" % len(payloads)]
        payloads.append(memoryview(raw)[found.end() : end])
        done = position = end
    kept.append(raw[done : raw.rfind(b"</note>") + len(b"</note>")] if b"</note>" in raw else b"")
    xml = b"".join(kept)
    limits.check_text(len(xml) - sum(len(found[0]) for found in re.finditer(rb";base64,[\w+/=]+", xml)))
    parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True)
    try:
        return etree.fromstring(_CONTROL.sub("", decode(re.sub(rb"[\x01-\x08\x0e-\x1f]", b"", xml))), parser), payloads
    except etree.XMLSyntaxError as error:
        raise UnreadableError("is not valid XML; export its notebook again") from error


def _decoded(payload: memoryview | bytes) -> bytes:
    try:
        is_wrapped = _OPEN in bytes(payload[:100])
        return binascii.a2b_base64(bytes(payload).replace(_OPEN, b"") if is_wrapped else payload)
    except binascii.Error as error:
        raise UnreadableError(DAMAGED) from error


def _content(note: Any) -> str:
    if (content := note.find("content")) is None:
        return ""
    return (content.text or "") + "".join(etree.tostring(child, encoding="unicode") for child in content)


def _tasks(note: Any) -> dict[str, list[tuple[str, bool]]]:
    """Each task's words and whether it is done, by the id of its place in the text."""
    groups: dict[str, list[tuple[str, bool]]] = {}
    for task in sorted(note.iterfind("task"), key=lambda task: _text(task, "sortWeight")):
        due = moment(_text(task, "dueDate"))
        words = _text(task, "title") + (f" (due {_in_zone(due, _text(task, 'timeZone')):%Y-%m-%d})" if due else "")
        done = _text(task, "taskStatus") == "completed"
        groups.setdefault(_text(task, "taskGroupNoteLevelID"), []).append((words, done))
    return groups


def _in_zone(when: datetime, zone: str) -> datetime:
    with suppress(KeyError, ValueError, OSError):
        return when.astimezone(ZoneInfo(zone))
    return local(when)


def _text(element: Any, path: str) -> str:
    return " ".join((element.findtext(path) or "").split())
