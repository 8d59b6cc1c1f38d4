"""Builds the public shapes from the catalog's entries and the graphs' chunks."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain.events import OnNotice
from brain.results import Answer, Citation, FullNote, Hit, Note, Related
from brain_components.text.conflicts import original_place

if TYPE_CHECKING:
    from haystack import Document, GeneratedAnswer


def day_of(entry: Entry) -> str | None:
    day: str | None = entry.meta.get("date") or (entry.meta.get("modified") or "")[:10] or None
    return day


def note(entry: Entry) -> Note:
    return Note(**_note_fields(entry))


def full_note(entry: Entry) -> FullNote:
    return FullNote(**_note_fields(entry), text=entry.text)


def hits(catalog: Catalog, chunks: Sequence["Document"]) -> list[Hit]:
    return [Hit(**fields) for _, fields in _hit_fields(catalog, chunks)]


def related(catalog: Catalog, chunks: Sequence["Document"]) -> list[Related]:
    found = _hit_fields(catalog, chunks)
    return [Related(**fields, reason=chunk.meta.get("reason") or "Is related") for chunk, fields in found]


def citations(catalog: Catalog, chunks: Sequence["Document"]) -> list[Citation]:
    return [
        Citation(
            **fields,
            n=chunk.meta.get("n", number),
            quote=chunk.meta.get("quote", fields["text"]),
            quote_lines=fields["lines"] and chunk.meta.get("quote_lines", fields["lines"]),
        )
        for number, (chunk, fields) in enumerate(_hit_fields(catalog, chunks), 1)
    ]


def answer(catalog: Catalog, made: "GeneratedAnswer", context: list[str], notice: OnNotice) -> Answer:
    from brain_components.grounding.confidence import confidence_of

    cited = citations(catalog, made.documents)
    if not made.meta.get("model") and any("quote" in passage.meta for passage in made.documents):
        notice("This answer quotes your notes; no model wrote it.")
    copied = ["cut", "unverified", "usage", "short_answer", "computed", "documents_read", "documents_total"]
    details = {key: made.meta[key] for key in copied if key in made.meta}
    # What a route has counted or computed rests on no passage, and is sure.
    details["confidence"] = made.meta.get("confidence") or (confidence_of(made.documents) if made.documents else "high")
    found = bool(made.meta.get("found", cited))
    return Answer(made.data, found, made.meta.get("model"), cited, **details, context=context)


def _note_fields(entry: Entry) -> dict[str, Any]:
    meta = entry.meta
    return {
        "id": entry.id,
        "title": meta.get("title") or "Untitled",
        "path": meta.get("file_path"),
        "url": meta.get("url"),
        "properties": meta.get("properties") or {},
        "modified": meta.get("modified"),
        "date": day_of(entry),
        **{key: meta.get(key) or [] for key in ("tags", "aliases", "links", "parents")},
        "embedded_in": meta.get("embedded_in") or _page_above(meta),
        "book": meta.get("book"),
        "conflict_of": (original_place(meta) or [None])[0],
    }


def _page_above(meta: dict[str, Any]) -> list[dict[str, str | None]]:
    if not meta.get("attached_to"):
        return []
    return [{"id": meta["attached_to"], "title": (meta.get("parents") or ["Untitled"])[-1], "path": None}]


def _hit_fields(catalog: Catalog, chunks: Sequence["Document"]) -> list[tuple["Document", dict[str, Any]]]:
    ids = [str(chunk.meta.get("document_id")) for chunk in chunks]
    entries = catalog.documents.get(ids, with_text=any("lines" not in chunk.meta for chunk in chunks))
    found = []
    for chunk, id in zip(chunks, ids, strict=True):
        if entry := entries.get(id):
            parts = chunk.meta.get("parts") or {}
            signals = {
                name: {"value": raw, "part": parts.get(name)} for name, raw in chunk.meta.get("scores", {}).items()
            }
            # A stock splitter numbers the pages of every text, also of one that has none.
            unit = entry.meta.get("page_unit")
            page = chunk.meta.get("page") or (chunk.meta.get("page_number") if unit else None)
            own = {
                "heading": chunk.meta.get("heading") or "",
                "lines": _lines(entry, chunk),
                "page": page,
                "page_unit": (unit or "page") if page else None,
            }
            own |= {"score": chunk.score or 0.0, "text": chunk.content or "", "signals": signals}
            own |= {"stale": bool(chunk.meta.get("stale"))}
            found.append((chunk, _note_fields(entry) | own))
    return found


def _lines(entry: Entry, chunk: "Document") -> list[int] | None:
    """Line numbers are given only where they are those of a file that the user can open."""
    if not entry.meta.get("file_path") or entry.meta.get("rewritten"):
        return None
    if "lines" in chunk.meta:
        return list(chunk.meta["lines"])
    # A stock splitter does not count lines.
    passage = (chunk.content or "").strip()
    start = entry.text.find(passage, chunk.meta.get("split_idx_start", 0))
    first = entry.text.count("\n", 0, start) + 1
    return [first, first + passage.count("\n")] if start >= 0 else None
