"""Reads what a PDF page carries beside its content: comments, and fields whose value is not drawn."""

import ctypes
import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from brain_components.extraction.extracted import literal

#: Left, bottom, right and top, in the page's coordinates.
Box = tuple[float, float, float, float]

_LONGEST_QUOTE = 200
_PASSWORD = 1 << 13
_BUTTONS = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_DRAWS_TEXT = re.compile(r"T[jJ]|\bDo\b")


class Field(NamedTuple):
    name: str
    value: str
    box: Box

    @property
    def note(self) -> str:
        return literal(f"{self.name}: {self.value}" if self.name else self.value)


@dataclass
class Annotations:
    comments: list[str] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)
    #: The lines that a reader drew through text.
    strikes: list[Box] = field(default_factory=list)
    #: Whether it has fields or text boxes, whose text is not yet part of the page's.
    has_typing: bool = False

    @property
    def notes(self) -> list[str]:
        """All that it says, for a page on which the fields cannot be put in their places."""
        return [*(one.note for one in self.fields), *self.comments]


@contextmanager
def form_environment(pdf: Any) -> Iterator[Any]:
    """What PDFium needs to look up a field, or None. That of pypdfium2 would also draw the fields of each page anew."""
    settings = pdfium.FPDF_FORMFILLINFO(version=2)
    forms = pdfium.FPDFDOC_InitFormFillEnvironment(pdf, settings) if pdf.get_formtype() else None
    try:
        yield forms
    finally:
        if forms:
            pdfium.FPDFDOC_ExitFormFillEnvironment(forms)


def read_annotations(page: Any, forms: Any) -> Annotations:
    found = Annotations()
    for annotation in _annotations(page):
        kind = pdfium.FPDFAnnot_GetSubtype(annotation)
        if kind == pdfium.FPDF_ANNOT_TEXT:
            # OCR would take a sticky note's icon for a character. The file itself is not changed.
            pdfium.FPDFAnnot_SetFlags(annotation, pdfium.FPDF_ANNOT_FLAG_HIDDEN)
        if kind == pdfium.FPDF_ANNOT_STRIKEOUT:
            middles = ((left, (bottom + top) / 2, right) for left, bottom, right, top in _marked(annotation))
            found.strikes += [(left, y, right, y) for left, y, right in middles]
        if kind in (pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_FREETEXT):
            found.has_typing = True
            look = _string(pdfium.FPDFAnnot_GetAP, annotation, pdfium.FPDF_ANNOT_APPEARANCEMODE_NORMAL)
            if _DRAWS_TEXT.search(look):
                continue
        if kind == pdfium.FPDF_ANNOT_WIDGET:
            found.fields += filter(None, [_field(annotation, forms)])
        elif kind not in (pdfium.FPDF_ANNOT_POPUP, pdfium.FPDF_ANNOT_LINK):
            found.comments += filter(None, [_comment(page, annotation)])
    return found


def _annotations(page: Any) -> Iterator[Any]:
    for number in range(pdfium.FPDFPage_GetAnnotCount(page)):
        if annotation := pdfium.FPDFPage_GetAnnot(page, number):
            try:
                yield annotation
            finally:
                pdfium.FPDFPage_CloseAnnot(annotation)


def _field(annotation: Any, forms: Any) -> Field | None:
    if forms and (kind := pdfium.FPDFAnnot_GetFormFieldType(forms, annotation)) > 0:
        is_unticked = kind in _BUTTONS and not pdfium.FPDFAnnot_IsChecked(forms, annotation)
        if is_unticked or pdfium.FPDFAnnot_GetFormFieldFlags(forms, annotation) & _PASSWORD:
            return None
        value = _string(pdfium.FPDFAnnot_GetFormFieldValue, forms, annotation)
        name = _string(pdfium.FPDFAnnot_GetFormFieldAlternateName, forms, annotation)
        name = name or _string(pdfium.FPDFAnnot_GetFormFieldName, forms, annotation)
    else:
        flags = ctypes.c_float()
        pdfium.FPDFAnnot_GetNumberValue(annotation, b"Ff", flags)
        name, value = _value(annotation, b"TU") or _value(annotation, b"T"), _value(annotation, b"V")
        if value == "Off" or int(flags.value) & _PASSWORD:
            return None
    box = pdfium.FS_RECTF()
    pdfium.FPDFAnnot_GetRect(annotation, box)
    (left, right), (bottom, top) = sorted((box.left, box.right)), sorted((box.bottom, box.top))
    return Field(name, value, (left, bottom, right, top)) if value else None


def _comment(page: Any, annotation: Any) -> str | None:
    if not (text := _value(annotation, b"Contents")):
        return None
    quote = ""
    if boxes := _marked(annotation):
        with closing(page.get_textpage()) as layer:
            # A highlight overlaps the lines above and below it, so only its middle counts.
            middles = ((left, (2 * low + high) / 3, right, (low + 2 * high) / 3) for left, low, right, high in boxes)
            quote = " ".join(" ".join(layer.get_text_bounded(*box) for box in middles).split())
    if text == quote:
        # Some programs fill the comment with the highlighted words.
        return None
    if len(quote) > _LONGEST_QUOTE:
        quote = f"{quote[:_LONGEST_QUOTE].rsplit(' ', 1)[0]} …"
    author = _value(annotation, b"T")
    return " ".join(filter(None, ["Comment", author and f"by {author}", quote and f"on “{quote}”"])) + f": {text}"


def _marked(annotation: Any) -> list[Box]:
    """The text that is highlighted, underlined or struck out, a line at a time."""
    boxes, quad = [], pdfium.FS_QUADPOINTSF()
    for number in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
        pdfium.FPDFAnnot_GetAttachmentPoints(annotation, number, quad)
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        boxes.append((min(xs), min(ys), max(xs), max(ys)))
    return boxes


def _value(annotation: Any, key: bytes) -> str:
    return _string(pdfium.FPDFAnnot_GetStringValue, annotation, key)


def _string(getter: Callable[..., int], *arguments: Any) -> str:
    """On one line. PDFium is asked first for the size, and then for the text."""
    size = getter(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    getter(*arguments, buffer, size)
    return " ".join(bytes(buffer).decode("utf-16-le", "replace").rstrip("\0").split())
