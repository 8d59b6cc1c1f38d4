"""Keyword vectors: Qdrant Edge's BM25 behind our own tokenizer. The store supplies the inverse document frequency."""

from collections.abc import Sequence
from dataclasses import replace

import qdrant_edge as edge
from haystack import Document, component
from haystack.dataclasses import SparseEmbedding

from brain_components.parameters import check_count, check_share
from brain_components.text.keywords import document_terms, query_terms, stemmer
from brain_components.text.plain import plain, web_addresses

_LABELS = ("aliases", "tags", "folders")


def _model(**parameters: float) -> edge.Bm25:
    """Edge only hashes and weighs the terms: none of its tokenizers handles both identifiers and CJK."""
    return edge.Bm25(
        edge.Bm25Config(
            tokenizer=edge.TokenizerType.Whitespace,
            lowercase=False,
            stopwords=edge.StopwordsSet(),
            stemmer=edge.DisabledStemmer(),
            **parameters,  # type: ignore[arg-type]
        )
    )


def _of_note(terms: Sequence[str]) -> str:
    """A whole note's terms are marked, so that they have word frequencies of their own in the same sparse vector."""
    return "§" + " §".join(terms) if terms else ""


def term_indices(terms: Sequence[str]) -> list[int]:
    """Where each term stands in a sparse vector."""
    model = _model()
    return [model.embed_query(term).indices[0] for term in terms]


@component
class Bm25DocumentEncoder:
    """Gives each chunk a `sparse_embedding` of its context and content.

    A note's first chunk also carries the note's file name, aliases, tags and folders, so that those can be searched
    for, and under other indices the terms of the whole note. Pass all of a note's chunks in one run.

    ```python
    Bm25DocumentEncoder().run(documents=[Document(content="Fixed OPS-2291")])["documents"][0].sparse_embedding
    ```
    """

    def __init__(self, language: str = "english", k: float = 1.2, b: float = 0.5, average_length: int = 120) -> None:
        """`language` chooses the stemmer, or "none". `average_length` is a typical chunk's number of words."""
        stemmer(language)
        check_share("b", b)
        check_count("average_length", average_length)
        self.language = language
        self.k = k
        self.b = b
        self.average_length = average_length
        self._model = _model(k=k, b=b, avg_len=average_length)
        self._note_model = _model(k=2.0, b=0.5, avg_len=400)

    @component.output_types(documents=list[Document])
    def run(self, documents: list[Document]) -> dict[str, list[Document]]:
        bodies = [document_terms(plain(document.content or ""), self.language) for document in documents]
        notes: dict[str, list[str]] = {}
        for document, body in zip(documents, bodies, strict=True):
            notes.setdefault(document.meta.get("document_id", document.id), []).extend(body)
        encoded = []
        for document, body in zip(documents, bodies, strict=True):
            whole = notes.pop(document.meta.get("document_id", document.id), None)
            encoded.append(replace(document, sparse_embedding=self._encode(document, body, whole)))
        return {"documents": encoded}

    def _encode(self, document: Document, body: list[str], whole_note: list[str] | None) -> SparseEmbedding:
        meta = document.meta
        terms = document_terms(str(meta.get("context") or meta.get("title") or ""), self.language) + body
        labels = [meta.get("name") or "", *(one for key in _LABELS for one in meta.get(key) or ())]
        extras = web_addresses(document.content or "") + (labels if whole_note is not None else [])
        # Each counts once, and not at all if the chunk has it: a file is often named after its title.
        terms += sorted(set(document_terms(" ".join(map(str, extras)), self.language)).difference(terms))
        vector = self._model.embed_document(" ".join(terms))
        if whole_note is None or "document_id" not in meta:
            return SparseEmbedding(vector.indices, vector.values)
        whole_note += set(document_terms(" ".join(map(str, [meta.get("title") or "", *labels])), self.language))
        note = self._note_model.embed_document(_of_note(whole_note))
        weights = dict(zip(note.indices + vector.indices, note.values + vector.values, strict=True))
        return SparseEmbedding(list(weights), list(weights.values()))


@component
class Bm25TextEncoder:
    """Encodes a query to match `Bm25DocumentEncoder`'s chunks.

    ```python
    Bm25TextEncoder().run(text="OPS-2291")["sparse_embedding"]
    ```
    """

    def __init__(self, language: str = "english") -> None:
        stemmer(language)
        self.language = language
        self._model = _model()

    @component.output_types(sparse_embedding=SparseEmbedding, note_sparse_embedding=SparseEmbedding)
    def run(self, text: str) -> dict[str, SparseEmbedding]:
        terms = query_terms(text, self.language)
        chunk, note = self._model.embed_query(" ".join(terms)), self._model.embed_query(_of_note(terms))
        return {
            "sparse_embedding": SparseEmbedding(chunk.indices, chunk.values),
            "note_sparse_embedding": SparseEmbedding(note.indices, note.values),
        }
