"""Answers without a model."""

import re

from haystack import Document, GeneratedAnswer, component

from brain_components.answering.relevance_gate import not_found
from brain_components.grounding.confidence import confidence_of, doubt
from brain_components.grounding.excerpts import Excerpt, best_excerpt, ranked_excerpts, second_steps, with_steps
from brain_components.grounding.markers import disarm, with_markers
from brain_components.grounding.spans import cited, field_name
from brain_components.parameters import check_count, check_share

# Steps, lists and code take more room than a fact, so a sure quote with no short answer gets this much more.
_LONG_QUOTE = 1.5
# When the models are in doubt, a further passage may score this much less than the best and still be the answer.
_DOUBTFUL_SHARE = 0.4


@component
class ExtractiveAnswerer:
    """Answers by quoting the best sentences, each quote verbatim and followed by its citation.

    The answer's `documents` are the cited passages, with `n`, `quote` and `quote_lines` in their meta. Its own meta has
    the `confidence` and any `short_answer`. If a `ConfidenceJudge` was sure, the short answer comes before the quotes.
    If it was in doubt, the answer says so, and quotes more of the closest passages.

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
        opening = doubt([excerpt.passage for excerpt in ranked])
        is_model_in_doubt = opening and ranked[0].passage.meta.get("relevance") is not None
        least = ranked[0].score * (_DOUBTFUL_SHARE if is_model_in_doubt else self.runner_up_share)
        chosen = [ranked[0], *(other for other in ranked[1:] if other.score >= least or _is_sure(other))]
        if short_answer := _short_answer(ranked[0]):
            opening, chosen = f"{disarm(short_answer)}\n\n", [*filter(_is_sure, chosen)]
        elif _is_sure(ranked[0]):
            longer = best_excerpt(ranked[0].passage, query, int(_LONG_QUOTE * self.quote_characters), len) or ranked[0]
            chosen = [longer, *(other for other in chosen[1:] if other.text not in longer.text)]
        steps = second_steps(chosen, documents, query, int(_LONG_QUOTE * self.quote_characters), len)
        if short_answer and any(one.passage.meta["bridge"]["passage"] == chosen[0].passage.id for one in steps):
            # Its passage lacks a part of the question, so those words mostly only lead to the answer.
            short_answer, opening = None, ""
        chosen = with_steps(chosen, steps)
        text = "\n\n".join(with_markers(_shown(excerpt), [n]) for n, excerpt in enumerate(chosen, 1))
        citations = [cited(excerpt.passage, n, excerpt.start, excerpt.end) for n, excerpt in enumerate(chosen, 1)]
        meta = {"found": True, "model": None, "confidence": confidence_of(citations), "short_answer": short_answer}
        return {"answer": GeneratedAnswer(opening + text, query, citations, meta | {"opening": opening})}


def _is_sure(excerpt: Excerpt) -> bool:
    return excerpt.passage.meta.get("confidence") == "high"


def _short_answer(excerpt: Excerpt) -> str | None:
    """Only words that the quote shows, or its note's title."""
    meta = excerpt.passage.meta
    start = meta.get("answer", {}).get("start")
    return meta.get("short_answer") if start is None or excerpt.start <= start < excerpt.end else None


def _shown(excerpt: Excerpt) -> str:
    """The quote with what it needs to be read alone: its table's header, its row's title, or the fence of cut code."""
    meta, content = excerpt.passage.meta, excerpt.passage.content or ""
    if excerpt.header:
        rule = re.sub(r"[^|]+", " --- ", excerpt.header)
        return disarm(f"{excerpt.header}\n{rule}\n{excerpt.text}")
    title = str(meta.get("title") or "")
    if title not in excerpt.text and all(field_name(line) for line in excerpt.text.split("\n") if line.strip()):
        # The properties of a database's row do not say whose they are.
        return disarm(f"{title}\n{excerpt.text}")
    before, after = content[: excerpt.start], content[excerpt.end :]
    opening = before if before.count("\n") == meta.get("added_lines") != 0 and before.endswith("\n") else ""
    closing = after if re.fullmatch(r"\n[ \t>]*(`{3,}|~{3,})", after) else ""
    return disarm(f"{opening}{excerpt.text}{closing}")
