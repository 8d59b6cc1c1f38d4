"""Two components that go around any document embedder, so that no text is embedded twice."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from typing import Protocol

from haystack import Document, component

from brain_components.chunk import changed
from brain_components.embedders.refusals import is_usable
from brain_components.text.plain import plain

_FENCED = re.compile(r"^[ \t]*```.*?(?:^[ \t]*```|\Z)|`[^`\n]+`", re.MULTILINE | re.DOTALL)
_MARKS = re.compile(r"[\W_]+")


class VectorCache(Protocol):
    """One model's vectors, by their text's hash."""

    def get(self, hashes: Sequence[str]) -> dict[str, list[float]]: ...

    def put(self, vectors: Mapping[str, Sequence[float]]) -> None: ...


def embedding_text(chunk: Document) -> str:
    """What stands for a chunk in the embedder: its context, then its content without link targets.

    Code loses its punctuation, of which each mark costs a token and means little to a sentence model.
    """
    context = chunk.meta.get("context") or chunk.meta.get("title") or ""
    text = _FENCED.sub(lambda code: _MARKS.sub(" ", code[0]), plain(chunk.content or ""))
    return f"{context}\n{text}".strip()


@component
class VectorLookup:
    """Gives chunks the vectors that the cache has, and puts out in `missing` each distinct text that it has not.

    Connect `missing` to an embedder, and that and `documents` to a `VectorJoiner`.

    ```python
    VectorLookup(cache).run(documents=chunks)["missing"]
    ```
    """

    def __init__(self, vector_cache: VectorCache | None = None) -> None:
        self.vector_cache = vector_cache

    @component.output_types(documents=list[Document], missing=list[Document])
    def run(
        self,
        documents: list[Document],
        vector_cache: VectorCache | None = None,
        embed: bool = True,
        refused: list[str] | None = None,
    ) -> dict[str, list[Document]]:
        """With `embed` false nothing goes to the embedder, and chunks without a vector stay so.

        Nor do the texts whose hashes are in `refused`.
        """
        vector_cache = vector_cache or self.vector_cache
        texts = [embedding_text(document) for document in documents]
        hashes = [hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32] for text in texts]
        cached = vector_cache.get(hashes) if vector_cache else {}
        outputs = {
            "documents": [
                changed(document, meta={**document.meta, "text_hash": hash}, embedding=cached.get(hash))
                for document, hash in zip(documents, hashes, strict=True)
            ]
        }
        settled = {*cached, *(refused or ())}
        missing = {hash: text for hash, text in zip(hashes, texts, strict=True) if hash not in settled}
        if embed and missing:
            outputs["missing"] = [Document(id=hash, content=text) for hash, text in missing.items()]
        return outputs


@component
class VectorJoiner:
    """Gives the chunks of a `VectorLookup` their new vectors, and saves those in the cache.

    ```python
    VectorJoiner(cache).run(documents=looked_up["documents"], embedded=embedded["documents"])
    ```
    """

    def __init__(self, vector_cache: VectorCache | None = None) -> None:
        self.vector_cache = vector_cache

    @component.output_types(documents=list[Document])
    def run(
        self, documents: list[Document], embedded: list[Document] | None = None, vector_cache: VectorCache | None = None
    ) -> dict[str, list[Document]]:
        vector_cache = vector_cache or self.vector_cache
        vectors = {text.id: text.embedding for text in embedded or () if text.embedding and is_usable(text.embedding)}
        if vector_cache and vectors:
            vector_cache.put(vectors)
        return {
            "documents": [
                changed(d, embedding=vectors.get(d.meta.get("text_hash", ""), d.embedding)) for d in documents
            ]
        }
