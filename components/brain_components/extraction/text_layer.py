"""Reads the text layer of a PDF page, with the place and font of each piece."""

import ctypes
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from brain_components.extraction.geometry import Page, Piece, merged, rows_of
from brain_components.extraction.pdf_strikes import Stroke, drawn_strokes, strokes_through, struck
from brain_components.extraction.styled_text import Span, marked

# In ems. A word space is a third of one, and the narrowest gutters are a whole one.
_WIDEST_SPACE = 0.9
# Ligatures, and the look-alike forms that some fonts map Chinese and Arabic letters to.
_FORMS = re.compile(r"[\u2e80-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]+")
_NO_LETTER = re.compile(r"[\x00-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd-\uffff]")
_BOLD = re.compile(rb"bold|black|heavy|demi|cmbx|sfbx|-medi(?!um)", re.IGNORECASE)
_FIXED_WIDTH = re.compile(rb"courier|mono|consol|cmtt", re.IGNORECASE)
_ACCENTS = dict(zip("´`¨ˆ˜ˇ¸˚", "\u0301\u0300\u0308\u0302\u0303\u030c\u0327\u030a", strict=True))
# PDFium's mark for a hyphen at the end of a line.
_HYPHEN = 2

_Box = tuple[float, float, float, float]


@dataclass(slots=True)
class _Run:
    """A piece in the making, in coordinates turned so that it runs to the right."""

    characters: list[str]
    direction: int
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    italic: bool
    #: By their places in `characters`: the superscripts, and the middle of each character.
    raised: set[int] = field(default_factory=set)
    middles: dict[int, float] = field(default_factory=dict)

    def piece(self, top: float, strokes: Sequence[Stroke] = ()) -> Piece:
        near = strokes_through(strokes, self.baseline, self.size)
        crossed, characters = struck(near, self.middles, self.left, self.right, self.size), self.characters
        if not characters[0].isalnum() and characters[1:2] in ([], [" "]):
            # A bullet is struck out with its item, and must stay a bullet.
            crossed.discard(0)
        if crossed or self.raised:
            characters = marked([Span(one, n in crossed, n in self.raised) for n, one in enumerate(characters)])
        # Pairs of surrogates arrive one at a time.
        text = "".join(characters).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = _FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), text)
        base = self.baseline - top
        # Italics mark a heading only with capitals; otherwise they are a quotation or a caption.
        bold = self.bold or (self.italic and text[:1].isupper() and not re.search(r"\b[a-z]{5}|[,:]", text))
        return Piece(text, self.left, base - 0.8 * self.size, self.right, base + 0.2 * self.size, self.size, bold)


def read_text_layer(page: Any, strikes: Sequence[_Box] = ()) -> tuple[Page, bool, bool]:
    """The page, turned so that most of its text is upright, whether that text is garbled, and whether it was turned."""
    import pypdfium2.raw as pdfium

    layer = page.get_textpage()
    try:
        by_direction: defaultdict[int, list[_Run]] = defaultdict(list)
        for run in _runs(layer.raw, pdfium):
            by_direction[run.direction].append(run)
        sample = range(0, layer.count_chars(), 7)
        unmapped = sum(pdfium.FPDFText_HasUnicodeMapError(layer.raw, n) == 1 for n in sample) > len(sample) / 2
    finally:
        layer.close()
    main = max(by_direction, key=lambda way: sum(len(run.characters) for run in by_direction[way]), default=0)
    _, top, _, bottom = _turned(page.get_bbox(), main)
    strokes = [*drawn_strokes(page, pdfium), *(Stroke(-y, left, right) for left, y, right, _ in strikes)]
    strokes = [] if main else sorted(strokes)
    pieces = [run.piece(top, strokes) for run in by_direction.pop(main, [])]
    garbled = is_garbled(" ".join(piece.text for piece in pieces), unmapped=unmapped)
    others = (rows_of(_legible([run.piece(0) for run in runs])) for runs in by_direction.values())
    asides = [merged(row).text for rows in others for row in rows]
    return Page(_legible(pieces), bottom - top, asides=asides), garbled, bool(main)


def is_garbled(text: str, *, unmapped: bool) -> bool:
    """Whether a font's codes were taken for letters. Old TeX fonts are `unmapped` too, but give real words."""
    visible = re.sub(r"[\s._·…=*|+\u2500-\u259f-]", "", text)
    if len(visible) < 12:
        return False
    wordy = sum(unicodedata.category(character)[0] in "LMN" for character in visible)
    if len(_NO_LETTER.findall(visible)) > 0.25 * len(visible) or wordy < 0.4 * len(visible):
        return True
    words = re.findall(r"\b[A-Za-z][a-z]{1,14}\b", text)
    return unmapped and sum(len(word) for word in words if re.search("[aeiouy]", word)) < 0.4 * len(visible)


def _legible(pieces: list[Piece]) -> list[Piece]:
    # Word's bullets are private characters of the Symbol font.
    texts = (_NO_LETTER.sub("", re.sub(r"^[\uf0a7\uf0b7\uf0d8]", "•", piece.text)).strip() for piece in pieces)
    return [piece._replace(text=text) for piece, text in zip(pieces, texts, strict=True) if text]


def _runs(layer: Any, pdfium: Any) -> Iterator[_Run]:
    rectangle, matrix, name = pdfium.FS_RECTF(), pdfium.FS_MATRIX(), ctypes.create_string_buffer(128)
    x, y = ctypes.c_double(), ctypes.c_double()
    run: _Run | None = None
    spaced, direction, size, bold, italic, last_left = True, 0, 1.0, False, False, 0.0
    for index in range(pdfium.FPDFText_CountChars(layer)):
        code = pdfium.FPDFText_GetUnicode(layer, index)
        character = "-" if code == _HYPHEN else chr(code) if code <= 0x10FFFF else "\ufffd"
        if character.isspace():
            spaced = True
            continue
        if spaced:
            # The font is asked for once a word, which halves the time.
            pdfium.FPDFText_GetMatrix(layer, index, matrix)
            nominal = pdfium.FPDFText_GetFontSize(layer, index)
            direction = round(math.atan2(matrix.b * nominal, matrix.a * nominal) / (math.pi / 4)) % 8
            size = max(1.0, abs(nominal) * math.hypot(matrix.c, matrix.d))
            name.value = b""
            pdfium.FPDFText_GetFontInfo(layer, index, name, len(name), None)
            bold, italic = bool(_BOLD.search(name.value)), b"Ital" in name.value or b"Obli" in name.value
        pdfium.FPDFText_GetLooseCharBox(layer, index, rectangle)
        pdfium.FPDFText_GetCharOrigin(layer, index, x, y)
        left, right, baseline = rectangle.left, rectangle.right, -y.value
        if direction:
            left, _, right, _ = _turned((left, rectangle.bottom, right, rectangle.top), direction)
            baseline = _turned((x.value, y.value, x.value, y.value), direction)[1]
        if not math.isfinite(left + right + baseline + size):
            continue
        if (
            run
            and run.direction == direction
            and abs(baseline - run.baseline) < 0.6 * max(size, run.size)
            and (
                max(left - run.right, run.left - right) < _WIDEST_SPACE * max(size, run.size)
                or _follows_a_stretched_space(layer, index, pdfium)
            )
        ):
            # A superscript touches what it belongs to, though PDFium may make up a space before it.
            is_raised = (
                run.baseline - baseline > 0.2 * run.size
                and left - run.right < 0.2 * run.size
                and 0.45 < _size(layer, index, pdfium) / run.size < 0.9
            )
            if is_raised or len(run.characters) - 1 in run.raised:
                spaced = spaced and left - run.right > 0.15 * run.size
            if run.characters[-1] in _ACCENTS and character.isalpha() and abs(left - last_left) < 0.2 * size:
                # TeX draws an accent, and then its letter in the same place.
                run.characters[-1] = character.replace("ı", "i") + _ACCENTS[run.characters[-1]]
            else:
                run.characters += [" ", character] if spaced else [character]
            if is_raised:
                run.raised.add(len(run.characters) - 1)
            elif spaced and len(run.characters) <= 5:
                # A bullet, a footnote's mark or a large initial is not in the font of its line.
                run.size, run.baseline, run.bold = size, baseline, bold
            run.left, run.right = min(left, run.left), max(right, run.right)
            run.bold, run.italic = run.bold and bold, run.italic and italic
        else:
            yield from [run] if run else []
            run = _Run([character], direction, left, right, baseline, size, bold, italic)
        run.middles[len(run.characters) - 1] = (left + right) / 2
        spaced, last_left = code == _HYPHEN, left
    yield from [run] if run else []


def _size(layer: Any, index: int, pdfium: Any) -> float:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(layer, index, matrix)
    return float(abs(pdfium.FPDFText_GetFontSize(layer, index)) * math.hypot(matrix.c, matrix.d))


def _follows_a_stretched_space(layer: Any, index: int, pdfium: Any) -> bool:
    """One typed space in the midst of one string is a word space, however wide justification has made it."""
    if index < 2 or pdfium.FPDFText_GetUnicode(layer, index - 1) != ord(" "):
        return False
    if pdfium.FPDFText_IsGenerated(layer, index - 1):
        return False
    before, after = (ctypes.cast(pdfium.FPDFText_GetTextObject(layer, n), ctypes.c_void_p) for n in (index - 2, index))
    # PDFium shortens a run of spaces to one, and in a font of fixed width such runs line up a table.
    name = ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetFontInfo(layer, index, name, len(name), None)
    return before.value == after.value and not _FIXED_WIDTH.search(name.value)


def _turned(box: _Box, direction: int) -> _Box:
    """A PDF rectangle as left, top, right and bottom, seen along a direction given in eighths of a turn."""
    cos, sin = math.cos(direction * math.pi / 4), math.sin(direction * math.pi / 4)
    xs = box[0] * cos + box[1] * sin, box[2] * cos + box[3] * sin
    ys = box[0] * sin - box[1] * cos, box[2] * sin - box[3] * cos
    return min(xs), min(ys), max(xs), max(ys)
