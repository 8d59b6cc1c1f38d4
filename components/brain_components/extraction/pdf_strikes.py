"""Finds the text of a PDF page that is struck out. A PDF has no such style, only a line that is drawn over words."""

import ctypes
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

# In points.
_THICKEST, _SHORTEST = 3.5, 3
# A page with more shapes than this is a drawing or a map, whose lines cross its labels.
_MOST_OBJECTS = 20_000


class Stroke(NamedTuple):
    """A level line. Heights grow downwards, as those of baselines do."""

    height: float
    left: float
    right: float


def drawn_strokes(page: Any, pdfium: Any) -> Iterator[Stroke]:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    count = pdfium.FPDFPage_CountObjects(page.raw)
    for number in range(count if count <= _MOST_OBJECTS else 0):
        shape = pdfium.FPDFPage_GetObject(page.raw, number)
        if pdfium.FPDFPageObj_GetType(shape) == pdfium.FPDF_PAGEOBJ_PATH:
            pdfium.FPDFPageObj_GetBounds(shape, left, bottom, right, top)
            if top.value - bottom.value < _THICKEST and right.value - left.value > _SHORTEST:
                yield Stroke(-(top.value + bottom.value) / 2, left.value, right.value)


def strokes_through(strokes: Sequence[Stroke], baseline: float, size: float) -> Sequence[Stroke]:
    """Those at the height of the small letters. `strokes` are sorted."""
    return strokes[bisect_left(strokes, (baseline - 0.5 * size,)) : bisect_right(strokes, (baseline - 0.15 * size,))]


def struck(strokes: Iterable[Stroke], middles: dict[int, float], left: float, right: float, size: float) -> set[int]:
    """The characters of a piece that are crossed. A line that runs on past the piece is a rule or a chart's grid."""
    within = [stroke for stroke in strokes if stroke.left > left - size and stroke.right < right + size]
    return {n for stroke in within for n, middle in middles.items() if stroke.left < middle < stroke.right}
