"""Chooses the stretch of a passage that is worth quoting."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from haystack import Document

from brain_components.grounding.prompt_injection import orders_in
from brain_components.grounding.spans import Span, has_query, language_in, scored_spans, shared_words
from brain_components.retrievers.ordering import is_reranked
from brain_components.text.keywords import content_words
from brain_components.text.plain import plain

# An answer follows the words that match a question more often than it precedes them.
_FORWARD_BIAS = 0.05


@dataclass(frozen=True)
class Excerpt:
    passage: Document
    start: int
    end: int
    score: float
    #: The header of the table in which it begins.
    header: str
    #: Whether its passage has nothing but headings.
    is_heading: bool = False

    @property
    def text(self) -> str:
        return (self.passage.content or "")[self.start : self.end]


def ranked_excerpts(passages: list[Document], query: str, limit: int, size: Callable[[str], int]) -> list[Excerpt]:
    """The best excerpt of each passage, best first. If a ranker has ordered the passages, that order stands.

    A bare heading gives way to any text of its note, and comes after any text that matches as well.
    """
    excerpts = list(filter(None, (best_excerpt(passage, query, limit, size) for passage in passages)))
    with_text = {one.passage.meta.get("document_id") for one in excerpts if not one.is_heading}
    excerpts = [one for one in excerpts if not one.is_heading or one.passage.meta.get("document_id") not in with_text]

    def matched(excerpt: Excerpt) -> int:
        return len(shared_words(query, excerpt.passage)[0])

    def place(excerpt: Excerpt) -> tuple[bool, float]:
        gives_way = excerpt.is_heading and any(
            not one.is_heading and matched(one) >= matched(excerpt) for one in excerpts
        )
        return gives_way, -excerpt.score

    return excerpts if is_reranked(passages) else sorted(excerpts, key=place)


def best_excerpt(passage: Document, query: str, limit: int, size: Callable[[str], int]) -> Excerpt | None:
    """The best span of the passage, and as many of its neighbours as fit in `limit`. The span itself may pass it.

    It neither begins nor ends with an order to a model, unless that is the best span.
    """
    spans = scored_spans(passage, query)
    if not spans:
        return None
    best = first = last = max(range(len(spans)), key=lambda number: spans[number].score)

    def fits(left: int, right: int, allowance: float = 1) -> bool:
        text = (passage.content or "")[spans[left].start : spans[right].end]
        return size(text) <= limit * allowance

    def asked_for(span: Span) -> set[str]:
        language = language_in([passage])
        return content_words(query, language) & content_words(plain(span.text(passage)), language)

    def adds(neighbour: Span) -> bool:
        """A row stands alone, unless the question does not tell it from the next or both match about as well."""
        kinds = {neighbour.kind, spans[best].kind}
        if has_query(
            (passage.content or "")[min(neighbour.end, spans[best].end) : max(neighbour.start, spans[best].start)]
        ):
            return False
        if kinds == {"row"} and asked_for(neighbour) >= asked_for(spans[best]):
            return True
        return "row" not in kinds or neighbour.score >= spans[best].score - _FORWARD_BIAS

    # A command is usually the answer, and the sentences before it only say what it is for.
    code = next((n for n in range(best + 1, min(best + 4, len(spans))) if spans[n].kind == "code"), None)
    if code and spans[best].kind == "sentence" and fits(best, code, 1.5):
        last = code
    while True:
        options = []
        if first > 0 and fits(first - 1, last) and adds(spans[first - 1]):
            options.append((spans[first - 1].score, first - 1, last))
        if last + 1 < len(spans) and fits(first, last + 1) and adds(spans[last + 1]):
            options.append((spans[last + 1].score + _FORWARD_BIAS, first, last + 1))
        if not options:
            # Code belongs to the sentence before it, and without that would pass for the answer.
            if first < best and spans[first].kind == "code":
                first += 1
            found = orders_in(passage) if first < last else []
            kept = [n for n in range(first, last + 1) if n == best or not _is_among(spans[n], found)]
            first, last = kept[0], kept[-1]
            is_heading = spans[best].kind == "heading"
            return Excerpt(
                passage, spans[first].start, spans[last].end, spans[best].score, spans[first].header, is_heading
            )
        _, first, last = max(options)


def second_steps(
    chosen: list[Excerpt], passages: list[Document], query: str, limit: int, size: Callable[[str], int]
) -> list[Excerpt]:
    """The best excerpt of each passage that a `BridgeSearch` reached from one of those that are chosen."""
    firsts = {excerpt.passage.id for excerpt in chosen}
    reached = (passage for passage in passages if passage.meta.get("bridge", {}).get("passage") in firsts)
    return list(filter(None, (best_excerpt(passage, query, limit, size) for passage in reached)))


def with_steps(chosen: list[Excerpt], steps: list[Excerpt]) -> list[Excerpt]:
    """Each first step reaches to the sentence with the name in it, and each second step is among the excerpts."""
    by_id = {excerpt.passage.id: excerpt for excerpt in chosen}
    for step in steps:
        bridge = step.passage.meta["bridge"]
        first, (start, end) = by_id[bridge["passage"]], bridge["span"]
        if not first.header:
            by_id[first.passage.id] = replace(first, start=min(first.start, start), end=max(first.end, end))
        own = by_id.setdefault(step.passage.id, step)
        by_id[step.passage.id] = replace(own, start=min(own.start, step.start), end=max(own.end, step.end))
    return [*by_id.values()]


def _is_among(span: Span, stretches: list[tuple[int, int]]) -> bool:
    """Whether most of the span lies in them."""
    return (
        2 * sum(max(0, min(end, span.end) - max(start, span.start)) for start, end in stretches) > span.end - span.start
    )
