"""Finds all of what is to be summarised or compared, and nothing else."""

import os
import re
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import Any

from haystack import Document, GeneratedAnswer, component

from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain.components.access import open_catalog
from brain.errors import NotFoundError, UsageError
from brain.options import Filters, several
from brain.search.build_results import day_of
from brain.search.conflicts import copies_beside_notes
from brain.search.embeds import Embedded, follow_embeds
from brain.search.lookup import matching_documents
from brain.search.running import current_documents
from brain.search.selection import Selection, split_filters, title_order
from brain.search.subjects import KINDS, Subject, SubjectFinder, SubjectWords
from brain_components.grounding.markers import disarm
from brain_components.parameters import check_count, check_texts
from brain_components.summaries.passages import split_passages
from brain_components.tables.words import plain_words
from brain_components.text.counts import plural
from brain_components.text.keywords import content_words
from brain_components.text.periods import find_mentions

_LISTS = ("filler", "documents", "pointing", "and", "latest", "first", *KINDS)
_MOST_CANDIDATES = 10
_LONGEST_QUESTION = 400
_PASSED_ON = ("title", "date", "page_unit", "body_line")
_MOST_TAGS = 50
_READ_AT_ONCE = 200


@component
class SubjectReader:
    """Reads whole documents, named by `references`, by `filters`, or by the words of a `question`.

    Their passages come out under the name of the `task`, or for a "recap" of some days as a `summary`. A name that
    could mean several things gives an `answer` that lists them. A question that names nothing comes out as `unbound`.

    ```python
    SubjectReader(catalog=path).run(references=["Lease"])["summary"]
    ```
    """

    def __init__(
        self, catalog: str | None = None, words: dict[str, Any] | None = None, max_megabytes: int = 20
    ) -> None:
        """`words` are those that may stand around a name, and `max_megabytes` is the most text that is read."""
        check_count("max_megabytes", max_megabytes)
        if not isinstance(words or {}, dict) or set(words or {}) - set(_LISTS):
            raise ValueError(f"words must map some of {', '.join(_LISTS)} to words.")
        self.catalog = catalog
        self.words = words
        self.max_megabytes = max_megabytes
        lists = {}
        for name in _LISTS:
            given = (words or {}).get(name) or []
            check_texts(f"the words for '{name}'", texts := [given] if isinstance(given, str) else given)
            lists[name] = frozenset(plain_words(" ".join(texts)))
        self._and = lists["and"]
        self._words = SubjectWords(
            lists["filler"],
            lists["documents"],
            lists["pointing"],
            {k: lists[k] for k in KINDS},
            lists["latest"],
            lists["first"],
        )

    @component.output_types(
        summary=list[Document],
        comparison=list[Document],
        contradictions=list[Document],
        subject=dict[str, Any],
        answer=GeneratedAnswer,
        unbound=str,
        notices=list[str],
    )
    def run(
        self,
        references: list[str],
        question: str = "",
        task: str = "summary",
        filters: dict[str, Any] | None = None,
        recent: list[str] | None = None,
        today: date | None = None,
        stop_if_changed: bool = False,
    ) -> dict[str, Any]:
        """`question` is without the phrase that asked for the task. `recent` has the ids that "it" would mean."""
        chosen, native = split_filters(filters)
        if question and (native or len(question) > _LONGEST_QUESTION):
            return {"unbound": question}
        notices: list[str] = []
        today = today or date.today()
        with open_catalog(self.catalog) as catalog:
            entries = Selection(catalog, chosen, notices.append).entries
            roots = {source.id: Path(source.location) for source in catalog.sources.all()}
            finder = SubjectFinder(entries, roots, self._words)
            topic: set[str] = set()
            if task == "recap":
                # "What happened to the boiler?" is a search, and so is a question about one day.
                mention = next(iter(find_mentions(question, today)), None)
                days = mention and mention.periods[0]
                spans = finder.find(question, today, in_part=False) if days and days.first < days.last else []
                # A later note may tell of "2019", but none tells of "last week" unless it is from then.
                is_relative = bool(mention and mention.relative)
                task, named = "summary", [[one] for one in spans if (one.entries or is_relative) and not one.kind]
                named = self._unnamed(entries, chosen, task, None) if finder.is_bare(question) else named
            elif references:
                named = [self._referenced(catalog, finder, entries, one, today) for one in references]
            elif not question or finder.is_bare(question):
                named = self._unnamed(entries, chosen, task, recent if finder.points(question) else None)
            else:
                named = self._named(
                    finder, question, task, today, [one for one in entries if one.id in (recent or ())[:1]]
                )
                is_one_page = len(named) == 1 and len(named[0]) == 1 and named[0][0].kind == "page"
                if task == "contradictions" and (not named or is_one_page):
                    # What contradicts a page is in the other notes that speak of it.
                    words = content_words(
                        " ".join(one for one in plain_words(question) if one not in self._words.small)
                    )
                    named, topic = _mentioning(catalog, entries, words) or named, set() if is_one_page else words
            if not named or (task == "comparison" and len(named) != 2 and all(len(one) == 1 for one in named)):
                if not question and task == "summary" and not recent:
                    raise UsageError("Name a document, a folder or a tag, or give a filter such as --in or --after.")
                return {"unbound": question}
            if unclear := next((options for options in named if len(options) > 1), None):
                if task != "summary" and len(unclear) > _MOST_CANDIDATES:
                    return {"unbound": question}
                return {"answer": _candidates(unclear), "notices": notices}
            subjects = [options[0] for options in named]
            outputs = self._read(catalog, subjects, task, stop_if_changed, notices)
        if "subject" in outputs:
            outputs["subject"] |= {"words": sorted(topic), "is_focused": bool(topic) or len(subjects) > 1}
        return outputs | {"notices": notices}

    def _referenced(
        self, catalog: Catalog, finder: SubjectFinder, entries: list[Entry], reference: str, today: date
    ) -> list[Subject]:
        """An id, a path or a link is exact. A path may also be a folder's, or that of a file with many documents."""
        allowed = {entry.id for entry in entries}
        matches = [entry for entry in matching_documents(catalog, reference, by_name=False) if entry.id in allowed]
        if not matches and os.path.isdir(os.path.expanduser(reference)) and re.search(r"[/\\.]", reference):  # noqa: PTH111, PTH112
            inside = Selection(catalog, Filters(within=reference), lambda _: None).entries
            matches = [entry for entry in inside if entry.id in allowed]
        if matches:
            name = matches[0].meta.get("title") if len(matches) == 1 else Path(reference).name
            return [Subject(f'"{name}"', matches)]
        if found := finder.find(reference, today):
            return found
        raise NotFoundError(
            f"No document, folder or tag that passes the filters is called {reference!r}. `brain list` shows them all."
        )

    @staticmethod
    def _unnamed(entries: list[Entry], chosen: Filters, task: str, recent: list[str] | None) -> list[list[Subject]]:
        if not chosen and (meant := [entry for entry in entries if entry.id in (recent or ())]):
            pages = [Subject(f'"{entry.meta.get("title")}"', [entry]) for entry in meant]
            return [[page] for page in pages]
        if task == "comparison":
            return [[Subject(f'"{entry.meta.get("title")}"', [entry])] for entry in entries[:3]] if chosen else []
        return [[Subject(_described(chosen), entries)]] if chosen or task == "contradictions" else []

    def _named(
        self, finder: SubjectFinder, question: str, task: str, today: date, last: list[Entry]
    ) -> list[list[Subject]]:
        """For each thing that is named, what it may mean."""
        # The router puts "&" where it took out its phrase, as in "Does A contradict B?".
        joints = self._and | {"&"}
        for in_part in (False, True):
            whole = [] if task == "comparison" else finder.find(question, today, in_part=in_part)
            # Contradictions "about the fee" are sought in every note with that word, and not in one with that title.
            if whole and (task == "summary" or whole[0].kind != "page" or not in_part):
                return [whole]
            for joint in (found for found in re.finditer(r"\w+|&", question) if found[0].casefold() in joints):
                left, right = question[: joint.start()], question[joint.end() :]
                sides = [finder.find(side, today, in_part=in_part) for side in (left, right)]
                if last and finder.points(left) and sides[1]:
                    return [[Subject(f'"{last[0].meta.get("title")}"', last, "page")], sides[1]]
                if not (finder.is_bare(left) or finder.is_bare(right)):
                    # "The rates of 2024 and 2026" names the rates once.
                    shared = [word for word in plain_words(f"{left} {right}") if not any(map(str.isdigit, word))]
                    shared = [word for word in shared if word not in self._words.small]
                    alike = [
                        finder.find(f"{' '.join(shared)} {side}", today, in_part=in_part) for side in (left, right)
                    ]
                    sides = [other if len(own) != 1 and other else own for own, other in zip(sides, alike, strict=True)]
                    if all(sides) and (task == "summary" or sides[0] != sides[1]):
                        return sides
        return []

    def _read(
        self, catalog: Catalog, subjects: Sequence[Subject], task: str, stop_if_changed: bool, notices: list[str]
    ) -> dict[str, Any]:
        labels = " and ".join(subject.label for subject in subjects)
        sides = {entry.id: side for side, one in enumerate(subjects) for entry in sorted(one.entries, key=_order)}
        if not sides:
            text = f"Not found: there is nothing in {disarm(labels)}."
            return {
                "answer": GeneratedAnswer(text, "", [], {"found": False, "documents_read": 0, "documents_total": 0})
            }
        if task == "summary" and (copies := copies_beside_notes(one for own in subjects for one in own.entries)):
            sides = {id: side for id, side in sides.items() if id not in copies}
            notices.append("Conflict copies were left out, and their notes read. Name a copy to have it summarised.")
        readings = [(id, side, Embedded()) for id, side in sides.items()]
        for side, subject in enumerate(subjects):
            embedded = follow_embeds(catalog, [one for one in subject.entries if one.id in sides], notices.append)
            readings += [
                (id, side, embedded) for id in sorted(embedded.lines) if task == "comparison" or id not in sides
            ]
        current = current_documents(catalog, {id for id, _, _ in readings}, stop_if_changed, notices.append)
        readings = [one for one in readings if one[0] in current]
        passages: list[Document] = []
        size = words = 0
        seen: dict[str, None] = {}
        for entry, side, text in _texts(catalog, readings):
            size, words, seen[entry.id] = size + len(text), words + len(text.split()), None
            if size > self.max_megabytes * 1_000_000:
                raise UsageError(
                    f"There is over {self.max_megabytes} MB of text in {labels}. Narrow it, or raise max_megabytes "
                    "with `brain pipelines edit summarize`."
                )
            meta = {key: entry.meta[key] for key in _PASSED_ON if key in entry.meta}
            meta |= {"document_id": entry.id, "day": day_of(entry), "side": side}
            meta |= {"tags": tags[:_MOST_TAGS]} if (tags := entry.meta.get("tags")) else {}
            passages += split_passages(Document(id=entry.id, content=text, meta=meta))
        read = len(seen.keys() & sides)
        amount = plural(read, "document") if read == len(sides) else f"{read:,} of {plural(len(sides), 'document')}"
        if len(seen) > read:
            amount += f" and what is embedded from {len(seen) - read:,} more"
        opening = f"Read {'all of ' if read == len(sides) else ''}{disarm(labels)}: {amount}, {plural(words, 'word')}."
        names = [_dated(subject) for subject in subjects]
        told = {
            "opening": opening,
            "documents_read": read,
            "documents_total": len(sides),
            "sides": names,
            "seen": [*{**sides, **seen}],
        }
        return {task: passages, "subject": told}


def _texts(catalog: Catalog, readings: list[tuple[str, int, Embedded]]) -> Iterator[tuple[Entry, int, str]]:
    """Each document with its side and the text that counts, a few at a time."""
    for start in range(0, len(readings), _READ_AT_ONCE):
        batch = readings[start : start + _READ_AT_ONCE]
        entries = catalog.documents.get([id for id, _, _ in batch], with_text=True)
        yield from ((entries[id], side, shown.text(entries[id])) for id, side, shown in batch if id in entries)


def _order(entry: Entry) -> tuple[str, str, tuple[str, int]]:
    place = str(entry.meta.get("file_path") or entry.meta.get("title")).casefold()
    return entry.meta.get("date") or "~", place, title_order(entry)


def _dated(subject: Subject) -> str:
    day = subject.entries[0].meta.get("date") if len(subject.entries) == 1 else None
    return (
        subject.label.strip('"') + (f" ({day})" if day and day not in subject.label else "")
        if len(subject.entries) == 1
        else subject.label
    )


def _described(filters: Filters) -> str:
    terms = [f'in "{Path(place).name or place}"' for place in several(filters.within)]
    terms += [f'tagged "{tag}"' for tag in several(filters.tags)] + [f"with {one}" for one in several(filters.where)]
    terms += [f'without "{word}"' for word in several(filters.without)]
    terms += [f"{word} {day}" for word, day in (("from", filters.after), ("before", filters.before)) if day]
    return " ".join(["your notes", *terms])


def _mentioning(catalog: Catalog, entries: list[Entry], topic: set[str]) -> list[list[Subject]]:
    """The notes that have every one of these stems."""
    found = []
    for entry in catalog.documents.whole([entry.id for entry in entries]) if topic else ():
        text = f"{entry.meta.get('title')} {entry.text}".casefold()
        if all(stem[:-1] in text for stem in topic) and topic <= content_words(text):
            found.append(Entry(entry.id, entry.meta, source_id=entry.source_id))
    return [[Subject("the notes with those words", found)]] if found else []


def _candidates(subjects: Sequence[Subject]) -> GeneratedAnswer:
    lines: list[str] = []
    for subject in subjects[:_MOST_CANDIDATES]:
        first = subject.entries[0]
        place = " > ".join(first.meta.get("parents") or ()) or first.meta.get("file_path") or day_of(first)
        details = f"{place}; id {first.id}" if subject.kind == "page" else plural(len(subject.entries), "document")
        lines.append(f"{len(lines) + 1}. {subject.label} ({details})")
    more = [f"… and {len(subjects) - _MOST_CANDIDATES:,} more"] if len(subjects) > _MOST_CANDIDATES else []
    head = f"That could mean {len(subjects):,} things. Say which, by its whole title, its folder and name, or its id:"
    seen = [subject.entries[0].id for subject in subjects[:_MOST_CANDIDATES]]
    meta: dict[str, Any] = {"found": False, "model": None, "documents_read": 0, "documents_total": 0, "seen": seen}
    meta["candidates"] = [one.entries[0].id if one.kind == "page" else one.label for one in subjects[:_MOST_CANDIDATES]]
    return GeneratedAnswer(disarm("\n".join([head, *lines, *more])), "", [], meta)
