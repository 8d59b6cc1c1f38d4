"""Decides how sure an answer can be."""

from dataclasses import replace
from typing import Any

from haystack import Document, GeneratedAnswer, component

from brain_components.answering.relevance_gate import not_found
from brain_components.grounding.confidence import holds_the_question, unmentioned
from brain_components.grounding.particulars import dates_in_words
from brain_components.grounding.question_type import wants_figure
from brain_components.grounding.spans import language_in, passage_words
from brain_components.grounding.statements import PassageText
from brain_components.grounding.uncited_evidence import is_answer
from brain_components.parameters import check_number, check_weight
from brain_components.text.keywords import content_words, words_of
from brain_components.text.language import is_clearly_foreign
from brain_components.text.struck import without_struck
from brain_components.text.templates import any_of, compiled

# Added to the scores of a "high" passage's spans, so that it is quoted before those in doubt.
_TRUST_BONUS = 0.3


@component
class ConfidenceJudge:
    """Gives each passage a `meta["confidence"]`, "high" or "low", from what the cross-encoder and the reader found.

    A passage's evidence is its relevance plus `reader_weight` times the reader's margin. Both models were trained on
    impersonal questions about prose, and score right answers of other kinds lower. So a passage gains up to
    `terse_allowance` for being a list, a table, code or jottings, and `personal_allowance` if the question has one of
    the phrases in `personal`. The reader finds words for nearly any question that has one of the phrases in
    `yes_or_no`, so those lose `yes_or_no_penalty`. At `threshold` it is "high". A passage in a language that the models
    do not read is judged by the question's words in it, and passages that came past no model get no confidence.

    An `answer` of "not found" comes out in their place if the question has a word that no note has and all evidence is
    below `floor`, or if no passage is "high" and a reader has found the answer in `memory`. A `refusal` is passed on.
    Either names the `unknown_words`.

    ```python
    ConfidenceJudge().run(query="What do tyres cost?", documents=read)["documents"][0].meta["confidence"]
    ```
    """

    def __init__(
        self,
        threshold: float = 4.5,
        floor: float = -15.0,
        reader_weight: float = 0.7,
        terse_allowance: float = 4.5,
        personal_allowance: float = 5.0,
        personal: list[str] | None = None,
        yes_or_no_penalty: float = 5.0,
        yes_or_no: list[str] | None = None,
        short_answer_margin: float = 5.0,
        no_short_answer: list[str] | None = None,
    ) -> None:
        """The reader's words become a "high" passage's `meta["short_answer"]` if its margin reaches
        `short_answer_margin` and the question has none of the phrases in `no_short_answer`. A figure that was asked for
        needs no margin in a passage with all the question's words.
        """
        self.threshold = threshold
        self.floor = floor
        self.reader_weight = reader_weight
        self.terse_allowance = terse_allowance
        self.personal_allowance = personal_allowance
        self.personal = personal
        self.yes_or_no_penalty = yes_or_no_penalty
        self.yes_or_no = yes_or_no
        self.short_answer_margin = short_answer_margin
        self.no_short_answer = no_short_answer
        for name in ("threshold", "floor", "short_answer_margin"):
            check_number(name, getattr(self, name))
        for name in ("reader_weight", "terse_allowance", "personal_allowance", "yes_or_no_penalty"):
            check_weight(name, getattr(self, name))
        self._personal = compiled(any_of("personal", personal or ()))
        self._yes_or_no = compiled(any_of("yes_or_no", yes_or_no or ()))
        self._no_short_answer = compiled(any_of("no_short_answer", no_short_answer or ()))

    @component.output_types(documents=list[Document], answer=GeneratedAnswer)
    def run(
        self,
        query: str,
        documents: list[Document] | None = None,
        refusal: GeneratedAnswer | None = None,
        unknown_words: list[str] | None = None,
        memory: list[Document] | None = None,
        focus: str = "",
        follow_up: str = "",
        corrected: str = "",
    ) -> dict[str, Any]:
        """`focus`, `follow_up` and `corrected` are as for an `AnswerReader`. Having all of `focus` is "high"."""
        # The search knows only English's small words, so it would name those of another language.
        unknown = [] if is_clearly_foreign(query) else unknown_words or []
        # A search takes a month's name for a word, but a note has its date in figures.
        dates = content_words(" ".join(map(dates_in_words, documents or ())))
        unknown = [word for word in unknown if not content_words(word) & dates]
        if documents is None:
            return {"answer": _naming(unknown, refusal)} if refusal else {}
        if not any({"relevance", "answer"} & passage.meta.keys() for passage in documents):
            return {"documents": documents}
        was_read = any("answer" in passage.meta for passage in documents)
        judged = [
            self._judged(
                focus or follow_up or corrected or query, passage, was_read, unknown, bool(focus), bool(follow_up)
            )
            for passage in documents
        ]
        if all(passage.meta["confidence"] == "low" for passage in judged):
            is_hopeless = all(self._is_hopeless(passage) for passage in judged) and was_read
            if any(map(is_answer, memory or ())) or (unknown and is_hopeless):
                return {"answer": _naming(unknown, not_found(query))}
            judged = _favouring_foreign(judged, query)
        return {"documents": judged}

    def _judged(
        self, query: str, passage: Document, was_read: bool, unknown: list[str], is_focus: bool, is_follow_up: bool
    ) -> Document:
        language = language_in([passage])
        own = passage_words(passage, language) | content_words(dates_in_words(passage), language)
        missing = [word for word in words_of(query) if (terms := content_words(word, language)) and not terms & own]
        meta: dict[str, Any] = passage.meta | {"unknown_words": unknown}
        meta["missing_words"] = [] if is_clearly_foreign(query) else missing
        answer, text = meta.get("answer"), PassageText(passage, query)
        if is_focus:
            is_high = not missing
        elif "of_the_days" in meta or (meta.get("relevance") is None and not answer):
            is_high = holds_the_question(passage) and (
                "of_the_days" in meta or text.is_foreign or is_clearly_foreign(query)
            )
        else:
            allowance = self.terse_allowance * (1 - text.prose_share)
            allowance += self.personal_allowance * bool(self._personal.search(query))
            # A passage that only a date or a figure has brought up gets no benefit of the doubt.
            allowance *= any(map(str.isalpha, content_words(query, language) & own))
            allowance -= self.yes_or_no_penalty * bool(self._yes_or_no.search(query))
            meta["evidence"] = self._evidence(passage) + allowance
            is_high = meta["evidence"] >= self.threshold and bool(answer or not was_read)
        if is_follow_up and len(missing) > 1:
            # Its relevance may be owed to the earlier question's words.
            is_high &= len(missing) <= len(content_words(query, language) & own)
        standing = (without_struck(span.text(passage)) for span in text.spans if span.kind != "heading")
        is_high &= any(own.strip("-*+> \t\n") for own in standing)
        meta["confidence"] = "high" if is_high else "low"
        if is_high and "spans" in meta:
            meta["spans"] = _raised(meta["spans"])
        is_plain_figure = answer and not missing and wants_figure(query) and any(map(str.isdigit, answer["text"]))
        if is_high and answer and (answer["margin"] >= self.short_answer_margin or is_plain_figure):
            meta["short_answer"] = None if self._no_short_answer.search(query) else answer["text"] or None
        return replace(passage, meta=meta)

    def _evidence(self, passage: Document) -> float:
        margin: float = passage.meta.get("answer", {}).get("margin", 0)
        return float(passage.meta.get("relevance") or 0) + self.reader_weight * margin

    def _is_hopeless(self, passage: Document) -> bool:
        """One that the reader passed over is worse than those that it read."""
        is_scored = passage.meta.get("relevance") is not None
        return is_scored and ("answer" not in passage.meta or self._evidence(passage) < self.floor)


def _raised(spans: list[dict[str, Any]], by: float = _TRUST_BONUS) -> list[dict[str, Any]]:
    return [span | {"score": span["score"] + by} for span in spans]


def _best_span(passage: Document) -> float:
    return float(max((span["score"] for span in passage.meta.get("spans", ())), default=0))


def _favouring_foreign(doubted: list[Document], query: str) -> list[Document]:
    """The search's best passage stays ahead of those that the models doubt, if it is in a language they cannot read."""
    best = max(doubted, key=lambda passage: passage.score or 0)
    if not PassageText(best, query).is_foreign:
        return doubted
    # It may well have the question's words, in its own language.
    meta: dict[str, Any] = best.meta | {"unknown_words": [], "missing_words": []}
    if "spans" in meta and (read := [one for one in doubted if one.meta.get("relevance") is not None]):
        meta["spans"] = _raised(meta["spans"], max(0, max(map(_best_span, read)) - _best_span(best)) + _TRUST_BONUS)
    return [replace(passage, meta=meta) if passage is best else passage for passage in doubted]


def _naming(unknown: list[str], refusal: GeneratedAnswer) -> GeneratedAnswer:
    return replace(refusal, data=refusal.data + unmentioned(unknown))
