"""Looks a query's words up in the index."""

import math
import re
import string
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from haystack import component
from haystack.dataclasses import SparseEmbedding

from brain_components.embedders.bm25 import term_indices
from brain_components.inference.model_files import DEFAULT_MODEL, cached_folder
from brain_components.stores.hybrid_store import HybridStore, check_hybrid
from brain_components.text.keywords import is_unspaced, query_terms, search_form, stemmer, telling_terms, words_of

_WORD = re.compile(r"(?<![\w./\\@-])[^\W\d_]{4,24}(?![\w/\\@-]|\.\w)")
_ALPHABETS = (string.ascii_lowercase, "абвгдежзиклмнопрстуфхцчшщъыьэюяієґ", "αβγδεζηθικλμνξοπρστυφχψω")
_MOST_TERMS = 64
_MOST_CORRECTED = 3


@dataclass(frozen=True)
class Terms:
    #: How much each term of the query tells, in the query's order. One that no note has weighs as the rarest would.
    weights: dict[str, float]
    #: The terms that no note has.
    unknown: frozenset[str] = frozenset()
    language: str = "english"


@component
class Vocabulary:
    """Weighs each word of a query by how rare it is in the store, and corrects a word that has one typo.

    A word is corrected only if no note has it and it is no everyday word, and never in keyword mode or in quotes.

    ```python
    Vocabulary(store).run(query="kuberentes ingress")["query"]  # 'kubernetes ingress'
    ```
    """

    def __init__(
        self,
        document_store: HybridStore,
        language: str = "english",
        typos: bool = True,
        dictionary: str | None = DEFAULT_MODEL,
    ) -> None:
        """`dictionary` is a model whose tokenizer lists the everyday words. It is used if it is on this machine."""
        check_hybrid(document_store)
        stemmer(language)
        self.document_store = document_store
        self.language = language
        self.typos = typos
        self.dictionary = dictionary
        self._tokenizer: Any = None

    @component.output_types(
        query=str, terms=Terms, unknown_words=list[str], corrections=list[tuple[str, str]], notices=list[str]
    )
    def run(self, query: str, mode: str | None = None) -> dict[str, Any]:
        scores, notices, corrections = self._best_scores(query), [], []
        if self.typos and mode != "keyword" and '"' not in query:
            words = dict.fromkeys(word for word in _WORD.findall(query) if not is_unspaced(word))
            unknown = [w for w in words if any(scores.get(term) == 0 for term in telling_terms(w, self.language))]
            for word in [word for word in unknown if not self._is_everyday(word)][:_MOST_CORRECTED]:
                if corrected := self._correct(word, query):
                    query = re.sub(rf"\b{word}\b", corrected, query)
                    corrections.append((word, corrected))
                    notices.append(f"No note has '{word}', so it was read as '{corrected}'.")
        scores = self._best_scores(query) if notices else scores
        unknown_terms = frozenset(term for term, score in scores.items() if not score)
        rarest = 1.3 * math.log(2 + self.document_store.count_documents()) if unknown_terms else 0
        weights = {term: score or rarest for term, score in scores.items()}
        terms = Terms(weights, unknown_terms, self.language)
        remarks = {"unknown_words": _unknown_words(query, terms), "corrections": corrections, "notices": notices}
        return {"query": query, "terms": terms, **remarks}

    def close(self) -> None:
        self.document_store.close()

    def _best_scores(self, query: str) -> dict[str, float]:
        terms = list(dict.fromkeys(telling_terms(query, self.language)))[:_MOST_TERMS]
        return dict(zip(terms, self.document_store.best_scores(term_indices(terms)), strict=True))

    def _is_everyday(self, word: str) -> bool:
        if (
            self._tokenizer is None
            and self.dictionary
            and (folder := cached_folder(self.dictionary, ["tokenizer.json"]))
        ):
            from tokenizers import Tokenizer

            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        if self._tokenizer is None:
            # Most short words are one slip from another.
            return len(word) < 6
        word = search_form(word)
        readings = [
            [word],
            [re.sub(r"(?:s|ed|ing)$", "", word)],
            *([word[:cut], word[cut:]] for cut in range(5, len(word) - 4)),
        ]
        return any(all(len(part) > 3 and self._tokenizer.token_to_id(part) for part in parts) for parts in readings)

    def _correct(self, word: str, query: str) -> str | None:
        """The store keeps only hashes of its terms, so it is asked for all the neighbours at once."""
        neighbours = set(_neighbours(search_form(word)))
        wanted = set(query_terms(" ".join(neighbours), self.language)) - set(query_terms(query, self.language))
        indices = sorted(set(term_indices(sorted(wanted))))
        found = self.document_store.search(None, SparseEmbedding(indices, [1.0] * len(indices)), None, 20)
        context = set(telling_terms(query, self.language))
        votes: Counter[str] = Counter()
        for chunk in found:
            text = " ".join(str(part) for part in (chunk.meta.get("context"), chunk.meta.get("name"), chunk.content))
            weight = 1 + 3 * len(context.intersection(telling_terms(text, self.language)))
            for seen in set(re.findall(r"[^\W\d_]+", search_form(text))):
                if seen in neighbours:
                    # Swapped letters are the likeliest slip.
                    votes[seen] += weight * (40 if sorted(seen) == sorted(search_form(word)) else 4)
                elif seen[:-1] in neighbours and wanted.intersection(query_terms(seen, self.language)):
                    votes[seen] += weight
        return max(sorted(votes), key=votes.__getitem__, default=None)


def _unknown_words(query: str, terms: Terms) -> list[str]:
    """The words that no note has, as they were typed."""
    words = words_of(query) if terms.unknown else []
    return [word for word in words if (own := telling_terms(word, terms.language)) and terms.unknown.issuperset(own)]


def _neighbours(word: str) -> Iterator[str]:
    """Each word that is one swapped, missing, extra or wrong letter away. A short word must keep its outline."""
    alphabet = next((letters for letters in _ALPHABETS if word[-1] in letters), "")
    for cut in range(len(word) + 1):
        head, tail = word[:cut], word[cut:]
        if len(tail) > 1:
            yield head + tail[1] + tail[0] + tail[2:]
        if cut or len(word) > 5:
            yield from (head + letter + tail for letter in alphabet)
            if tail and len(word) > 4:
                yield head + tail[1:]
                yield from (head + letter + tail[1:] for letter in alphabet)
