"""The first step of a search."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Any

from haystack import component

from brain_components.retrievers.parsed_query import NoteDirectory, ParsedQuery, WordDirectory, of_notes
from brain_components.text.keywords import content_words, query_terms
from brain_components.text.language import is_foreign_script
from brain_components.text.periods import Mention, find_mentions, quarter_name
from brain_components.text.phrases import Phrase, identifiers, quoted_phrases
from brain_components.text.wanted_words import PREFIX

# With a date, these ask for whatever happened then.
_NO_SUBJECT = content_words(
    "happen happened work worked write wrote written note notes journal diary entry entries log daily go went going "
    "done up get got show list summarize summarise summary recap everything things stuff day edit edited change learn"
)
_MOST_PHRASES = 20
_MOST_PREFIXES = 5
_MOST_COMPLETIONS = 30
# Shorter ones are nearly always a command's options, as in `rm -rf`.
_MINUS_WORD = re.compile(r"(?<=\S )-([^\W\d_]{3,})(?!\S)")


@component
class QueryReader:
    """Finds the quoted phrases, identifiers and dates in a query, for the retriever and the ranker to act on.

    Dates and prefixes such as `orthod*` need `notes`, a directory of whole notes. With it, phrases also narrow the
    `filters`; without it, the ranker looks for them among the candidates alone.

    ```python
    QueryReader().run(query='"rear tyres" OPS-2291')["reading"].identifiers
    ```
    """

    def __init__(self, dates: bool = True, notes: NoteDirectory | None = None) -> None:
        self.dates = dates
        self.notes = notes

    @component.output_types(
        query=str,
        reading=ParsedQuery,
        filters=dict[str, Any] | None,
        corrections=list[tuple[str, str]],
        notices=list[str],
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
        query, notices = _completed(query, notes) if isinstance(notes, WordDirectory) else (query, [])
        phrases, exact = quoted_phrases(query)[:_MOST_PHRASES], identifiers(query)[:_MOST_PHRASES]
        # In a question, quotation marks set off a name, which its note may spell otherwise. Notes with it come first.
        named = phrases if _is_question(query, phrases) else []
        # No term stands for `<=>`, so only the notes' text can tell where it is.
        required = [] if named else phrases or ([] if query_terms(query) or mode == "semantic" else exact)
        candidates: list[list[str]] = []
        notices += _about_minus(query, phrases, notes)
        if notes and required:
            having = notes.containing(required)
            filters = of_notes(having, filters)
            candidates += [] if query_terms(query) else [having]
        elif notes and named:
            candidates.append(notes.containing(named))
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
            identifiers=(*exact, *named),
            dated=dated,
            only_dates=only_dates,
            candidates=tuple(tuple(group) for group in candidates if group),
            foreign_script=is_foreign_script(query),
        )
        return {"query": query, "reading": reading, "filters": filters, "corrections": corrections, "notices": notices}


def _is_question(query: str, phrases: Sequence[Phrase]) -> bool:
    """Whether it ends in a question mark, and has a subject besides the phrases."""
    for phrase in phrases:
        query = query.replace(phrase.text, "")
    return query.rstrip().endswith(("?", "؟", "？")) and len(content_words(query)) > 1


def _completed(query: str, notes: WordDirectory) -> tuple[str, list[str]]:
    """The query with each prefix outside quotes replaced by the words that begin so, and notices."""
    quoted = " ".join(phrase.text for phrase in quoted_phrases(query))
    prefixes = [prefix for prefix in dict.fromkeys(PREFIX.findall(query)) if f"{prefix}*" not in quoted]
    words, notices = {}, []
    for prefix in prefixes[:_MOST_PREFIXES]:
        found = notes.completions(prefix)
        words[prefix] = " ".join(found[:_MOST_COMPLETIONS])
        if len(found) > _MOST_COMPLETIONS:
            notices.append(
                f"{len(found):,} words begin with '{prefix}', so the {_MOST_COMPLETIONS} commonest were searched for."
            )
    if len(prefixes) > _MOST_PREFIXES:
        notices.append(f"Only the first {_MOST_PREFIXES} prefixes were completed. Write the other words out.")
    return PREFIX.sub(lambda found: words.get(found[1]) or found[0], query), notices


def _about_minus(query: str, phrases: Sequence[Phrase], notes: NoteDirectory | None) -> list[str]:
    """People expect `-word` to leave a word out. If a note has it just so, it is an option such as `-name`."""
    for word in _MINUS_WORD.findall(query)[:1]:
        is_quoted = any(f"-{word}" in phrase.text for phrase in phrases)
        if not is_quoted and not (notes and notes.containing([Phrase(f"-{word}")])):
            return [f"'-{word}' was searched for as it stands. To leave out notes with a word, use --without {word}."]
    return []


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
