"""The kinds of evidence that two notes belong together. Each function scores other documents against one note."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np

from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain.connections.cache import all_entries, cached
from brain.connections.links import incoming, link_counts, outgoing
from brain.connections.outline import outline
from brain.connections.vectors import is_readable, note_vectors
from brain.connections.words import Floats, counted_text, word_matrix
from brain_components.text.folding import normalized
from brain_components.text.note_words import body_of, commonest_spellings, spelling_counts, term_sequence

#: How many documents a signal scores at most.
DEPTH = 400

_LONGEST_TITLE = 12
_NEIGHBOURS = 10
_FEW_LINKS, _MOST_LINKS = 10, 100


@dataclass(frozen=True)
class Evidence:
    #: By document id, each from 0 to about 1.
    values: dict[str, float] = field(default_factory=dict)
    #: For the documents that this evidence alone shows to be related.
    reasons: dict[str, str] = field(default_factory=dict)


def by_meaning(catalog: Catalog, note: Entry, min_cosine: float) -> Evidence:
    """The best of the note's passages against each other note as a whole, so that each of its subjects counts."""
    vectors = note_vectors(catalog)
    passages = vectors.of_passages(catalog, note.id)
    if not len(passages) or note.id not in vectors.ids or not is_readable(catalog, note):
        return Evidence()
    cosines = passages @ vectors.matrix.T
    cosines[:, vectors.ids.index(note.id)] = 0
    # A passage that is near to many notes, such as a standing introduction, tells less of each.
    count = min(_NEIGHBOURS, len(vectors.ids))
    crowding = np.partition(cosines, -count, axis=1)[:, -count:].clip(0).sum(axis=1, keepdims=True) / _NEIGHBOURS
    values, best = (cosines - crowding / 2).max(axis=0), cosines.max(axis=0)
    rows = _highest(values)
    reasons = {vectors.ids[row]: "Is about a similar subject" for row in rows if best[row] >= min_cosine}
    return Evidence({vectors.ids[row]: float(values[row]) for row in rows}, reasons)


def by_words(catalog: Catalog, note: Entry, min_cosine: float) -> Evidence:
    """BM25, with the whole note as the query, as a share of the best score."""
    matrix = word_matrix(catalog)
    scores, query = matrix.scores(note.id), matrix.dense(note.id)
    spellings = commonest_spellings(spelling_counts(counted_text(note)))
    words = {column: spellings[term] for term, column in matrix.columns_of([*spellings]).items()}
    evidence, best = Evidence(), scores.bm25.max(initial=0)
    for row in _highest(scores.bm25):
        id = matrix.ids[row]
        evidence.values[id] = float(scores.bm25[row] / best)
        # One word in common must be a large part of both.
        if scores.cosine[row] >= min_cosine * (1 if scores.shared[row] > 1 else 2.5):
            columns, weights = matrix.row(id)
            telling = columns[np.argsort(-weights * query[columns], kind="stable")[:3]]
            if shared := [words[column] for column in telling.tolist() if column in words]:
                evidence.reasons[id] = f"Shares the {_listed('word', shared)}"
    return evidence


def by_title(catalog: Catalog, note: Entry) -> Evidence:
    """The cosine between the note's words and each title."""
    matrix, titles = word_matrix(catalog), _titles(catalog)
    query, values = matrix.dense(note.id), defaultdict[str, float](float)
    for column in matrix.row(note.id)[0].tolist():
        for id, weight in titles.by_column.get(column, ()):
            values[id] += weight * float(query[column])
    return Evidence(dict(Counter(values).most_common(DEPTH)))


def by_mention(catalog: Catalog, note: Entry) -> Evidence:
    """The titles and aliases that stand in the note's text. A rare one counts most, and a repeated one more."""
    body = body_of(note.text, note.meta)
    titles, terms, folded = _titles(catalog), term_sequence(body), normalized(body)
    phrases = (
        terms[start : start + length]
        for start, term in enumerate(terms)
        for length in titles.lengths.get(term, ())
        if start + length <= len(terms)
    )
    evidence = Evidence()
    for phrase, count in Counter(phrase for phrase in phrases if phrase in titles.by_phrase).items():
        named = titles.by_phrase[phrase]
        strength = titles.rarity[phrase] / math.sqrt(len(named))
        for id, name in list(named.items())[:DEPTH]:
            evidence.values[id] = max(evidence.values.get(id, 0), strength * count / (count + 1))
            if strength >= 0.75 and note.id not in named:
                what = f"mentions “{name}”" if normalized(name) in folded else "has the words of its name"
                evidence.reasons[id] = f"This note {what}"
    return evidence


def by_links(catalog: Catalog, note: Entry) -> Evidence:
    """A backlink tells less the more links its note has. One from a table of contents tells nothing."""
    targets = {entry.id for _, resolved in outgoing(catalog, note) for entry in resolved.entries}
    counts = link_counts(catalog)
    sources = {entry.id for entry in incoming(catalog, note) if entry.id in targets or counts[entry.id] <= _MOST_LINKS}
    values = {id: math.sqrt(_FEW_LINKS / max(_FEW_LINKS, counts[id])) for id in sources} | dict.fromkeys(targets, 1.0)
    reasons = dict.fromkeys(targets, "This note links to it") | dict.fromkeys(sources, "Links to this note")
    reasons |= dict.fromkeys(targets & sources, "Links to this note, which links back")
    return Evidence(values, reasons)


def by_tags(catalog: Catalog, note: Entry) -> Evidence:
    """By the rarest tag in common. A tag that most notes have shows nothing."""
    tagged, total = _tagged(catalog), len(all_entries(catalog))
    evidence = Evidence()
    for tag in sorted(note.meta.get("tags") or (), key=lambda tag: -len(tagged.get(normalized(tag), ()))):
        if 1 < len(ids := tagged.get(normalized(tag), [])) <= DEPTH:
            evidence.values.update(dict.fromkeys(ids, math.log((total + 1) / len(ids)) / math.log(total + 1)))
            if len(ids) <= max(3, total / 10):
                evidence.reasons.update(dict.fromkeys(ids, f"Shares the tag {tag}"))
    return evidence


def by_family(catalog: Catalog, note: Entry) -> Evidence:
    """The notes directly below it. The one above it is related too, but gains nothing."""
    places = outline(catalog)
    below = places.children(note.id)
    reasons = dict.fromkeys(places.parents(note.id), "This note is filed under it")
    return Evidence(dict.fromkeys(below, 1.0), reasons | dict.fromkeys(below, "Is filed under this note"))


class _Titles:
    def __init__(self, catalog: Catalog) -> None:
        matrix = word_matrix(catalog)
        #: The documents with each title or alias, and how they write it.
        self.by_phrase: dict[tuple[str, ...], dict[str, str]] = {}
        own: dict[str, tuple[str, ...]] = {}
        for id, entry in all_entries(catalog).items():
            for name in (entry.meta.get("title") or "Untitled", *(entry.meta.get("aliases") or ())):
                phrase = term_sequence(name) if name != "Untitled" else ()
                own.setdefault(id, phrase)
                if 0 < len(phrase) <= _LONGEST_TITLE:
                    self.by_phrase.setdefault(phrase, {}).setdefault(id, name)
        columns = matrix.columns_of([*{term for phrase in (*own.values(), *self.by_phrase) for term in phrase}])
        idf = {term: float(matrix.idf[column]) for term, column in columns.items()}
        rarest = math.log(len(own) + 2)
        self.rarity = {one: min(1.0, sum(idf.get(term, 0) for term in one) / rarest) for one in self.by_phrase}
        #: The lengths of the phrases that begin with each term.
        self.lengths: dict[str, set[int]] = {}
        for phrase in self.by_phrase:
            self.lengths.setdefault(phrase[0], set()).add(len(phrase))
        #: The titles that have each term, with its weight there.
        self.by_column: dict[int, list[tuple[str, float]]] = {}
        for id, phrase in own.items():
            weights = {columns[term]: idf[term] for term in phrase if term in idf}
            length = math.hypot(*weights.values())
            for column, weight in weights.items():
                self.by_column.setdefault(column, []).append((id, weight / length))


_titles = cached()(_Titles)


@cached()
def _tagged(catalog: Catalog) -> dict[str, list[str]]:
    tagged: dict[str, list[str]] = {}
    for id, entry in all_entries(catalog).items():
        for tag in {*map(normalized, entry.meta.get("tags") or ())}:
            tagged.setdefault(tag, []).append(id)
    return tagged


def _highest(values: Floats) -> list[int]:
    rows = np.argsort(-values, kind="stable")[:DEPTH]
    return [int(row) for row in rows if values[row] > 0]


def _listed(noun: str, words: list[str]) -> str:
    return f"{noun}s {', '.join(words[:-1])} and {words[-1]}" if words[1:] else f"{noun} {words[0]}"
