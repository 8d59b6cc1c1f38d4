"""Keyword vectors: Qdrant Edge's BM25 behind our own tokenizer. The store supplies the inverse document frequency."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import qdrant_edge as edge
from haystack import Document, component
from haystack.dataclasses import SparseEmbedding

from brain_components.chunk import changed
from brain_components.parameters import check_count, check_share
from brain_components.text.front_matter import split_keys
from brain_components.text.keywords import compound_terms, document_terms, query_terms, stemmer, without_stop_words
from brain_components.text.language import language_of
from brain_components.text.plain import plain, web_addresses
from brain_components.text.stop_words import LANGUAGES
from brain_components.text.terms import Terms
from brain_components.text.word_forms import COMPOUNDING

#: As a `language`: that of each note.
AUTO = "auto"
#: With `AUTO`, a word of a note that is not in English has this share of its weight under its own language's stem.
#: The rest is under the English stem, which keeps an exact match ahead, and a name comparable in all notes.
STEM_SHARE = 0.7

_LABELS = ("aliases", "tags", "folders")
# Beside about 1 for a word that a chunk has once.
_PART_WEIGHT = 0.5
_KEY_WEIGHT = 0.2
_COMMENT_WEIGHT = 0.5
# In a query, for the parts of an identifier and for a word's other spellings.
_VARIANT_FACTOR = 0.5
# In a note of no known language, only words this long are taken for compounds.
_LONG_WORD = 10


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


def in_language(terms: Iterable[str], language: str) -> list[str]:
    """With `AUTO`, stems are marked with their language: the German stem of "Docker" must not find an English dock."""
    return [f"{language}§{term}" for term in terms]


def language_term(language: str) -> str:
    """Each chunk in another language than English has it, so that a search can tell which stemmers it needs."""
    return f"§§{language}"


def check_language(language: str) -> None:
    if language != AUTO:
        stemmer(language)


@component
class Bm25DocumentEncoder:
    """Gives each chunk a `sparse_embedding` of its context and content.

    A note's first chunk also carries the note's file name, aliases, tags and folders, so that those can be searched
    for, and under other indices the terms of the whole note. Pass all of a note's chunks in one run. The parts of
    compounds, the names of properties and the words of `meta["comments"]` count less than words do.
    `meta["language"]` is set unless it is English.

    ```python
    Bm25DocumentEncoder().run(documents=[Document(content="Fixed OPS-2291")])["documents"][0].sparse_embedding
    ```
    """

    def __init__(self, language: str = "english", k: float = 1.2, b: float = 0.5, average_length: int = 120) -> None:
        """`language` chooses the stemmer: a name, "auto" or "none". `average_length` is a typical chunk's words."""
        check_language(language)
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
        notes: dict[str, list[int]] = {}
        for place, document in enumerate(documents):
            notes.setdefault(document.meta.get("document_id", document.id), []).append(place)
        encoded: dict[int, Document] = {}
        for places in notes.values():
            encoded |= zip(places, self._encode_note([documents[place] for place in places]), strict=True)
        return {"documents": [encoded[place] for place in range(len(documents))]}

    def _encode_note(self, chunks: list[Document]) -> list[Document]:
        keys, texts = zip(*map(_keys_and_text, chunks), strict=True)
        language = language_of("\n".join(texts)) if self.language == AUTO else self.language
        if self.language != AUTO or language in ("english", None):
            vectors = self._vectors(chunks, keys, texts, _Stemming(language or "english", language is None))
        else:
            own = self._vectors(chunks, keys, texts, _Stemming(str(language), is_marked=True))
            shared = self._vectors(chunks, keys, texts, _Stemming("english", leaving_out=language))
            marker = dict.fromkeys(term_indices([language_term(str(language))]), 1.0)
            vectors = [
                _scaled(english, 1 - STEM_SHARE) | _scaled(stems, STEM_SHARE) | marker
                for english, stems in zip(shared, own, strict=True)
            ]
        named = {} if language in ("english", None) else {"language": language}
        return [
            changed(
                chunk,
                meta=_stored(chunk, place) | named,
                sparse_embedding=SparseEmbedding([*vector], [*vector.values()]),
            )
            for place, (chunk, vector) in enumerate(zip(chunks, vectors, strict=True))
        ]

    def _vectors(
        self, chunks: list[Document], keys: Sequence[str], texts: Sequence[str], stemming: "_Stemming"
    ) -> list[dict[int, float]]:
        first = chunks[0].meta
        labels = [str(one) for one in (first.get("name") or "", *(x for key in _LABELS for x in first.get(key) or ()))]
        labels += [str(first["book"])] if first.get("book") else []
        bodies = [*map(stemming.terms, texts)]
        vectors = []
        for place, chunk in enumerate(chunks):
            context = str(chunk.meta.get("context") or chunk.meta.get("title") or "")
            terms = stemming.terms(context) + bodies[place]
            extras = " ".join(web_addresses(chunk.content or "") + (labels if place == 0 else []))
            # Each counts once, and not at all if the chunk has it: a file is often named after its title.
            terms += sorted(set(stemming.terms(extras)).difference(terms))
            vector = self._evenly(stemming.terms(keys[place]), _KEY_WEIGHT)
            vector |= self._evenly(stemming.parts(f"{context} {texts[place]} {extras}"), _PART_WEIGHT)
            # These do not count towards the chunk's length, which would lower the weight of its own words.
            if comments := chunk.meta.get("comments"):
                vector |= self._evenly(stemming.terms(plain(str(comments))), _COMMENT_WEIGHT)
            if place == 0 and first.get("more_labels"):
                vector |= self._evenly(stemming.terms(first["more_labels"]), 1.0)
            vectors.append(vector | _weights(self._model.embed_document(" ".join(terms))))
        if "document_id" in first:
            whole = [term for body in bodies for term in body]
            whole += set(stemming.terms(" ".join([str(first.get("title") or ""), *labels])))
            vectors[0] = _weights(self._note_model.embed_document(_of_note(whole))) | vectors[0]
        return vectors

    def _evenly(self, terms: Sequence[str], weight: float) -> dict[int, float]:
        return dict.fromkeys(self._model.embed_query(" ".join(terms)).indices, weight) if terms else {}


@dataclass(frozen=True)
class _Stemming:
    language: str
    is_guess: bool = False
    is_marked: bool = False
    #: The language whose stop words get no term.
    leaving_out: str | None = None

    def terms(self, text: str) -> list[str]:
        text = without_stop_words(text, self.leaving_out) if self.leaving_out else text
        return self._marked(document_terms(text, self.language))

    def parts(self, text: str) -> list[str]:
        if self.language in COMPOUNDING:
            return self._marked([*compound_terms(text, self.language)])
        return [*compound_terms(text, self.language, _LONG_WORD)] if self.is_guess else []

    def _marked(self, terms: list[str]) -> list[str]:
        return in_language(terms, self.language) if self.is_marked else terms


def _stored(chunk: Document, place: int) -> dict[str, Any]:
    """Its meta without what was only there to be encoded. A stock splitter gives `more_labels` to every chunk."""
    dropped = ("comments", "more_labels") if place else ("comments",)
    return {key: value for key, value in chunk.meta.items() if key not in dropped}


def _keys_and_text(chunk: Document) -> tuple[str, str]:
    text = plain(chunk.content or "")
    return split_keys(text) if chunk.meta.get("front_matter") else ("", text)


def _weights(vector: edge.SparseVector) -> dict[int, float]:
    return dict(zip(vector.indices, vector.values, strict=True))


def _scaled(vector: dict[int, float], factor: float) -> dict[int, float]:
    return {index: weight * factor for index, weight in vector.items()}


@component
class Bm25TextEncoder:
    """Encodes a query to match `Bm25DocumentEncoder`'s chunks.

    ```python
    Bm25TextEncoder().run(text="OPS-2291")["sparse_embedding"]
    ```
    """

    def __init__(self, language: str = "english") -> None:
        check_language(language)
        self.language = language
        self._model = _model()

    @component.output_types(sparse_embedding=SparseEmbedding, note_sparse_embedding=SparseEmbedding)
    def run(self, text: str, terms: Terms | None = None) -> dict[str, SparseEmbedding]:
        """`terms`, from a `Vocabulary`, give the typed words and the notes' languages. Without, "auto" tries all."""
        if self.language == AUTO:
            others: dict[str, Terms | None] = {**terms.others} if terms else dict.fromkeys(LANGUAGES)
            factors = _factors(for_english_notes(text, [*others]), "english", terms)
            for language, weighed in others.items():
                own = _factors(text, language, weighed)
                factors |= zip(in_language(own, language), own.values(), strict=True)
        else:
            factors = _factors(text, self.language, terms)
        return {
            "sparse_embedding": self._vector(factors),
            "note_sparse_embedding": self._vector({_of_note([term]): factor for term, factor in factors.items()}),
        }

    def _vector(self, factors: dict[str, float]) -> SparseEmbedding:
        values = {self._model.embed_query(term).indices[0]: factor for term, factor in factors.items()}
        return SparseEmbedding(sorted(values), [values[index] for index in sorted(values)])


def _factors(query: str, language: str, terms: Terms | None) -> dict[str, float]:
    typed = terms.weights if terms else {}
    return {term: _VARIANT_FACTOR if typed and term not in typed else 1.0 for term in query_terms(query, language)}


def for_english_notes(query: str, languages: Sequence[str]) -> str:
    """A query without its small words if it is in one of `languages`, so that "die" in German finds no English note."""
    language = language_of(query, languages) if languages else None
    return without_stop_words(query, language) if language and language in languages else query
