"""Relates the chunks of a sync tool's conflict copy to those of the note that it is a copy of."""

from collections.abc import Sequence

from haystack import Document

from brain_components.grounding.spans import shared_words
from brain_components.retrievers.signals import with_signals

_LEAD = 0.001


def originals(copy: Document, chunks: Sequence[Document]) -> list[Document]:
    """Those of `chunks` that are of the note that `copy` is a conflict copy of."""
    note = copy.meta.get("conflict_of")
    return [chunk for chunk in chunks if note and chunk.meta.get("document_id") == note]


def notes_before_copies(chunks: list[Document], query: str) -> list[Document]:
    """A note that ranks below its copy takes the copy's place, unless only the copy has words of the query.

    The note is raised rather than the copy lowered, so that what only the copy says stays among the results.
    """
    ordered = list(chunks)
    for copy in (chunk for chunk in chunks if "conflict_of" in chunk.meta):
        own = originals(copy, ordered)
        if not own or (shared_words(query, copy)[0] and not any(shared_words(query, one)[0] for one in own)):
            continue
        places = {chunk.id: place for place, chunk in enumerate(ordered)}
        if places[own[0].id] > places[copy.id]:
            gain = max(0.0, (copy.score or 0) - (own[0].score or 0))
            del ordered[places[own[0].id]]
            ordered.insert(places[copy.id], with_signals(own[0], {"original": (1.0, gain + _LEAD)}))
    return ordered
