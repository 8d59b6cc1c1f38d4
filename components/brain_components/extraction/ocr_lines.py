"""Reads one line of print: a quick draft, and then the full model for the words that the draft is unsure of."""

import math
import threading
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import cv2
import numpy as np

from brain_components.extraction.ocr_models import DRAFT_HEIGHT, FULL_HEIGHT, draft_model, model_file, session

# The model gives at most one character for each step of this many pixels.
_STEP = 8
# A lower line is made wider than its proportions, or narrow letters would share a step.
_DRAFT_STRETCH = 1.3
_SURE = 0.95
# A space scores less than a letter even in clean print.
_SURE_SPACE = 0.75
_MOST_MISSED = 0.2
# In line heights. A character by itself has no neighbours to show what it is, and the draft is often sure but wrong.
_SHORTEST_DRAFTED = 2
# How much of the line is shown on either side of a word that is read again, in line heights.
_CONTEXT = 1.5
# Past this share of a line, all of it is read again.
_MOST_PATCHED = 0.6
# The full model was trained on lines that were padded to this width.
_FULL_WIDTH = 320
_LOADING = threading.Lock()


class Character(NamedTuple):
    text: str
    score: float
    #: Its middle, in pixels from the left of the line.
    place: float
    #: The chance that a character was missed between it and the next.
    missed: float


def draft(line: Any) -> list[Character]:
    """`line` is a BGR array that holds one level line."""
    return _read(line, DRAFT_HEIGHT, _DRAFT_STRETCH, 0)


def revised(line: Any, drafted: list[Character]) -> list[Character]:
    height, width = line.shape[:2]
    margin = _CONTEXT * height
    spans = [*_doubtful_spans(drafted, width, 2 * margin)]
    patched = sum(right - left + 2 * margin for left, right in spans)
    if not drafted or width < _SHORTEST_DRAFTED * height or patched > _MOST_PATCHED * width:
        return _read(line, FULL_HEIGHT, 1, _FULL_WIDTH)
    for left, right in spans:
        start = max(0, int(left - margin))
        again = _read(line[:, start : int(right + margin)], FULL_HEIGHT, 1, 0)
        patch = [one._replace(place=start + one.place) for one in again if left < start + one.place < right]
        # With little around it, a word can be missed altogether.
        if _letters(patch) < _letters([one for one in drafted if left < one.place < right]):
            return _read(line, FULL_HEIGHT, 1, _FULL_WIDTH)
        drafted = [*(one for one in drafted if one.place <= left), *patch, *(o for o in drafted if o.place >= right)]
    return drafted


def _letters(characters: list[Character]) -> int:
    return sum(one.text.isalnum() for one in characters)


def _doubtful_spans(drafted: list[Character], width: int, gap: float) -> Iterator[tuple[float, float]]:
    """Each runs from one sure space to another, or to an end of the line. Those less than `gap` apart are one."""
    doubts = {one.place for one in drafted if one.score < (_SURE_SPACE if one.text == " " else _SURE)}
    doubts.update(one.place for one in drafted if one.missed > _MOST_MISSED)
    # Two spaces in a row have something between them that the draft did not make out.
    doubts.update(one.place for pair in pairwise(drafted) if pair[0].text == pair[1].text == " " for one in pair)
    spaces = [one.place for one in drafted if one.text == " " and one.place not in doubts]
    span = None
    for left, right in pairwise([-1, *spaces, width + 1]):
        if any(left < place < right for place in doubts):
            if span and left - span[1] > gap:
                yield span
                span = None
            span = (span[0] if span else left, right)
    if span:
        yield span


def _read(line: Any, height: int, stretch: float, padded: int) -> list[Character]:
    with _LOADING:
        model, alphabet = _model(height)
    width = math.ceil(line.shape[1] / line.shape[0] * height * stretch)
    is_shrunk = height == DRAFT_HEIGHT and line.shape[0] > 1.3 * height
    scaled = cv2.resize(line, (width, height), interpolation=cv2.INTER_AREA if is_shrunk else cv2.INTER_LINEAR)
    pixels = np.zeros((1, 3, height, max(padded, _STEP * max(2, math.ceil(width / _STEP)))), np.float32)
    pixels[0, :, :, :width] = scaled.transpose(2, 0, 1) / np.float32(127.5) - 1
    chances = model.run(None, {"x": pixels})[0][0]
    best = chances.argmax(axis=1)
    scores = chances[np.arange(len(best)), best]
    # A character may win several steps in a row. Class 0 stands between characters.
    edges = [0, *(np.flatnonzero(np.diff(best)) + 1).tolist(), len(best)]
    step = _STEP * line.shape[1] / width
    runs = [(start, end) for start, end in pairwise(edges) if best[start]]
    characters = []
    for (start, end), (following, _) in pairwise([*runs, (len(best), 0)]):
        expected = [*{0, best[start], best[min(following, len(best) - 1)]}]
        missed = 1 - float(chances[end:following, expected].sum(axis=1).min(initial=1))
        place = min((start + end) / 2 * step, line.shape[1])
        characters.append(Character(alphabet[best[start]], float(scores[start:end].max()), place, missed))
    return characters


@cache
def _model(height: int) -> tuple[Any, list[str]]:
    """It has one thread, since reading lines side by side makes better use of the cores than sharing out one line."""
    model = session(draft_model() if height == DRAFT_HEIGHT else model_file("rec"), threads=1)
    return model, ["", *model.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
