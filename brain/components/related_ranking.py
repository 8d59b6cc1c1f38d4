"""The nodes of related.yaml that turn signals into results."""

from dataclasses import replace

import numpy as np
from haystack import Document, component
from haystack.core.component.types import Variadic

from brain.components.access import open_catalog
from brain.components.related_signals import Signal, checked_weight
from brain.connections.links import gone_among
from brain.connections.passages import telling_passage, term_weights
from brain.connections.standing import MEASURES, standings
from brain.connections.words import word_matrix
from brain_components.parameters import check_count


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
    """Adds to each score what the note's place and kind say. It brings in no note that the signals have not found.

    Each number is the weight of a measure in `brain.connections.standing`. The last two are taken off.
    """

    def __init__(
        self,
        catalog: str | None = None,
        nearby: float = 0,
        length: float = 0,
        overview: float = 0,
        subpage: float = 0,
        prominence: float = 0,
        undated: float = 0,
        crowding: float = 0,
        contents: float = 0,
    ) -> None:
        self.catalog = catalog
        self.nearby = checked_weight("nearby", nearby)
        self.length = checked_weight("length", length)
        self.overview = checked_weight("overview", overview)
        self.subpage = checked_weight("subpage", subpage)
        self.prominence = checked_weight("prominence", prominence)
        self.undated = checked_weight("undated", undated)
        self.crowding = checked_weight("crowding", crowding)
        self.contents = checked_weight("contents", contents)

    @component.output_types(documents=list[Document])
    def run(self, documents: list[Document], note: str) -> dict[str, list[Document]]:
        meaning = {one.id: one.meta.get("scores", {}).get("meaning", 0.0) for one in documents}
        with open_catalog(self.catalog) as catalog:
            measured = standings(catalog, note, meaning)
        weights = {name: getattr(self, name) for name in MEASURES}
        weights |= {"crowding": -self.crowding, "contents": -self.contents}
        ranked = [_with_parts(one, measured[one.id], weights) for one in documents if one.id in measured]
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
            repetition = {"repetition": float(likeness[best])}
            chosen.append(_with_parts(documents[best], repetition, {"repetition": -self.weight}))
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


def _with_parts(document: Document, values: dict[str, float], weights: dict[str, float]) -> Document:
    parts = {name: part for name, value in values.items() if (part := value * weights.get(name, 0))}
    scores = document.meta.get("scores", {}) | {name: values[name] for name in parts}
    meta = document.meta | {"scores": scores, "parts": document.meta.get("parts", {}) | parts}
    return replace(document, score=(document.score or 0) + sum(parts.values()), meta=meta)
