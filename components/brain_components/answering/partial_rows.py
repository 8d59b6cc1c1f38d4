"""Keeps a few rows of a table from passing for a result that needs them all."""

from dataclasses import replace
from typing import Any

from haystack import Document, GeneratedAnswer, component

from brain_components.answering.extractive_answerer import ExtractiveAnswerer
from brain_components.grounding.confidence import confidence_of
from brain_components.grounding.markers import disarm
from brain_components.grounding.spans import field_name, passage_words, scored_spans
from brain_components.text.keywords import content_words

_MOST_COLUMNS = 12
_QUOTES = "What follows comes from the few passages that matched best, not from all the rows."


@component
class PartialRowsWarning:
    """Says which words of a question could not be bound to its table, where a search then finds only rows, or nothing.

    That comes out as the `answer`, with the closest passages, so that no model makes a total of them. If a sentence of
    a note answers the question after all, the passages go on. `attempts` come from a `TableAnswerer`.

    ```python
    PartialRowsWarning().run(query=question, documents=passages, attempts=attempts)
    ```
    """

    @component.output_types(documents=list[Document], answer=GeneratedAnswer, refusal=GeneratedAnswer)
    def run(
        self,
        query: str,
        documents: list[Document] | None = None,
        refusal: GeneratedAnswer | None = None,
        attempts: list[dict[str, Any]] | None = None,
    ) -> dict[str, Any]:
        """A `refusal`, which comes in place of passages, is passed on unless the question was about a table."""
        meant = next((attempt for attempt in (attempts or ())[:1] if attempt["is_meant"]), None)
        if documents is None:
            if refusal and meant:
                meta = refusal.meta | {"unbound": meant["unbound"], "routed": True}
                return {"answer": replace(refusal, data=_explanation(meant), meta=meta)}
            return {"refusal": refusal} if refusal else {}
        sure = [passage for passage in documents if confidence_of([passage]) == "high"]
        if not attempts or (meant and _is_answered(sure, query, meant)):
            return {"documents": documents}
        tried = {id for attempt in attempts for id in attempt["documents"]}
        best = sure or documents[:1]
        is_all_rows = all(_is_row(one, query) for one in best) and any(
            one.meta.get("document_id") in tried for one in best
        )
        if not meant and not is_all_rows:
            return {"documents": documents}
        attempt = attempts[0]
        plain = [
            replace(one, meta={k: v for k, v in one.meta.items() if k not in ("confidence", "short_answer")})
            for one in documents
        ]
        quotes = ExtractiveAnswerer().run(query=query, documents=plain)["answer"]
        text = f"{_explanation(attempt)}\n\n{_QUOTES}\n\n{quotes.data}" if quotes.documents else _explanation(attempt)
        meta = {"confidence": "low" if quotes.documents else "none", "unbound": attempt["unbound"], "routed": True}
        return {"answer": replace(quotes, data=text, meta=quotes.meta | meta)}


def _is_answered(passages: list[Document], query: str, attempt: dict[str, Any]) -> bool:
    """Where a table's rows are pages and several of them fit, a count or a list would need the others too."""
    ids = {one.meta.get("document_id") for one in passages if _answers(one, query, attempt)}
    return len(ids) == 1 or bool(ids - set(attempt["documents"]))


def _answers(passage: Document, query: str, attempt: dict[str, Any]) -> bool:
    """Whether a passage that seems to answer does so without the table."""
    lacking = content_words(" ".join(attempt["unbound"]))
    if not _is_row(passage, query):
        is_elsewhere = passage.meta.get("document_id") not in attempt["documents"]
        return is_elsewhere or not lacking or bool(lacking & passage_words(passage))
    # One row that has the very words may be all that was asked for, as with "the default maximum size".
    best = max(scored_spans(passage, query), key=lambda span: span.score)
    return "confidence" in passage.meta and bool(lacking) and lacking <= content_words(best.text(passage))


def _is_row(passage: Document, query: str) -> bool:
    """Whether what fits the question best is a table's row or a property."""
    best = max(scored_spans(passage, query), key=lambda span: span.score, default=None)
    return best is not None and (best.kind in ("row", "heading") or bool(field_name(best.text(passage))))


def _explanation(attempt: dict[str, Any]) -> str:
    words = ", ".join(f'"{word}"' for word in dict.fromkeys(attempt["unbound"]))
    columns = ", ".join(attempt["columns"][:_MOST_COLUMNS]) + (", …" if len(attempt["columns"]) > _MOST_COLUMNS else "")
    return disarm(
        f'I cannot work that out: {words} could not be matched to a column or a value of "{attempt["table"]}".\n'
        f"Its columns are {columns}."
    )
