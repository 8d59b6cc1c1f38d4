"""The quotable parts of a passage: sentences, list items, table rows and code blocks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import mode
from typing import Literal

from haystack import Document

from brain_components.text.blocks import Block, parse_blocks
from brain_components.text.keywords import content_words
from brain_components.text.note_embeds import bare_embeds
from brain_components.text.plain import plain
from brain_components.text.sentences import sentence_starts
from brain_components.text.struck import outside_struck

_LINE = re.compile(r"[^\n]*\S[^\n]*")
_FIELD = re.compile(r"[ \t]*+(?:[-*+] )?((?:[^\s:.!?]++ ?){1,4})::? ++\S[^\n]*+")
_QUERY = re.compile(
    r"[-*+> \t]*+(?:(?:`{3,}|~{3,}) ?(?:dataview(?:js)?|query|tasks|base)[ \t]*\n|\{\{query |#\+BEGIN_QUERY)"
)
_PROPERTY = re.compile(r"^\w[^\n]*(?:\n[ \t-][^\n]*[^\s-][^\n]*)*", re.MULTILINE)


@dataclass(frozen=True)
class Span:
    #: Offsets in the passage's content.
    start: int
    end: int
    kind: Literal["sentence", "row", "code", "heading"]
    #: The header of a row's table, without which its cells mean little.
    header: str = ""
    #: How well it answers the question.
    score: float = 0.0

    def text(self, passage: Document) -> str:
        return (passage.content or "")[self.start : self.end]


def quotable_spans(passage: Document) -> list[Span]:
    """The spans of a passage, in order. None has a line that the splitter added, so each is in the note verbatim.

    A heading is one only if nothing else is. A query that a note app would run, such as Dataview's, never is,
    and nor is a line that only embeds something.
    """
    text = passage.content or ""
    blocks = parse_blocks(text, front_matter=bool(passage.meta.get("front_matter")))
    spans = [span for block in blocks for span in _spans(text, block)]
    first, last = _own_text(passage)
    clipped = (replace(span, start=max(span.start, first), end=min(span.end, last)) for span in spans)
    own = [span for span in clipped if any(map(str.isalnum, span.text(passage)))]
    if own:
        return own
    if headings := [Span(block.start, block.end, "heading") for block in blocks if block.kind == "heading"]:
        return headings
    is_pointer = _QUERY.match(text) or bare_embeds(text)
    return [Span(first, last, "sentence")] if text[first:last].strip() and not is_pointer else []


def has_query(text: str) -> bool:
    return any(_QUERY.match(text, line.start()) for line in _LINE.finditer(text))


def field_name(text: str) -> str:
    """The name, if `text` is one field such as "Owner: Dana"."""
    found = _FIELD.fullmatch(text)
    return found[1] if found else ""


def scored_spans(passage: Document, query: str) -> list[Span]:
    """The spans as a `SentenceRanker` scored them, or else scored by the words that they share with the query."""
    if "spans" in passage.meta:
        return [Span(**fields) for fields in passage.meta["spans"]]
    language = language_in([passage])
    wanted = content_words(query, language)
    shared = ((span, wanted & content_words(plain(span.text(passage)), language)) for span in quotable_spans(passage))
    return [replace(span, score=len(words) / max(1, len(wanted)) + (passage.score or 0)) for span, words in shared]


def language_in(passages: Sequence[Document]) -> str:
    """The language whose stems and stop words serve to compare a text with these passages: that of most of them."""
    return mode([str(passage.meta.get("language") or "english") for passage in passages] or ["english"])


def shared_words(text: str, passage: Document) -> tuple[set[str], set[str]]:
    """The words of `text` that the passage has, and all of them, as the passage's language stems them."""
    language = language_in([passage])
    words = content_words(text, language)
    return words & passage_words(passage, language), words


def passage_words(passage: Document, language: str = "english") -> set[str]:
    """The words of a passage and of its title, headings and tags."""
    labels = [passage.meta.get(key) or "" for key in ("context", "title", "name", "date", "book", "more_labels")]
    labels += [*(passage.meta.get("aliases") or ()), *(passage.meta.get("tags") or ())]
    return content_words(f"{' '.join(map(str, labels))}\n{plain(passage.content or '')}", language)


def cited(passage: Document, n: int, start: int, end: int) -> Document:
    """The passage as a citation: `meta` gains `n`, `quote` and, if its lines are known, `quote_lines`."""
    text = passage.content or ""
    meta = {key: value for key, value in passage.meta.items() if key not in ("spans", "orders")} | {
        "n": n,
        "quote": text[start:end],
    }
    if lines := passage.meta.get("lines"):
        first = lines[0] - passage.meta.get("added_lines", 0)
        meta["quote_lines"] = [first + text.count("\n", 0, start), first + text.count("\n", 0, end)]
    return replace(passage, meta=meta)


def _own_text(passage: Document) -> tuple[int, int]:
    lines = (passage.content or "").split("\n")
    added = passage.meta.get("added_lines", 0)
    first, last = passage.meta.get("lines") or (1, len(lines))
    return sum(len(line) + 1 for line in lines[:added]), len("\n".join(lines[: added + last - first + 1]))


def _spans(text: str, block: Block) -> Iterator[Span]:
    if _QUERY.match(text, block.start):
        return
    if block.kind in ("prose", "indented_code") and (embeds := bare_embeds(text[block.start : block.end])):
        edges = [block.start, *(block.start + edge for embed in embeds for edge in embed), block.end]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            if piece := text[start:end].strip("\n"):
                first = text.index(piece, start)
                yield from _spans(text, replace(block, start=first, end=first + len(piece)))
    elif block.kind in ("fence", "indented_code"):
        yield Span(block.start, block.end, "code")
    elif block.kind == "table":
        header, _, *rows = _LINE.finditer(text, block.start, block.end)
        yield from (Span(*row.span(), "row", header[0].strip()) for row in rows)
    elif block.kind == "front_matter":
        yield from (Span(*line.span(), "sentence") for line in _PROPERTY.finditer(text, block.start, block.end))
    elif block.kind == "prose":
        paragraph = text[block.start : block.end]
        lines = list(_LINE.finditer(paragraph))
        is_form = len(lines) > 1 and all(field_name(line[0]) for line in lines)
        starts = [line.start() for line in lines] if is_form else sentence_starts(paragraph)
        for start, end in pairwise([*outside_struck(paragraph, starts), len(paragraph)]):
            sentence = paragraph[start:end]
            indent = len(sentence) - len(sentence.lstrip())
            yield Span(block.start + start + indent, block.start + start + len(sentence.rstrip()), "sentence")
