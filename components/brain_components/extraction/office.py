"""Reads Word, PowerPoint and Excel files with Docling's own parsers, which need no model."""

import html
import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from typing import Any

from brain_components.errors import UnreadableError
from brain_components.extraction.extracted import Extracted, literal, stated_title
from brain_components.extraction.pictures import is_icon
from brain_components.extraction.placeholders import filled, placed
from brain_components.text.signatures import mislabelled

# By the first three letters of the extension: its name, the folder inside it, and what its pages are.
_KINDS = {
    "doc": ("a Word document", "word/", None),
    "ppt": ("a PowerPoint presentation", "ppt/", "slide"),
    "xls": ("an Excel workbook", "xl/", "sheet"),
}
_MAX_TITLE_ROWS = 10
_MAX_MEMBERS = 50_000
_MAX_UNPACKED_BYTES = 1_000_000_000


def office_text(data: bytes, suffix: str, max_megabytes: int) -> Iterator[tuple[Extracted, dict[int, bytes]]]:
    """The text, with a placeholder for each picture, and by their numbers the pictures that are larger than an icon."""
    from brain_components.extraction.office_package import prepared

    kind = _checked_kind(data, suffix, max_megabytes)
    package = prepared(data)
    pages = [*_pages(_parsed(package.data, kind), kind, package.on_sheets)]
    words = [filled(page, {}) for page in pages]
    heading = re.match(r"\s*# (.{1,300})", words[0]) if words and kind != "xls" else None
    title = stated_title(_title_property(data), "\n".join(words)) or (heading[1] if heading else None)
    pictures = {n: package.pictures[n] for page in pages for n in placed(page) if n < len(package.pictures)}
    yield (
        Extracted(pages, title=title, page_unit=_KINDS[kind][2]),
        {number: picture for number, picture in pictures.items() if not is_icon(picture)},
    )


def _checked_kind(data: bytes, suffix: str, max_megabytes: int) -> str:
    """Decides from the zip's directory alone. Python unpacks no member past the size that is stated there."""
    named = suffix.lower()[1:4]
    expected = _KINDS[named][0] if named in _KINDS else "an Office file"
    if data.startswith(b"\xd0\xcf\x11\xe0") and "EncryptedPackage".encode("utf-16-le") in data:
        raise UnreadableError("is encrypted with a password; save a copy without one")
    if not data.startswith(b"PK"):
        raise UnreadableError(mislabelled(data, expected))
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
    except zipfile.BadZipFile as error:
        raise UnreadableError("is damaged or cut short; save or download it again") from error
    kind = next((key for key, about in _KINDS.items() if any(m.filename.startswith(about[1]) for m in members)), None)
    if kind is None or (named in _KINDS and kind != named):
        raise UnreadableError(f"is {_KINDS[kind][0] if kind else 'a zip'}, not {expected}; give it its real extension")
    if len(members) > _MAX_MEMBERS or sum(member.file_size for member in members) > _MAX_UNPACKED_BYTES:
        raise UnreadableError(f"unpacks to over 1 GB or {_MAX_MEMBERS:,} parts, which is the limit; split it")
    markup = sum(member.file_size for member in members if member.filename.lower().endswith((".xml", ".rels")))
    if markup > max_megabytes * 1_000_000:
        size = f"{markup / 1e6:,.0f} MB of XML, over the limit of {max_megabytes} MB"
        raise UnreadableError(f"unpacks to {size}; split it, or raise max_megabytes")
    return kind


def _parsed(data: bytes, kind: str) -> Any:
    from docling.backend.docx.drawingml import utils
    from docling.backend.msexcel_backend import MsExcelDocumentBackend
    from docling.backend.msword_backend import MsWordDocumentBackend
    from docling.datamodel.backend_options import MsExcelBackendOptions
    from docling.datamodel.base_models import InputFormat
    from docling.document_converter import DocumentConverter, ExcelFormatOption
    from docling_core.types.io import DocumentStream

    from brain_components.extraction.cell_text import show_cells

    class AsShown(MsExcelDocumentBackend):
        def convert(self) -> Any:
            for sheet in self.workbook.worksheets if self.workbook else ():
                # The public ways through a sheet make a cell of every empty place.
                show_cells(sheet._cells.values())
            return super().convert()

    # Docling would start LibreOffice, where there is one, to draw shapes that are not wanted here.
    vars(utils)["get_libreoffice_cmd"] = lambda *_, **__: None
    # It would drop the hidden words of a paragraph that is shown, and has no option to keep them.
    setattr(MsWordDocumentBackend, "_is_hidden_run", lambda *_, **__: False)  # noqa: B010
    options = MsExcelBackendOptions.model_validate({"treat_singleton_as_text": True})
    sheets = ExcelFormatOption(backend=AsShown, backend_options=options)
    converter = DocumentConverter([InputFormat(f"{kind}x")], {InputFormat.XLSX: sheets})
    return converter.convert(DocumentStream(name=f"file.{kind}x", stream=io.BytesIO(data))).document


def _pages(document: Any, kind: str, on_sheets: Mapping[str, list[str]]) -> Iterator[str]:
    """Each slide or sheet is written from its own group. Asking Docling for a page walks the whole file each time."""
    from docling_core.transforms.serializer.markdown import MarkdownDocSerializer, MarkdownParams
    from docling_core.types.doc.common.content_layer import ContentLayer

    # Notes are the speaker's notes and comments. Word's footnotes are furniture, as are a slide's number and date.
    layers = {ContentLayer.BODY, ContentLayer.NOTES, ContentLayer.INVISIBLE}
    layers |= {ContentLayer.FURNITURE} if kind == "doc" else set()
    options = MarkdownParams(
        layers=layers,
        image_placeholder="",
        escape_html=False,
        escape_underscores=False,
        compact_tables=True,
        include_formatting=False,
    )
    writer = MarkdownDocSerializer(doc=document, params=options)
    if kind == "doc":
        yield _tidy(writer.serialize().text)
        return
    parts = [child.resolve(document) for child in document.body.children]
    for group in (part for part in parts if part.label.value in ("chapter", "sheet")):
        notes = (part for part in parts if kind == "xls" and _comments_on(part, group))
        text = _tidy("\n\n".join(writer.serialize(item=item).text for item in (group, *notes)))
        # Excel shows no tab for such a sheet, so a citation has to say why it is not to be seen.
        name = f"{group.name} (hidden)" if group.content_layer is ContentLayer.INVISIBLE else group.name
        if kind == "xls" and (blocks := [*filter(None, [_regroup_tables(text)]), *on_sheets.get(group.name, ())]):
            text = "\n\n".join([f"## {name}", *blocks])
        yield text


def _regroup_tables(sheet: str) -> str:
    """Docling takes a title for the header of the table below it, and begins a new table after each empty row."""
    blocks: list[list[str]] = []
    for lines in (block.split("\n") for block in sheet.split("\n\n")):
        if len(lines) < 2 or not lines[1].startswith("| - |"):
            blocks.append(lines)
            continue
        rule, rows = lines[1], [lines[0], *lines[2:]]
        if (
            blocks
            and blocks[-1][1:2] == [rule]
            and any(_numbers(rows[0]))
            and _numbers(rows[0]) == _numbers(blocks[-1][-1])
        ):
            blocks[-1] += rows
            continue
        labels = [{*_cells(row)} - {""} for row in rows[:_MAX_TITLE_ROWS]]
        header = next((n for n, texts in enumerate(labels) if len(texts) > 1), 0)
        if any(_numbers(rows[header])):
            header = 0
        blocks += [[literal(text)] for texts in labels[:header] for text in texts]
        blocks.append([rows[header], rule, *rows[header + 1 :]])
    return "\n\n".join(map("\n".join, blocks))


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", row)[1:-1]]


def _numbers(row: str) -> list[bool]:
    """Which cells hold a number or a date."""
    return [bool(re.fullmatch(r"\W{0,5}\d[\d\W]*(?: \w{1,3}|\(.*\))?", cell)) for cell in _cells(row)]


def _comments_on(part: Any, sheet: Any) -> bool:
    return bool(part.label.value == "comment_section" and part.name.rpartition("-")[0] == f"comment-{sheet.name}")


def _tidy(text: str) -> str:
    return re.sub(r"\n{3,}", "\n\n", text).replace("&#124;", "\\|").strip()


def _title_property(data: bytes) -> str | None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        core = archive.read("docProps/core.xml") if "docProps/core.xml" in archive.namelist() else b""
    found = re.search(rb"<dc:title>([^<]{1,1000})</", core)
    return html.unescape(found[1].decode(errors="replace")) if found else None
