"""Prepares an Office file for Docling: formatting becomes text, and each picture gives way to a placeholder."""

import io
import posixpath
import re
import zipfile
import zlib
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from lxml import etree

from brain_components.extraction.office_markup import (
    WordStyles,
    added,
    attribute,
    parsed,
    rewrite_slide,
    rewrite_strings,
    rewrite_word,
)
from brain_components.extraction.placeholders import placeholder

_WORD_PART = re.compile(r"word/(?:document|header|footer|footnotes|endnotes|comments)\d*\.xml")
_SLIDE = re.compile(r"ppt/slides/[^/]+\.xml")
_NOTES = re.compile(r"ppt/notesSlides/[^/]+\.xml")
_STRINGS = re.compile(r"xl/(?:sharedStrings|worksheets/[^/]+)\.xml")
_MEDIA = re.compile(r"(?:[^/]+/)?media/.+(?<!\.xml)(?<!\.rels)")


@dataclass
class Prepared:
    data: bytes = b""
    #: The bytes of each picture, by the number in its placeholder. They are empty if they could not be unpacked.
    pictures: list[bytes] = field(default_factory=list)
    #: The placeholders of each sheet, by its name. A sheet's pictures float above its cells.
    on_sheets: dict[str, list[str]] = field(default_factory=dict)


def prepared(data: bytes) -> Prepared:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return _Package(archive).prepared()


class _Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._names = dict.fromkeys(archive.namelist())
        self._styles = WordStyles(self._optional("word/styles.xml"))
        self._numbers: dict[str, int] = {}

    def prepared(self) -> Prepared:
        copy = io.BytesIO()
        with zipfile.ZipFile(copy, "w") as archive:
            for name in self._names:
                # Docling would decode every picture and encode it again.
                archive.writestr(name, b"" if _MEDIA.fullmatch(name) else self._rewritten(name))
        on_sheets = self._sheet_pictures()
        return Prepared(copy.getvalue(), [*map(self._picture, self._numbers)], on_sheets)

    def _rewritten(self, name: str) -> bytes:
        xml = self._archive.read(name)
        is_rich = _STRINGS.fullmatch(name) and b"rPr" in xml
        if not (is_rich or any(kind.fullmatch(name) for kind in (_WORD_PART, _SLIDE, _NOTES))):
            return xml
        try:
            root = parsed(xml)
        except etree.XMLSyntaxError:
            # Docling decides whether the file can be read without this part.
            return xml
        if is_rich:
            rewrite_strings(root)
        elif name.startswith("word/"):
            rewrite_word(root, self._styles)
            for picture, mark in self._pictures(name, root):
                _place_in_paragraph(picture, mark)
        else:
            rewrite_slide(root)
            for picture, mark in self._pictures(name, root) if _SLIDE.fullmatch(name) else ():
                _place_on_slide(root, picture, mark)
        return bytes(etree.tostring(root, encoding="UTF-8", xml_declaration=True))

    def _pictures(self, name: str, root: Any) -> list[tuple[Any, str]]:
        """Each picture of a part, with its placeholder. One that is linked and not embedded is never fetched."""
        targets, found = self._targets(name), []
        for picture in root.iter("{*}blip", "{*}imagedata"):
            ids = (value for key, value in picture.items() if key.endswith(("}embed", "}id")))
            # A fallback repeats a drawing for older programs.
            is_left_out = next(picture.iterancestors("{*}Fallback", "{*}buBlip"), None) is not None
            if (target := targets.get(next(ids, None))) and not is_left_out:
                found.append((picture, placeholder(self._numbers.setdefault(target, len(self._numbers)))))
        return found

    def _sheet_pictures(self) -> dict[str, list[str]]:
        workbook, parts = self._optional("xl/workbook.xml"), self._targets("xl/workbook.xml")
        return {
            sheet.get("name"): [
                mark
                for target in self._targets(parts.get(attribute(sheet, "id"), "")).values()
                if re.fullmatch(r"xl/drawings/[^/]+\.xml", target) and (drawing := self._optional(target))
                for _, mark in self._pictures(target, parsed(drawing))
            ]
            for sheet in (parsed(workbook).iter("{*}sheet") if workbook else ())
        }

    def _targets(self, name: str) -> dict[str | None, str]:
        """The parts that a part refers to, by id."""
        folder, file = posixpath.split(name)
        xml = self._optional(f"{folder}/_rels/{file}.rels")
        return {
            link.get("Id"): posixpath.normpath(posixpath.join(folder, unquote(link.get("Target", "")))).lstrip("/")
            for link in (parsed(xml).iter("{*}Relationship") if xml else ())
            if link.get("TargetMode") != "External"
        }

    def _optional(self, name: str) -> bytes | None:
        return self._archive.read(name) if name in self._names else None

    def _picture(self, name: str) -> bytes:
        try:
            return self._optional(name) or b""
        except (zipfile.BadZipFile, zlib.error, EOFError):
            return b""


def _place_in_paragraph(picture: Any, mark: str) -> None:
    if (paragraph := next(picture.iterancestors("{*}p"), None)) is not None:
        added(paragraph, "r", "t").text = mark


def _place_on_slide(slide: Any, picture: Any, mark: str) -> None:
    """Adds a text box in the same place, since Docling reads a slide from its top to its bottom."""
    shape = next(picture.iterancestors("{*}pic", "{*}sp", "{*}graphicFrame"), None)
    box = added(slide.find("{*}cSld/{*}spTree"), "sp")
    about = added(box, "nvSpPr")
    added(about, "cNvPr").attrib.update({"id": "0", "name": ""})
    added(about, "cNvSpPr").set("txBox", "1")
    role, frame = added(about, "nvPr"), added(box, "spPr")
    if shape is not None:
        shape.addnext(box)
        frame.extend(map(deepcopy, shape.findall("{*}spPr/{*}xfrm")))
        if not len(frame):
            # Its place is the layout's.
            role.extend(map(deepcopy, shape.findall("{*}nvPicPr/{*}nvPr/{*}ph")))
    body = added(box, "txBody")
    added(etree.SubElement(body, etree.QName(etree.QName(picture).namespace, "p")), "r", "t").text = mark
    parent = picture.getparent()
    if shape is not None and etree.QName(shape).localname == "pic":
        parent, picture = shape.getparent(), shape
    if parent is not None:
        parent.remove(picture)
