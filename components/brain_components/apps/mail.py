"""Mail: one message in an `.eml` file, or many in an `.mbox`."""

import email
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from email.message import Message
from email.utils import getaddresses, parsedate_to_datetime
from functools import partial
from itertools import chain

from brain_components.apps.archives import Limits, Member
from brain_components.apps.mail_body import MailBody, RawHeaders, header_text
from brain_components.apps.note import AppNote, InBinError, Record, filled, version_of
from brain_components.apps.quoting import probes, word_filter
from brain_components.apps.replies import base_subject, separate
from brain_components.apps.splitting import open_text, split
from brain_components.errors import UnreadableError
from brain_components.text.signatures import mislabelled

#: Given a message's key, says which of "quotes" and "signature" stay in its text.
Kept = Callable[[str], Collection[str]]

_FIELD = rb"[!-9;-~]{1,80}[ \t]*:"
# Some programs do not escape a "From " in the text, so a separator must look like one, and a header must follow.
_SEPARATOR = re.compile(
    rb"\nFrom (?:\S{0,200}[ \t]*|[^\n]{0,200}\d:\d\d[^\n]{0,60}|\S{1,100}@[^\n]{1,160})\r?\n(?=%s)" % _FIELD
)
_HEADER_BYTES = 200_000
_ID = re.compile(r"<[^<>\s]{1,500}>")
_PEOPLE = ("from", "to", "cc", "bcc")
_BIN_LABELS = {"trash", "bin", "spam"}
_STATE_LABELS = {"opened", "unread", "archived"}
_THUNDERBIRD_DELETED = 0x8


def mail_records(file: Member, limits: Limits, kept: Kept) -> Iterator[Record]:
    # Apple Mail writes `Work.mbox/mbox`.
    folder = file.path.parent.stem if file.path.name == "mbox" else file.path.name.removesuffix(".mbox")
    with open_text(file, limits) as stream:
        if file.path.suffix.lower() == ".eml":
            raw = _without_envelope(stream.read(limits.max_bytes + 1))
            _check_is_mail(raw, "a mail message")
            key = _key(raw)
            yield Record(key, "", version_of(raw), partial(_message, raw, None, limits, kept(key)))
            return
        pieces = split(stream, _SEPARATOR, limits.max_bytes)
        if first := next(pieces).lstrip():
            _check_is_mail(_without_envelope(first), "a mailbox")
        for number, piece in enumerate(chain(filter(None, [first]), pieces), 1):
            raw = _without_envelope(piece) if len(piece) <= limits.max_bytes else piece.lstrip(b"\n") + b"\n"
            key, name = _key(raw), header_text(_raw_header(raw, b"subject")) or f"message {number}"
            yield Record(key, name, version_of(raw), partial(_message, raw, folder, limits, kept(key)))


def _without_envelope(raw: bytes) -> bytes:
    opening = re.match(rb"\s*(?:From (?!\s*:)[^\n]*\n)?", raw)
    return raw[opening.end() if opening else 0 :].rstrip(b"\r\n") + b"\n"


def _check_is_mail(raw: bytes, expected: str) -> None:
    if not re.match(_FIELD, raw):
        raise UnreadableError(mislabelled(raw[:4096] if raw.strip() else b"", expected))


def _raw_header(raw: bytes, name: bytes) -> str:
    """Without parsing the message, which is the slow part and may not be needed."""
    head = re.split(rb"\n\r?\n", raw[:_HEADER_BYTES], maxsplit=1)[0]
    found = re.search(rb"(?im)^%s:(.*(?:\n[ \t].*)*)" % name, head)
    return found[1].decode("ascii", "surrogateescape") if found else ""


def _key(raw: bytes) -> str:
    return header_text(_raw_header(raw, b"message-id"))[:500] or version_of(raw.replace(b"\r", b""))


def _message(raw: bytes, folder: str | None, limits: Limits, kept: Collection[str]) -> AppNote:
    if len(raw) > limits.max_bytes:
        raise UnreadableError(limits.too_large)
    if folder is not None and b">From " in raw:
        raw = re.sub(rb"\n>(>*From )", rb"\n\1", raw)
    message = email.message_from_bytes(raw, policy=RawHeaders())
    headers = _headers(message)
    labels = [label.strip(' "') for label in header_text(headers.get("x-gmail-labels", "")).split(",")]
    if folder is not None and _is_deleted(headers, labels):
        raise InBinError
    body = MailBody(message, limits, _heading)
    subject, sent = header_text(headers.get("subject", "")), _sent(headers.get("date", ""))
    people = {name: _people(headers.get(name, "")) for name in _PEOPLE}
    parts = separate(body.text, subject, people["from"])
    properties = {"subject": subject, **people, "from": ", ".join(people["from"]), "date": sent and sent.isoformat()}
    names, answered = _names(headers, subject, people)
    quoted = answered if parts.has_quotes else []
    thread: dict[str, object] = {
        "names": names,
        "quotes": quoted,
        "signature": parts.signature and _short(*parts.signature.split()),
    }
    thread |= {"words": word_filter(body.text), "probes": probes(parts.quotes) if quoted else []}
    meta = {
        **dict.fromkeys(("created", "modified", "date"), sent),
        "tags": [label for label in labels if label and label.casefold() not in _STATE_LABELS],
        "parents": [folder] if folder else [],
        "properties": filled(properties),
        "thread": filled(thread),
    }
    text = parts.joined(quotes="quotes" in kept or not quoted, signature="signature" in kept)
    heading = _heading(message) + (f"\nAttachments: {', '.join(body.names)}" if body.names else "")
    return AppNote(subject or "(no subject)", f"{heading}\n\n{text}", meta, body.attachments, body.lacks)


def _names(headers: dict[str, str], subject: str, people: dict[str, list[str]]) -> tuple[list[str], list[str]]:
    """What a reply may know this message by, and what this one knows the message that it answers by.

    That is an id. Where a program wrote none, a reply has the subject of its message and goes to the one who sent that.
    """
    topic = base_subject(subject)
    senders, receivers = (
        [_short(topic, one.rpartition("<")[2].strip(">").lower()) for one in people[name][:3]]
        for name in ("from", "to")
    )
    own, replied, earlier = (_ID.findall(headers.get(name, "")) for name in ("message-id", "in-reply-to", "references"))
    is_reply = topic != subject.casefold()
    answered = [*map(_short, replied[:1] or earlier[-1:])] or receivers * is_reply
    return [*map(_short, own[:1]), *senders[:1] * (not (is_reply or answered))], answered


def _headers(message: Message) -> dict[str, str]:
    found: dict[str, list[str]] = {}
    for name, value in message.raw_items():
        found.setdefault(name.strip().lower(), []).append(str(value))
    return {name: ", ".join(values) if name in _PEOPLE else values[0] for name, values in found.items()}


def _heading(message: Message, *, with_subject: bool = False) -> str:
    """The lines that a mail program shows above a message."""
    headers = _headers(message)
    lines = {name.capitalize(): ", ".join(_people(headers.get(name, ""))) for name in _PEOPLE}
    lines["Date"] = f"{sent:%Y-%m-%d %H:%M}" if (sent := _sent(headers.get("date", ""))) else ""
    lines["Subject"] = header_text(headers.get("subject", "")) * with_subject
    return "\n".join(f"{name}: {value}" for name, value in lines.items() if value)


def _people(header: str) -> list[str]:
    pairs = [(header_text(name), header_text(address)) for name, address in getaddresses([header[:100_000]])]
    people = [f"{name} <{address}>" if name else address for name, address in pairs if address]
    # What is no list of addresses is shown as it stands.
    return people if any("@" in one for one in people) else [*filter(None, [header_text(header)])]


def _sent(header: str) -> datetime | None:
    with suppress(ValueError, OverflowError, TypeError):
        sent = parsedate_to_datetime(header)
        return sent if sent.tzinfo else sent.replace(tzinfo=UTC)
    return None


def _is_deleted(headers: dict[str, str], labels: list[str]) -> bool:
    status = re.fullmatch(r"\s*([0-9a-fA-F]{4})\s*", headers.get("x-mozilla-status", ""))
    is_flagged = "D" in headers.get("x-status", "") or bool(status and int(status[1], 16) & _THUNDERBIRD_DELETED)
    return is_flagged or not _BIN_LABELS.isdisjoint(label.casefold() for label in labels)


def _short(*parts: str) -> str:
    return version_of(*parts)[:12]
