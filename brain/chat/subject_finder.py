"""Tells from the notes whether a message goes on with the subject of the question before it."""

from collections.abc import Callable, Sequence

import numpy as np
from haystack import Document
from numpy.typing import NDArray

from brain_components.embedders.calibration import rescaled
from brain_components.embedders.vector_cache import embedding_text
from brain_components.grounding.spans import language_in, passage_words, shared_words
from brain_components.text.keywords import content_words, words_of

_DEPTH = 20
_CANDIDATES = 10
_TITLES = 3
# A message with so many words, and so low a cosine with the earlier question, is about something else.
_OWN_WORDS = 3
_UNRELATED = 0.1
# In choosing the passage, the search with the earlier question counts this much, and that for the message the rest.
_JOINT_WEIGHT = 0.6
# The passage must have over this share of the message's words, or of the nearest passage's cosine with it.
_NEARNESS = 0.5
# Where one passage has this share of the message's words, another may have only so much less.
_WHOLE = 0.8
_SHORTFALL = 0.5


class SubjectFinder:
    """A message goes on with a subject if one passage fits both it and the earlier question."""

    def __init__(
        self,
        search: Callable[[str, int], list[Document]],
        embed: Callable[[Sequence[str]], NDArray[np.float64]],
        unrelated: Callable[[], float],
        similarity: float,
    ) -> None:
        self._search = search
        self._embed = embed
        self._unrelated = unrelated
        self._similarity = similarity

    def carried(self, message: str, earlier: str) -> list[str]:
        """The words of the `earlier` question that the passage has and the message lacks.

        There are none after a change of subject, nor if the notes have no vectors to tell by.
        """
        alone = self._search(message, _DEPTH)
        if not any("meaning" in passage.meta.get("scores", {}) for passage in alone):
            return []
        asked, before = self._embed([message, earlier])
        if self._cosine(asked, before) < _UNRELATED and len(content_words(message)) >= _OWN_WORDS:
            return []
        candidates = _blended(alone, self._search(f"{message} {earlier}", _DEPTH))
        candidates = [passage for passage in candidates if not _lacks_the_subject(passage, alone, message)]
        nearest = max(alone, key=lambda passage: passage.meta["scores"].get("meaning", 0))
        least = _NEARNESS * self._cosine(asked, self._embed([embedding_text(nearest)])[0])
        for passage in candidates:
            (vector,) = self._embed([embedding_text(passage)])
            held, words = shared_words(message, passage)
            if self._cosine(asked, vector) >= least or len(held) > _NEARNESS * len(words):
                is_shared = self._cosine(before, vector) >= self._similarity
                return _new_words(message, earlier, passage) if is_shared else []
        return []

    def names_note(self, message: str) -> bool:
        """Whether a passage has all its words, one in its title, as for "When does the boiler get its service?"."""
        best = self._holding(message)
        return best is not None and bool(shared_words(message, best)[1] & _title_words(best))

    def is_apart(self, message: str, earlier: str) -> bool:
        """Whether a passage has all its words, and the best passage for both questions does not."""
        return self._holding(message) is not None and self._holding(message, f"{message} {earlier}") is None

    def _holding(self, message: str, query: str = "") -> Document | None:
        """The best passage, if it has all the words of the message. One word is too little to be a subject."""
        for best in self._search(query or message, 1)[:1]:
            held, words = shared_words(message, best)
            return best if len(words) > 1 and held == words else None
        return None

    def _cosine(self, one: NDArray[np.float64], other: NDArray[np.float64]) -> float:
        return rescaled(float(one @ other), self._unrelated())


def _blended(alone: list[Document], joint: list[Document]) -> list[Document]:
    """The best by both searches. A passage that one of them did not find has its lowest score there."""
    sides = [(1 - _JOINT_WEIGHT, _scores(alone)), (_JOINT_WEIGHT, _scores(joint))]
    passages = {passage.id: passage for passage in (*joint, *alone)}

    def score(id: str) -> float:
        return sum(weight * own.get(id, min(own.values(), default=0)) for weight, own in sides)

    return [passages[id] for id in sorted(passages, key=score, reverse=True)[:_CANDIDATES]]


def _scores(passages: list[Document]) -> dict[str, float]:
    return {passage.id: passage.score or 0 for passage in passages}


def _lacks_the_subject(passage: Document, alone: list[Document], message: str) -> bool:
    """Whether the message has a subject of its own: a title among its results, or much that the best has."""
    language, best = language_in([passage]), alone[0]
    words, held = content_words(message, language), passage_words(passage, language)
    if any((words & _title_words(one)) - held for one in alone[:_TITLES]):
        return True
    whole = len(shared_words(message, best)[0]) / max(1, len(words))
    return whole >= _WHOLE and len(words & held) / len(words) < whole - _SHORTFALL


def _title_words(passage: Document) -> set[str]:
    return content_words(str(passage.meta.get("title") or ""), language_in([passage]))


def _new_words(message: str, earlier: str, passage: Document) -> list[str]:
    language = language_in([passage])
    known, held = content_words(message, language), passage_words(passage, language)
    words = []
    for word in words_of(earlier):
        if (terms := content_words(word, language)) <= held and not terms <= known:
            words.append(word)
            known |= terms
    return words
