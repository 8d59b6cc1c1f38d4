"""Reads the pages of a PDF: from the text layer where there is a usable one, and else by OCR."""

from collections.abc import Collection, Iterator
from contextlib import closing
from dataclasses import replace
from statistics import median_low
from typing import TYPE_CHECKING, Any

from brain_components.errors import UnreadableError
from brain_components.extraction.geometry import Page, Piece
from brain_components.extraction.running_text import MARGIN
from brain_components.extraction.text_layer import read_text_layer
from brain_components.text.signatures import mislabelled

if TYPE_CHECKING:
    from brain_components.extraction.pdf_annotations import Annotations

_OCR_PIXELS = 2200
# A page with fewer characters than this, outside its margins, has a stamp or a label at most.
_FEWEST_CHARACTERS = 12
# With so many shapes and no text, the letters may have been turned into outlines.
_OUTLINED_SHAPES = 30
_CUT_SHORT = "is damaged or cut short; save or download it again"


def pdf_pages(
    data: bytes, ocr: str, defer_ocr: bool, max_pages: int, known: Collection[int]
) -> Iterator[tuple[int, str | None, Page | None]]:
    """For each page: how many there are, the stated title, and the page, with only its notes if it is in `known`."""
    import pypdfium2

    from brain_components.extraction.pdf_annotations import form_environment, read_annotations

    with closing(_open(data, pypdfium2)) as pdf, form_environment(pdf) as forms:
        if (total := len(pdf)) > max_pages:
            raise UnreadableError(f"has {total:,} pages, over the limit of {max_pages:,}; split it, or raise max_pages")
        try:
            title = pdf.get_metadata_value("Title")
        except UnicodeError:
            title = None
        for index in range(total):
            try:
                with closing(pdf[index]) as opened:
                    extras = read_annotations(opened, forms)
                    if index in known:
                        page = Page([], 1, "unread", notes=extras.notes)
                    else:
                        page = _read(pdf, index, opened, extras, ocr, defer_ocr, pypdfium2.raw)
            except pypdfium2.PdfiumError:
                page = Page([], 1, "damaged")
            yield total, title, page


def _open(data: bytes, pypdfium2: Any) -> Any:
    if b"%PDF-" not in data[:1024]:
        raise UnreadableError(mislabelled(data, "a PDF"))
    try:
        pdf = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise UnreadableError("is encrypted with a password; save a copy without one") from error
        raise UnreadableError(_CUT_SHORT) from error
    # PDFium opens what is left of a truncated file, and its lost pages come out blank.
    if b"%%EOF" not in data[-4096:] and not pypdfium2.raw.FPDF_DocumentHasValidCrossReferenceTable(pdf):
        pdf.close()
        raise UnreadableError(_CUT_SHORT)
    return pdf


def _read(pdf: Any, index: int, page: Any, extras: "Annotations", ocr: str, defer_ocr: bool, pdfium: Any) -> Page:
    with closing(_flattened(pdf, index, page, pdfium) if extras.has_typing else page) as page:
        layer, garbled, is_turned = read_text_layer(page, extras.strikes)
        if ocr != "always" and not garbled and not _is_scan(page, layer, pdfium):
            if is_turned:
                return replace(layer, notes=extras.notes)
            values = [_piece(field.value, field.box, page.get_bbox()[3], layer) for field in extras.fields]
            return replace(layer, pieces=[*layer.pieces, *values], notes=extras.comments)
        layer = replace(Page([], layer.height) if garbled else layer, notes=extras.notes)
        if ocr == "never" or defer_ocr:
            return replace(layer, origin="unread")
        seen = _seen(page)
        return replace(seen, notes=extras.notes) if seen.pieces or not layer.pieces else layer


def _flattened(pdf: Any, index: int, page: Any, pdfium: Any) -> Any:
    """The page, with what was typed into its form fields and text boxes made part of its text, in memory only."""
    pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)
    page.close()
    return pdf[index]


def _piece(value: str, box: tuple[float, float, float, float], page_top: float, layer: Page) -> Piece:
    """A field's value where a viewer would draw it, so that it follows its label."""
    left, bottom, right, top = box
    size = median_low([piece.size for piece in layer.pieces] or [10.0])
    middle = page_top - top + min(top - bottom, 2.4 * size) / 2
    right = max(left + 1, min(right, left + len(value) * size / 2))
    return Piece(value, left, middle - size / 2, right, middle + size / 2, size)


def _seen(page: Any) -> Page:
    from brain_components.extraction.ocr import read_picture

    width, height = page.get_size()
    # A long strip, such as a receipt, is read in tiles and needs its width.
    scale = _OCR_PIXELS / max(min(max(width, height), 2 * min(width, height)), max(width, height) / 10, 1)
    with closing(page.render(scale=scale)) as bitmap:
        return read_picture(bitmap.to_pil().convert("RGB"))


def _is_scan(page: Any, layer: Page, pdfium: Any) -> bool:
    inner = (piece for piece in layer.pieces if MARGIN < piece.middle / (layer.height or 1) < 1 - MARGIN)
    if sum(len(piece.text) for piece in inner) >= _FEWEST_CHARACTERS or sum(len(p.text) for p in layer.pieces) > 200:
        return False
    covered, shapes = 0.0, 0
    for item in page.get_objects():
        if item.type == pdfium.FPDF_PAGEOBJ_IMAGE:
            # Bounds inside a form are in the form's own units, so the outermost form stands for its picture.
            outer = item
            while outer.container:
                outer = outer.container
            left, bottom, right, top = outer.get_bounds()
            covered += (right - left) * (top - bottom)
        elif item.type == pdfium.FPDF_PAGEOBJ_PATH:
            shapes += 1 + pdfium.FPDFPath_CountSegments(item) // 20
    if not layer.pieces:
        return covered > 0 or shapes >= _OUTLINED_SHAPES
    return bool(covered > 0.3 * page.get_width() * page.get_height())
