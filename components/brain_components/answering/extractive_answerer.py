"""Answers without a model."""

import re

from haystack import Document, GeneratedAnswer, component

from brain_components.answering.relevance_gate import not_found
from brain_components.grounding.excerpts import Excerpt, ranked_excerpts
from brain_components.grounding.markers import disarm, with_markers
from brain_components.grounding.spans import cited
from brain_components.parameters import check_count, check_share


@component
class ExtractiveAnswerer:
    """Answers by quoting the best sentences, each quote verbatim and followed by its citation.

    The answer's `documents` are the cited passages, with `n`, `quote` and `quote_lines` in their meta.

    ```python
    ExtractiveAnswerer().run(query="What do tyres cost?", documents=passages)["answer"].data
    ```
    """

    def __init__(self, max_quotes: int = 3, quote_characters: int = 400, runner_up_share: float = 0.85) -> None:
        """A further passage is quoted only if it scores at least `runner_up_share` of the best."""
        check_count("max_quotes", max_quotes)
        check_count("quote_characters", quote_characters)
        check_share("runner_up_share", runner_up_share)
        self.max_quotes = max_quotes
        self.quote_characters = quote_characters
        self.runner_up_share = runner_up_share

    @component.output_types(answer=GeneratedAnswer)
    def run(self, query: str, documents: list[Document]) -> dict[str, GeneratedAnswer]:
        distinct: dict[str, Excerpt] = {}
        for excerpt in ranked_excerpts(documents, query, self.quote_characters, len):
            distinct.setdefault(excerpt.text, excerpt)
        ranked = list(distinct.values())[: self.max_quotes]
        if not ranked:
            return {"answer": not_found(query)}
        chosen = [ranked[0], *(other for other in ranked[1:] if other.score >= ranked[0].score * self.runner_up_share)]
        text = "\n\n".join(with_markers(_shown(excerpt), [n]) for n, excerpt in enumerate(chosen, 1))
        citations = [cited(excerpt.passage, n, excerpt.start, excerpt.end) for n, excerpt in enumerate(chosen, 1)]
        return {"answer": GeneratedAnswer(text, query, citations, {"found": True, "model": None})}


def _shown(excerpt: Excerpt) -> str:
    """The quote with what it needs to be read alone: its table's header, or the fence of code that was cut."""
    meta, content = excerpt.passage.meta, excerpt.passage.content or ""
    if excerpt.header:
        rule = re.sub(r"[^|]+", " --- ", excerpt.header)
        return disarm(f"{excerpt.header}\n{rule}\n{excerpt.text}")
    before, after = content[: excerpt.start], content[excerpt.end :]
    opening = before if before.count("\n") == meta.get("added_lines") != 0 and before.endswith("\n") else ""
    closing = after if re.fullmatch(r"\n[ \t>]*(`{3,}|~{3,})", after) else ""
    return disarm(f"{opening}{excerpt.text}{closing}")
