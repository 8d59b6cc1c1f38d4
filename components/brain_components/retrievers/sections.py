"""Keeps a search to some lines of a note, as when another note embeds one of its sections."""

from collections.abc import Sequence
from dataclasses import replace

from haystack import Document

from brain_components.retrievers.parsed_query import of_notes
from brain_components.stores.hybrid_store import HybridStore
from brain_components.text.anchors import Lines, only_lines
from brain_components.text.keywords import document_terms
from brain_components.text.phrases import Phrase
from brain_components.text.terms import Terms

#: The lines that may be searched, by the id of their note. A note that is not listed is searched whole.
Sections = dict[str, list[Lines]]

_MOST_CHUNKS = 100_000


def chunks_outside(store: HybridStore, sections: Sections, phrases: Sequence[Phrase]) -> list[str]:
    """The ids of these notes' chunks that have none of the lines, and of all if the lines lack a phrase."""
    chunks = store.search(None, None, of_notes(sections, None), _MOST_CHUNKS)
    inside = [one for chunk in chunks if (one := clipped(chunk, sections))]
    for phrase in phrases:
        having = {one.meta["document_id"] for one in inside if phrase.strength_in(one.content or "")}
        inside = [one for one in inside if one.meta["document_id"] in having]
    return sorted({chunk.id for chunk in chunks} - {one.id for one in inside})


def clipped(chunk: Document, sections: Sections, terms: Terms | None = None) -> Document | None:
    """The chunk with only those lines. None if it has none of them, or if all of `terms` were in the others."""
    if (wanted := sections.get(chunk.meta.get("document_id", ""))) is None:
        return chunk
    if "lines" not in chunk.meta:
        return None
    first, last = chunk.meta["lines"]
    if any(start <= first and last <= end for start, end in wanted):
        return chunk
    added = chunk.meta.get("added_lines", 0)
    lines = (chunk.content or "").split("\n")
    own = only_lines("\n".join(lines[added : added + last - first + 1]), wanted, first).split("\n")
    if not (filled := [number for number, line in enumerate(own) if line.strip()]):
        return None
    opening = [] if filled[0] else lines[:added]
    content = "\n".join([*opening, *own[filled[0] : filled[-1] + 1]])
    if terms:
        asked = terms.of(chunk)
        if asked.weights.keys().isdisjoint(document_terms(f"{chunk.meta.get('context')}\n{content}", asked.language)):
            return None
    meta = chunk.meta | {"lines": [first + filled[0], first + filled[-1]], "added_lines": len(opening)}
    return replace(chunk, content=content, meta=meta)
