"""Google Keep, as Takeout exports it: a JSON file for each note, a web page that repeats it, and its files."""

import json
import re
from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from brain_components.apps.archives import Limits, Member
from brain_components.apps.note import (
    AppNote,
    Attachment,
    InBinError,
    Record,
    checklist,
    dated,
    filled,
    plain_text,
    unix_time,
    version_of,
)
from brain_components.errors import UnreadableError
from brain_components.readers.app_layouts import keep_file_names, keep_spellings
from brain_components.text.decoding import decode


def keep_record(file: Member, name: str, beside: Callable[[str], Member | None], limits: Limits) -> Record:
    """`beside` finds a file in the note's folder. A note has no id, but no two were made in the same microsecond."""
    with file.open() as stream:
        raw = stream.read(limits.max_text_megabytes * 1_000_000 + 1)
    made = re.search(rb'"createdTimestampUsec"\s*:\s*"?([1-9]\d*)', raw)
    files = (member.signature for member in map(beside, keep_file_names(raw)) if member)
    key = made[1].decode() if made else file.path.stem
    return Record(key, name, version_of(raw, *files), partial(_note, raw, beside, limits))


def _note(raw: bytes, beside: Callable[[str], Member | None], limits: Limits) -> AppNote:
    limits.check_text(len(raw))
    try:
        note = json.loads(decode(raw), strict=False)
    except json.JSONDecodeError as error:
        raise UnreadableError(f"is not valid JSON at line {error.lineno}; export it from Keep again") from error
    if not isinstance(note, dict):
        raise UnreadableError("is not a Keep note; export it again")
    if note.get("isTrashed"):
        raise InBinError
    items = [(str(item.get("text") or ""), bool(item.get("isChecked"))) for item in _listed(note, "listContent")]
    links = [f"- [{link.get('title') or link['url']}]({link['url']})" for link in _listed(note, "annotations", "url")]
    words = re.sub(r"\r\n?", "\n", str(note.get("textContent") or ""))
    text = "\n\n".join(filter(None, [plain_text(words).strip("\n"), checklist(items), "\n".join(links)]))
    created, edited = (unix_time(note.get(f"{event}TimestampUsec"), 10**6) for event in ("created", "userEdited"))
    properties = {
        "pinned": bool(note.get("isPinned")),
        "archived": bool(note.get("isArchived")),
        "shared with": [str(person["email"]) for person in _listed(note, "sharees", "email")],
    }
    meta = dated(created or edited, edited) | {
        "tags": [str(label["name"]) for label in _listed(note, "labels", "name")],
        "properties": filled(properties),
    }
    opening = next(iter(filter(str.strip, [*words.split("\n"), *(text for text, _ in items)])), "")
    made = AppNote(str(note.get("title") or "").strip() or " ".join(opening.split()[:10]), text, meta)
    for name in (PurePosixPath(str(one["filePath"])).name for one in _listed(note, "attachments", "filePath")):
        if member := next(filter(None, map(beside, keep_spellings(name))), None):
            made.attachments.append(Attachment(member.path.name, partial(member.read, limits)))
        else:
            made.lacks.append(f"its file {name} is not in the export")
    return made


def _listed(note: dict[str, Any], key: str, having: str | None = None) -> list[dict[str, Any]]:
    return [one for one in note.get(key) or () if isinstance(one, dict) and (having is None or one.get(having))]
