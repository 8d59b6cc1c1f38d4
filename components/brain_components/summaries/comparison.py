"""Sets two documents side by side."""

from itertools import zip_longest
from typing import Any

from haystack import Document, GeneratedAnswer, component

from brain_components.grounding.markers import disarm
from brain_components.parameters import check_count, check_share
from brain_components.summaries.extractive import choose
from brain_components.summaries.pairs import Pair, find_pairs
from brain_components.summaries.passages import Sentence, sentences_of


@component
class DocumentComparer:
    """Makes a table of two sides: first the sentences that speak of the same thing, then what only one side says.

    Each passage has its side, 0 or 1, in `meta["side"]`. The passages that the table cites come out as `documents`.

    ```python
    DocumentComparer().run(documents=passages, subject={"sides": ["Rates 2024", "Rates 2026"]})["quotes"].data
    ```
    """

    def __init__(self, likeness: float = 0.4, max_pairs: int = 12, max_own: int = 6) -> None:
        """Two sentences are a pair if they share `likeness` of their words. Each side gets `max_own` others."""
        check_share("likeness", likeness)
        check_count("max_pairs", max_pairs)
        check_count("max_own", max_own)
        self.likeness = likeness
        self.max_pairs = max_pairs
        self.max_own = max_own

    @component.output_types(quotes=GeneratedAnswer, documents=list[Document])
    def run(self, documents: list[Document], subject: dict[str, Any] | None = None) -> dict[str, Any]:
        subject = subject or {}
        sentences = sentences_of(documents)
        pairs: list[Pair] = []
        paired: set[Sentence] = set()
        for pair in find_pairs(sentences, _side, self.likeness):
            if paired.isdisjoint((pair.first, pair.second)):
                pairs.append(pair)
                paired |= {pair.first, pair.second}
        different = sorted((pair for pair in pairs if not pair.is_same), key=lambda pair: not pair.differs_in_figures)
        places = {one: n for n, one in enumerate(sentences)}
        shown = sorted(different[: self.max_pairs], key=lambda pair: places[pair.first])
        own = [
            choose([one for one in sentences if _side(one) == side and one not in paired], self.max_own)
            for side in (0, 1)
        ]
        rows: list[tuple[str, Sentence | None, Sentence | None]] = [("Both", pair.first, pair.second) for pair in shown]
        rows += [("Only one", left, right) for left, right in zip_longest(*own)]
        citations: list[Document] = []

        def cell(sentence: Sentence | None) -> str:
            if sentence is None:
                return ""
            citations.append(sentence.citation(len(citations) + 1))
            return f"{_escaped(sentence.shown)} [{len(citations)}]"

        left, right = (_escaped(disarm(name)) for name in subject.get("sides") or ("First", "Second"))
        table = [f"| Said in | {left} | {right} |", "| --- | --- | --- |"] if rows else []
        table += [f"| {label} | {cell(first)} | {cell(second)} |" for label, first, second in rows]
        same, more = len(pairs) - len(different), len(different) - len(shown)
        remarks = [f"Sentences that are the same in both, and not shown: {same:,}."] if same else []
        remarks += [f"Further pairs that differ, and are not shown: {more:,}."] if more else []
        text = "\n\n".join(filter(None, [subject.get("opening"), "\n".join(table), " ".join(remarks)]))
        meta = {"found": bool(sentences), "model": None, "confidence": "high" if sentences else "none", **subject}
        return {"quotes": GeneratedAnswer(text, "", citations, meta), "documents": citations}


def _side(sentence: Sentence) -> int:
    return int(sentence.passage.meta.get("side", 0))


def _escaped(text: str) -> str:
    return text.replace("|", "\\|")
