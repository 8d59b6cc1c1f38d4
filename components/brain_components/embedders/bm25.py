"""Keyword vectors: Qdrant Edge's BM25 behind our own tokenizer. The store supplies the inverse document frequency."""

from dataclasses import replace

import qdrant_edge as edge
from haystack import Document, component
from haystack.dataclasses import SparseEmbedding

from brain_components.parameters import check_count, check_share
from brain_components.text.keywords import document_terms, query_terms, stemmer
from brain_components.text.plain import plain, web_addresses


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


@component
class Bm25DocumentEncoder:
    """Gives each chunk a `sparse_embedding` of its context and content.

    A note's first chunk also carries the note's file name, aliases and tags, so that those can be searched for.

    ```python
    Bm25DocumentEncoder().run(documents=[Document(content="Fixed OPS-2291")])["documents"][0].sparse_embedding
    ```
    """

    def __init__(self, language: str = "english", k: float = 1.2, b: float = 0.75, average_length: int = 120) -> None:
        """`language` chooses the stemmer, or "none". `average_length` is a typical chunk's number of words."""
        stemmer(language)
        check_share("b", b)
        check_count("average_length", average_length)
        self.language = language
        self.k = k
        self.b = b
        self.average_length = average_length
        self._model = _model(k=k, b=b, avg_len=average_length)

    @component.output_types(documents=list[Document])
    def run(self, documents: list[Document]) -> dict[str, list[Document]]:
        return {"documents": [replace(document, sparse_embedding=self._encode(document)) for document in documents]}

    def _encode(self, document: Document) -> SparseEmbedding:
        meta, content = document.meta, document.content or ""
        terms = document_terms(f"{meta.get('context') or meta.get('title') or ''}\n{plain(content)}", self.language)
        extras = web_addresses(content)
        if not meta.get("position", meta.get("split_id")):
            extras += [meta.get("name") or "", *(meta.get("aliases") or ()), *(meta.get("tags") or ())]
        # Each counts once, and not at all if the chunk has it: a file is often named after its title.
        terms += sorted(set(document_terms(" ".join(map(str, extras)), self.language)).difference(terms))
        vector = self._model.embed_document(" ".join(terms))
        return SparseEmbedding(vector.indices, vector.values)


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

    @component.output_types(sparse_embedding=SparseEmbedding)
    def run(self, text: str) -> dict[str, SparseEmbedding]:
        vector = self._model.embed_query(" ".join(query_terms(text, self.language)))
        return {"sparse_embedding": SparseEmbedding(vector.indices, vector.values)}
