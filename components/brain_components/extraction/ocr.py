"""Reads the text in a picture with RapidOCR. Only the worker imports this."""

import math
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from statistics import fmean, median
from typing import Any

import numpy as np
import rapidocr
from omegaconf import DictConfig
from PIL import Image, ImageOps, ImageStat
from rapidocr.ch_ppocr_det import TextDetector
from rapidocr.main import RapidOCRError
from rapidocr.utils.process_img import map_boxes_to_original

from brain_components.extraction.geometry import Page, Piece
from brain_components.extraction.ocr_lines import Character, draft, revised
from brain_components.extraction.ocr_models import detection_model, session

# Lines are found in a smaller copy, since that step takes most of the memory, and read from the larger.
_LONGEST_SIDE = 2400
_DETECTION_SIDE = 1280
_SHORTEST_SIDE = 640
_TILE_OVERLAP = 200
_LOWEST_SCORE = 0.6
# Upright print scores about 0.98.
_SURE_SCORE = 0.85
_THREADS = min(os.cpu_count() or 1, 8)
_POOL = ThreadPoolExecutor(_THREADS, "ocr")


@dataclass(frozen=True)
class _Line:
    pixels: Any
    #: Four points, clockwise from the top left.
    corners: Any
    characters: list[Character]

    @property
    def text(self) -> str:
        return " ".join("".join(character.text for character in self.characters).split())

    @property
    def score(self) -> float:
        return fmean(character.score for character in self.characters) if self.characters else 0.0


def read_picture(picture: Image.Image) -> Page:
    """The text of an RGB picture, whichever way up it is."""
    picture = _sized(picture)
    lines = _drafts(picture)
    # The page is turned as a whole. RapidOCR's classifier turns single lines over, sometimes wrongly.
    if lines and _confidence(lines) < _SURE_SCORE:
        lines = max(lines, _drafts(picture.rotate(180)), key=_confidence)
    lines = [*_POOL.map(lambda line: replace(line, characters=revised(line.pixels, line.characters)), lines)]
    # Foliage and brickwork yield stray characters.
    lines = [line for line in lines if line.score >= _LOWEST_SCORE and line.text]
    if not any(sum(map(str.isalnum, line.text)) > 1 and line.score >= _SURE_SCORE - 0.1 for line in lines):
        return Page([], picture.height, "ocr")
    return _upright(lines, *picture.size)


@cache
def _engine() -> Any:
    """It only finds lines."""
    engine: Any = rapidocr.RapidOCR(
        params={
            "Global.max_side_len": _LONGEST_SIDE,
            "Global.log_level": "critical",
            "Det.limit_type": "max",
            "Det.limit_side_len": _DETECTION_SIDE,
        }
    )
    # Given a session, RapidOCR never downloads.
    given = session(detection_model(), _THREADS, keeps_memory=False)
    settings: Any = DictConfig({**engine.cfg.Det, "session": given}, flags={"allow_objects": True})
    engine.text_det = TextDetector(settings)
    return engine


def _sized(picture: Image.Image) -> Image.Image:
    width, height = picture.size
    is_strip = height > 2 * width and height > _LONGEST_SIDE
    scale = min(1, _LONGEST_SIDE / (2 * width if is_strip else max(width, height)))
    if max(width, height) < _SHORTEST_SIDE:
        scale = min(3, _SHORTEST_SIDE / max(width, height))
    if scale != 1:
        picture = picture.resize((math.ceil(width * scale), math.ceil(height * scale)), Image.Resampling.LANCZOS)
    # Text that touches the edge is missed.
    background = tuple(ImageStat.Stat(picture).median)
    return ImageOps.expand(picture, 32, background) if min(picture.size) < 300 else picture


def _drafts(picture: Image.Image) -> list[_Line]:
    return [*_POOL.map(lambda found: _Line(found[0], found[1], draft(found[0])), _found_lines(picture))]


def _found_lines(picture: Image.Image) -> Iterator[tuple[Any, Any]]:
    """The pixels and corners of each. A long screenshot would be illegible if shrunk, so it is searched in tiles."""
    engine = _engine()
    height = picture.height if picture.height <= _LONGEST_SIDE else max(_DETECTION_SIDE, picture.width * 3 // 2)
    for top in range(0, max(1, picture.height - _TILE_OVERLAP), max(1, height - _TILE_OVERLAP)):
        bottom = min(top + height, picture.height)
        tile, changes = engine.preprocess_img(engine.load_img(picture.crop((0, top, picture.width, bottom))))
        try:
            crops, found = engine.detect_and_crop(tile, changes)
        except RapidOCRError:
            continue
        boxes = map_boxes_to_original(found.boxes, changes, bottom - top, picture.width) + np.array([0, top])
        first = top + _TILE_OVERLAP / 2 if top else 0
        last = bottom - _TILE_OVERLAP / 2 if bottom < picture.height else bottom
        yield from ((crop, box) for crop, box in zip(crops, boxes, strict=True) if first <= box[:, 1].mean() < last)


def _confidence(lines: list[_Line]) -> float:
    return sum(line.score * len(line.text) for line in lines) / max(1, sum(len(line.text) for line in lines))


def _upright(lines: list[_Line], width: int, height: int) -> Page:
    """Turns the boxes until the lines are level. A tall box was read from its top to its bottom."""

    def along(line: _Line) -> complex:
        across, down = (complex(*(line.corners[end] - line.corners[0])) for end in (1, 3))
        return down if abs(down) >= 1.5 * abs(across) else across

    longest = sorted(map(along, lines), key=abs)[len(lines) // 2 :]
    angle = median(math.atan2(way.imag, way.real) for way in longest)
    turn = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    frame = np.array([[0, 0], [width, 0], [width, height], [0, height]]) @ turn
    boxes = [line.corners @ turn - frame.min(axis=0) for line in lines]
    heights = [max(1.0, float(np.ptp(box[:, 1]))) for box in boxes]
    usual = median(heights)
    pieces = []
    for line, box, tall in zip(lines, boxes, heights, strict=True):
        # A box is padded, and its height varies with the letters in it.
        size = 0.75 * (usual if 0.6 < tall / usual < 1.6 else tall)
        middle, left, right = float(box[:, 1].mean()), float(box[:, 0].min()), float(box[:, 0].max())
        inset = min(0.2 * size, (right - left) / 4)
        pieces.append(Piece(line.text, left + inset, middle - size / 2, right - inset, middle + size / 2, size))
    return Page(pieces, float(np.ptp(frame[:, 1])), "ocr")
