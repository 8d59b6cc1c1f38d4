"""The first step of a search."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from haystack import component

from brain_components.retrievers.parsed_query import NoteDirectory, ParsedQuery, of_notes
from brain_components.text.keywords import content_words, query_terms
from brain_components.text.language import is_foreign_script
from brain_components.text.periods import Mention, find_mentions, quarter_name
from brain_components.text.phrases import Phrase, identifiers, quoted_phrases

# With a date, these ask for whatever happened then.
_NO_SUBJECT = content_words(
    "happen happened work worked write wrote written note notes journal diary entry entries log daily go went going "
    "done up get got show list summarize summarise summary recap everything things stuff day edit edited change learn"
)
_MOST_PHRASES = 20


@component
class QueryReader:
    """Finds the quoted phrases, identifiers and dates in a query, for the retriever and the ranker to act on.

    Dates need `notes`, a directory of whole notes. With it, phrases also narrow the `filters`; without it, the
    ranker looks for them among the candidates alone.

    ```python
    QueryReader().run(query='"rear tyres" OPS-2291')["reading"].identifiers
    ```
    """

    def __init__(self, dates: bool = True, notes: NoteDirectory | None = None) -> None:
        self.dates = dates
        self.notes = notes

    @component.output_types(
        query=str, reading=ParsedQuery, filters=dict[str, Any] | None, corrections=list[tuple[str, str]]
    )
    def run(
        self,
        query: str,
        filters: dict[str, Any] | None = None,
        mode: str | None = None,
        today: date | None = None,
        notes: NoteDirectory | None = None,
    ) -> dict[str, Any]:
        notes = notes or self.notes
        phrases, exact = quoted_phrases(query)[:_MOST_PHRASES], identifiers(query)[:_MOST_PHRASES]
        # No term stands for `<=>`, so only the notes' text can tell where it is.
        required = phrases or ([] if query_terms(query) or mode == "semantic" else exact)
        candidates: list[list[str]] = []
        if notes and required:
            having = notes.containing(required)
            filters = of_notes(having, filters)
            candidates += [] if query_terms(query) else [having]
        elif notes and len(query.split()) == len(exact) == 1 and not exact[0].text[0].isalnum():
            # The terms of `--force` are those of "force", which may be everywhere.
            candidates.append(notes.containing(exact))
        mentions = find_mentions(query, today or date.today()) if self.dates and notes else []
        mentions = [m for m in mentions if not any(query[m.start : m.end] in phrase.text for phrase in phrases)]
        dated = _fit(notes, mentions) if notes and mentions else {}
        # Plans for a quarter are written before it, and call it by its name.
        quarters = [(query[m.start : m.end], name) for m in mentions if (name := quarter_name(m.periods[0]))]
        corrections = []
        for typed, name in quarters:
            forms = (name, " ".join(reversed(name.split())), name.replace(" ", "-"), "-".join(reversed(name.split())))
            if naming := [id for form in forms for id in (notes.containing([Phrase(form)]) if notes else ())]:
                dated |= dict.fromkeys(naming, 1.0)
                corrections += [(typed, name)] if typed != name else []
        # "What is on my list today?" may well be answered by a note of another day.
        is_about_days = bool(dated) or any(not mention.relative for mention in mentions)
        only_dates = is_about_days and not content_words(_without(query, mentions)) - _NO_SUBJECT
        # Keyword mode promises that each result has a word of the query.
        if dated and mode != "keyword":
            best = sorted(set(dated.values()), reverse=True)[:2]
            candidates += [[id for id, fit in dated.items() if fit == level] for level in best]
            query = _without(query, [mention for mention in mentions if mention.relative]).strip() or query
            query = " ".join([query, *(name for _, name in corrections if name.casefold() not in query.casefold())])
        reading = ParsedQuery(
            phrases=tuple(required),
            filtered=notes is not None,
            identifiers=tuple(exact),
            dated=dated,
            only_dates=only_dates,
            candidates=tuple(tuple(group) for group in candidates if group),
            foreign_script=is_foreign_script(query),
        )
        return {"query": query, "reading": reading, "filters": filters, "corrections": corrections}


def _fit(notes: NoteDirectory, mentions: Sequence[Mention]) -> dict[str, float]:
    spans = {(p.first.isoformat(), p.last.isoformat(), p.certainty) for m in mentions for p in m.periods}
    certainties: dict[str, float] = {}
    fit: dict[str, float] = {}
    for id, day, strength in notes.days():
        if day not in certainties:
            certainties[day] = max((certainty for first, last, certainty in spans if first <= day <= last), default=0)
        if certainties[day]:
            fit[id] = max(fit.get(id, 0), certainties[day] * strength)
    return fit


def _without(query: str, mentions: Sequence[Mention]) -> str:
    for mention in reversed(mentions):
        query = query[: mention.start] + query[mention.end :]
    return query
