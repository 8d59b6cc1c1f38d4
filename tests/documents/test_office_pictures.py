import hashlib
import io
import zipfile

import pytest
from PIL import Image

from brain_components.converters.office_converter import OfficeConverter
from brain_components.errors import OcrPending
from tests.documents.making import Kept, document, needs_extra, pages, png, run, saved

docx, openpyxl, pptx = (pytest.importorskip(name) for name in ("docx", "openpyxl", "pptx"))
pytestmark = needs_extra

SIGN, LOGO = png("Boiler serviced"), png("Harbour Trust")
SUN, ICON = (saved(Image.radial_gradient("L").resize((side, side)), "PNG") for side in (200, 32))


def report(*pictures):
    file = docx.Document()
    file.add_heading("Heating", 1)
    for picture in pictures:
        file.add_picture(io.BytesIO(picture))
    file.add_paragraph("Call in May.")
    return saved(file)


def with_picture_replaced(data, picture):
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(copy, "w") as new:
        for name in old.namelist():
            new.writestr(name, picture if name.endswith("image1.png") else old.read(name))
    return copy.getvalue()


def test_a_picture_in_word_is_read_in_its_place(jobs):
    file = docx.Document()
    file.add_heading("Heating", 1).add_run().add_picture(io.BytesIO(SIGN))
    for picture in (SUN, ICON):
        file.add_picture(io.BytesIO(picture))
    cells = file.add_table(2, 1)._cells
    cells[0].text = "Owner"
    cells[1].paragraphs[0].add_run().add_picture(io.BytesIO(LOGO))
    found = document(OfficeConverter(), saved(file), "a.docx")
    assert found.content == "## Heating\n\nBoiler serviced\n\n| Owner |\n| - |\n| Harbour Trust |"
    assert found.meta["pictures"] == [hashlib.sha256(picture).hexdigest() for picture in (SIGN, SUN, LOGO)]
    assert ICON not in [job[0] for job in jobs]


def test_a_picture_is_on_its_slide_and_a_logo_is_read_once(jobs):
    deck = pptx.Presentation()
    for title in ("Roof", "Heating"):
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        slide.shapes.title.text = title
        slide.shapes.add_picture(io.BytesIO(LOGO), 0, 6_000_000)
    slide.shapes.add_textbox(0, 4_000_000, 900_000, 400_000).text = "Call in May."
    slide.shapes.add_group_shape().shapes.add_picture(io.BytesIO(SIGN), 0, 2_000_000)
    deck.slides.add_slide(deck.slide_layouts[8]).placeholders[1].insert_picture(io.BytesIO(SIGN))
    assert pages(document(OfficeConverter(), saved(deck), "a.pptx")) == [
        "# Roof\n\nHarbour Trust",
        "# Heating\n\nBoiler serviced\n\nCall in May.\n\nHarbour Trust",
        "Boiler serviced",
    ]
    assert [job[0] for job in jobs[1:]] == [LOGO, SIGN]


def test_a_picture_is_under_its_sheet():
    book = openpyxl.Workbook()
    book.active.add_image(openpyxl.drawing.image.Image(io.BytesIO(SUN)))
    book.create_sheet("Receipts").add_image(openpyxl.drawing.image.Image(io.BytesIO(SIGN)))
    assert pages(document(OfficeConverter(), saved(book), "a.xlsx")) == ["", "## Receipts\n\nBoiler serviced"]


def test_deferred_ocr_gives_the_text_and_the_pictures_that_any_file_has_shown():
    converter = OfficeConverter(conversion_cache=Kept())
    assert run(converter, report(ICON), "a.docx", defer_ocr=True)["skipped"] == []
    whole = run(converter, report(LOGO, SUN), "a.docx")
    assert run(converter, report(LOGO, SUN), "a.docx", defer_ocr=True)["skipped"] == whole["skipped"] == []
    early = run(converter, report(LOGO, SIGN), "b.docx", defer_ocr=True)
    assert early["documents"][0].content == "## Heating\n\nHarbour Trust\n\nCall in May."
    assert early["skipped"] == [OcrPending("b.docx", "OCR has yet to read 1 picture in it")]


@pytest.mark.parametrize(
    ("picture", "output", "cause"),
    [(SIGN[:900], "failed", "cut short"), (b"", "failed", "missing"), (b"\1\0\0\0" + bytes(99), "skipped", "EMF")],
    ids=["truncated", "empty", "metafile"],
)
def test_an_unreadable_picture_is_reported_and_costs_nothing_else(picture, output, cause):
    outputs = run(OfficeConverter(), with_picture_replaced(report(SIGN, LOGO), picture), "a.docx")
    assert outputs["documents"][0].content == "## Heating\n\nHarbour Trust\n\nCall in May."
    (problem,) = outputs[output]
    assert problem.reason.startswith("1 picture in it") and cause in problem.reason


def test_without_ocr_the_text_is_read_and_the_skip_is_reported(absent):
    absent.remove("docling")
    for converter, remedy in ((OfficeConverter(), "[documents]"), (OfficeConverter(ocr="never"), "set to never")):
        outputs = run(converter, report(SIGN), "a.docx", defer_ocr=True)
        assert outputs["documents"][0].content == "## Heating\n\nCall in May."
        (problem,) = outputs["skipped"]
        assert remedy in problem.reason and not isinstance(problem, OcrPending)


def test_raising_the_limit_reads_the_other_pictures(notes, index, find, edit_graph):
    edit_graph("max_pictures: 500", "max_pictures: 1")
    assert "raise max_pictures" in index(notes({"a.docx": report(LOGO, SIGN)})).failed[0].reason
    assert (len(find("May")), len(find("harbour")), find("boiler")) == (1, 1, [])
    edit_graph("max_pictures: 1", "max_pictures: 2")
    assert index().failed == []
    assert len(find("boiler")) == 1
