"""Chooses older notes that are worth seeing again. The choice depends on the day and the notes alone."""

import hashlib
from collections.abc import Iterator
from dataclasses import asdict
from datetime import date, timedelta
from itertools import chain, islice, zip_longest

import numpy as np

from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain.connections.cache import all_entries
from brain.connections.links import gone_among
from brain.connections.passages import telling_passage
from brain.connections.words import word_matrix
from brain.errors import UsageError
from brain.results import Related
from brain.search import build_results
from brain.search.build_results import day_of
from brain_components.text.counts import plural
from brain_components.text.dates import MONTHS

_OLD = timedelta(days=30)
_RECENT_NOTES = 5
_NEAREST = 3
_MIN_COSINE = 0.12

#: A document's id and its reason.
_Choice = tuple[str, str]


def revisit(catalog: Catalog, k: int, today: date) -> list[Related]:
    if k < 1:
        raise UsageError("k must be 1 or more.")
    entries, limit = all_entries(catalog), (today - _OLD).isoformat()
    days = {id: day for id, entry in entries.items() if not entry.meta.get("attached_to") and (day := day_of(entry))}
    old = {id: days[id] for id in sorted(days, key=lambda id: _lot(id, today)) if days[id] < limit}
    recent = [entries[id] for id in days if id not in old and limit <= _edited(entries[id]) <= today.isoformat()]
    pointed = zip_longest(_anniversaries(old, today), _near(catalog, recent, old, today))
    others = ((id, f"From {MONTHS[int(day[5:7]) - 1]} {day[:4]}") for id, day in old.items())
    found = _results(catalog, chain(filter(None, chain.from_iterable(pointed)), others))
    return list(islice(found, k))


def _anniversaries(old: dict[str, str], today: date) -> Iterator[_Choice]:
    for id, day in old.items():
        if day[5:] == today.isoformat()[5:]:
            yield id, f"From this day {plural(today.year - int(day[:4]), 'year')} ago"


def _near(catalog: Catalog, recent: list[Entry], old: dict[str, str], today: date) -> Iterator[_Choice]:
    """Today's edits count only if there are no others, so that the list does not change with each of them."""
    earlier = [entry for entry in recent if _edited(entry) < today.isoformat()]
    latest = sorted(earlier or recent, key=lambda entry: (_edited(entry), entry.id), reverse=True)
    for entry in latest[:_RECENT_NOTES] if old else ():
        matrix = word_matrix(catalog)
        scores = matrix.scores(entry.id)
        rows = np.flatnonzero((scores.cosine >= _MIN_COSINE) & (scores.shared > 1))
        ids = (matrix.ids[row] for row in rows[np.argsort(-scores.cosine[rows], kind="stable")])
        if nearest := list(islice(filter(old.__contains__, ids), _NEAREST)):
            title = entry.meta.get("title") or "Untitled"
            yield min(nearest, key=lambda id: _lot(id, today)), f"Close to “{title}”, which you edited lately"


def _results(catalog: Catalog, choices: Iterator[_Choice]) -> Iterator[Related]:
    seen: set[str] = set()
    for id, reason in choices:
        for entry in catalog.documents.whole([id]) if id not in seen and not gone_among(catalog, [id]) else ():
            seen.add(id)
            passage, meta = telling_passage(entry, {}), entry.meta
            yield Related(
                **asdict(build_results.note(entry)),
                heading=passage.heading,
                lines=[*passage.lines] if meta.get("file_path") and not meta.get("rewritten") else None,
                page=passage.page,
                page_unit=meta.get("page_unit"),
                score=0.0,
                text=passage.text,
                signals={},
                reason=reason,
            )


def _edited(entry: Entry) -> str:
    return str(entry.meta.get("modified") or "")[:10]


def _lot(id: str, today: date) -> bytes:
    return hashlib.blake2b(f"{today}{id}".encode(errors="replace"), digest_size=8).digest()
