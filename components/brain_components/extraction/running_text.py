"""Drops the headers, footers, page numbers and watermarks that repeat from page to page."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from brain_components.extraction.geometry import Page, Piece, Row, gap, rows_of

#: The share of a page's height, at the top and at the bottom, in which they are looked for.
MARGIN = 0.14
_MAX_ROWS = 3
_SET_APART_EMS = 0.7
_PAGE_NUMBER = re.compile(r"[-–—\s]*(?:page\s+)?\d{1,3}(?:\s*(?:/|of)\s*\d{1,4})?[-–—\s]*", re.IGNORECASE)


def without_running_text(pages: Sequence[Page], body_size: float) -> list[Page]:
    """A piece goes if it is set apart in a margin, and other pages have it there too, but for the page's number."""
    margins = [_margin_pieces(page) for page in pages]
    seen: defaultdict[Hashable, set[int]] = defaultdict(set)
    for number, (page, pieces) in enumerate(zip(pages, margins, strict=True)):
        for key in (key for piece in pieces for key in _keys(piece, number, page)):
            seen[key].add(number)
    enough = 2 if len(pages) <= 5 else 3
    stamps = Counter(text for page in pages for text in set(page.asides))

    def runs(piece: Piece, number: int, page: Page) -> bool:
        counts = [len(seen[key]) for key in _keys(piece, number, page)]
        if page.origin != "ocr" and piece.size > 1.15 * body_size:
            # "Chapter 2", or a title that a few slides share, is a heading.
            return counts[0] >= max(3, 0.8 * len(pages))
        return max(counts) >= enough or (len(pieces) == 1 and bool(_PAGE_NUMBER.fullmatch(piece.text)))

    cleared = []
    for number, (page, pieces) in enumerate(zip(pages, margins, strict=True)):
        dropped = {piece for piece in pieces if runs(piece, number, page)}
        # Beside a page number, the name of even a short chapter is a header.
        level = (piece for piece in pieces if any(abs(piece.middle - other.middle) < 1 for other in dropped))
        dropped |= {piece for piece in level if len(seen[next(_keys(piece, number, page))]) > 1}
        kept = [piece for piece in page.pieces if piece not in dropped]
        asides = [text for text in page.asides if stamps[text] < max(3, 0.8 * len(pages))]
        cleared.append(replace(page, pieces=kept, asides=asides))
    return cleared if any(page.pieces for page in cleared) else [*pages]


def _margin_pieces(page: Page) -> list[Piece]:
    rows = rows_of(page.pieces)

    def apart(ordered: list[Row], edge: float) -> list[Row]:
        count = 0
        for n, row in enumerate(ordered[: min(_MAX_ROWS, len(rows) - 1)]):
            if abs(row[0].middle - edge) > MARGIN * page.height:
                break
            if max(gap(row, ordered[n + 1]), gap(ordered[n + 1], row)) >= _SET_APART_EMS:
                count = n + 1
        return ordered[:count]

    top, bottom = apart(rows, 0), apart(rows[::-1], page.height)
    if len(top) + len(bottom) >= len(rows):
        # A page with nothing else on it has its text at the top.
        top = top[:-1]
    # A row of many cells is the header or the total of a table.
    return [piece for row in (*top, *bottom) if len(row) <= 3 for piece in row]


def _keys(piece: Piece, number: int, page: Page) -> Iterator[Hashable]:
    """Its text as it stands, then with each of its numbers counted from the page's."""
    at_top = piece.middle < page.height / 2
    yield at_top, piece.text
    for found in re.finditer(r"(?<!\d)\d{1,6}(?!\d)", piece.text[:200]):
        before, after = piece.text[: found.start()], piece.text[found.end() :]
        # A number in the midst of a sentence is content, even if it rises with the page.
        if len(after.split()) <= 2 or not before or re.search(r"(?i)\b(?:page|p\.)\s*$", before):
            yield at_top, before, int(found[0]) - number, after
