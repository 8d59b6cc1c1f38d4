"""Puts the newest value first where notes give different ones over time."""

import re
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise
from typing import Any

from haystack import Document, GeneratedAnswer, component

from brain_components.grounding.markers import disarm
from brain_components.grounding.spans import Span, cited, passage_words, scored_spans
from brain_components.grounding.statements import statement, subject
from brain_components.parameters import check_count, check_share
from brain_components.summaries.pairs import have_other_figures
from brain_components.text.keywords import content_words
from brain_components.text.periods import every_mention
from brain_components.text.templates import any_of, compiled

_YEAR = re.compile(r"(?<![\d.,$€£])(?:19|20)\d\d(?![\d.,]?\d| ?[$€£%])")
_SPANS_PER_PASSAGE = 3


@dataclass(frozen=True)
class _Statement:
    passage: Document
    span: Span
    #: Without its dates.
    text: str
    #: YYYY-MM-DD, or a beginning of that.
    day: str

    @property
    def words(self) -> set[str]:
        return {word for word in content_words(self.text) if not word[0].isdigit()}

    @property
    def labels(self) -> set[str]:
        """Its words, and those of the title and headings above it."""
        return self.words | content_words(subject(self.passage))

    @property
    def short_answer(self) -> str | None:
        answer = self.passage.meta.get("answer") or {}
        return answer.get("text") or None if answer.get("start") == self.span.start and answer["margin"] > 0 else None


@component
class Timeline:
    """Gives an `answer` of its own if the best sentence has a counterpart of another date, with another value.

    The newest then comes first, with its date, and the others are marked as earlier. Otherwise the passages go on:
    those alone that a `DatedSearch` has chosen by their date, if there are any.

    ```python
    Timeline().run(query="What is the fee now?", documents=judged)["answer"].data
    ```
    """

    def __init__(
        self, likeness: float = 0.7, now_likeness: float = 0.3, max_earlier: int = 3, now: list[str] | None = None
    ) -> None:
        """Counterparts share `likeness` of their words, or `now_likeness` if the question asks how things are now.

        `now` has the phrases that ask that, which an earlier note need not have.
        """
        self.now = now
        self._now = compiled(any_of("now", now or ()))
        check_share("likeness", likeness)
        check_share("now_likeness", now_likeness)
        check_count("max_earlier", max_earlier)
        self.likeness = likeness
        self.now_likeness = now_likeness
        self.max_earlier = max_earlier

    @component.output_types(documents=list[Document], answer=GeneratedAnswer)
    def run(self, query: str, documents: list[Document], focus: str = "") -> dict[str, Any]:
        chosen = [one for one in documents if one.meta.get("by_date")]
        is_now = any(one.meta.get("asks_for_now") for one in documents)
        names_time = focus or _YEAR.search(query) or every_mention(query, date.today())
        if not names_time and (is_now or not chosen) and (values := self._values(query, documents, chosen, is_now)):
            return {"answer": _answer(query, values)}
        notes = {one.meta.get("document_id"): f"This is from {_label(one)}." for one in chosen}
        return {
            "documents": [
                replace(one, meta=one.meta | {"caveat": notes[one.meta.get("document_id")]}) for one in chosen
            ]
            or documents
        }

    def _values(self, query: str, documents: list[Document], chosen: list[Document], is_now: bool) -> list[_Statement]:
        """The newest first, or none if nothing has changed."""
        dated = [
            one for one in documents if is_now or (one.meta.get("is_dated") and one.meta.get("confidence") == "high")
        ]
        statements = [one for passage in dated for one in _statements(passage, query, is_now)]
        leading = [one for one in statements if not chosen or one.passage.meta.get("by_date")]
        best = max((span.score for passage in chosen or documents for span in scored_spans(passage, query)), default=0)
        if not leading or (lead := max(leading, key=lambda one: one.span.score)).span.score < best:
            return []
        asked = content_words(self._now.sub(" ", query))
        # Asked for Zephyr's budget, the best sentence may still be Apollo's.
        lead = max(leading, key=lambda one: (len(asked & one.labels), one.span.score))
        least = self.now_likeness if is_now else self.likeness
        values = {lead.day: lead}
        for one in sorted(statements, key=lambda one: -one.span.score):
            shared = one.words & lead.words
            # What the question names must be in both, or else one is about the van and the other about the bike.
            named = asked & lead.labels
            is_alike = shared & asked and len(shared) >= least * min(len(one.words), len(lead.words))
            if (
                one.day not in values
                and is_alike
                and named <= one.labels | (passage_words(one.passage) - lead.words)
                and all(_differ(one, other) or one.day > other.day for other in values.values())
            ):
                values[one.day] = one
        ordered = sorted(values.values(), key=lambda one: one.day, reverse=True)
        kept = [one for n, one in enumerate(ordered) if all(_differ(one, newer) for newer in ordered[:n])]
        if len(kept) < 2 or (chosen and kept[0] is not lead) or any(a.day.startswith(b.day) for a, b in pairwise(kept)):
            return []
        return kept[: 1 + self.max_earlier]


def _statements(passage: Document, query: str, reads_dates: bool) -> list[_Statement]:
    """With `reads_dates`, a past date in a sentence or its heading goes before that of its note."""
    found = []
    today = date.today()
    for span in sorted(scored_spans(passage, query), key=lambda span: -span.score)[:_SPANS_PER_PASSAGE]:
        text = bare = statement(passage, span)
        for mention in reversed(every_mention(text, today)):
            bare = bare[: mention.start] + bare[mention.end :]
        day = passage.meta.get("day") or ""
        if reads_dates and not passage.meta.get("is_dated"):
            stated = _stated_day(text, today) or _stated_day(passage.meta.get("heading") or "", today)
            day = stated or day
        if day and span.kind in ("sentence", "row"):
            found.append(_Statement(passage, span, _YEAR.sub("", bare), day))
    return found


def _stated_day(text: str, today: date) -> str | None:
    """The last one that has begun, as exactly as it is written."""
    days = _YEAR.findall(text)
    for mention in every_mention(text, today):
        if len(mention.periods) == 1 and not mention.relative:
            period = mention.periods[0]
            length = (period.last - period.first).days
            days.append(period.first.isoformat()[: 10 if not length else 7 if length < 32 else 4])
    return max((day for day in days if day <= today.isoformat()), default=None)


def _differ(one: _Statement, other: _Statement) -> bool:
    if any(map(str.isdigit, one.text)) and any(map(str.isdigit, other.text)):
        return have_other_figures(one.text, other.text)
    answers = [content_words(each.short_answer or "") for each in (one, other)]
    return all(answers) and not answers[0] & answers[1]


def _label(passage: Document) -> str:
    title, day = str(passage.meta.get("title") or "a note"), passage.meta.get("day")
    return disarm(f'"{title}"' if not day or day in title else f'"{title}", dated {day}')


def _answer(query: str, values: list[_Statement]) -> GeneratedAnswer:
    newest = values[0]
    is_sure = any(one.passage.meta.get("confidence") != "low" for one in values)
    short = newest.short_answer if is_sure and any("short_answer" in one.passage.meta for one in values) else None
    quotes = [
        disarm(statement(one.passage, one.span) if one.span.header else one.span.text(one.passage)) for one in values
    ]
    blocks = (
        [f"{disarm(short)} (as of {newest.day})", f"{quotes[0]} [1]"]
        if short
        else [f"{quotes[0]} [1] (as of {newest.day})"]
    )
    blocks += [
        f"Earlier ({one.day}): {quote} [{n}]"
        for n, (one, quote) in enumerate(zip(values[1:], quotes[1:], strict=True), 2)
    ]
    citations = [cited(one.passage, n, one.span.start, one.span.end) for n, one in enumerate(values, 1)]
    meta = {
        "found": True,
        "model": None,
        "confidence": "high" if is_sure else "low",
        "short_answer": short,
        "routed": True,
    }
    return GeneratedAnswer("\n\n".join(blocks), query, citations, meta)
