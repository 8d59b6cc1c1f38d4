"""Finds tables among the rows of a page, by the alignment of their cells."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from brain_components.extraction.geometry import Piece, Row, gap, is_justified, merged

_MARKER = re.compile(r"[^\w\s]|\(?\w{1,2}[.)]|\[\d+\]|\d+(?:\.\d+)+\.?")
# In ems.
_WIDEST_ROW_GAP = 2.5
_WIDEST_WRAP_GAP = 0.7
_CLEAR_GUTTER = 1.5
_MAX_COLUMNS = 100

Cells = list[list[str]]


def lines_and_tables(rows: list[Row]) -> Iterator[Piece | Cells]:
    """Each row as one line, except for the runs of rows that make a table."""
    justified = is_justified(rows)
    rows = _unwrapped([[merged(row)] if _is_one_line(row, justified) else row for row in rows])
    start = 0
    while start < len(rows):
        stop = _end_of_run(rows, start)
        if cells := _cells(rows[start:stop]):
            yield cells
        else:
            yield from map(merged, rows[start:stop])
        start = stop


def _is_one_line(row: Row, justified: bool) -> bool:
    if len(row) == 2 and _MARKER.fullmatch(row[0].text):
        return True
    return justified and sum(piece.text[0].islower() for piece in row[1:]) * 2 >= len(row) - 1


def _unwrapped(rows: list[Row]) -> list[Row]:
    """A cell of two lines has one above and one below its centred neighbours. This puts it level with them."""
    result: list[Row] = []
    for row in rows:
        result.append(row)
        if len(result) < 3 or len(result[-3]) > 1 or len(row) > 1:
            continue
        (first,), middle, (second,) = result[-3:]
        cell = merged([first, second])._replace(left=min(first.left, second.left))
        beside = all(_overlap(piece, cell.left, cell.right) < 0 for piece in middle)
        if beside and max(gap([first], middle), gap(middle, row)) < 0:
            result[-3:] = [sorted([*middle, cell._replace(top=first.top, bottom=second.bottom)], key=lambda p: p.left)]
    return result


def _end_of_run(rows: list[Row], start: int) -> int:
    """A row of one piece belongs to a table if it lies under a single cell, as the next line of that cell."""
    stop, full = start + 1, rows[start]
    for number in range(start + 1, len(rows) if len(full) > 1 else 0):
        row, space = rows[number], gap(rows[number - 1], rows[number])
        if len(row) > 1 and space < _WIDEST_ROW_GAP:
            stop, full = number + 1, row
            continue
        under = [n for n, cell in enumerate(full) if _overlap(row[0], cell.left, cell.right) > 0]
        if len(under) > 1 or space > _WIDEST_WRAP_GAP or number - stop >= 2:
            break
        if under != [0]:
            stop = number + 1
    return stop


def _cells(rows: list[Row]) -> Cells | None:
    counts = Counter(len(row) for row in rows if len(row) > 1)
    if counts.total() < 2:
        return None
    # Rows with fewer pieces may have cells that span columns.
    usual = max((count for count in counts if counts[count] > 1), default=max(counts))
    columns: list[tuple[float, float]] = []
    for left, right in sorted((piece.left, piece.right) for row in rows if len(row) >= usual for piece in row):
        if columns and left < columns[-1][1]:
            columns[-1] = columns[-1][0], max(right, columns[-1][1])
        else:
            columns.append((left, right))
    gutter = max((after[0] - before[1] for before, after in pairwise(columns)), default=0) / rows[0][0].size
    # The wide spaces of justified text can line up by chance, but not for long.
    if not 1 < len(columns) <= _MAX_COLUMNS or (gutter < _CLEAR_GUTTER and counts[usual] < 3 and len(columns) < 4):
        return None
    cells: Cells = []
    for number, row in enumerate(rows):
        places = [max(range(len(columns)), key=lambda n: _overlap(piece, *columns[n])) for piece in row]
        wraps = number and len(row) == 1 and places != [0] and gap(rows[number - 1], row) < _WIDEST_WRAP_GAP
        if not wraps:
            cells.append([""] * len(columns))
        for place, piece in zip(places, row, strict=True):
            cells[-1][place] = f"{cells[-1][place]} {piece.text}".strip()
    return cells


def _overlap(piece: Piece, left: float, right: float) -> float:
    return min(piece.right, right) - max(piece.left, left)
