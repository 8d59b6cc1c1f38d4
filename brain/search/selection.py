"""Picks, sorts and groups the catalog's documents. Filters are decided here alone; the store is only given ids."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import fields
from datetime import date
from pathlib import Path
from typing import Any

from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain.catalog.left_out import has_tag, tag_name
from brain.errors import UsageError
from brain.events import OnNotice
from brain.options import Filters, several
from brain.pipelines.hints import unknown_name
from brain.results import Group
from brain.search.build_results import day_of
from brain.search.conditions import Condition, members, normalized, parse_day, sort_key, with_dates_read
from brain.search.embeds import DEPTH, Embedded, follow_embeds
from brain_components.notion.ids import page_id
from brain_components.text.counts import plural
from brain_components.text.dates import Order, number_order
from brain_components.text.front_matter import without_keys
from brain_components.text.wanted_words import has_word

# Every document has these, unless a property of its own has the name.
_BUILT_IN = ("title", "tags", "date", "created", "modified")
_MOST_NAMES_LISTED = 60
_ABSENT = object()


class Selection:
    """The documents that pass the filters, in `entries`. What they embed of other notes is not among them."""

    def __init__(self, catalog: Catalog, filters: Filters, notice: OnNotice) -> None:
        conditions = [Condition.parse(text) for text in several(filters.where)]
        after, before = _day("after", filters.after), _day("before", filters.before)
        self._notice = notice
        self._catalog, self._filters = catalog, filters
        self._all = self.entries = list(catalog.documents)
        self._roots = {source.id: Path(source.location) for source in catalog.sources.all()}
        if places := several(filters.within):
            inside = {place: self._inside(place, filters.relative_to) for place in places}
            for place in (place for place, ids in inside.items() if not ids):
                notice(
                    f"Nothing that is indexed is in {place!r}. Give a folder, a file, or a page's or database's title."
                )
            self.entries = [entry for entry in self.entries if any(entry.id in ids for ids in inside.values())]
        for tag in several(filters.tags):
            self.entries = [entry for entry in self.entries if has_tag(entry.meta, tag_name(tag))]
        if after:
            self.entries = [entry for entry in self.entries if (day_of(entry) or "") >= after]
        if before:
            self.entries = [entry for entry in self.entries if (day_of(entry) or before) < before]
        for condition in conditions:
            self._narrow(condition)
        if unwanted := [word.strip() for word in several(filters.without)]:
            self._leave_out(catalog, unwanted)

    def embedded(self, depth: int = DEPTH) -> Embedded:
        """What the notes show of others, if a place was named. The filters are about the notes that show it."""
        if not self._filters.within:
            return Embedded()
        found = follow_embeds(self._catalog, self.entries, self._notice, depth, self._all)
        if unwanted := [word.strip() for word in several(self._filters.without)]:
            for entry in self._catalog.documents.whole([*found.lines]):
                if any(has_word(found.text(entry), word) for word in unwanted):
                    del found.lines[entry.id]
        return found

    def attachments(self) -> list[Entry]:
        """Those that pass only by their note's tags or properties. A search takes them in, and a count does not."""
        passing = {entry.id for entry in self.entries}
        if self._filters.without or not (self._filters.tags or self._filters.where):
            return []
        return [one for one in self._all if one.meta.get("attached_to") in passing and one.id not in passing]

    def sorted(self, name: str, *, descending: bool) -> list[Entry]:
        """In the order of a property. Documents in which it is empty come last either way."""
        values = _readings(self.values(name))[0]
        by_title = sorted(self.entries, key=lambda entry: (*title_order(entry), entry.id))
        if normalized(name) == "title" and any("book" in entry.meta for entry in by_title):
            return by_title[::-1] if descending else by_title
        keys = {entry.id: [sort_key(member) for member in members(values.get(entry.id))] for entry in by_title}
        filled = sorted((entry for entry in by_title if keys[entry.id]), key=lambda e: keys[e.id], reverse=descending)
        return filled + [entry for entry in by_title if not keys[entry.id]]

    def groups(self, name: str) -> list[Group]:
        """How many documents have each value, commonest first. A document counts once under each member of a list."""
        values = self.values(name)
        shown: dict[str | None, Any] = {}
        counts: Counter[str | None] = Counter()
        for entry in self.entries:
            own: dict[str | None, Any] = {normalized(member): member for member in members(values.get(entry.id))}
            for key, member in (own or {None: None}).items():
                shown.setdefault(key, member)
                counts[key] += 1
        order = sorted(counts, key=lambda key: (key is None, -counts[key], key))
        return [Group(shown[key], counts[key]) for key in order]

    def values(self, name: str) -> dict[str, Any]:
        """A property's value in each document that has it, by id."""
        key = normalized(name)
        found = {entry.id: value for entry in self._all if (value := _value(entry, key)) is not _ABSENT}
        if self._all and not found:
            names = Counter(own for entry in self._all for own in entry.meta.get("properties") or ())
            listed = {
                normalized(own): own for own in (*_BUILT_IN, *(own for own, _ in names.most_common(_MOST_NAMES_LISTED)))
            }
            more = f", and {len(names) - _MOST_NAMES_LISTED} more" if len(names) > _MOST_NAMES_LISTED else ""
            known = ", ".join(sorted(listed.values(), key=normalized))
            raise UsageError(
                f"No document has the property {name!r}. There are: {known}{more}. "
                "For a sheet's columns, use `brain sql`."
            )
        return found

    def _leave_out(self, catalog: Catalog, words: list[str]) -> None:
        if not all(words):
            raise UsageError("--without needs a word.")
        passing = {entry.id for entry in self.entries}
        texts = (
            (id, "\n.\n".join([*names, without_keys(text)]))
            for id, names, text in catalog.documents.texts()
            if id in passing
        )
        having = {id for id, text in texts if any(has_word(text, word) for word in words)}
        self.entries = [entry for entry in self.entries if entry.id not in having]

    def _narrow(self, condition: Condition) -> None:
        written = self.values(condition.name)
        readings = _readings(written)
        values = readings[0]
        condition.check_comparable(list(values.values()))
        # A date that is typed as the notes have it is found as it stands.
        if condition.operator in ("=", "!=", "~") and not parse_day(condition.value):
            values, readings = written, []
        if condition.asks_for_empty:
            # A note with no `due` line has an empty one, if its neighbours show that it could have had one.
            containers = {_container(entry) for entry in self._all if entry.id in values}
            values = {entry.id: values.get(entry.id) for entry in self._all if _container(entry) in containers}
        passing = {entry.id for entry in self.entries if entry.id in values and condition.matches(values[entry.id])}
        for other in readings[1:]:
            also = {entry.id for entry in self.entries if entry.id in other and condition.matches(other[entry.id])}
            if unsure := {id for id in passing ^ also if id in other}:
                self._notice(
                    f"Left out {plural(len(unsure), 'document')} whose {condition.name} passes or not, depending on "
                    "whether the day or the month comes first. Write such dates as 2026-03-02."
                )
                passing -= unsure
        self.entries = [entry for entry in self.entries if entry.id in passing]

    def _inside(self, place: str, base: str | None) -> set[str]:
        path = Path(os.path.realpath(Path(base or "", os.path.expanduser(place))))  # noqa: PTH111
        prefix = normalized(path.as_posix()).rstrip("/") + "/"
        files = {
            entry.id: normalized(Path(file).as_posix()) for entry in self._all if (file := entry.meta.get("file_path"))
        }
        on_disk = {id for id, file in files.items() if f"{file}/".startswith(prefix)}
        on_disk |= {entry.id for entry in self._all if self._roots.get(entry.source_id or 0) == path}
        embedders = {entry.id: {note["id"] for note in entry.meta.get("embedded_in") or ()} for entry in self._all}
        owners = {entry.id: owner for entry in self._all if (owner := entry.meta.get("attached_to"))}

        def with_embedded(ids: set[str]) -> set[str]:
            ids = ids | {id for id, notes in embedders.items() if not notes.isdisjoint(ids)}
            # An attached mail may have attachments of its own.
            while attached := {id for id, owner in owners.items() if owner in ids} - ids:
                ids |= attached
            return ids

        if Path(place).is_absolute():
            return with_embedded(on_disk)
        id, trail = page_id(place), _trail(re.split(r"[/\\]| > ", place))
        named = (entry for entry in self._all if any(trail in own for own in self._trails(entry)))
        linked = (entry for entry in self._all if id and id in (entry.id, *(entry.meta.get("parent_ids") or ())))
        found = [*named, *linked, *(entry for entry in self._all if entry.id == place)]
        left_out = (
            templates(self._all)
            - {id}
            - {entry.id for entry in found if trail == _trail([entry.meta.get("title") or ""])}
        )
        return with_embedded(on_disk | {entry.id for entry in found} - left_out)

    def _trails(self, entry: Entry) -> list[str]:
        """The names that lead to a document: its parents and title, and its folders and file."""
        names = [*(entry.meta.get("parents") or ()), entry.meta.get("title") or ""]
        trails = [_trail(part for name in names for part in re.split(r"[/\\]| > ", name))]
        root, file = self._roots.get(entry.source_id or 0), entry.meta.get("file_path")
        if root and file and Path(file).is_relative_to(root):
            inner = Path(file).relative_to(root.parent)
            trails += [_trail(inner.parts), _trail(inner.with_suffix("").parts)]
        return trails


def title_order(entry: Entry) -> tuple[str, int]:
    """A book's chapters stay together, in reading order."""
    chapter = (entry.meta.get("properties") or {}).get("chapter") if "book" in entry.meta else None
    if isinstance(chapter, int):
        return normalized(entry.meta["book"]), chapter
    return normalized(entry.meta.get("title")), 0


def templates(entries: Iterable[Entry]) -> set[str]:
    """The pages that an export keeps among a database's rows, and that are none of them."""
    pages = [entry for entry in entries if entry.meta.get("parent_ids") and not entry.meta.get("attached_to")]
    databases = {entry.meta["parent_ids"][-1] for entry in pages if entry.meta.get("properties")}
    return {one.id for one in pages if one.meta["parent_ids"][-1] in databases and not one.meta.get("properties")}


def split_filters(given: dict[str, Any] | None) -> tuple[Filters, dict[str, Any] | None]:
    """A graph's `filters` input is either the fields of `Filters` or a Haystack filter. The other comes out empty."""
    if given and "operator" in given:
        return Filters(), given
    if problem := unknown_name("filter", given or {}, [field.name for field in fields(Filters)]):
        raise UsageError(problem[0].upper() + problem[1:])
    return Filters(**(given or {})), None


def _readings(values: dict[str, Any]) -> list[dict[str, Any]]:
    """The values with their dates read day first and month first, or in the one way that some of them prove."""
    texts = [member for value in values.values() for member in members(value) if isinstance(member, str)]
    proven = number_order(texts) or (
        None if any(re.match(r"\d\d?[-/]\d\d?[-/]\d{4}", text) for text in texts) else "day"
    )
    orders: list[Order] = [proven] if proven else ["day", "month"]
    return [{id: with_dates_read(value, order) for id, value in values.items()} for order in orders]


def _trail(names: Iterable[str]) -> str:
    return "/" + "".join(f"{normalized(name)}/" for name in names if name.strip(". "))


def _day(name: str, given: date | str | None) -> str | None:
    if not given:
        return None
    moment = parse_day(f"{given}-01" if re.fullmatch(r"\d{4}", str(given)) else str(given))
    if not moment:
        raise UsageError(f"{given!r} is not a date that --{name} understands. Write it as 2026-01-31, or today.")
    return moment.date().isoformat()


def _value(entry: Entry, key: str) -> Any:
    if key in ("tag", "tags"):
        return entry.meta.get("tags")
    for name, value in (entry.meta.get("properties") or {}).items():
        if normalized(name) == key:
            return value
    if key == "date":
        return entry.meta.get("date") or _ABSENT
    return entry.meta.get(key) if key in _BUILT_IN else _ABSENT


def _container(entry: Entry) -> str:
    """The database, page or folder that a document sits in."""
    return str(
        entry.meta.get("parent_ids") or entry.meta.get("parents") or Path(entry.meta.get("file_path") or "").parent
    )
