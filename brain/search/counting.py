"""Binds the words of a counting question to the folders, tags, properties and dates in the catalog."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path

from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain.errors import UsageError
from brain.options import Filters, several
from brain.search.conditions import members, normalized
from brain.search.selection import Selection
from brain_components.grounding.markers import disarm
from brain_components.text.keywords import content_words, document_terms
from brain_components.text.periods import find_mentions

MOST_LISTED = 25

_NEGATED = r"(?P<no>(?:\bnot|n't|n’t) (?:yet |been |marked |as )*)?"
_LONGEST_QUESTION = 300


@dataclass(frozen=True)
class CountingWords:
    """The words that a question may hold besides the names of real things. `DocumentCounter` explains each."""

    filler: Sequence[str]
    documents: Sequence[str]
    finished: Sequence[str]
    unfinished: re.Pattern[str]


@dataclass(frozen=True)
class Count:
    filters: Filters
    entries: list[Entry]
    #: Whether the question named a property's value.
    has_condition: bool


def count(catalog: Catalog, question: str, given: Filters, known: CountingWords, today: date) -> Count | None:
    """None unless every word of the question is accounted for."""
    if len(question) > _LONGEST_QUESTION:
        return None
    generic = _stems(*known.documents)
    entries = Selection(catalog, given, lambda _: None).entries
    # Words that name the collection are taken out of the question as they are understood.
    rest, filters, entries = _collection(normalized(question), entries, given, generic)
    if filters is None:
        return None
    rest, where = _conditions(rest, entries, known)
    filters = replace(filters, where=[*several(given.where), *where])
    for mention in find_mentions(rest, today)[:1]:
        first, end = mention.periods[0].first, mention.periods[0].last + timedelta(1)
        if due := "due" in rest.split() and _due(entries):
            filters = replace(filters, where=[*filters.where, f"{due}>={first}", f"{due}<{end}"])
        elif _stems(rest) & generic:
            filters = replace(filters, after=first, before=end)
        else:
            return None
        rest = re.sub(r"\b(?:due|from)\b", "", rest[: mention.start] + rest[mention.end :])
    if _stems(rest) - _stems(*known.filler) - generic:
        return None
    try:
        selection = Selection(catalog, filters, lambda _: None)
    except UsageError:
        return None
    # A place also holds the database's own page, and the pages under its rows.
    ids = {entry.id for entry in entries}
    rows = [entry for entry in selection.sorted("title", descending=False) if entry.id in ids]
    return Count(filters, rows, bool(where))


def listing(entries: Sequence[Entry], filters: Filters, most: int = MOST_LISTED) -> str:
    """How many there are, by what conditions, and the first of their titles."""
    terms = [f"in {place}" for place in several(filters.within)] + [f"tag {tag}" for tag in several(filters.tags)]
    terms += [*several(filters.where), *(f"{word} {day}" for word, day in _days(filters) if day)]
    head = "1 document" if len(entries) == 1 else f"{len(entries):,} documents"
    if terms:
        head += f" ({', '.join(terms)})"
    lines = [f"- {disarm(' '.join(str(entry.meta.get('title') or 'Untitled').split()))}" for entry in entries[:most]]
    more = [f"… and {len(entries) - most:,} more"] if len(entries) > most else []
    return "\n".join([f"{head}, counted from the catalog{':' if lines else '.'}", *lines, *more])


def _days(filters: Filters) -> list[tuple[str, date | str | None]]:
    return [("from", filters.after), ("before", filters.before)]


def _stems(*texts: str) -> set[str]:
    return {stem for word in re.findall(r"\w+", " ".join(texts)) for stem in document_terms(word)[:1]}


def _collection(
    question: str, entries: list[Entry], given: Filters, generic: set[str]
) -> tuple[str, Filters | None, list[Entry]]:
    """The database, folder or tag that the question names, and the question without that name."""
    asked = _stems(question)
    places: dict[tuple[int, str], list[Entry]] = {}
    for entry in entries:
        folder = Path(entry.meta.get("file_path") or "").parent.name
        for name in (entry.meta.get("parents") or [folder])[-1:]:
            places.setdefault((0, name), []).append(entry)
        for tag in entry.meta.get("tags") or ():
            places.setdefault((1, tag), []).append(entry)
    says_tag = bool(re.search(r"\btag|#", question))
    named = [key for key in places if content_words(key[1]) - generic and _stems(key[1]) <= asked]
    if not named:
        return question, given if asked & generic else None, entries
    is_tag, name = max(named, key=lambda key: (key[0] == says_tag, len(key[1])))
    rows = places[is_tag, name]
    # A single note tagged "tasks" holds tasks; it is not one. Nor are the notes in a folder called "van" vans.
    is_row = len(rows) > 1 and (
        normalized(name) in re.findall(r"\w+", question)
        or bool(rows[0].meta.get("properties", {}).keys() - {"title", "tags", "aliases", "date"})
    )
    if not is_row and not asked & generic:
        return question, None, entries
    rest = re.sub(r"\w+", lambda word: "" if _stems(word[0]) <= _stems(name) else word[0], question)
    if is_tag:
        return rest, replace(given, tags=[*several(given.tags), name]), rows
    return rest, given if given.within else replace(given, within=[name], relative_to=os.devnull), rows


def _conditions(question: str, entries: list[Entry], known: CountingWords) -> tuple[str, list[str]]:
    values: dict[str, dict[str, None]] = {}
    for entry in entries:
        for name, value in (entry.meta.get("properties") or {}).items():
            if normalized(name) not in ("title", "name", "tags", "aliases"):
                values.setdefault(name, {}).update(dict.fromkeys(map(str, members(value))))
    where = []
    # "To do" is a common status.
    filler = _stems(*known.filler) - {"to", "do"}
    boxes = [
        name for name, held in values.items() if held and {*map(normalized, held)} <= {"true", "false", "yes", "no"}
    ]
    options = [(value, name, value) for name, held in values.items() if name not in boxes for value in held]
    options += [(name, name, "true") for name in boxes]
    finished = [(name, value) for words, name, value in options if normalized(words) in map(normalized, known.finished)]
    unfinished = [f"{name}!={value}" for name, value in finished if name == finished[0][0]]
    # "Open" means all that is not finished, even where one status has that very name.
    options = [one for one in options if not (unfinished and normalized(one[0]) == "open" and "still" in question)]
    for words, name, value in sorted(options, key=lambda option: -len(option[0])):
        if len(words) < 2 or normalized(words) not in question or _stems(words) <= filler:
            continue
        if found := re.search(rf"{_NEGATED}(?<!\w){re.escape(normalized(words))}(?!\w)", question):
            where.append(f"{name}{'!=' if found['no'] else '='}{value}")
            question = question.replace(found[0], " ", 1)
    for name in {condition.partition("=")[0].rstrip("!") for condition in where}:
        question = re.sub(rf"\b{re.escape(normalized(name))}\b", " ", question)
    if len({condition.partition("=")[0] for condition in where}) < len(where):
        return f"{question} either", where
    if unfinished and "overdue" in question and (due := _due(entries)):
        return question.replace("overdue", " "), [*where, *unfinished, f"{due}<today"]
    if unfinished and known.unfinished.search(question):
        return known.unfinished.sub(" ", question), [*where, *unfinished]
    if unfinished and (found := re.search(rf"{_NEGATED}\b(?:done|completed?|finished|closed)\b", question)):
        where += unfinished if found["no"] else [unfinished[0].replace("!=", "=")]
        question = question.replace(found[0], " ", 1)
    return question, where


def _due(entries: list[Entry]) -> str | None:
    names = (name for entry in entries for name in entry.meta.get("properties") or ())
    return next((str(name) for name in names if re.search(r"(?i)\bdue\b|deadline", name)), None)
