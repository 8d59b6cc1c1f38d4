from datetime import date, datetime, timedelta

import pytest

from brain_components.converters.office_converter import OfficeConverter
from brain_components.extraction.styled_text import Span, marked
from tests.documents.making import document, saved

docx, openpyxl, pptx = (pytest.importorskip(name) for name in ("docx", "openpyxl", "pptx"))
pytest.importorskip("docling")

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'


def text_of(file, name):
    return document(OfficeConverter(), saved(file), name).content


def write(paragraph, *parts):
    """A part is a text, or a text and the property of its font that is switched on."""
    for part in parts:
        text, *properties = [part] if isinstance(part, str) else part
        font = paragraph.add_run(text).font
        for name in properties:
            setattr(font, name, True)


@pytest.mark.parametrize(
    ("before", "raised", "after", "written"),
    [("5", "3", "", "5^3"), ("10", "-6", " g", "10^-6 g"), ("x", "n+1", "", "x^(n+1)"), ("e", "2", "x", "e^(2)x"),
     ("40 m", "2", ".", "40 m^2."), ("9 metres", "2", "", "9 metres^2"), ("(a+b)", "2", "", "(a+b)^2"),
     ("21", "st", " May", "21st May"), ("le 1", "er", "", "le 1er"), ("M", "me", " Roy", "Mme Roy"),
     ("Acme", "®", "", "Acme®"), ("Acme", "TM", "", "Acme TM"), ("price", "*", "", "price*"),
     ("It rose.", "4", " So", "It rose.[^4] So"), ("survey", "1, 2", "", "survey[^1,2]"), ("", "1", "See", "[^1]See"),
     ("Fact", "citation needed", "", "Fact citation needed")],
)  # fmt: skip
def test_what_a_superscript_becomes(before, raised, after, written):
    assert "".join(marked([Span(before), Span(raised, raised=True), Span(after)])) == written


def test_word_keeps_strikes_and_powers():
    file = docx.Document()
    write(file.add_paragraph(), "Now", (" £4", "strike"), ("0 ", "strike", "bold"), "£35, ", ("free", "double_strike"))
    write(file.add_paragraph(), "5", ("3", "superscript"), " of H", ("2", "subscript"), "O")
    cells = file.add_table(2, 1)._cells
    write(cells[0].paragraphs[0], "Price")
    write(cells[1].paragraphs[0], ("12", "strike"), " 9")
    assert text_of(file, "a.docx") == "Now ~~£40~~ £35, ~~free~~\n\n5^3 of H2O\n\n| Price |\n| - |\n| ~~12~~ 9 |"


def test_a_strike_may_come_from_a_style():
    file = docx.Document()
    file.styles.add_style("Gone", 2).font.strike = file.styles.add_style("Done", 1).font.strike = True
    file.styles.add_style("Long done", 1).base_style = file.styles["Done"]
    file.add_paragraph("Bring ").add_run("wine", "Gone")
    file.add_paragraph("Book the hall", "Long done").add_run(" today").font.strike = False
    assert text_of(file, "a.docx") == "Bring ~~wine~~\n\n~~Book the hall~~ today"


def test_tracked_changes_are_read_as_accepted():
    file = docx.Document()
    for changes in (
        [("moveFrom", "t", "Pets are allowed. "), ("del", "delText", "Rent is 900."), ("ins", "t", "Rent is 950.")],
        [("moveTo", "t", "Pets are allowed.")],
    ):
        xml = "".join(f"<w:{how}><w:r><w:{tag}>{text}</w:{tag}></w:r></w:{how}>" for how, tag, text in changes)
        file.element.body.insert(-1, docx.oxml.parse_xml(f"<w:p {WORD}>{xml}</w:p>"))
    table = file.add_table(3, 1)
    for cell, text in zip(table._cells, ("Room", "Attic", "Cellar"), strict=True):
        cell.text = text
    table.rows[1]._tr.get_or_add_trPr().append(docx.oxml.parse_xml(f"<w:del {WORD}/>"))
    assert text_of(file, "a.docx") == "Rent is 950.\n\nPets are allowed.\n\n| Room |\n| - |\n| Cellar |"


def test_slides_keep_strikes_and_powers():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    cell = slide.shapes.add_table(1, 1, 0, 3_000_000, 900_000, 400_000).table.cell(0, 0)
    for frame in (slide.shapes.title.text_frame, cell.text_frame):
        parts = ("40", {"strike": "dblStrike"}), (" 5", {"strike": "noStrike"}), ("3", {"baseline": "30000"})
        for text, properties in (*parts, (" CO", {"baseline": "0"}), ("2", {"baseline": "-25000"})):
            run = frame.paragraphs[0].add_run()
            run.text = text
            run._r.get_or_add_rPr().attrib.update(properties)
    assert text_of(deck, "a.pptx") == "# ~~40~~ 5^3 CO2\n\n| ~~40~~ 5^3 CO2 |\n| - |"


def workbook(cells):
    book = openpyxl.Workbook()
    book.active.title = "Costs"
    book.active.append(["Item", "Amount"])
    for number, (value, pattern) in enumerate(cells, 2):
        book.active.append([f"Thing {number}", value])
        book.active.cell(number, 2).number_format = pattern
    return book


def amounts(book):
    return [line.split("|")[2].strip() for line in text_of(book, "a.xlsx").split("\n")[4:]]


def test_cells_are_as_shown_unless_that_would_change_their_value():
    cases = [
        (2400, '"£"#,##0.00', "£2,400.00"),
        (2400, "[$£-809]#,##0.00", "£2,400.00"),
        (1234.5, '#,##0.00\\ "€"', "1,234.50 €"),
        (731, "00000", "00731"),
        (5551234567, "(###) ###-####", "(555) 123-4567"),
        (0.125, "0.0%", "12.5%"),
        (-40, "#,##0.00;[Red](#,##0.00)", "(40.00)"),
        (-5, ACCOUNTING, "($5.00)"),
        (0.1 + 0.2, "General", "0.3"),
        (12, '0 "kg"', "12 kg"),
        (datetime(2024, 3, 25), "dd/mm/yyyy", "25/03/2024"),
        (date(2024, 3, 5), "d mmmm yyyy", "5 March 2024"),
        (timedelta(hours=36), "[h]:mm", "36:00"),
        (date(2024, 3, 5), "mm-dd-yy", "2024-03-05"),
        (date(2024, 3, 5), "d-mmm", "2024-03-05 (5-Mar)"),
        (1234.567, '"£"#,##0.00', "£1,234.567"),
        (0.1234, "0%", "12.34%"),
        (-7, "0.00;[Red]0.00", "-7.00"),
        (0, ACCOUNTING, "$0.00"),
        (1_250_000, '0.0,,"m"', "1250000"),
        (12345, "0.00E+00", "12345"),
        (1.5, "# ?/?", "1.5"),
        (8, ";;;", "8"),
        (1e40, "0.00", "1" + "0" * 40),
    ]
    assert amounts(workbook(case[:2] for case in cases)) == [case[2] for case in cases]


def test_cells_keep_strikes_and_powers():
    rich, font = openpyxl.cell.rich_text, openpyxl.cell.text.InlineFont
    parts = rich.TextBlock(font(strike=True), "4"), " or 5 m", rich.TextBlock(font(vertAlign="superscript"), "2")
    book = workbook([(40, '"£"0'), (rich.CellRichText(*parts), "General")])
    book.active["B2"].font = openpyxl.styles.Font(strike=True)
    assert amounts(book) == ["~~£40~~", "~~4~~ or 5 m^2"]


def test_a_sum_of_formatted_cells_is_that_of_their_values(brain, notes, index):
    values = [2400, 100 / 3, 100 / 3, 100 / 3, -0.004, -1250.5, 0]
    index(notes({"costs.xlsx": saved(workbook((value, ACCOUNTING) for value in values))}))
    ((total, count),) = brain.sql("SELECT sum(Amount), count(Amount) FROM costs").rows
    assert (total, count) == (pytest.approx(sum(values), 1e-12), 7)
