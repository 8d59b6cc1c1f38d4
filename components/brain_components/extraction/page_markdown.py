"""Turns pages of placed text into Markdown: paragraphs, lists, headings and tables."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median_low

from brain_components.extraction.columns import regions
from brain_components.extraction.extracted import literal, table
from brain_components.extraction.geometry import Page, Piece, Row
from brain_components.extraction.line_joiner import UNSPACED, LineJoiner
from brain_components.extraction.page_tables import lines_and_tables
from brain_components.extraction.running_text import without_running_text

_BULLET = re.compile(r"[•◦▪■●○‣⁃∙·➢►\uf0a7\uf0b7\uf0d8]\s*|[-*]\s+")
_NUMBERED = re.compile(r"\d{1,3}[.)]\s")
_SENTENCE_END = re.compile(r"[.!?:;。！？][\"'”’)]?\Z")
_FOOTNOTE_MARK = re.compile(r"\[\^[^\]]{1,20}\]")
_LARGER = 1.12


@dataclass
class _Block:
    text: str
    #: For a heading, the size of its font.
    rank: int = 0
    is_prose: bool = False


def to_markdown(pages: Sequence[Page]) -> tuple[list[str], str | None]:
    """The text of each page, and the title if the first begins with a heading larger than any other."""
    fonts: Counter[tuple[float, bool]] = Counter()
    for piece in (piece for page in pages if page.origin != "ocr" for piece in page.pieces):
        fonts[round(piece.size, 1), piece.bold] += len(piece.text)
    body = max(fonts, key=fonts.__getitem__, default=(0.0, False))
    joiner = LineJoiner(piece.text for page in pages for piece in page.pieces)
    blocks = [_page_blocks(page, body, joiner) for page in without_running_text(pages, body[0])]
    for before, after in pairwise(blocks):
        if before and after and _continues(before[-1], after[0]) and joiner.breaks_a_word(before[-1].text):
            rest, *others = after[0].text.split(maxsplit=1)
            before[-1].text, after[0].text = joiner.lead_in(before[-1].text, rest) + rest, "".join(others)
    ranks = Counter(block.rank for page in blocks for block in page if block.rank)
    marks = {rank: "#" * min(level, 6) + " " for level, rank in enumerate(sorted(ranks, reverse=True), 1)}
    texts = [
        "\n\n".join([*(marks.get(block.rank, "") + block.text for block in own), *page.notes])
        for page, own in zip(pages, blocks, strict=True)
    ]
    first = blocks[0][0] if blocks and blocks[0] else _Block("")
    is_title = first.rank >= _LARGER * body[0] and ranks[first.rank] == 1 and first.rank == max(ranks)
    # Striking out goes on from line to line.
    texts = [re.sub(r"(?<=[^\s~])~~ ~~(?=[^\s~])", " ", text.replace("\u00ad", "")) for text in texts]
    return texts, _FOOTNOTE_MARK.sub("", first.text) if is_title else None


def _page_blocks(page: Page, body: tuple[float, bool], joiner: LineJoiner) -> list[_Block]:
    blocks: list[_Block] = []
    for rows in regions(page.pieces):
        # The height of an OCR box says too little about the font for headings to be told.
        first, *rest = _blocks(rows, None if page.origin == "ocr" else body, joiner)
        if blocks and _continues(blocks[-1], first):
            blocks[-1].text = joiner.lead_in(blocks[-1].text, first.text) + first.text
        else:
            blocks.append(first)
        blocks += rest
    return [*blocks, *(_Block(literal(text)) for text in page.asides)]


def _blocks(rows: list[Row], body: tuple[float, bool] | None, joiner: LineJoiner) -> Iterator[_Block]:
    for _, run in groupby(lines_and_tables(rows), lambda item: isinstance(item, Piece)):
        items = [*run]
        yield from (_Block(table(cells)) for cells in items if not isinstance(cells, Piece))
        if lines := [item for item in items if isinstance(item, Piece)]:
            margin = max(line.right for line in lines)
            for paragraph in _paragraphs(lines, joiner):
                if body and _is_heading(paragraph, *body):
                    yield _Block(_text(paragraph, None, joiner), rank=max(1, round(paragraph[0].size)))
                else:
                    yield _Block(_text(paragraph, margin, joiner), is_prose=True)


def _paragraphs(lines: list[Piece], joiner: LineJoiner) -> Iterator[list[Piece]]:
    pitches = [(below.middle - above.middle) / below.size for above, below in pairwise(lines)]
    usual = min(median_low(pitches), 2.4 if len(pitches) > 3 else 1.5) if pitches else 0
    start = 0
    for number, ((above, below), pitch) in enumerate(zip(pairwise(lines), pitches, strict=True), 1):
        resized = max(above.size, below.size) > _LARGER * min(above.size, below.size)
        restyled = above.bold != below.bold and not below.text[0].islower()
        indented = below.left - above.left > 0.8 * below.size and _SENTENCE_END.search(above.text[-2:])
        runs_on = pitch < 3 and below.text[0].islower() and joiner.breaks_a_word(above.text)
        if not runs_on and (resized or restyled or indented or pitch > max(usual, 1) * 1.25):
            yield lines[start:number]
            start = number
    yield lines[start:]


def _is_heading(lines: list[Piece], body_size: float, body_is_bold: bool) -> bool:
    text = " ".join(line.text for line in lines)
    if len(lines) > 3 or len(text) > 200 or sum(map(str.isalpha, text)) < 2 or _BULLET.match(text):
        return False
    ends_as_prose = text.endswith((".", ",", ";", "。"))
    if lines[0].size >= _LARGER * body_size:
        return not (ends_as_prose and len(text) > 40)
    stands_out = all(line.bold for line in lines) and not body_is_bold and lines[0].size > 0.95 * body_size
    return stands_out and len(text) <= 80 and not ends_as_prose and not text[0].islower()


def _text(lines: list[Piece], margin: float | None, joiner: LineJoiner) -> str:
    """A break stays where the next word would have fitted, as in an address or in code. No margin, no breaks."""
    parts = [_opening(lines[0].text)]
    for above, below in pairwise(lines):
        word = 1 if UNSPACED.match(below.text) else len(below.text.split()[0])
        needed = (below.right - below.left) * (word + 1) / len(below.text) + 2 * below.size
        short = margin is not None and (margin - above.right > needed or margin - above.left < 9 * above.size)
        listed = _BULLET.match(below.text) or (_NUMBERED.match(below.text) and _NUMBERED.match(lines[0].text))
        if (short or listed) and margin is not None and not joiner.breaks_a_word(above.text):
            parts += ["\n", _opening(below.text)]
        else:
            parts[-1:] = [joiner.lead_in(parts[-1], below.text), below.text]
    return "".join(parts)


def _opening(line: str) -> str:
    bullet = _BULLET.match(line)
    return f"- {line[bullet.end() :]}" if bullet and line[bullet.end() :] else literal(line)


def _continues(before: _Block, after: _Block) -> bool:
    """Whether a paragraph goes on in the next column or on the next page."""
    unfinished = not _SENTENCE_END.search(before.text[-2:])
    return before.is_prose and after.is_prose and unfinished and after.text[:1].islower()
