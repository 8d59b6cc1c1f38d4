"""Lets "the latest", "the first" and "now" go by the notes' dates, which a search knows nothing of."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

from haystack import Document, component, default_to_dict

from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain.components.access import open_brain
from brain.components.nested import FurtherSearch
from brain.search.build_results import day_of
from brain.search.selection import Selection, split_filters
from brain_components.grounding.spans import passage_words
from brain_components.parameters import check_count, check_texts
from brain_components.retrievers.parsed_query import of_notes
from brain_components.text.keywords import content_words, search_form, telling_terms, words_of
from brain_components.text.periods import every_mention, quarter_name
from brain_components.text.templates import any_of, compiled

_LISTS = ("latest", "first", "now", "anything")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_NAME_WORDS = 3
_ROUNDS = 4

_Search = Callable[[dict[str, Any] | None, int], list[Document]]


@component
class DatedSearch(FurtherSearch):
    """Gives each passage its note's date, in `meta["day"]`, and finds the newest or oldest note if that is asked for.

    "The latest stand-up" is the newest of the notes with that word in their title, folder or tags. If there are no such
    notes, it is the newest of those that fit the question as well as the best. Its passages come first, with `by_date`
    in their meta. For "now" the newest such note is only added, and every passage is marked with `asks_for_now`.

    ```python
    DatedSearch(pipeline=search, brain={"home": home}, latest=["latest"]).run(query=question, documents=passages)
    ```
    """

    def __init__(
        self,
        name: str = "search",
        pipeline: dict[str, Any] | None = None,
        brain: dict[str, str | None] | None = None,
        latest: list[str] | None = None,
        first: list[str] | None = None,
        now: list[str] | None = None,
        anything: list[str] | None = None,
        depth: int = 20,
    ) -> None:
        """`anything` words ask for whatever the note says. Each further search looks at `depth` notes."""
        FurtherSearch.__init__(self, name, pipeline, brain)
        check_count("depth", depth)
        check_texts("anything", anything or [])
        self.latest = latest or []
        self.first = first or []
        self.now = now or []
        self.anything = anything or []
        self.depth = depth
        self._patterns = {name: compiled(any_of(name, getattr(self, name))) for name in _LISTS[:3]}

    def to_dict(self) -> dict[str, Any]:
        names = ("name", "pipeline", "brain", *_LISTS, "depth")
        return default_to_dict(self, **{name: getattr(self, name) for name in names})

    @component.output_types(documents=list[Document])
    def run(
        self,
        query: str,
        documents: list[Document],
        filters: dict[str, Any] | None = None,
        mode: str | None = None,
        embed: bool = True,
        today: date | None = None,
        stop_if_changed: bool = False,
    ) -> dict[str, list[Document]]:
        with open_brain(self.brain) as (_, catalog):
            asked = self._asked(query, documents, today or date.today())
            if asked is None:
                return {"documents": self._of_named_period(catalog, query, documents, today or date.today())}
            kind, found = asked
            subject = f"{query[: found.start()]} {query[found.end() :]}"
            chosen, native = split_filters(filters)
            entries = {entry.id: entry for entry in Selection(catalog, chosen, lambda _: None).entries}

            def search(among: dict[str, Any] | None, top_k: int) -> list[Document]:
                within = {"operator": "AND", "conditions": [native, among]} if native and among else among or filters
                return self.search(subject, within, top_k, mode=mode, embed=embed, stop_if_changed=stop_if_changed)

            series = [] if kind == "now" else _series(catalog, entries, query[found.end() :], subject)
            # "The latest fee" asks for a value, and "what did we agree in the latest stand-up?" about one note.
            is_now = bool(self._patterns["now"].search(query))
            if series:
                id = (max if kind == "latest" else min)(
                    series, key=lambda entry: (_day(entry), entry.meta["modified"] or "")
                ).id
                passages = search(of_notes([id], None), 1)
                is_now &= content_words(subject) <= content_words(_labels(entries[id]))
            else:
                passages = self._extreme(search, entries, content_words(subject), is_newest=kind != "first")
            known = {one.id for one in passages}
            if kind == "now":
                merged = [*documents, *(one for one in passages if one.id not in {other.id for other in documents})]
                return {"documents": _dated(catalog, merged, asks_for_now=True)}
            others = [one for one in documents if one.id not in known]
            if not passages:
                return {"documents": _dated(catalog, documents, asks_for_now=is_now)}
            chosen_ones = self._chosen(catalog, passages, subject, asks_for_now=is_now)
            return {"documents": [*chosen_ones, *_dated(catalog, others, reranked=True, asks_for_now=is_now)]}

    def _chosen(self, catalog: Catalog, passages: list[Document], subject: str, **marks: bool) -> list[Document]:
        """The reading models cannot see a date. So a passage with all else that is asked for is an answer."""
        entries = catalog.documents.get(str(one.meta.get("document_id")) for one in passages)
        known = content_words(" ".join([*self.anything, *map(_labels, entries.values())]))
        is_whole = any(content_words(subject) <= known | passage_words(one) for one in passages)
        passages = [
            replace(one, meta=one.meta | ({"of_the_days": 1.0} if is_whole and not marks.get("asks_for_now") else {}))
            for one in passages
        ]
        return _dated(catalog, passages, by_date=True, reranked=True, **marks)

    def _of_named_period(self, catalog: Catalog, query: str, documents: list[Document], today: date) -> list[Document]:
        """ "This quarter" is about the note called "Goals for Q4 2026", and not about that of another quarter."""
        for mention in every_mention(query, today):
            if name := quarter_name(mention.periods[0]):
                titled = [
                    one
                    for one in documents
                    if set(name.casefold().split())
                    <= set(re.findall(r"\w+", str(one.meta.get("context") or "").casefold()))
                ]
                if titled:
                    return self._chosen(catalog, titled, query[: mention.start] + query[mention.end :])
        return _dated(catalog, documents)

    def _asked(self, query: str, documents: list[Document], today: date) -> tuple[str, re.Match[str]] | None:
        """A question that names its days needs no other, and "first aid" is a thing that a note has."""
        for kind, pattern in self._patterns.items():
            if (found := pattern.search(query)) and not every_mention(query, today):
                pair = search_form(" ".join([found[0].strip(), *query[found.end() :].split()[:1]]).rstrip("?.,"))
                texts = (search_form(f"{one.meta.get('context')} {one.content}") for one in documents[:2])
                if kind == "now" or " " not in pair or not any(pair in text for text in texts):
                    return kind, found
        return None

    def _extreme(self, search: _Search, entries: dict[str, Entry], asked: set[str], is_newest: bool) -> list[Document]:
        """Searches again among the notes beyond the best so far, since one search sees only some of a long series."""
        days = {id: _day(entry) for id, entry in entries.items() if entry.meta.get("date") or _year_in_name(entry)}
        found = search(None, self.depth) if len(set(days.values())) > 1 else []
        held = max((asked & passage_words(one) for one in found[:_NAME_WORDS]), key=len, default=set())
        found = found if 2 * len(held) >= len(asked) > 0 else []
        best: list[Document] = []
        for _ in range(_ROUNDS):
            peers = [one for one in found if held <= passage_words(one) and one.meta.get("document_id") in days]
            if not peers or (not best and len({one.meta["document_id"] for one in peers}) < 2):
                break
            day = (max if is_newest else min)(days[one.meta["document_id"]] for one in peers)
            best = [one for one in peers if days[one.meta["document_id"]] == day][:2]
            beyond = [id for id, other in days.items() if (other > day if is_newest else other < day)]
            if not beyond or len({one.meta.get("document_id") for one in found}) < self.depth:
                break
            # Notes that fit equally well come in no order, so the farthest are tried first.
            beyond.sort(key=days.__getitem__, reverse=is_newest)
            found = search(of_notes(beyond[: self.depth], None), self.depth) + search(
                of_notes(beyond, None), self.depth
            )
        return best


def _series(catalog: Catalog, entries: dict[str, Entry], following: str, subject: str) -> list[Entry]:
    """The notes that the words after "latest" name, if there are several of different days."""
    words = telling_terms(following)[:_NAME_WORDS]
    labels = {
        id: content_words(_labels(entry))
        for id, entry in entries.items()
        if words and words[0][:-1] in search_form(_labels(entry))
    }
    asked = content_words(subject)
    named = {id: len(own & asked) for id, own in labels.items() if words[0] in own}
    most = max(named.values(), default=0)
    series = [entries[id] for id, count in named.items() if count == most]
    # "The latest meeting with Sam" is one that has the name in it.
    if names := content_words(" ".join(word for word in words_of(subject)[1:] if word.istitle())):
        whole = catalog.documents.whole([entry.id for entry in series])
        series = [entries[one.id] for one in whole if names <= content_words(f"{_labels(one)} {one.text}")]
    dated = [entry for entry in series if entry.meta.get("date") or _year_in_name(entry)]
    # When a file was last saved tells the order of a series, but not that some notes are one.
    is_one_name = len({re.sub(r"[\W\d_]", "", str(entry.meta.get("title"))).casefold() for entry in series}) == 1
    series = dated if len(dated) > 1 or not is_one_name else series
    return series if len({*map(_day, series)}) > 1 else []


def _labels(entry: Entry) -> str:
    meta = entry.meta
    place = (meta.get("parents") or [Path(meta.get("file_path") or "").parent.name])[-1]
    return " ".join([meta.get("title") or "", meta.get("name") or "", place, *(meta.get("tags") or ())])


def _year_in_name(entry: Entry) -> str | None:
    found = _YEAR.search(f"{entry.meta.get('title')} {entry.meta.get('name')}")
    return found[0] if found else None


def _day(entry: Entry) -> str:
    """Its own date, or else the year in its title, or else the day on which it was last saved."""
    return entry.meta.get("date") or _year_in_name(entry) or day_of(entry) or ""


def _dated(catalog: Catalog, passages: list[Document], **marks: bool) -> list[Document]:
    entries = catalog.documents.get(str(one.meta.get("document_id")) for one in passages)
    days = {
        id: {"day": _day(one), "is_dated": bool(one.meta.get("date") or _year_in_name(one))}
        for id, one in entries.items()
    }
    marks = {name: True for name, is_set in marks.items() if is_set}
    return [replace(one, meta=one.meta | days.get(one.meta.get("document_id", ""), {}) | marks) for one in passages]
