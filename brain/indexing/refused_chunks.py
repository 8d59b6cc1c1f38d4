"""Reports the chunks that the embedder would not embed."""

from collections.abc import Mapping, Sequence

from haystack import Document

from brain.catalog.documents import Entry
from brain_components.embedders.refusals import NO_VECTOR
from brain_components.embedders.vector_cache import embedding_text
from brain_components.errors import Problem

_MOST_LISTED = 10


def lacking_vectors(chunks: Sequence[Document]) -> list[Document]:
    """Each distinct text that has no vector, as a `VectorLookup` hands it to the embedder."""
    lacking = {chunk.meta.get("text_hash", chunk.id): chunk for chunk in chunks if chunk.embedding is None}
    return [Document(id=hash, content=embedding_text(chunk)) for hash, chunk in lacking.items()]


def refusal_problems(entry: Entry, chunks: Sequence[Document], reasons: Mapping[str, str]) -> list[Problem]:
    """One for each of a document's chunks that has no vector. `reasons` are by the hash of the text."""
    source = entry.meta.get("file_path") or entry.meta.get("url") or entry.id
    refused = [chunk for chunk in chunks if chunk.embedding is None]
    texts = [
        f"The embedder refused {_place(entry, chunk)} ({reasons.get(chunk.meta.get('text_hash', ''), NO_VECTOR)}). "
        "That passage is found by keyword only, and `brain index` tries it again."
        for chunk in refused[:_MOST_LISTED]
    ]
    if len(refused) > _MOST_LISTED:
        texts.append(f"The embedder refused {len(refused) - _MOST_LISTED:,} more of its passages.")
    return [Problem(source, text) for text in texts]


def _place(entry: Entry, chunk: Document) -> str:
    meta = chunk.meta
    where = f"passage {meta.get('position', 0) + 1}"
    if meta.get("page"):
        where = f"a passage of {entry.meta.get('page_unit') or 'page'} {meta['page']}"
    elif "lines" in meta and entry.meta.get("file_path") and not entry.meta.get("rewritten"):
        first, last = meta["lines"]
        where = f"line {first}" if first == last else f"lines {first}-{last}"
    return f"{where} of {' > '.join(filter(None, [entry.meta.get('title') or 'Untitled', meta.get('heading')]))!r}"
