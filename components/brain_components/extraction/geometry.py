"""Text with its place on a page. The origin is at the top left, and the text runs to the right."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median
from typing import Literal, NamedTuple


class Piece(NamedTuple):
    """Words on one line with no wide gap between them."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    #: The size of its font: one em.
    size: float
    #: Whether its font stands out as that of a heading would.
    bold: bool = False

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def ems(self) -> float:
        return (self.right - self.left) / self.size


#: The pieces at one height, from left to right.
Row = list[Piece]


@dataclass(frozen=True)
class Page:
    pieces: list[Piece]
    height: float
    #: Where the text came from. A page that is "unread" needs OCR and did not get it.
    origin: Literal["text", "ocr", "unread", "damaged"] = "text"
    #: Text that runs in another direction than the rest, such as a chart's labels or a stamp.
    asides: list[str] = field(default_factory=list)
    #: Lines of Markdown that belong to the page and have no place on it, such as a reader's comments.
    notes: list[str] = field(default_factory=list)


def rows_of(pieces: Iterable[Piece]) -> list[Row]:
    rows: list[Row] = []
    for piece in sorted(pieces, key=lambda piece: piece.middle):
        if rows and piece.middle - rows[-1][0].middle < 0.5 * min(piece.size, rows[-1][0].size):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [sorted(row, key=lambda piece: piece.left) for row in rows]


def merged(row: Row) -> Piece:
    """The row as one piece, with the font of its longest."""
    if len(row) == 1:
        return row[0]
    main = max(row, key=lambda piece: len(piece.text))
    text, right = " ".join(piece.text for piece in row), max(piece.right for piece in row)
    return main._replace(text=text, left=row[0].left, right=right, bold=all(piece.bold for piece in row))


def is_justified(rows: list[Row]) -> bool:
    """Whether the rows are running text that is set flush at both edges, where a space can be as wide as a gutter."""
    if len(rows) < 3:
        return False
    left, right = median(row[0].left for row in rows), median(row[-1].right for row in rows)
    flush = [row for row in rows if abs(row[0].left - left) + abs(row[-1].right - right) < 0.4 * row[0].size]
    running = [row for row in flush if row[0].text[0].islower() and _is_evenly_spaced(row)]
    return len(running) >= 0.4 * len(rows) and any(len(row) == 1 and row[0].text.count(" ") > 1 for row in flush)


def _is_evenly_spaced(row: Row) -> bool:
    spaces = [after.left - before.right for before, after in pairwise(row)]
    return not spaces or (max(spaces) - min(spaces) < 0.3 * row[0].size and not row[-1].text[0].isdigit())


def gap(above: Row, below: Row) -> float:
    """The white space between two rows, in ems."""
    space = min(piece.top for piece in below) - max(piece.bottom for piece in above)
    return space / min(above[0].size, below[0].size)
