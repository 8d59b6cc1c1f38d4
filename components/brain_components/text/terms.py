"""A query's terms, weighed against the notes."""

from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean

from haystack import Document

from brain_components.text.keywords import telling_terms


@dataclass(frozen=True)
class Terms:
    #: How much each term of the query tells, in the query's order. One that no note has weighs as the rarest would.
    weights: dict[str, float]
    #: The terms that no note has.
    unknown: frozenset[str] = frozenset()
    language: str = "english"
    #: The query as it reads in each other language that notes are in.
    others: dict[str, "Terms"] = field(default_factory=dict)
    #: A term's BM25 score is multiplied by its weight, relative to the query's mean, to this power.
    rarity: float = 0.0

    @cached_property
    def factors(self) -> dict[str, float]:
        mean = fmean(self.weights.values() or [1])
        return {term: (weight / mean) ** self.rarity for term, weight in self.weights.items()}

    @cached_property
    def full_score(self) -> float:
        """The BM25 score of a chunk that had every term, each as strongly as any chunk has it."""
        return sum(weight * self.factors[term] for term, weight in self.weights.items())

    def of(self, chunk: Document) -> "Terms":
        """The terms to look for in this chunk."""
        return self.others.get(chunk.meta.get("language", ""), self)

    def lacks(self, word: str) -> bool:
        """Whether no note has this word of the query, in any language."""
        own = telling_terms(word, self.language)
        return bool(own) and self.unknown.issuperset(own) and all(one.lacks(word) for one in self.others.values())
