"""The address of a passage in the reader, and the passage at an address."""

import re
import zlib
from collections.abc import Sequence
from contextlib import suppress

from markupsafe import Markup

from brain import Brain, Citation, FullNote, Hit
from brain.errors import NotFoundError
from brain.highlights import Span
from brain.reading_view import find_passage, find_quote
from brain.ui.text import escaped, shortened
from brain.ui.web import Call, note_address

_SNIPPET = 300
_LAYOUT = re.compile(r"(?m)^#{1,6} .*\n(?=\s*\S)|^[ \t]*(?:(?:`{3,}|~{3,})[\w+-]*|\|[ :|-]+|---)$")
_LINK = re.compile(r"!?\[([^\[\]]{0,300})\]\((?:[^()\n]|\([^()\n]*+\)){0,2000}+\)")


def hit_addresses(brain: Brain, hits: Sequence[Hit]) -> list[str]:
    """Each holds where its passage is now, and a checksum by which the reader can tell that it has moved."""
    notes: dict[str, FullNote] = {}
    for id in {hit.id for hit in hits}:
        with suppress(NotFoundError):
            notes[id] = brain.show(id)
    return [_address(notes[hit.id], hit) if hit.id in notes else note_address(hit.id) for hit in hits]


def spans_at(call: Call, text: str) -> tuple[Span | None, Span | None] | None:
    """The passage and the quote that the address names. None if the document no longer has them there."""
    passage, quoted = (_span(call.get(name)) for name in ("passage", "quote"))
    if not call.get("check"):
        return None, None
    return (passage, quoted) if passage and _checksum(text, passage) == call.get("check") else None


def snippet(passage: str, query: str) -> Markup:
    """The passage from a little before the first of the query's words, with those marked."""
    words = "|".join(map(re.escape, re.findall(r"\w{4,}|[^\x00-\u2e7f]+", query) or query.split()))
    pattern = re.compile(rf"((?<![a-z])(?:{words or '(?!)'}))", re.IGNORECASE)
    flat = one_line(passage)
    at = found.start() if (found := pattern.search(flat)) else 0
    if at > _SNIPPET - 80:
        flat = "…" + flat[flat.find(" ", at - 60, at) + 1 or at :]
    parts = pattern.split(shortened(flat, _SNIPPET))
    return Markup("".join(f"<mark>{escaped(part)}</mark>" if n % 2 else escaped(part) for n, part in enumerate(parts)))


def one_line(markdown: str) -> str:
    """Without the headings, fences, rules and link targets that mean nothing once the lines are joined."""

    def cells(row: re.Match[str]) -> str:
        return " · ".join(filter(None, map(str.strip, re.split(r"(?<!\\)\|", row[1])))) + ";"

    text = re.sub(r"!?\[\[|\]\]|\*\*|~~(?!~)", "", _LINK.sub(r"\1", _LAYOUT.sub("", markdown)))
    return " ".join(re.sub(r"(?m)^\|(.*)\|$", cells, text).split()).removesuffix(";")


def _address(note: FullNote, hit: Hit) -> str:
    quoted = find_quote(note, hit) if isinstance(hit, Citation) else None
    if not (passage := find_passage(note, hit) or quoted):
        return note_address(note.id, check="gone")
    spans = {name: f"{span[0]}-{span[1]}" for name, span in (("passage", passage), ("quote", quoted)) if span}
    return note_address(note.id, **spans, check=_checksum(note.text, passage))


def _span(given: str) -> Span | None:
    found = re.fullmatch(r"([0-9]{1,9})-([0-9]{1,9})", given)
    return (int(found[1]), int(found[2])) if found else None


def _checksum(text: str, span: Span) -> str:
    return f"{zlib.crc32(text[span[0] : span[1]].encode(errors='replace')):08x}"
