"""Retrieval by keywords and meaning together."""

from collections import Counter
from typing import Any

from haystack import Document, component
from haystack.dataclasses import SparseEmbedding

from brain_components.chunk import changed
from brain_components.parameters import check_choice, check_count, check_share
from brain_components.retrievers.parsed_query import ParsedQuery, of_notes
from brain_components.retrievers.sections import Sections, chunks_outside, clipped
from brain_components.stores.hybrid_store import KEYWORDS, MEANING, HybridStore, check_hybrid
from brain_components.text.language import is_foreign_script
from brain_components.text.terms import Terms

NOTE = "note"
_RANK_OFFSET = 60
_CHUNKS_PER_GROUP = 5
# The best so many by keywords always reach the ranker, which may find an exact match in them.
_KEYWORD_GROUPS = 5
# Cosines that differ by less than this share of their room are not stretched to the whole scale.
_LEAST_SPAN = 0.5
_SCRIPT_SAMPLE = 300


@component
class HybridRetriever:
    """Finds candidates by either vector, scores each by both, and fuses the scores into one from 0 to 1.

    Given one vector, it ranks by that alone. With `note_sparse_embedding`, the BM25 score of a chunk's whole note
    counts beside its own. `meta["scores"]` keeps the raw scores, and `meta["parts"]` what each added to the fused one.

    With `terms`, keywords are scored against a chunk that would hold the whole query, and not against the best one
    found. So where no note has the query's words, a few stray ones do not outweigh its meaning.

    Of a note in `sections`, only the listed lines are searched and returned.

    ```python
    retriever = HybridRetriever(EdgeDocumentStore("index"), top_k=5)
    retriever.run(query_embedding=embedding, query_sparse_embedding=keywords)["documents"]
    ```
    """

    def __init__(
        self,
        document_store: HybridStore,
        top_k: int = 10,
        group_by: str | None = None,
        candidates: int = 100,
        fusion: str = "scores",
        keyword_weight: float = 0.5,
        note_share: float = 0.35,
        foreign_keyword_weight: float | None = None,
        spare: int = 0,
        cross_language: float = 0.0,
        hybrid_note_share: float | None = None,
    ) -> None:
        """With `group_by`, a meta key, `top_k` counts groups, and the best few chunks of each are returned.

        `fusion` is "scores", a weighted mean of each side's score as a share of its best, or "ranks", reciprocal rank
        fusion. `note_share` is the note's part of `keyword_weight`, and `hybrid_note_share` replaces it where there are
        embeddings too. `foreign_keyword_weight` is for a query that is not in Latin letters. `spare` more than `top_k`
        are returned, for a ranker to choose from.

        A note in another language than the query lacks its words, however well it answers. With a multilingual
        embedder, `cross_language` is the share of that handicap that the chunk nearest in meaning gets back.
        """
        check_hybrid(document_store)
        check_count("top_k", top_k)
        check_count("candidates", candidates)
        check_count("spare", spare, minimum=0)
        check_choice("fusion", fusion, ("scores", "ranks"))
        check_share("keyword_weight", keyword_weight)
        check_share("note_share", note_share)
        check_share("hybrid_note_share", hybrid_note_share or 0)
        check_share("foreign_keyword_weight", foreign_keyword_weight or 0)
        check_share("cross_language", cross_language)
        self.document_store = document_store
        self.top_k = top_k
        self.group_by = group_by
        self.candidates = candidates
        self.fusion = fusion
        self.keyword_weight = keyword_weight
        self.note_share = note_share
        self.hybrid_note_share = hybrid_note_share
        self.foreign_keyword_weight = foreign_keyword_weight
        self.spare = spare
        self.cross_language = cross_language

    @component.output_types(documents=list[Document])
    def run(
        self,
        query_embedding: list[float] | None = None,
        query_sparse_embedding: SparseEmbedding | None = None,
        note_sparse_embedding: SparseEmbedding | None = None,
        reading: ParsedQuery | None = None,
        filters: dict[str, Any] | None = None,
        top_k: int | None = None,
        terms: Terms | None = None,
        sections: Sections | None = None,
    ) -> dict[str, list[Document]]:
        if query_embedding is None and query_sparse_embedding is None:
            return {"documents": []}
        top_k, reading = top_k or self.top_k, reading or ParsedQuery()
        if sections and (outside := chunks_outside(self.document_store, sections, reading.phrases)):
            inside = {"field": "id", "operator": "not in", "value": outside}
            filters = {"operator": "AND", "conditions": [filters, inside]} if filters else inside
        found = self._find(query_embedding, query_sparse_embedding, filters, top_k)
        invited: dict[str, Document] = {}
        for notes in reading.candidates:
            within = of_notes(notes, filters)
            own = self._find(query_embedding, query_sparse_embedding, within, top_k)
            if len({self._group(chunk) for chunk in own.values()}) < min(top_k, len(notes)):
                own = self._find(None, None, within, top_k) | own
            invited |= own
        chunks = list((invited | found).values())
        if sections:
            needed = terms if query_embedding is None else None
            chunks = [one for chunk in chunks if (one := clipped(chunk, sections, needed))]
        chunks = self._with_notes(chunks, note_sparse_embedding)
        foreign = self.foreign_keyword_weight if reading.foreign_script else None
        parts = self._parts(chunks, self.keyword_weight, terms) if foreign is None else self._parts(chunks, foreign)
        chunks.sort(key=lambda chunk: (-sum(parts[chunk.id].values()), chunk.meta.get("position", 0), chunk.id))
        best = self._best(chunks, top_k + self.spare)
        best |= self._best([chunk for chunk in chunks if chunk.id in invited and chunk.id not in best], len(invited))
        if terms and self.spare:
            matching = sorted(filter(_keyword_score, chunks), key=_keyword_score, reverse=True)
            best = self._best(matching, _KEYWORD_GROUPS) | best
        scored = (
            changed(one, score=sum(parts[id].values()), meta={**one.meta, "parts": parts[id]})
            for id, one in best.items()
        )
        places = {chunk.id: place for place, chunk in enumerate(chunks)}
        return {"documents": sorted(scored, key=lambda chunk: places[chunk.id])}

    def close(self) -> None:
        self.document_store.close()

    def _find(
        self, embedding: list[float] | None, sparse: SparseEmbedding | None, filters: dict[str, Any] | None, top_k: int
    ) -> dict[str, Document]:
        limit = max(self.candidates, top_k)
        found = latest = self.document_store.search(embedding, sparse, filters, limit)
        # A few long documents can fill the list of candidates, so look again without them.
        while len(latest) >= limit and len(groups := {self._group(chunk) for chunk in found}) < top_k:
            unseen = {"field": f"meta.{self.group_by}", "operator": "not in", "value": list(groups)}
            narrowed = {"operator": "AND", "conditions": [filters, unseen]} if filters else unseen
            latest = self.document_store.search(embedding, sparse, narrowed, limit)
            found = [*found, *latest]
        return {chunk.id: chunk for chunk in found}

    def _with_notes(self, chunks: list[Document], query: SparseEmbedding | None) -> list[Document]:
        notes = {chunk.meta["document_id"] for chunk in chunks if "document_id" in chunk.meta}
        if not query or not notes or not self._note_share(any(MEANING in chunk.meta["scores"] for chunk in chunks)):
            return chunks
        scores = self.document_store.note_scores(query, list(notes))
        for chunk in chunks if scores else ():
            chunk.meta["scores"][NOTE] = scores.get(chunk.meta.get("document_id", ""), 0.0)
        return chunks

    def _note_share(self, has_meaning: bool) -> float:
        return self.hybrid_note_share if has_meaning and self.hybrid_note_share is not None else self.note_share

    def _group(self, chunk: Document) -> Any:
        return chunk.meta.get(self.group_by, chunk.id) if self.group_by else chunk.id

    def _best(self, fused: list[Document], groups: int) -> dict[str, Document]:
        taken: Counter[Any] = Counter()
        best = {}
        for chunk in fused:
            group = self._group(chunk)
            if (group in taken or len(taken) < groups) and taken[group] < _CHUNKS_PER_GROUP:
                taken[group] += 1
                best[chunk.id] = chunk
        return best

    def _parts(
        self, chunks: list[Document], keyword_weight: float, terms: Terms | None = None
    ) -> dict[str, dict[str, float]]:
        terms = terms if any(MEANING in chunk.meta["scores"] for chunk in chunks) else None
        scaled = {side: self._scaled(chunks, side, terms) for side in (KEYWORDS, NOTE, MEANING)}
        note_weight = keyword_weight * self._note_share(bool(scaled[MEANING])) if scaled[NOTE] else 0
        weights = {KEYWORDS: keyword_weight - note_weight, NOTE: note_weight, MEANING: 1 - keyword_weight}
        parts = {}
        for chunk in chunks:
            # A chunk that still waits for its embedding is judged by its keywords alone.
            sides = [side for side in weights if chunk.id in scaled[side]]
            total = sum(weights[side] for side in sides)
            parts[chunk.id] = {side: scaled[side][chunk.id] * (weights[side] / total if total else 1) for side in sides}
        if self.cross_language and scaled[MEANING]:
            for id, handicap in _handicaps(chunks, parts).items():
                parts[id][MEANING] += self.cross_language * handicap * scaled[MEANING][id] ** 2
        return parts

    def _scaled(self, chunks: list[Document], side: str, terms: Terms | None) -> dict[str, float]:
        raw = {chunk.id: chunk.meta["scores"][side] for chunk in chunks if side in chunk.meta["scores"]}
        if self.fusion == "ranks":
            ranks = {score: rank for rank, score in enumerate(sorted(set(raw.values()), reverse=True))}
            return {id: _RANK_OFFSET / (_RANK_OFFSET + ranks[score]) if score else 0.0 for id, score in raw.items()}
        best = max(raw.values(), default=0.0)
        if terms and side != MEANING:
            full = {chunk.id: max(best, terms.of(chunk).full_score) for chunk in chunks}
            return {id: score / (full[id] or 1) for id, score in raw.items()}
        # A BM25 score starts at 0, but where cosines start depends on the model.
        low = min(raw.values(), default=0.0) if side == MEANING and len(raw) > 1 else 0.0
        span = max(best - low, _LEAST_SPAN * (1 - low) if terms else 0)
        return {id: (score - low) / span if span > 0 else float(score > 0) for id, score in raw.items()}


def _handicaps(chunks: list[Document], parts: dict[str, dict[str, float]]) -> dict[str, float]:
    """For each chunk with a vector, how far the best keywords in its language fall short of the best in any."""
    languages = {
        chunk.id: chunk.meta.get("language") or is_foreign_script((chunk.content or "")[:_SCRIPT_SAMPLE])
        for chunk in chunks
    }
    best: dict[str | bool, float] = {}
    for id, language in languages.items():
        best[language] = max(best.get(language, 0.0), parts[id].get(KEYWORDS, 0) + parts[id].get(NOTE, 0))
    return {id: max(best.values()) - best[language] for id, language in languages.items() if MEANING in parts[id]}


def _keyword_score(chunk: Document) -> float:
    return float(chunk.meta["scores"].get(KEYWORDS, 0))
