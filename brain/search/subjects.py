"""Binds the words that name a subject, as in "summarise my van notes from May", to documents."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from difflib import get_close_matches
from pathlib import Path

from brain.catalog.documents import Entry
from brain.search.build_results import day_of
from brain.search.conflicts import copies_beside_notes
from brain_components.tables.words import plain_words, stems
from brain_components.text.periods import find_mentions

#: The kinds of thing that have a name.
KINDS = ("page", "folder", "tag")
_TYPO_LIKENESS = 0.88


@dataclass(frozen=True)
class Subject:
    #: Such as 'the folder "van"'.
    label: str
    entries: list[Entry]
    kind: str = ""


@dataclass(frozen=True)
class SubjectWords:
    """The words that may stand around a name. summarize.yaml explains each list."""

    filler: frozenset[str] = frozenset()
    documents: frozenset[str] = frozenset()
    pointing: frozenset[str] = frozenset()
    kinds: dict[str, frozenset[str]] = field(default_factory=dict)
    latest: frozenset[str] = frozenset()
    first: frozenset[str] = frozenset()

    @property
    def small(self) -> frozenset[str]:
        return self.filler.union(self.documents, self.pointing, *self.kinds.values())


class SubjectFinder:
    """Knows the names of these documents, and of their folders and tags."""

    def __init__(self, entries: Sequence[Entry], roots: dict[int, Path], words: SubjectWords) -> None:
        self._entries = entries
        self._words = words
        self._named: dict[tuple[str, ...], dict[tuple[str, str], Subject]] = {}
        for entry in entries:
            for kind, id, label, names in _places(entry, roots.get(entry.source_id or 0)):
                for key in {plain_words(name) for name in names} - {()}:
                    subjects = self._named.setdefault(key, {})
                    subjects.setdefault((kind, id), Subject(label, [], kind)).entries.append(entry)

    def find(self, text: str, today: date, *, in_part: bool = True) -> list[Subject]:
        """What the text names: one thing, several that it may mean, or nothing. `in_part` allows part of a title."""
        found = self._find(text, today, in_part)
        copies = copies_beside_notes(one.entries[0] for one in found if one.kind == "page" and one.entries)
        return [one for one in found if not (one.kind == "page" and one.entries and one.entries[0].id in copies)]

    def _find(self, text: str, today: date, in_part: bool) -> list[Subject]:
        if whole := self._exact(text):
            return whole
        mention = next(iter(find_mentions(text, today)), None)
        if mention is None:
            return (self._in_part(text) or self._by_date(text) or self._misspelt(text)) if in_part else []
        rest = f"{text[: mention.start]} {text[mention.end :]}"
        everything = [Subject("your notes", [*self._entries])] if self.is_bare(rest) else []
        named = everything or self._exact(rest) or (self._in_part(rest, all_of_them=True) if in_part else [])
        if not everything and in_part and len(titled := self._in_part(text)) == 1:
            return titled
        # Without a year, it is the latest such period in which anything was written.
        for period in mention.periods[: 1 if mention.relative else None]:
            if dated := [
                one for one in (_within(subject, period.first, period.last) for subject in named) if one.entries
            ]:
                return dated
        first = mention.periods[0]
        return [_within(subject, first.first, first.last) for subject in named[:1]]

    def _by_date(self, text: str) -> list[Subject]:
        """ "The latest steering meeting" is the newest of the notes that the other words name."""
        words = plain_words(text)
        rest = " ".join(word for word in words if word not in self._words.latest | self._words.first)
        if len(rest.split()) == len(words):
            return []
        named = (
            [Subject("", [*self._entries])]
            if self.is_bare(rest)
            else self._in_part(rest, all_of_them=True) or self._exact(rest)
        )
        pick = min if self._words.latest.isdisjoint(words) else max
        entries = [entry for subject in named for entry in subject.entries]
        entry = pick(entries, key=lambda one: (day_of(one) or "", one.meta["modified"] or ""), default=None)
        return [Subject(f'"{entry.meta.get("title")}" ({day_of(entry)})', [entry], "page")] if entry else []

    def _misspelt(self, text: str) -> list[Subject]:
        name = " ".join(word for word in plain_words(text) if word not in self._words.small)
        names = {
            " ".join(key): key
            for key in self._named
            if key[0][:1] == name[:1] and _digits(" ".join(key)) == _digits(name)
        }
        close = get_close_matches(name, names, n=1, cutoff=_TYPO_LIKENESS)
        found = _outermost([*self._named[names[close[0]]].values()]) if close else []
        return [replace(one, label=f'{one.label} (the closest name to "{name}")') for one in found]

    def is_bare(self, text: str) -> bool:
        """Whether it names nothing, as "these notes" does not."""
        return set(plain_words(text)) <= self._words.small

    def points(self, text: str) -> bool:
        return self.is_bare(text) and not self._words.pointing.isdisjoint(plain_words(text))

    def _exact(self, text: str) -> list[Subject]:
        """The longest name that has only small words around it."""
        words, small = plain_words(text), self._words.small
        telling = [n for n, word in enumerate(words) if word not in small]
        starts, ends = range((telling or [len(words)])[0] + 1), range((telling or [-1])[-1] + 1, len(words) + 1)
        spans = sorted(((start, end) for start in starts for end in ends if start < end), key=lambda s: s[0] - s[1])
        for start, end in spans:
            name, around = words[start:end], {*words[:start], *words[end:]}
            kinds = [kind for kind in KINDS if around & self._words.kinds.get(kind, frozenset())]
            if not telling and not kinds and (len(name) == 1 or around):
                continue
            forms = (name, (*name[:-1], f"{name[-1]}s"), (*name[:-1], name[-1].removesuffix("s")))
            found = next(([*self._named[form].values()] for form in forms if form in self._named), [])
            found = [one for one in found if one.kind in kinds] or found
            if around & self._words.documents:
                found = [one for one in found if one.kind != "page"] or found
            if found:
                return _outermost(found)
        return []

    def _in_part(self, text: str, all_of_them: bool = False) -> list[Subject]:
        """The pages whose titles have every word. "My notes on tyres" means them all."""
        words = plain_words(text)
        wanted = {stem for word in words if word not in self._words.small for stem in stems(word)}
        found = {
            key: subject
            for name, subjects in self._named.items()
            if wanted and all(any(word.startswith(stem[:-1]) for word in name) for stem in wanted)
            if wanted <= set(stems(" ".join(name)))
            for key, subject in subjects.items()
            if key[0] == "page"
        }
        if len(found) > 1 and (all_of_them or not self._words.documents.isdisjoint(words)):
            named = " ".join(word for word in words if word not in self._words.small)
            return [Subject(f'the notes with "{named}" in their title', [one.entries[0] for one in found.values()])]
        return [*found.values()]


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)


def _places(entry: Entry, root: Path | None) -> list[tuple[str, str, str, list[str]]]:
    """The kind, id, label and names of the document, and of each thing that holds it."""
    meta = entry.meta
    title, file = str(meta.get("title") or "Untitled"), Path(meta.get("file_path") or "")
    names = [entry.id, title, meta.get("name") or "", file.name, *(meta.get("aliases") or ())]
    places = []
    if root and root in file.parents and not meta.get("parents"):
        folders = file.parent.relative_to(root.parent).parts
        tails = ["/".join(folders[start:]) for start in range(len(folders))]
        names += [f"{tail}/{name}" for tail in tails for name in (file.stem, file.name)]
        for end in range(1, len(folders) + 1):
            path = "/".join(folders[:end])
            own = ["/".join(folders[start:end]) for start in range(end)]
            places.append(("folder", f"{root.parent}/{path}", f'the folder "{own[min(1, end - 1)]}"', own))
    for id, parent in zip(meta.get("parent_ids") or (), meta.get("parents") or (), strict=False):
        places.append(("folder", id, f'the pages under "{parent}"', [parent]))
    if "part" in meta and not meta.get("parent_ids"):
        # A book, a notebook or a mailbox.
        for depth, parent in enumerate(parents := meta.get("parents") or (), 1):
            places.append(("folder", f"{entry.source_id} {parents[:depth]}", f'"{parent}"', [parent]))
    for tag in meta.get("tags") or ():
        for above in (tag[: found.start()] for found in re.finditer(r"/|$", tag)):
            places.append(("tag", above.casefold(), f'the notes tagged "{above}"', [above]))
    distinct = {(kind, id): (kind, id, label, own) for kind, id, label, own in places}
    return [("page", entry.id, f'"{title}"', names), *distinct.values()]


def _outermost(subjects: list[Subject]) -> list[Subject]:
    """Without those that another holds whole. A Notion page stands for itself, and not for the pages under it."""
    pages = {one.entries[0].id for one in subjects if one.kind == "page"}
    subjects = [
        one
        for one in subjects
        if one.kind != "folder"
        or pages.isdisjoint(one.entries[0].meta.get("parent_ids") or ())
        or one.entries[0].meta.get("properties")
    ]
    kept: list[tuple[Subject, set[str]]] = []
    for subject in sorted(subjects, key=lambda one: -len(one.entries)):
        ids = {entry.id for entry in subject.entries}
        if not any(ids <= larger for _, larger in kept if len(larger) > 1 or subject.kind != "page"):
            kept.append((subject, ids))
    if [*sorted(subject.kind for subject, _ in kept)] == ["folder", "tag"] and 2 * len(kept[0][1] & kept[1][1]) >= len(
        kept[1][1]
    ):
        # The folder "van" and the tag "van" are one subject, if they are mostly the same notes.
        entries = {entry.id: entry for subject, _ in kept for entry in subject.entries}
        return [Subject(" and ".join(subject.label for subject, _ in kept), [*entries.values()], "folder")]
    return [subject for subject, _ in kept]


def _within(subject: Subject, first: date, last: date) -> Subject:
    days = f"of {first}" if first == last else f"from {first} to {last}"
    entries = [entry for entry in subject.entries if str(first) <= (day_of(entry) or "") <= str(last)]
    return Subject(f"{subject.label} {days}", entries, subject.kind)
