"""Looks at the text of the candidates, for what no vector can tell."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from haystack import Document, component

from brain_components.parameters import check_count, check_weight
from brain_components.retrievers.ordering import best_first
from brain_components.retrievers.parsed_query import ParsedQuery
from brain_components.retrievers.signals import with_signals
from brain_components.retrievers.vocabulary import Terms
from brain_components.text.keywords import document_terms, telling_terms
from brain_components.text.phrases import Phrase
from brain_components.text.plain import plain

_LABELS = ("title", "name", "aliases", "tags", "folders", "parents")
# A word that weighs less than this is too common for its nearness to say much.
_TELLING_WEIGHT = 5


@component
class SignalRanker:
    """Adds to each chunk's score, and drops the notes that lack a quoted phrase. A parameter is its signal's weight.

    - `coverage`: the share of the query, rare words counting more, that the chunk holds;
    - `proximity`: how near each other those words stand;
    - `title`: the share in the note's title, file name, aliases, tags and folders, and more if the query is the title;
    - `exact`: identifiers and phrases as they were typed, the more the larger their share of the query;
    - `date`: how well the note fits the days that the query names.

    In semantic mode only phrases and dates count.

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
    ) -> None:
        """Coverage and proximity are worked out for the best `depth` chunks."""
        self.coverage = coverage
        self.proximity = proximity
        self.title = title
        self.exact = exact
        self.date = date
        self.depth = depth
        for name in ("coverage", "proximity", "title", "exact", "date"):
            check_weight(name, getattr(self, name))
        check_count("depth", depth)

    @component.output_types(documents=list[Document])
    def run(
        self, documents: list[Document], terms: Terms, reading: ParsedQuery | None = None, mode: str | None = None
    ) -> dict[str, list[Document]]:
        reading = reading or ParsedQuery()
        chunks = documents if reading.filtered else _with_phrases(documents, reading.phrases)
        literals = {phrase: _share(phrase, terms) for phrase in (*reading.identifiers, *reading.phrases)}
        ranked = []
        for place, chunk in enumerate(chunks):
            signals = {}
            if mode != "semantic":
                title = _title(chunk, terms)
                signals["title"] = title, self.title * title
            if place < self.depth or reading.dated.get(_note(chunk)):
                counts = mode != "semantic"
                coverage, proximity = _closeness(chunk, terms)
                signals["coverage"] = coverage, self.coverage * coverage * counts
                signals["proximity"] = proximity, self.proximity * proximity * counts
            if literals and (mode != "semantic" or reading.phrases):
                text = f"{_labels(chunk)}\n.\n{chunk.content}"
                exact = min(1.0, sum(share * phrase.strength_in(text) for phrase, share in literals.items()))
                signals["exact"] = exact, self.exact * exact**2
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


def _labels(chunk: Document) -> str:
    values = (chunk.meta.get(key) or "" for key in _LABELS)
    return "\n.\n".join(str(one) for value in values for one in (value if isinstance(value, list) else [value]))


def _with_phrases(chunks: list[Document], phrases: Sequence[Phrase]) -> list[Document]:
    for phrase in phrases:
        having = {_note(chunk) for chunk in chunks if phrase.strength_in(f"{_labels(chunk)}\n.\n{chunk.content}")}
        chunks = [chunk for chunk in chunks if _note(chunk) in having]
    return chunks


def _share(phrase: Phrase, terms: Terms) -> float:
    own = set(telling_terms(phrase.text, terms.language)) & terms.weights.keys()
    return (
        sum(terms.weights[term] for term in own) / sum(terms.weights.values()) if own else 1 / (1 + len(terms.weights))
    )


def _held(present: frozenset[str], terms: Terms) -> float:
    return sum(weight for term, weight in terms.weights.items() if term in present) / (sum(terms.weights.values()) or 1)


def _title(chunk: Document, terms: Terms) -> float:
    names = (chunk.meta.get("title"), chunk.meta.get("name"), *(chunk.meta.get("aliases") or ()))
    is_name = any(
        _read(str(name), terms.language)[1] == tuple(terms.weights) for name in names if name and terms.weights
    )
    return _held(_read(_labels(chunk), terms.language)[0], terms) + is_name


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
    return frozenset(document_terms(text, language)), tuple(telling_terms(text, language))
