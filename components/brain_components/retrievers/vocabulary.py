"""Looks a query's words up in the index."""

import math
import re
import string
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from haystack import component
from haystack.dataclasses import SparseEmbedding

from brain_components.embedders.bm25 import (
    AUTO,
    STEM_SHARE,
    check_language,
    for_english_notes,
    in_language,
    language_term,
    term_indices,
)
from brain_components.events import INDEX_IS_BEHIND
from brain_components.inference.model_files import DEFAULT_MODEL, cached_folder
from brain_components.stores.hybrid_store import HybridStore, check_hybrid
from brain_components.text.keywords import is_unspaced, query_terms, search_form, telling_terms, words_of
from brain_components.text.stop_words import LANGUAGES, STOP_WORDS
from brain_components.text.terms import Terms as Terms

_WORD = re.compile(r"(?<![\w./\\@-])[^\W\d_]{4,24}(?![\w/\\@-]|\.\w)")
_ALPHABETS = (string.ascii_lowercase, "абвгдежзиклмнопрстуфхцчшщъыьэюяієґ", "αβγδεζηθικλμνξοπρστυφχψω")
_MOST_TERMS = 64
_MOST_CORRECTED = 3


@component
class Vocabulary:
    """Weighs each word of a query by how rare it is in the store, and corrects a word that has one typo.

    A word is corrected only if no note has it and it is no everyday word, and never in keyword mode or in quotes.
    While the index is behind the notes, no word counts as unknown.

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
        check_language(language)
        self.document_store = document_store
        self.language = language
        self.typos = typos
        self.dictionary = dictionary
        self._language = "english" if language == AUTO else language
        self._tokenizer: Any = None

    @component.output_types(
        query=str,
        terms=Terms,
        unknown_words=list[str],
        corrections=list[tuple[str, str]],
        notices=list[str],
    )
    def run(self, query: str, mode: str | None = None) -> dict[str, Any]:
        languages = self._languages() if self.language == AUTO else []
        terms, notices, corrections = self._terms(query, languages), [], []
        is_sure = not INDEX_IS_BEHIND.get()
        if self.typos and is_sure and mode != "keyword" and '"' not in query:
            words = dict.fromkeys(word for word in _WORD.findall(query) if not is_unspaced(word))
            for word in [word for word in words if terms.lacks(word) and not self._is_everyday(word)][:_MOST_CORRECTED]:
                if corrected := self._correct(word, query):
                    query = re.sub(rf"\b{word}\b", corrected, query)
                    corrections.append((word, corrected))
                    notices.append(f"No note has '{word}', so it was read as '{corrected}'.")
        terms = self._terms(query, languages) if notices else terms
        if self.language == "english" and (unread := self._languages()):
            notices.append(
                f"Some notes are in {unread[0].title()}, and `language: english` in the search graph finds their words "
                "less well. Run `brain pipelines edit search`, and make it `auto`."
            )
        unknown = [*filter(terms.lacks, words_of(query))] if terms.unknown and is_sure else []
        remarks = {"unknown_words": unknown, "corrections": corrections, "notices": notices}
        return {"query": query, "terms": terms, **remarks}

    def close(self) -> None:
        self.document_store.close()

    def _languages(self) -> list[str]:
        markers = term_indices([*map(language_term, LANGUAGES)])
        if not self.document_store.search(None, SparseEmbedding(sorted(markers), [1.0] * len(markers)), None, 1):
            return []
        scores = self.document_store.best_scores(markers)
        return [language for language, score in zip(LANGUAGES, scores, strict=True) if score]

    def _terms(self, query: str, languages: list[str]) -> Terms:
        others = {language: self._weighed(query, language, is_marked=True) for language in languages}
        return replace(self._weighed(for_english_notes(query, languages), self._language), others=others)

    def _weighed(self, query: str, language: str, is_marked: bool = False) -> Terms:
        terms = list(dict.fromkeys(telling_terms(query, language)))[:_MOST_TERMS]
        scores = self.document_store.best_scores(term_indices(in_language(terms, language) if is_marked else terms))
        known = {term: score / (STEM_SHARE if is_marked else 1) for term, score in zip(terms, scores, strict=True)}
        unknown = frozenset(term for term, score in known.items() if not score)
        rarest = 1.3 * math.log(2 + self.document_store.count_documents()) if unknown else 0
        return Terms({term: score or rarest for term, score in known.items()}, unknown, language)

    def _is_everyday(self, word: str) -> bool:
        # A contraction without its apostrophe, such as "dont".
        if any({word[:-cut].lower(), word[-cut:].lower()} <= STOP_WORDS for cut in (1, 2)):
            return True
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
        wanted = set(query_terms(" ".join(neighbours), self._language)) - set(query_terms(query, self._language))
        indices = sorted(set(term_indices(sorted(wanted))))
        found = self.document_store.search(None, SparseEmbedding(indices, [1.0] * len(indices)), None, 20)
        context = set(telling_terms(query, self._language))
        votes: Counter[str] = Counter()
        for chunk in found:
            text = " ".join(str(part) for part in (chunk.meta.get("context"), chunk.meta.get("name"), chunk.content))
            weight = 1 + 3 * len(context.intersection(telling_terms(text, self._language)))
            # The dictionary is English. In a sentence of another language, an unknown word is seldom a typo.
            is_strict = "language" in chunk.meta and len(context) > 2
            for seen in set(re.findall(r"[^\W\d_]+", search_form(text))):
                if is_strict and sorted(seen) != sorted(search_form(word)):
                    continue
                if seen in neighbours:
                    # Swapped letters are the likeliest slip.
                    votes[seen] += weight * (40 if sorted(seen) == sorted(search_form(word)) else 4)
                elif seen[:-1] in neighbours and wanted.intersection(query_terms(seen, self._language)):
                    votes[seen] += weight
        return max(sorted(votes), key=votes.__getitem__, default=None)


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
