"""Cuts Markdown into chunks for an embedder."""

import hashlib
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from haystack import Document, component

from brain_components.chunk import Chunk
from brain_components.errors import ModelUnavailableError
from brain_components.inference.model_files import DEFAULT_MODEL, model_folder
from brain_components.meta import ChunkMeta
from brain_components.parameters import check_count
from brain_components.splitters.packing import pack
from brain_components.splitters.token_counter import TokenCounter
from brain_components.splitters.units import Unit, UnitMaker
from brain_components.text.blocks import Block, parse_blocks
from brain_components.text.hidden import Hidden, find_hidden, without
from brain_components.text.plain import plain, without_image_data
from brain_components.text.tokens import estimate_tokens

# The two tokens that a model adds around a text, and the break after the context.
_RESERVED_TOKENS = 3
# WordPiece makes one token of any word over 100 characters, so tokens alone do not bound a chunk.
_CHARACTERS_PER_TOKEN = 12


@component
class AtomicCodeSplitter:
    """Splits at headings, then between blocks and sentences, and keeps code blocks and tables whole where they fit.

    Longer code is cut between lines with its fence reopened, and a longer table between rows with its header repeated.
    A chunk's content is the passage as written, without `%% comments %%`, Templater's commands and Logseq's
    bookkeeping, unless the document's meta has `literal`. Its meta is the document's, and:

    - `document_id`, unless the document's meta has one, and `position` from 0;
    - `heading`: the path of headings, without the title;
    - `context`: the title and that path. Context and content together never pass `max_tokens`;
    - `lines`: the first and last line in the document, from 1, unless its `line_breaks` shows that lines have moved;
    - `added_lines`: how many lines of header or fence were put in front;
    - `comments`: the text of the comments that stood in it or before it;
    - `front_matter`: whether it is the note's front matter;
    - `page`, from 1, if the document has a `page_unit` or is a PDF's. No chunk then crosses a form feed.

    ```python
    note = Document(content="# Van\\n\\n## Tyres\\n\\nFour cost 640 euros.", meta={"title": "Van"})
    AtomicCodeSplitter(max_tokens=256).run(documents=[note])["documents"][0].meta["context"]  # 'Van > Tyres'
    ```
    """

    def __init__(
        self, max_tokens: int = 256, tokenizer: str | None = DEFAULT_MODEL, with_comments: bool = False
    ) -> None:
        """`tokenizer` is a Hugging Face model or a folder with a `tokenizer.json`.

        If it is None, or cannot be downloaded, tokens are estimated, so that keyword search works offline. With
        `with_comments`, nothing is left out.
        """
        check_count("max_tokens", max_tokens, minimum=32)
        self.max_tokens = max_tokens
        self.tokenizer = tokenizer
        self.with_comments = with_comments
        self._loaded: TokenCounter | None = None
        self._unavailable: str | None = None

    def warm_up(self) -> None:
        if self._loaded or not self.tokenizer:
            return
        try:
            folder = model_folder(self.tokenizer, ["tokenizer.json"], purpose="tokenizer of")
            self._loaded = TokenCounter(folder / "tokenizer.json")
        except ModelUnavailableError:
            self._unavailable = (
                f"The tokenizer of {self.tokenizer} could not be fetched, so chunk sizes were estimated."
            )
            return
        self._unavailable = None

    @component.output_types(documents=list[Document], notices=list[str])
    def run(self, documents: list[Document]) -> dict[str, Any]:
        self.warm_up()
        chunks = [chunk for document in documents for chunk in self._split(document)]
        return {"documents": chunks, "notices": [self._unavailable] if self._unavailable else []}

    def _split(self, document: Document) -> list[Document]:
        text = without_image_data((document.content or "").replace("\r\n", "\n"))
        hidden = [] if self.with_comments or document.meta.get("literal") else find_hidden(text)
        placed = list(self._chunks(document, without(text, hidden)))
        _add_comments(placed, text, hidden)
        return [chunk for chunk, _ in placed]

    def _chunks(self, document: Document, text: str) -> Iterator[tuple[Document, int]]:
        """Each with the number of its last line."""
        breaks = [found.start() for found in re.finditer("\n", text)]
        title = str(document.meta.get("title") or "")
        position = 0
        line_breaks = (document.content or "").count("\n")
        inherited: Any = dict(document.meta)
        has_moved_lines = inherited.pop("line_breaks", line_breaks) != line_breaks
        inherited.pop("literal", None)
        for page, headings, section in _paged_sections(text, breaks, document.meta):
            path = headings[1:] if headings and headings[0].casefold() == title.casefold() else headings
            context = self._context(title, path)
            for first, last in self._passages(text, section, context):
                meta: ChunkMeta = {
                    "document_id": document.meta.get("document_id", document.id),
                    "position": position,
                    "heading": " > ".join(path),
                    "context": context,
                    "lines": [bisect_left(breaks, first.start) + 1, bisect_left(breaks, last.end - 1) + 1],
                    "added_lines": first.opening.count("\n"),
                    "front_matter": section[0].kind == "front_matter",
                }
                if page:
                    meta["page"] = page
                last_line = meta["lines"][1]
                if has_moved_lines:
                    del meta["lines"]
                id = hashlib.sha256(f"{document.id} {position}".encode()).hexdigest()[:32]
                yield Chunk(id=id, content=_passage(text, first, last), meta={**inherited, **meta}), last_line
                inherited.pop("more_labels", None)
                position += 1

    def _passages(self, text: str, section: Sequence[Block], context: str) -> Iterator[tuple[Unit, Unit]]:
        """The first and last unit of each chunk of a section."""
        budget = self.max_tokens - _RESERVED_TOKENS - self._measure([context])[0]

        def fits(first: Unit, last: Unit) -> bool:
            too_long = last.end - first.start > budget * _CHARACTERS_PER_TOKEN
            return not too_long and self._measure([_passage(text, first, last)])[0] <= budget

        def packed(units: Sequence[Unit]) -> Iterator[tuple[Unit, Unit]]:
            for run in pack(text, units, budget, fits):
                if len(run) > 1 or fits(run[0], run[0]) or run[0].end - run[0].start == 1:
                    yield run[0], run[-1]
                else:
                    yield from packed(maker.halves(run[0]))

        maker = UnitMaker(text, self._measure, budget)
        whole = Unit.around(section)
        return iter([(whole, whole)]) if fits(whole, whole) else packed(maker.units(section))

    def _context(self, title: str, path: list[str]) -> str:
        """The title and headings, shortened to a quarter of a chunk: outer headings go first."""
        limit = self.max_tokens // 4
        while True:
            context = " > ".join(filter(None, [title, *path]))
            if self._measure([context])[0] <= limit:
                return context
            if len(path) > 1:
                path = path[1:]
            elif path and len(path[0]) > len(title):
                path = [path[0][: len(path[0]) * 3 // 4]]
            else:
                title = title[: len(title) * 3 // 4]

    def _measure(self, texts: Sequence[str]) -> list[int]:
        # Nothing is gained by counting a text that is too long for any chunk, and its tokens could fill the memory.
        longest = self.max_tokens * _CHARACTERS_PER_TOKEN
        sizes = []
        for text in texts:
            size = -(-len(text) // _CHARACTERS_PER_TOKEN)
            if len(text) <= longest:
                size = max(size, (self._loaded or estimate_tokens)(text))
            sizes.append(size)
        return sizes


def _add_comments(placed: list[tuple[Document, int]], text: str, hidden: list[Hidden]) -> None:
    comments: dict[int, list[str]] = {}
    line, done = 1, 0
    for one in hidden:
        line, done = line + text.count("\n", done, one.start), one.start
        if one.is_comment and placed:
            place = min(bisect_left(placed, line, key=lambda chunk: chunk[1]), len(placed) - 1)
            comments.setdefault(place, []).append(text[one.start : one.end].strip("%"))
    for place, texts in comments.items():
        placed[place][0].meta["comments"] = "\n".join(texts)


def _passage(text: str, first: Unit, last: Unit) -> str:
    return f"{first.opening}{text[first.start : last.end]}{last.closing}"


def _paged_sections(
    text: str, breaks: list[int], meta: dict[str, Any]
) -> Iterator[tuple[int | None, list[str], list[Block]]]:
    """Each section with its page. A heading holds on the pages after it, but not on the next slide or sheet."""
    unit = meta.get("page_unit") or ("page" if str(meta.get("file_path")).lower().endswith(".pdf") else None)
    path: list[tuple[int, str]] = []
    if not unit:
        skipped_lines = meta.get("body_line", 1) - 1
        blocks = [block for block in parse_blocks(text) if bisect_left(breaks, block.start) >= skipped_lines]
        yield from ((None, *section) for section in _sections(blocks, path))
        return
    offset = 0
    for number, page in enumerate(text.split("\f"), 1):
        blocks = [
            replace(b, start=b.start + offset, end=b.end + offset) for b in parse_blocks(page, front_matter=False)
        ]
        yield from ((number, *section) for section in _sections(blocks, path if unit == "page" else []))
        offset += len(page) + 1


def _sections(blocks: Sequence[Block], path: list[tuple[int, str]]) -> Iterator[tuple[list[str], list[Block]]]:
    """Each run of blocks with its headings, which `path` keeps. A heading with nothing under it joins the next run."""
    section: list[Block] = []
    for block in blocks:
        if section and (section[-1].kind == "front_matter" or (block.kind == "heading" != section[-1].kind)):
            yield [label for _, label in path if label], section
            section = []
        if block.kind == "heading":
            label = " ".join(plain(block.label[:1000]).split())[:300]
            path[:] = [*(entry for entry in path if entry[0] < block.level), (block.level, label)]
        section.append(block)
    if section:
        yield [label for _, label in path if label], section
