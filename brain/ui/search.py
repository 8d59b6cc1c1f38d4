"""Search. Without a query, it lists the documents that pass the filters."""

from starlette.responses import Response

from brain import Hit, Note
from brain.ui.filters import filters_of, mistakes
from brain.ui.passages import hit_addresses, snippet
from brain.ui.web import Call, note_address, view

_AT_FIRST = 20
_MOST = 1000
_WEAKEST_SIGNALS = {"meaning", "rerank"}


def search(call: Call) -> Response:
    query, filters = call.get("q"), filters_of(call)
    shown = min(_MOST, call.number("n") or _AT_FIRST)
    hits: list[Hit] = []
    notes: list[Note] = []
    with mistakes() as errors:
        if query:
            mode = call.get("mode") or None
            hits = call.brain.search(
                query, k=shown + 1, mode=mode, filters=filters, tell_unknown_words=mode != "semantic"
            )
        else:
            notes = call.brain.documents(filters)
            if call.get("sort") != "title":
                notes.sort(key=lambda note: (note.date or "", note.modified or ""), reverse=True)
    has_more = len(hits or notes) > shown and shown < _MOST
    # An empty journal page is near in meaning to any rare word.
    hits = [hit for hit in hits[:shown] if _has_words(hit) or any(map(str.isalnum, hit.text))]
    addresses = hit_addresses(call.brain, hits)
    results = [(hit, to, snippet(hit.text, query)) for hit, to in zip(hits, addresses, strict=False)]
    return call.page(
        "search",
        query=query,
        errors=errors,
        filters=filters,
        results=results or [(note, note_address(note.id), "") for note in notes[:shown]],
        total=len(notes),
        is_far=bool(hits) and call.get("mode") != "semantic" and not any(map(_has_words, hits)),
        more=has_more and call.address(n=shown * 3) + f"#result-{len(hits) or shown}",
    )


def _has_words(hit: Hit) -> bool:
    """Whether more than nearness in meaning speaks for it. Some note is always the nearest."""
    return not hit.signals or any(one["value"] for name, one in hit.signals.items() if name not in _WEAKEST_SIGNALS)


ROUTES = [view("/search", search)]
