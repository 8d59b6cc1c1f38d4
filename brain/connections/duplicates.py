"""Finds groups of near copies. Each text is compared with a few others that MinHash puts beside it."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain.connections.cache import all_entries, cached
from brain.connections.fingerprints import BANDS, SAMPLE, Fingerprint, fingerprints
from brain.connections.links import gone_among
from brain.results import Note
from brain.search import build_results
from brain.search.link_resolver import is_notion_page
from brain_components.text.conflicts import original_name
from brain_components.text.folding import normalized

#: The share of their shingles that two copies have in common.
SIMILARITY = 0.7

# A text that the other holds nearly whole is a copy too, if it is at least half of that.
_CONTAINED, _HALF = 0.95, 0.5
# A shingle that so many different texts have is part of a template.
_TEMPLATE_USES = 6
# One changed word makes three shingles.
_ONE_EDIT = 3
_SMALL_BUCKET = 8
_COPY_MARK = re.compile(r"^copy of |[ _-]*+(?:\(\d{1,2}\)|\(?copy(?: \d+)?\)?)$")
_DAY = re.compile(r"(?:[^\W\d]++ )?(\d{4}[-._]?\d\d[-._]?\d\d|\d\d[-._]\d\d[-._]\d{4})(?!\d)")


def duplicates(catalog: Catalog) -> list[list[Note]]:
    """The largest group first, and in each the most recently edited note first."""
    groups = _groups(catalog)
    gone = gone_among(catalog, [entry.id for group in groups for entry in group])
    present = ([build_results.note(entry) for entry in group if entry.id not in gone] for group in groups)
    ordered = (sorted(group, key=lambda note: note.modified or "", reverse=True) for group in present if group[1:])
    return sorted(ordered, key=lambda group: (-len(group), normalized(group[0].title), group[0].id))


@cached()
def _groups(catalog: Catalog) -> list[list[Entry]]:
    entries = all_entries(catalog)
    known = {id: one for id, one in fingerprints(catalog).items() if id in entries}
    # In this order, the neighbours in a large bucket are the likeliest copies.
    ids = sorted(known, key=lambda id: (_name(entries[id]), known[id].digest, id))
    notes, prints = [entries[id] for id in ids], [known[id] for id in ids]
    judge, leaders = _Judge(notes, prints), list(range(len(ids)))

    def leader(row: int) -> int:
        while leaders[row] != row:
            leaders[row] = leaders[leaders[row]]
            row = leaders[row]
        return row

    for one, other in _candidates(prints):
        first, second = leader(one), leader(other)
        if first != second and judge.may_join(first, second) and judge.are_copies(one, other):
            leaders[second] = first
            judge.join(first, second)
    groups: dict[int, list[Entry]] = {}
    for row, note in enumerate(notes):
        groups.setdefault(leader(row), []).append(note)
    return [group for group in groups.values() if group[1:]]


def _candidates(prints: Sequence[Fingerprint]) -> Iterator[tuple[int, int]]:
    """Equal texts in a chain, all pairs of a small bucket, and in a large one only neighbours."""
    if not prints:
        return
    digests = np.frombuffer(b"".join(one.digest for one in prints), "<u8")
    bands, size = np.array([one.bands for one in prints]), len(prints)
    pairs = []
    for keys in (digests, *(bands[:, band] for band in range(BANDS))):
        order = np.argsort(keys, kind="stable")
        _, buckets, sizes = np.unique(keys[order], return_inverse=True, return_counts=True)
        for step in range(1, _SMALL_BUCKET):
            near = (buckets[:-step] == buckets[step:]) & ((sizes[buckets[step:]] <= _SMALL_BUCKET) | (step == 1))
            pairs.append(order[:-step][near].astype(np.int64) * size + order[step:][near])
    yield from (divmod(int(pair), size) for pair in np.unique(np.concatenate(pairs)))


class _Judge:
    def __init__(self, notes: Sequence[Entry], prints: Sequence[Fingerprint]) -> None:
        self._prints = prints
        #: For each group's leader, what makes it one of a series, by kind.
        self._series = [*map(_series, notes)]
        samples = {one.digest: one.sample for one in prints}
        shingles, uses = np.unique(np.concatenate([np.zeros(0, np.uint32), *samples.values()]), return_counts=True)
        self._template = frozenset(shingles[uses >= _TEMPLATE_USES].tolist())
        self._common = frozenset(shingles[uses >= _TEMPLATE_USES // 2].tolist())

    def may_join(self, first: int, second: int) -> bool:
        """The notes of two days, or two rows of one database, are no copies even if their texts are equal."""
        own, other = self._series[first], self._series[second]
        return all(own.get(kind, value) == value for kind, value in other.items())

    def join(self, first: int, second: int) -> None:
        self._series[first] |= self._series[second]

    def are_copies(self, one: int, other: int) -> bool:
        if self._prints[one].digest == self._prints[other].digest:
            return True
        samples = self._prints[one].sample, self._prints[other].sample
        # Up to this hash, both samples hold every shingle of their text.
        limit = min((sample[-1] for sample in samples if len(sample) == SAMPLE), default=np.uint32(2**32 - 1))
        first, second = (set(sample[sample <= limit].tolist()) for sample in samples)
        shared, differing = first & second, first ^ second
        is_contained = len(shared) >= _CONTAINED * min(len(first), len(second))
        if len(shared) < (_HALF if is_contained else SIMILARITY) * (len(shared) + len(differing)):
            return False
        if len(shared - self._template) >= len(differing):
            return True
        # What they share is a template, or else a text of which there are many versions. A version changes words that
        # the others have, where a template is only filled in.
        is_edited = all(own & self._common for own in (first - second, second - first))
        if is_edited and 0.4 <= len(differing & self._common) / len(differing) <= 0.6:
            return True
        return len(differing) * 2**32 / (int(limit) + 1) <= 2 * _ONE_EDIT and len(differing) * 10 <= len(shared)


def _name(entry: Entry) -> str:
    return _COPY_MARK.sub("", normalized(original_name(entry.meta.get("title") or "Untitled")))


def _series(entry: Entry) -> dict[str, str]:
    meta, series = entry.meta, {}
    if day := _DAY.match(meta.get("name") or meta.get("title") or ""):
        series["day"] = re.sub(r"\D", "", day[1])
    if is_notion_page(meta) and meta.get("properties") and meta["parent_ids"]:
        series[meta["parent_ids"][-1]] = _name(entry)
    return series
