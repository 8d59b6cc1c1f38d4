"""The map of the notes: groups by subject, each with a label and a place."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np

from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain.connections.cache import all_entries, cached
from brain.connections.clusters import MOST_GROUPS, cluster, subject_vectors
from brain.connections.layout import lay_out
from brain.connections.vectors import note_vectors
from brain.connections.words import Floats, Integers, WordMatrix, counted_text, word_matrix
from brain.results import MapGroup, MapPoint, NoteMap
from brain_components.text.note_words import commonest_spellings, spelling_counts, term_sequence

_LABEL_WORDS, _LABEL_CHARACTERS, _LONGEST_WORD = 3, 26, 16
# A label's words are looked for in the beginnings of the notes nearest to the middle of the group.
_TYPICAL_NOTES, _BEGINNING = 12, 5000
_REST = "Other notes"


def note_map(catalog: Catalog, shown: Collection[str] | None) -> NoteMap:
    """With only the `shown` documents, each where it is on the whole map."""
    whole = _whole_map(catalog)
    points = [point for point in whole.points if shown is None or point.id in shown]
    counts = Counter(point.group for point in points)
    return NoteMap([replace(group, count=counts[group.id]) for group in whole.groups if counts[group.id]], points)


@cached(uses_vectors=True)
def _whole_map(catalog: Catalog) -> NoteMap:
    words, entries = word_matrix(catalog), all_entries(catalog)
    if not words.ids:
        return NoteMap([], [])
    subjects = subject_vectors(words, note_vectors(catalog))
    groups = cluster(subjects)
    centres, positions = (own.round(5).tolist() for own in lay_out(subjects, groups))
    tag_uses = Counter(tag for entry in entries.values() for tag in entry.meta.get("tags") or ())
    labelled: list[MapGroup] = []
    for group, (x, y) in enumerate(centres):
        rows = np.flatnonzero(groups == group)
        is_rest = len(rows) > 1 and not subjects[rows].any()
        ranked = [] if is_rest else _telling_words(catalog, words, rows, subjects[rows])
        members = [*filter(None, (entries.get(words.ids[row]) for row in rows))]
        tags = _own_database(members) or _own_tags(members, tag_uses)
        label = _label([*tags, *ranked[:MOST_GROUPS]], {one.label for one in labelled})
        labelled.append(MapGroup(group, label, len(rows), x, y))
    points = [
        MapPoint(id, entries[id].meta.get("title") or "Untitled", x, y, group)
        for id, (x, y), group in zip(words.ids, positions, groups.tolist(), strict=True)
        if id in entries
    ]
    return NoteMap(labelled, points)


def _telling_words(catalog: Catalog, words: WordMatrix, rows: Integers, subjects: Floats) -> list[str]:
    """Those that weigh much in many of these notes and are rarer in the others. Words of titles come sooner."""
    typical = rows[np.argsort(-(subjects @ subjects.mean(axis=0)), kind="stable")[:_TYPICAL_NOTES]]
    counts, named, titled = Counter[tuple[str, str]](), Counter[tuple[str, str]](), Counter[str]()
    for entry in catalog.documents.whole([words.ids[row] for row in typical]):
        counts.update(spelling_counts(counted_text(replace(entry, text=entry.text[:_BEGINNING]))))
        names = " ".join(entry.meta.get(key) or "" for key in ("title", "name"))
        titled.update(set(term_sequence(names)))
        named.update(spelling_counts(names))
    spellings = _plain_words(counts)
    columns, weights = map(np.concatenate, zip(*(words.row(words.ids[row]) for row in rows), strict=True))
    size = len(words.hashes)
    inside = np.bincount(columns, minlength=size)
    scores = np.bincount(columns, weights, size) * inside / words.frequencies**0.7
    ranked = {
        spellings[term]: scores[column] * (0.2 + titled[term] / len(typical))
        for term, column in words.columns_of([*spellings]).items()
    }
    # Notes that have next to no text may still have telling file names.
    spelt = _plain_words(named)
    by_name = [spelt[term] for term in sorted(spelt, key=lambda term: (-titled[term], term))]
    return sorted(ranked, key=lambda word: (-ranked[word], word)) or by_name


def _plain_words(counts: Counter[tuple[str, str]]) -> dict[str, str]:
    spellings = commonest_spellings(counts).items()
    return {term: word for term, word in spellings if len(word) <= _LONGEST_WORD and not any(map(str.isdigit, word))}


def _own_database(notes: list[Entry]) -> list[str]:
    """The Notion database of which most of these notes are rows."""
    rows = Counter(
        one.meta["parents"][-1] for one in notes if all(map(one.meta.get, ("parents", "properties", "parent_ids")))
    )
    return [title[:_LABEL_CHARACTERS] for title, count in rows.most_common(1) if 2 * count > len(notes)]


def _own_tags(notes: Iterable[Entry], uses: Counter[str]) -> list[str]:
    """The tag that at least half of these notes have, if at least half of its notes are among them."""
    tags = [entry.meta.get("tags") or () for entry in notes]
    counts = Counter(tag for own in tags for tag in own)
    fitting = (tag for tag, count in counts.most_common() if 2 * count >= max(len(tags), uses[tag], 4))
    return [tag for tag in fitting if len(tag) <= _LONGEST_WORD][:1]


def _label(words: list[str], taken: set[str]) -> str:
    distinct = [*{term_sequence(word) or word: word for word in reversed(words)}.values()]
    words = sorted(distinct, key=words.index)
    count = _LABEL_WORDS if len(", ".join(words[:_LABEL_WORDS])) <= _LABEL_CHARACTERS else _LABEL_WORDS - 1
    labels = [", ".join([*words[: count - 1], word]) for word in words[count - 1 :]] or [", ".join(words) or _REST]
    return next((label for label in labels if label not in taken), f"{labels[0]} ({len(taken) + 1})")
