"""Answers "how many tasks are still open?" from the catalog, which has every row where a search has a few."""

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
from brain.search.conditions import folded, members
from brain.search.selection import Selection
from brain_components.grounding.markers import disarm
from brain_components.text.keywords import content_words, document_terms
from brain_components.text.periods import find_mentions

PARTIAL = "This comes from the few passages that matched best, not from all the rows. `brain list --count` counts them."

_COUNTING = re.compile(r"(?i)\b(?:how many|number of)\b|^\W*count\b")
_LISTING = re.compile(r"(?i)^\W*(?:list|(?:which|what)(?: \w+){1,3} are|show(?: me)? all)\b")
_TOTALLING = re.compile(r"(?i)\b(?:how many|number of|count|total|average|sum of|list all|all the|all my|every)\b")
_IDLE = (
    "how many number of count list which what show me all the a an my our i we do does did have has had are is "
    "was were there still currently now right so far in on at to for with marked as tagged tag under by assigned "
    "set total database folder please that and s been be got write wrote written"
)
_GENERIC = "notes documents pages rows entries items files"
_FINISHED = ("done", "complete", "completed", "closed", "finished", "resolved", "cancelled", "canceled", "archived")
_OPEN = re.compile(r"\b(?:open|left|remain\w*|outstanding|unfinished|incomplete|pending|to do)\b")
_NEGATED = r"(?P<no>(?:\bnot|n't|n’t) (?:yet |been |marked |as )*)?"
_MOST_LISTED = 25


@dataclass(frozen=True)
class Count:
    text: str
    filters: Filters
    entries: list[Entry]


def may_be_partial(catalog: Catalog, question: str, ids: Sequence[str]) -> bool:
    """Whether a question wants a total, and these documents behind its answer are some of the rows that it is about."""
    if not _TOTALLING.search(question):
        return False
    for entry in catalog.documents.get(ids).values():
        properties = {folded(name) for name in entry.meta.get("properties") or ()}
        shelf = (entry.meta.get("parents") or [Path(entry.meta.get("file_path") or "").parent.name])[-1]
        named = content_words(" ".join([shelf, *(entry.meta.get("tags") or ()), _GENERIC]))
        counted = re.search(r"(?i)(?:how many|number of|count|all)((?: \w+){1,3})", question)
        if (
            (counted and named & content_words(counted[1]))
            or "status" in properties
            or (properties and entry.meta.get("parents"))
        ):
            return True
    return False


def count(catalog: Catalog, question: str, given: Filters) -> Count | None:
    """None unless every word of the question is accounted for: a count of the wrong thing would look right."""
    counting = _COUNTING.search(question)
    if len(question) > 300 or not (counting or _LISTING.search(question)):
        return None
    entries = Selection(catalog, given, lambda _: None).entries
    # Words that name the collection are taken out of the question as they are understood.
    rest, filters, entries = _collection(folded(question), entries, given)
    if filters is None:
        return None
    rest, where = _conditions(rest, entries)
    filters = replace(filters, where=[*several(given.where), *where])
    for mention in find_mentions(rest, date.today())[:1]:
        first, end = mention.periods[0].first, mention.periods[0].last + timedelta(1)
        if due := "due" in rest.split() and _due(entries):
            filters = replace(filters, where=[*filters.where, f"{due}>={first}", f"{due}<{end}"])
        elif _stems(rest) & _stems(_GENERIC):
            filters = replace(filters, after=first, before=end)
        else:
            return None
        rest = re.sub(r"\b(?:due|from)\b", "", rest[: mention.start] + rest[mention.end :])
    if _stems(rest) - _stems(f"{_IDLE} {_GENERIC}") or not (counting or where or question.lower().startswith("list")):
        return None
    try:
        selection = Selection(catalog, filters, lambda _: None)
    except UsageError:
        return None
    # A place also holds the database's own page, and the pages under its rows.
    ids = {entry.id for entry in entries}
    rows = [entry for entry in selection.sorted("title", descending=False) if entry.id in ids]
    return Count(listing(rows, filters), filters, rows)


def listing(entries: Sequence[Entry], filters: Filters, most: int = _MOST_LISTED) -> str:
    """How many there are, by what conditions, and the first of their titles."""
    terms = [f"in {place}" for place in several(filters.within)] + [f"tag {tag}" for tag in several(filters.tags)]
    terms += [*several(filters.where), *(f"{word} {day}" for word, day in _days(filters) if day)]
    head = f"{len(entries):,} document{'s' * (len(entries) != 1)}" + f" ({', '.join(terms)})" * bool(terms)
    lines = [f"- {disarm(' '.join(str(entry.meta.get('title') or 'Untitled').split()))}" for entry in entries[:most]]
    more = [f"… and {len(entries) - most:,} more"] * (len(entries) > most)
    return "\n".join([f"{head}, counted from the catalog{':' if lines else '.'}", *lines, *more])


def _days(filters: Filters) -> list[tuple[str, date | str | None]]:
    return [("from", filters.after), ("before", filters.before)]


def _stems(text: str) -> set[str]:
    return {stem for word in re.findall(r"\w+", text) for stem in document_terms(word)[:1]}


def _collection(question: str, entries: list[Entry], given: Filters) -> tuple[str, Filters | None, list[Entry]]:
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
    named = [key for key in places if content_words(key[1]) - _stems(_GENERIC) and _stems(key[1]) <= asked]
    if not named:
        return question, given if asked & _stems(_GENERIC) else None, entries
    is_tag, name = max(named, key=lambda key: (key[0] == says_tag, len(key[1])))
    rows = places[is_tag, name]
    # A single note tagged "tasks" holds tasks; it is not one. Nor are the notes in a folder called "van" vans.
    is_row = len(rows) > 1 and (
        folded(name) in re.findall(r"\w+", question)
        or bool(rows[0].meta.get("properties", {}).keys() - {"title", "tags", "aliases", "date"})
    )
    if not is_row and not asked & _stems(_GENERIC):
        return question, None, entries
    rest = re.sub(r"\w+", lambda word: "" if _stems(word[0]) <= _stems(name) else word[0], question)
    if is_tag:
        return rest, replace(given, tags=[*several(given.tags), name]), rows
    return rest, given if given.within else replace(given, within=[name], relative_to=os.devnull), rows


def _conditions(question: str, entries: list[Entry]) -> tuple[str, list[str]]:
    values: dict[str, dict[str, None]] = {}
    for entry in entries:
        for name, value in (entry.meta.get("properties") or {}).items():
            if folded(name) not in ("title", "name", "tags", "aliases"):
                values.setdefault(name, {}).update(dict.fromkeys(map(str, members(value))))
    where = []
    boxes = [name for name, held in values.items() if held and {*map(folded, held)} <= {"true", "false", "yes", "no"}]
    options = [(value, name, value) for name, held in values.items() if name not in boxes for value in held]
    options += [(name, name, "true") for name in boxes]
    finished = [(name, value) for words, name, value in options if folded(words) in _FINISHED]
    unfinished = [f"{name}!={value}" for name, value in finished if name == finished[0][0]]
    # "Open" means all that is not finished, even where one status has that very name.
    options = [one for one in options if not (unfinished and folded(one[0]) == "open" and "still" in question)]
    for words, name, value in sorted(options, key=lambda option: -len(option[0])):
        if len(words) < 2 or folded(words) not in question or _stems(words) <= _stems(_IDLE) - {"to", "do"}:
            continue
        if found := re.search(rf"{_NEGATED}(?<!\w){re.escape(folded(words))}(?!\w)", question):
            where.append(f"{name}{'!=' if found['no'] else '='}{value}")
            question = question.replace(found[0], " ", 1)
    for name in {condition.partition("=")[0].rstrip("!") for condition in where}:
        question = re.sub(rf"\b{re.escape(folded(name))}\b", " ", question)
    if len({condition.partition("=")[0] for condition in where}) < len(where):
        return f"{question} either", where
    if unfinished and "overdue" in question and (due := _due(entries)):
        return question.replace("overdue", " "), [*where, *unfinished, f"{due}<today"]
    if unfinished and _OPEN.search(question):
        return _OPEN.sub(" ", question), [*where, *unfinished]
    if unfinished and (found := re.search(rf"{_NEGATED}\b(?:done|completed?|finished|closed)\b", question)):
        where += unfinished if found["no"] else [unfinished[0].replace("!=", "=")]
        question = question.replace(found[0], " ", 1)
    return question, where


def _due(entries: list[Entry]) -> str | None:
    names = (name for entry in entries for name in entry.meta.get("properties") or ())
    return next((str(name) for name in names if re.search(r"(?i)\bdue\b|deadline", name)), None)
