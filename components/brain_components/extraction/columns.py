"""Puts the text of a page in reading order.

A gutter is a vertical line that a run of rows does not cross. The tallest one with running text on both sides cuts the
page into what is above, left, right and below, and each part is cut again. A table has gutters too, but its cells are
short and level with each other, so it stays whole.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median

from brain_components.extraction.geometry import Piece, Row, gap, is_justified, merged, rows_of

# In ems.
_NARROWEST_GUTTER = 0.6
_NARROWEST_COLUMN = 9
_SHORT_CELL = 6
_WIDEST_LINE_PITCH = 2.6
# These bound the work on a page that is a drawing with thousands of labels.
_EDGES_TRIED = 16
_MAX_DEPTH = 8


def regions(pieces: list[Piece], depth: int = 0) -> Iterator[list[Row]]:
    """The parts of a page that are each read from top to bottom, in order."""
    rows = rows_of(pieces)
    cuts = _cuts(rows) if depth < _MAX_DEPTH else ()
    if not (best := max(cuts, key=lambda cut: cut[2] - cut[1], default=None)):
        yield from [rows] if rows else []
        return
    x, start, stop = best
    left, right = _sides(rows[start:stop], x)
    for part in (rows[:start], left, right, rows[stop:]):
        yield from regions([piece for row in part for piece in row], depth + 1)


def _cuts(rows: list[Row]) -> Iterator[tuple[float, int, int]]:
    """The place of each gutter between columns, with its first row and the one past its last."""
    pieces = [piece for row in rows for piece in row]
    em = median(piece.size for piece in pieces) if pieces else 1
    edges = Counter(round(piece.left / em * 2) for piece in pieces)
    for edge, _ in edges.most_common(_EDGES_TRIED):
        x = (edge / 2 - 0.4) * em
        crossed = [any(piece.left < x < piece.right for piece in row) for row in rows]
        for is_crossed, run in groupby(range(len(rows)), crossed.__getitem__):
            numbers = [*run]
            if not is_crossed and len(numbers) > 1:
                start, stop = _trimmed(rows, numbers[0], numbers[-1] + 1, x)
                if _are_columns(rows[start:stop], x, em):
                    yield x, start, stop


def _trimmed(rows: list[Row], start: int, stop: int, x: float) -> tuple[int, int]:
    """Leaves out a date at the top right, and the heading of the full-width text that follows."""
    first_left = next((n for n in range(start, stop) if rows[n][0].left < x), start)
    if 0 < first_left - start <= 2 and gap(rows[first_left - 1], rows[first_left]) > 1:
        start = first_left
    last_right = max((n for n in range(start, stop) if rows[n][-1].left >= x), default=stop)
    if stop < len(rows):
        tail = range(max(last_right + 1, stop - 3), stop)
        stop = next((n for n in tail if gap(rows[n - 1], rows[n]) > max(0.8, gap(rows[stop - 1], rows[stop]))), stop)
    return start, stop


def _sides(rows: list[Row], x: float) -> tuple[list[Row], list[Row]]:
    left = ([piece for piece in row if piece.left < x] for row in rows)
    right = ([piece for piece in row if piece.left >= x] for row in rows)
    return [*filter(None, left)], [*filter(None, right)]


def _are_columns(rows: list[Row], x: float, em: float) -> bool:
    left, right = _sides(rows, x)
    fewer = min(len(left), len(right))
    if fewer < 2 or min(row[0].left for row in right) - median(row[-1].right for row in left) < _NARROWEST_GUTTER * em:
        return False
    if left[-1][0].bottom < right[0][0].top or right[-1][0].bottom < left[0][0].top:
        return False
    if is_justified(left) or is_justified(right):
        return True
    level = [row for row in rows if row[0].left < x <= row[-1].left]
    with_cells = sum(any(piece.ems < _SHORT_CELL for piece in row) for row in level)
    if len(level) >= 0.7 * fewer and with_cells >= 0.7 * len(level):
        return False
    if not all(map(_is_close_set, (left, right))):
        return False
    wide = [median(row[end].ems for row in side) >= _NARROWEST_COLUMN for side, end in ((left, -1), (right, 0))]
    return all(wide) or (any(wide) and fewer > 3 and len(level) < 0.7 * fewer)


def _is_close_set(rows: list[Row]) -> bool:
    lines = [merged(row) for row in rows]
    return median((below.middle - above.middle) / below.size for above, below in pairwise(lines)) <= _WIDEST_LINE_PITCH
