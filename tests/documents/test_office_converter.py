import io
import zipfile

import pytest

from brain_components.converters.office_converter import OfficeConverter
from tests.documents.making import document, pages, refusal, run, saved

docx, openpyxl, pptx = (pytest.importorskip(name) for name in ("docx", "openpyxl", "pptx"))
pytest.importorskip("docling")


def letter():
    file = docx.Document()
    file.add_heading("Lease", 0)
    file.add_heading("Rent", 1)
    paragraph = file.add_paragraph("Pay ")
    paragraph.add_run("rent_due & fees").bold = True
    paragraph.add_run(" monthly.")
    for cell, text in zip(file.add_table(2, 2)._cells, ["Year", "Rent", "2026", "950"], strict=True):
        cell.text = text
    return saved(file)


def test_a_word_file_keeps_headings_and_tables():
    found = document(OfficeConverter(), letter(), "file.DOCX")
    assert (found.meta["title"], found.meta.get("page_unit")) == ("Lease", None)
    assert "## Rent\n\nPay rent_due & fees monthly." in found.content
    assert "| 2026 | 950 |" in found.content


def test_slides_keep_their_numbers_and_their_notes():
    deck = pptx.Presentation()
    slides = [deck.slides.add_slide(deck.slide_layouts[layout]) for layout in (5, 6, 5, 5)]
    for number in (0, 2, 3):
        slides[number].shapes.title.text = f"Topic {number + 1}"
    slides[2].element.set("show", "0")
    slides[3].notes_slide.notes_text_frame.text = "Mention the ferry."
    found = document(OfficeConverter(), saved(deck), "talk.pptx")
    assert (pages(found), found.meta["page_unit"]) == (
        ["# Topic 1", "", "# Topic 3", "# Topic 4\n\nMention the ferry."],
        "slide",
    )


def test_sheets_keep_their_numbers_names_and_comments():
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Q-3")
    for row in (["Costs"], ["Item", "Price"], ["Tyre | front", 640], [], ["Valve", 12]):
        sheet.append(row)
    sheet["B3"].comment = openpyxl.comments.Comment("Ask for a discount", "Ines")
    empty, costs = pages(document(OfficeConverter(), saved(book), "budget.xlsx"))
    assert empty == ""
    assert costs.startswith("## Q-3\n\nCosts\n\n| Item | Price |")
    assert "| Tyre \\| front | 640 |\n| Valve | 12 |\n\n" in costs
    assert "Ask for a discount" in costs


def test_hidden_sheets_rows_and_columns_are_read():
    book = openpyxl.Workbook()
    for state in ("visible", "hidden", "veryHidden"):
        sheet = book.create_sheet(state.title())
        for row in (["Item", "Price"], ["Tyre", 640], ["Valve", 12]):
            sheet.append(row)
        sheet.sheet_state = state
        sheet.row_dimensions[2].hidden = sheet.column_dimensions["B"].hidden = True
    table = "| Item | Price |\n| - | - |\n| Tyre | 640 |\n| Valve | 12 |"
    assert pages(document(OfficeConverter(), saved(book), "budget.xlsx"))[1:] == [
        f"## {name}\n\n{table}" for name in ("Visible", "Hidden (hidden)", "Veryhidden (hidden)")
    ]


def test_hidden_shapes_and_words_are_read():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = "Quiz", "The answer is Oslo."
    slide.placeholders[1].element.xpath(".//p:cNvPr")[0].set("hidden", "1")
    assert "The answer is Oslo." in document(OfficeConverter(), saved(deck), "quiz.pptx").content
    file = docx.Document()
    file.add_paragraph("The capital is ").add_run("Oslo.").font.hidden = True
    file.add_paragraph().add_run("Give two marks.").font.hidden = True
    assert document(OfficeConverter(), saved(file), "quiz.docx").content == "The capital is Oslo.\n\nGive two marks."


def test_a_bad_file_is_refused_with_its_cause():
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * 51_000_000)
    locked = b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le")
    assert "over the limit of 50 MB" in refusal(OfficeConverter(), bomb.getvalue(), "a.docx")
    assert "password" in refusal(OfficeConverter(), locked, "a.docx")
    assert "of the old kind" in refusal(OfficeConverter(), locked[:600], "a.docx")
    assert "cut short" in refusal(OfficeConverter(), letter()[:5000], "a.docx")
    assert "is a Word document, not an Excel workbook" in refusal(OfficeConverter(), letter(), "a.xlsx")
    assert "holds no text" in run(OfficeConverter(), saved(docx.Document()), "a.docx")["skipped"][0].reason


def test_the_layout_swap_reads_a_word_file(brain, notes, index, find):
    pytest.importorskip("haystack_integrations.components.converters.docling")
    brain.pipelines.use("layout")
    report = index(notes({"lease.docx": letter(), "broken.docx": b"PK not really"}))
    assert (report.added, len(report.failed)) == (1, 1)
    (hit,) = find("950")
    assert (hit.title, hit.lines, hit.page) == ("lease", None, None)
    assert "| 2026 | 950 |" in hit.text
