"""The nodes of related.yaml that turn signals into results."""

import math
import re
from dataclasses import replace

import numpy as np
from haystack import Document, component
from haystack.core.component.types import Variadic

from brain.components.access import open_catalog
from brain.components.related_signals import Signal, checked_weight
from brain.connections.cache import all_entries
from brain.connections.links import gone_among
from brain.connections.outline import outline
from brain.connections.passages import telling_passage, term_weights
from brain.connections.words import word_matrix
from brain_components.parameters import check_count

_DATED = re.compile(r"\d{4}|\d\d?[-._/]\d\d?")
# Beyond this many words, a longer document is no better an overview.
_LONG = 3000


@component
class SignalJoiner:
    """Adds up the weighted signals, and gives a document without content for each note that has a reason.

    ```python
    SignalJoiner().run(signals=[Signal("mine", 1.0, {id: 0.5}, {id: "Is by the same author"})])["documents"]
    ```
    """

    def __init__(self, candidates: int = 150) -> None:
        check_count("candidates", candidates)
        self.candidates = candidates

    @component.output_types(documents=list[Document])
    def run(self, signals: Variadic[Signal], top_k: int | None = None) -> dict[str, list[Document]]:
        ordered = sorted(signals, key=lambda signal: (signal.priority, signal.name))
        reasons = {id: reason for signal in ordered for id, reason in signal.reasons.items()}
        totals = {id: sum(signal.weight * signal.values.get(id, 0) for signal in ordered) for id in reasons}
        documents = []
        for id in sorted(totals, key=lambda id: (-totals[id], id))[: max(self.candidates, top_k or 0)]:
            own = [signal for signal in ordered if id in signal.values]
            meta = {"document_id": id, "reason": reasons[id], "scores": {one.name: one.values[id] for one in own}}
            meta["parts"] = {one.name: one.weight * one.values[id] for one in own}
            documents.append(Document(id=id, score=totals[id], meta=meta))
        return {"documents": documents}


@component
class StandingRanker:
    """Adds to each score what the note's place and kind say. It brings in no note that the signals have not found."""

    def __init__(
        self, catalog: str | None = None, nearby: float = 0, length: float = 0, overview: float = 0, undated: float = 0
    ) -> None:
        self.catalog = catalog
        self.nearby = checked_weight("nearby", nearby)
        self.length = checked_weight("length", length)
        self.overview = checked_weight("overview", overview)
        self.undated = checked_weight("undated", undated)

    @component.output_types(documents=list[Document])
    def run(self, documents: list[Document], note: str) -> dict[str, list[Document]]:
        with open_catalog(self.catalog) as catalog:
            entries, places, words = all_entries(catalog), outline(catalog), word_matrix(catalog)
        ranked = []
        for document in (one for one in documents if one.id in entries and one.id in words.row_of):
            id, meta = document.id, entries[document.id].meta
            values = {
                "nearby": places.nearness(note, id),
                "length": math.log1p(min(_LONG, words.lengths[words.row_of[id]])) / math.log1p(_LONG),
                "overview": float(bool(places.children(id))),
                "undated": float(not _DATED.search(meta.get("name") or meta.get("title") or "")),
            }
            for name, value in values.items():
                document = _with_part(document, name, value, getattr(self, name))  # noqa: PLW2901
            ranked.append(document)
        return {"documents": sorted(ranked, key=lambda one: -(one.score or 0))}


@component
class VarietyRanker:
    """Keeps the best `top_k` notes whose files are there. Each loses by how like it is to one that comes before it."""

    def __init__(self, catalog: str | None = None, weight: float = 0, top_k: int = 10) -> None:
        check_count("top_k", top_k)
        self.catalog = catalog
        self.weight = checked_weight("weight", weight)
        self.top_k = top_k

    @component.output_types(documents=list[Document])
    def run(self, documents: list[Document], top_k: int | None = None) -> dict[str, list[Document]]:
        with open_catalog(self.catalog) as catalog:
            words, gone = word_matrix(catalog), gone_among(catalog, [one.id for one in documents])
        documents = [one for one in documents if one.id not in gone]
        if not (self.weight and documents):
            return {"documents": documents[: top_k or self.top_k]}
        rows = [words.row(one.id) for one in documents]
        columns, weights = (np.concatenate(own) for own in zip(*rows, strict=True))
        owners = np.repeat(np.arange(len(rows)), [len(own) for own, _ in rows])
        scores, likeness = np.array([one.score or 0.0 for one in documents]), np.zeros(len(rows))
        chosen = []
        for _ in documents[: top_k or self.top_k]:
            best = int(np.argmax(scores - self.weight * likeness))
            chosen.append(_with_part(documents[best], "repetition", float(likeness[best]), -self.weight))
            scores[best] = -np.inf
            cosines = np.bincount(owners, weights * words.dense(documents[best].id)[columns], len(rows))
            likeness = np.maximum(likeness, cosines)
        return {"documents": chosen}


@component
class TellingPassages:
    """Gives each note, as its content, the passage that has most of the other note's words."""

    def __init__(self, catalog: str | None = None) -> None:
        self.catalog = catalog

    @component.output_types(documents=list[Document])
    def run(self, documents: list[Document], note: str) -> dict[str, list[Document]]:
        with open_catalog(self.catalog) as catalog:
            own = catalog.documents.get([note], with_text=True).get(note)
            weights = term_weights(catalog, own) if own else {}
            entries = catalog.documents.whole([one.id for one in documents])
            passages = {entry.id: telling_passage(entry, weights) for entry in entries}
        shown = []
        for document in documents:
            if passage := passages.get(document.id):
                meta = {"heading": passage.heading, "lines": [*passage.lines], "page": passage.page}
                shown.append(replace(document, content=passage.text, meta=document.meta | meta))
        return {"documents": shown}


def _with_part(document: Document, name: str, value: float, weight: float) -> Document:
    if not (value and weight):
        return document
    added = {
        key: document.meta.get(key, {}) | {name: own} for key, own in (("scores", value), ("parts", value * weight))
    }
    return replace(document, score=(document.score or 0) + value * weight, meta=document.meta | added)
