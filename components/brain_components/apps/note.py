"""What each format's reader gives: records that are cheap to list, and the note that each one becomes."""

import hashlib
import mimetypes
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from brain_components.errors import UnreadableError
from brain_components.extraction.extracted import literal


class InBinError(Exception):
    """The note was deleted in its app, and stays out."""


class EncryptedError(UnreadableError):
    """Unlike a broken note, it loses its earlier copy: its owner has locked it."""

    def __init__(self, app: str) -> None:
        super().__init__(f"is encrypted; to index it, unlock it in {app} and export again")


@dataclass(frozen=True)
class Attachment:
    name: str
    #: Returns its bytes, or raises `UnreadableError`.
    read: Callable[[], bytes]


@dataclass
class AppNote:
    title: str
    #: Markdown.
    text: str
    #: A `NoteMeta`. Dates may be `datetime`s, and values may be empty.
    meta: dict[str, Any] = field(default_factory=dict)
    attachments: list[Attachment] = field(default_factory=list)
    #: Why some of it is missing.
    lacks: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Record:
    #: Names the note within its file, in this export and in later ones.
    key: str
    #: What to call it in a report. It is empty for the one note of a file.
    name: str
    #: Changes whenever the note may have.
    version: str
    #: Raises `InBinError` or `UnreadableError`.
    read: Callable[[], AppNote]


def version_of(*parts: bytes | str) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part if isinstance(part, bytes) else part.encode(errors="backslashreplace"))
        digest.update(b"\0")
    return digest.hexdigest()[:16]


def dated(created: datetime | None, modified: datetime | None) -> dict[str, Any]:
    """The meta of a note that was made and last edited at these times. Its day is the local one, as its app shows."""
    return {"created": created, "modified": modified or created, "date": local(created) if created else None}


def local(moment: datetime) -> datetime:
    # Windows knows no zone before 1970.
    with suppress(OSError, OverflowError, ValueError):
        return moment.astimezone()
    return moment


def moment(text: object) -> datetime | None:
    """ISO 8601, with or without its dashes. A time without a zone is in UTC."""
    with suppress(ValueError):
        found = datetime.fromisoformat(str(text).strip())
        return found if found.tzinfo else found.replace(tzinfo=UTC)
    return None


def unix_time(value: object, per_second: int) -> datetime | None:
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromtimestamp(seconds, UTC) if (seconds := float(str(value)) / per_second) > 0 else None
    return None


def filled(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value not in (None, "", [], {})}


def plain_text(text: str) -> str:
    """Text that is not Markdown, written so that no line of it opens a heading or a block of code."""
    return "\n".join(line if line.startswith((">", "|", "--")) else literal(line) for line in text.split("\n"))


def checklist(items: Iterable[tuple[str, bool]]) -> str:
    return "\n".join(f"- [{'x' if done else ' '}] {' '.join(text.split())}" for text, done in items if text.strip())


def file_name(given: str | None, mime: str | None) -> str:
    """An attachment's name, with the extension of its type if it has none."""
    name = " ".join(re.split(r"[/\\]", given or "")[-1].split()) or "attachment"
    if re.search(r"\.[^\W\d]\w{1,7}$", name):
        return name
    return name + _EXTENSIONS.get((mime or "").lower(), "")


_OFFICE = "application/vnd.openxmlformats-officedocument"
# Python's own table, and not the system's, which differs between machines.
_EXTENSIONS = {mime: ends[0] for mime, ends in mimetypes.MimeTypes().types_map_inv[True].items()} | {
    "application/octet-stream": "",
    "image/webp": ".webp",
    f"{_OFFICE}.wordprocessingml.document": ".docx",
    f"{_OFFICE}.presentationml.presentation": ".pptx",
    f"{_OFFICE}.spreadsheetml.sheet": ".xlsx",
}
