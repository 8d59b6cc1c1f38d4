"""Looks at the text of the candidates, for what no vector can tell."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from heapq import nlargest
from itertools import pairwise

from haystack import Document, component

from brain_components.parameters import check_count, check_share, check_weight
from brain_components.retrievers.ordering import best_first
from brain_components.retrievers.parsed_query import ParsedQuery
from brain_components.retrievers.signals import with_signals
from brain_components.text.front_matter import split_keys
from brain_components.text.keywords import compound_terms, document_terms, telling_terms
from brain_components.text.phrases import Phrase
from brain_components.text.plain import plain
from brain_components.text.terms import Terms
from brain_components.text.word_forms import COMPOUNDING

_LABELS = ("title", "name", "aliases", "tags", "folders", "parents", "more_labels")
# A word that weighs less than this is too common for its nearness to say much.
_TELLING_WEIGHT = 5
_STRONGEST = 5
# What only one note has, as with an error code, is the subject of even a long query, and counts as this share of it.
_UNIQUE_SHARE = 0.45


@component
class SignalRanker:
    """Adds to each chunk's score, and drops the notes that lack a quoted phrase. A parameter is its signal's weight.

    - `coverage`: the share of the query, rare words counting more, that the chunk holds;
    - `proximity`: how near each other those words stand;
    - `title`: the share in the note's title, file name, aliases, tags and folders, and more if the query is the title;
    - `exact`: identifiers and phrases as they were typed, the more the larger their share of the query;
    - `date`: how well the note fits the days that the query names;
    - `property_names`: the share of its score that front matter loses if the query has only the names in it.

    A few words in common are mostly chance, so a part of the query earns far less than its share of `coverage` and
    `title`. In semantic mode only phrases and dates count.

    ```python
    SignalRanker().run(documents=chunks, terms=Vocabulary(store).run(query="rear tyres")["terms"])["documents"]
    ```
    """

    def __init__(
        self,
        coverage: float = 0.2,
        proximity: float = 0.3,
        title: float = 0.2,
        exact: float = 2.0,
        date: float = 1.0,
        depth: int = 40,
        property_names: float = 0.5,
    ) -> None:
        """Coverage and proximity are worked out for the best `depth` chunks, and the few best by keywords."""
        self.coverage = coverage
        self.proximity = proximity
        self.title = title
        self.exact = exact
        self.date = date
        self.depth = depth
        self.property_names = property_names
        check_share("property_names", property_names)
        for name in ("coverage", "proximity", "title", "exact", "date"):
            check_weight(name, getattr(self, name))
        check_count("depth", depth)

    @component.output_types(documents=list[Document])
    def run(
        self, documents: list[Document], terms: Terms, reading: ParsedQuery | None = None, mode: str | None = None
    ) -> dict[str, list[Document]]:
        reading = reading or ParsedQuery()
        chunks = documents if reading.filtered else _with_phrases(documents, reading.phrases)
        literals = (*reading.identifiers, *reading.phrases)
        exactness = _exactness(chunks, literals, terms)
        strongest = {chunk.id for chunk in nlargest(_STRONGEST, chunks, key=_keywords)}
        ranked = []
        for place, chunk in enumerate(chunks):
            signals = {}
            own = terms.of(chunk)
            if mode != "semantic":
                title = _title(chunk, own)
                signals["title"] = title, self.title * title * min(1, title)
                if _has_only_names(chunk, own):
                    signals["property_names"] = 1.0, -self.property_names * (chunk.score or 0)
            if place < self.depth or reading.dated.get(_note(chunk)) or chunk.id in strongest:
                counts = mode != "semantic"
                coverage, proximity = _closeness(chunk, own)
                signals["coverage"] = coverage, self.coverage * coverage**3 * counts
                signals["proximity"] = proximity, self.proximity * proximity * counts
            if literals and (mode != "semantic" or reading.phrases):
                signals["exact"] = exactness[place], self.exact * exactness[place] ** 2
            ranked.append(self._steered(with_signals(chunk, signals), reading))
        return {"documents": best_first(ranked, documents)}

    def _steered(self, chunk: Document, reading: ParsedQuery) -> Document:
        fit = reading.dated.get(_note(chunk), 0.0)
        if reading.only_dates:
            spells_it_out = chunk.meta["scores"].get("coverage", 0) > 0.95 and not reading.dated
            chunk = replace(chunk, meta={**chunk.meta, "of_the_days": 1.0 if spells_it_out else fit})
        if not fit:
            return chunk
        # A note of those days that has nothing to do with the subject stays below one that answers the question.
        return with_signals(
            chunk, {"date": (fit, self.date * fit * ((chunk.score or 0) + 0.6 + 4 * reading.only_dates))}
        )


def _note(chunk: Document) -> str:
    return str(chunk.meta.get("document_id", chunk.id))


def _keywords(chunk: Document) -> float:
    return float(chunk.meta.get("scores", {}).get("keywords", 0))


def _has_only_names(chunk: Document, terms: Terms) -> bool:
    """Many notes share a property such as `priority`, so its name alone says nothing about this one."""
    if not chunk.meta.get("front_matter"):
        return False
    names, values = split_keys(chunk.content or "")
    in_names, elsewhere = (_read(text, terms.language)[0] for text in (names, f"{_labels(chunk)}\n{values}"))
    return not in_names.isdisjoint(terms.weights) and elsewhere.isdisjoint(terms.weights)


def _labels(chunk: Document) -> str:
    values = (chunk.meta.get(key) or "" for key in _LABELS)
    return "\n.\n".join(str(one) for value in values for one in (value if isinstance(value, list) else [value]))


def _with_phrases(chunks: list[Document], phrases: Sequence[Phrase]) -> list[Document]:
    for phrase in phrases:
        having = {_note(chunk) for chunk in chunks if phrase.strength_in(f"{_labels(chunk)}\n.\n{chunk.content}")}
        chunks = [chunk for chunk in chunks if _note(chunk) in having]
    return chunks


def _exactness(chunks: list[Document], phrases: Sequence[Phrase], terms: Terms) -> list[float]:
    """For each chunk, the share of the query that it has just as it was typed."""
    texts = [f"{_labels(chunk)}\n.\n{chunk.content}" for chunk in chunks] if phrases else []
    totals = [0.0] * len(chunks)
    for phrase in dict.fromkeys(phrases):
        strengths = [*map(phrase.strength_in, texts)]
        notes = {_note(chunk) for chunk, strength in zip(chunks, strengths, strict=True) if strength}
        share = max(_share(phrase, terms), _UNIQUE_SHARE / math.sqrt(len(notes) or 1))
        totals = [min(1.0, total + share * strength) for total, strength in zip(totals, strengths, strict=True)]
    return totals


def _share(phrase: Phrase, terms: Terms) -> float:
    own = set(telling_terms(phrase.text, terms.language)) & terms.weights.keys()
    return (
        sum(terms.weights[term] for term in own) / sum(terms.weights.values()) if own else 1 / (1 + len(terms.weights))
    )


def _held(present: frozenset[str], terms: Terms) -> float:
    return sum(weight for term, weight in terms.weights.items() if term in present) / (sum(terms.weights.values()) or 1)


def _title(chunk: Document, terms: Terms) -> float:
    names = (chunk.meta.get("title"), chunk.meta.get("name"), *(chunk.meta.get("aliases") or ()))
    present = _read(_labels(chunk), terms.language)[0]
    may_be_name = terms.weights and (present.issuperset(terms.weights) or not "".join(terms.weights).isascii())
    is_name = may_be_name and any(_read(str(one), terms.language)[1] == tuple(terms.weights) for one in names if one)
    return _held(present, terms) + bool(is_name)


def _closeness(chunk: Document, terms: Terms) -> tuple[float, float]:
    present, sequence = _read(f"{chunk.meta.get('context') or ''}\n{plain(chunk.content or '')}", terms.language)
    weights = terms.weights
    nearness: dict[str, float] = defaultdict(float)
    for (here, one), (there, other) in pairwise(found for found in enumerate(sequence) if found[1] in weights):
        if one != other:
            nearness[one] += min(1, weights[other] / _TELLING_WEIGHT) / (there - here) ** 2
            nearness[other] += min(1, weights[one] / _TELLING_WEIGHT) / (there - here) ** 2
    proximity = sum(weights[term] * near / (near + 1) for term, near in nearness.items()) / (sum(weights.values()) or 1)
    return _held(present | _read(_labels(chunk), terms.language)[0], terms), proximity


@lru_cache(maxsize=2000)
def _read(text: str, language: str) -> tuple[frozenset[str], tuple[str, ...]]:
    """All of a text's terms, and its telling ones in order."""
    parts = compound_terms(text, language) if language in COMPOUNDING else ()
    return frozenset((*document_terms(text, language), *parts)), tuple(telling_terms(text, language))
