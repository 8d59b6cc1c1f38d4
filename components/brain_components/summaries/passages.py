"""Cuts whole documents into passages that can be cited, and those into sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from haystack import Document

from brain_components.grounding.markers import disarm
from brain_components.grounding.prompt_injection import orders
from brain_components.grounding.spans import Span, cited, quotable_spans
from brain_components.grounding.statements import prose, statement
from brain_components.text.blocks import Block, parse_blocks
from brain_components.text.keywords import content_words
from brain_components.text.sentences import sentence_starts

_PASSAGE_CHARACTERS = 1200
_LONGEST_SHOWN = 360


def split_passages(note: Document) -> list[Document]:
    """All of a note's text, in order. Each passage has the note's meta, and its `heading`, `lines` and any `page`."""
    text = note.content or ""
    passages: list[Document] = []
    headings: dict[int, str] = {}
    line = page = 1
    done = 0
    for start, end, first in _stretches(text, parse_blocks(text)):
        line, page, done = line + text.count("\n", done, start), page + text.count("\f", done, start), start
        if first.kind == "heading":
            headings = {level: label for level, label in headings.items() if level < first.level}
            headings[first.level] = prose(first.label)
        elif line >= note.meta.get("body_line", 1) and text[start:end].strip():
            # A later piece of a table or of code needs the lines that open it.
            opening = _opening(text, first) if start > first.start else ""
            heading = " > ".join(label for label in headings.values() if label != note.meta.get("title"))
            meta = note.meta | {"heading": heading, "lines": [line, line + text.count("\n", start, end)]}
            meta |= {"context": " > ".join(filter(None, [note.meta.get("title"), heading]))}
            meta |= {"front_matter": first.kind == "front_matter", "added_lines": opening.count("\n")}
            meta |= {"page": page} if note.meta.get("page_unit") else {}
            meta["orders"] = orders(opening + text[start:end])
            passages.append(Document(f"{note.id}:{start}", opening + text[start:end], meta=meta, score=1.0))
    return passages


def _stretches(text: str, blocks: Sequence[Block]) -> Iterator[tuple[int, int, Block]]:
    """Runs of prose up to the size of a passage, and every other block by itself or in pieces."""
    run: list[Block] = []
    for block in blocks:
        is_blank = not text[block.start : block.end].strip()
        is_new_page = bool(run) and "\f" in text[run[-1].end : block.start]
        if run and (block.kind != "prose" or is_new_page or block.end - run[0].start > _PASSAGE_CHARACTERS):
            yield run[0].start, run[-1].end, run[0]
            run = []
        if block.kind == "prose" and block.end - block.start <= _PASSAGE_CHARACTERS:
            run += [] if is_blank else [block]
        else:
            yield from ((start, end, block) for start, end in _pieces(text, block))
    if run:
        yield run[0].start, run[-1].end, run[0]


def _pieces(text: str, block: Block) -> Iterator[tuple[int, int]]:
    start = block.start
    while block.end - start > _PASSAGE_CHARACTERS and block.kind not in ("heading", "front_matter"):
        window = text[start : start + _PASSAGE_CHARACTERS]
        cut = sentence_starts(window)[-1] if block.kind == "prose" else 0
        cut = cut or window.rfind("\n") + 1 or (window.rfind(" ") + 1 if block.kind == "prose" else 0)
        cut = cut or (len(window) if block.kind == "prose" else text.find("\n", start, block.end) + 1 - start)
        if cut <= 0:
            break
        yield start, start + len(text[start : start + cut].rstrip())
        start += cut
    yield start, block.end


def _opening(text: str, block: Block) -> str:
    count = {"table": 2, "fence": 1}.get(block.kind, 0)
    lines = text[block.start : min(block.end, block.start + 4 * _PASSAGE_CHARACTERS)].split("\n", count)
    return "".join(f"{line}\n" for line in lines[:count]) if len(lines) > count else ""


@dataclass(frozen=True, eq=False)
class Sentence:
    """A sentence, list item, table row or code block of a passage."""

    passage: Document
    span: Span

    @cached_property
    def text(self) -> str:
        """In plain words, without any order to a model that it holds."""
        return statement(self.passage, self.span)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(content_words(self.text))

    @property
    def note(self) -> str:
        return str(self.passage.meta.get("document_id"))

    @property
    def shown(self) -> str:
        """As it stands in an answer."""
        text = self.text if len(self.text) <= _LONGEST_SHOWN else f"{self.text[:_LONGEST_SHOWN].rsplit(' ', 1)[0]} …"
        return disarm(text)

    def citation(self, n: int) -> Document:
        return cited(self.passage, n, self.span.start, self.span.end)


def sentences_of(passages: Sequence[Document]) -> list[Sentence]:
    found = (Sentence(passage, span) for passage in passages for span in quotable_spans(passage))
    return [sentence for sentence in found if sentence.words]


def note_label(passage: Document) -> str:
    """Its note's title, with the date unless the title has that."""
    title, day = " ".join(str(passage.meta.get("title") or "Untitled").split()), passage.meta.get("day")
    return disarm(title if not day or day in title else f"{title} ({day})")
