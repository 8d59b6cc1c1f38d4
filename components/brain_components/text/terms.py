"""A query's terms, weighed against the notes."""

from dataclasses import dataclass, field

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

    @property
    def full_score(self) -> float:
        """The BM25 score of a chunk that had every term, each as strongly as any chunk has it."""
        return sum(self.weights.values())

    def of(self, chunk: Document) -> "Terms":
        """The terms to look for in this chunk."""
        return self.others.get(chunk.meta.get("language", ""), self)

    def lacks(self, word: str) -> bool:
        """Whether no note has this word of the query, in any language."""
        own = telling_terms(word, self.language)
        return bool(own) and self.unknown.issuperset(own) and all(one.lacks(word) for one in self.others.values())
