import io
import random
import textwrap
from collections import Counter

import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brain_components.converters.pdf_converter import PdfConverter
from brain_components.errors import OcrPending
from brain_components.extraction.extracted import stated_title
from brain_components.extraction.geometry import Page, Piece
from brain_components.extraction.line_joiner import LineJoiner
from brain_components.extraction.page_markdown import to_markdown
from brain_components.extraction.text_layer import is_garbled
from tests.documents.making import Kept, document, needs_extra, new_pdf, pages, pdf_of, picture, put, refusal, run

BODY = "The surveyor found the timber sound, and the council agreed to pay for the winter moorings in full."


def read(pdf, **options):
    return document(PdfConverter(**options), pdf if isinstance(pdf, bytes) else pdf.output(), "file.pdf")


def prose(name):
    return " ".join(f"{name} sentence {n} tells of quite ordinary harbour business." for n in range(5))


@pytest.mark.parametrize(("count", "width"), [(2, 52), (3, 34)])
def test_columns_are_read_in_turn_although_they_are_drawn_row_by_row(count, width):
    pdf = new_pdf()
    put(pdf, ["A Title That Spans All of the Columns Below"], y=140, size=22)
    texts = [prose(name) for name in ("Alpha", "Beta", "Gamma")[:count]]
    columns = [textwrap.wrap(text, width) for text in texts]
    for row in range(max(map(len, columns))):
        for number, lines in enumerate(columns):
            put(pdf, lines[row : row + 1], x=60 + number * 480 / count, y=200 + 12 * row)
    put(pdf, [f"{BODY} And so it was done."], y=400)
    found = read(pdf)
    title = "A Title That Spans All of the Columns Below"
    assert found.content.split() == " ".join(["#", title, *texts, BODY, "And so it was done."]).split()
    assert found.meta["title"] == title


def test_the_wide_spaces_of_justified_columns_make_no_table():
    pdf = new_pdf()
    pdf.set_auto_page_break(True, 700)
    text = "rambling about ordinary administrative circumstances, including unquestionably extraordinary duties " * 5
    with pdf.text_columns(ncols=3, gutter=12, text_align="J") as columns:
        columns.write(text)
    assert read(pdf).content.split() == text.split()


def test_a_table_keeps_its_rows_and_its_wrapped_cells():
    pdf = new_pdf()
    rows = [("Item", "Description", "Price"), ("Tyre", "All-season tyre for a long van", "640"), ("Valve", "", "12")]
    for row, y in zip(rows, (200, 216, 244), strict=True):
        for cell, x in zip(row, (60, 160, 400), strict=True):
            put(pdf, [cell], x, y)
    put(pdf, ["fitted and balanced"], 160, 228)
    assert read(pdf).content.split("\n")[2:] == [
        "| Tyre | All-season tyre for a long van fitted and balanced | 640 |",
        "| Valve |  | 12 |",
    ]


def test_running_text_is_dropped_and_headings_stay():
    pdf = new_pdf()
    for number in range(1, 5):
        put(pdf, ["Harbour Trust, confidential"], y=30, size=8)
        put(pdf, [f"Chapter {number}"], y=90, size=18)
        put(pdf, ["Findings"], y=130, style="B")
        put(pdf, [BODY], y=142)
        put(pdf, [f"Page {number} of 4"], y=815, size=8)
        with pdf.rotation(45, 200, 500):
            put(pdf, ["DRAFT"], 200, 500, size=60)
        if number < 4:
            pdf.add_page()
    assert pages(read(pdf)) == [f"# Chapter {number}\n\n## Findings\n\n{BODY}" for number in range(1, 5)]


def test_the_only_line_of_each_page_is_no_header():
    pdf = new_pdf()
    for number in (1, 2, 3):
        put(pdf, [f"Receipt number {number}"], y=40)
        pdf.add_page()
    assert pages(read(pdf)) == ["Receipt number 1", "Receipt number 2", "Receipt number 3", ""]


def test_a_broken_word_is_joined_on_a_page_and_across_two():
    found = read(
        pdf_of("A self-locking nut needs no main-\ntenance, and a self-\nlocking bolt no inspec-", "tion at all.")
    )
    assert pages(found) == ["A self-locking nut needs no maintenance, and a self-locking bolt no inspection", "at all."]


@pytest.mark.parametrize(
    ("line", "following", "joined"),
    [("OPS-", "2291", "OPS-2291"), ("Franco-", "German", "Franco-German"), ("short-", "and long", "short- and long"),
     ("来年の予", "算を見直す", "来年の予算を見直す"), ("a -", "b", "a - b"), ("soft\u00ad", "Ware", "softWare")],
)  # fmt: skip
def test_line_ends(line, following, joined):
    assert LineJoiner([]).lead_in(line, following) + following == joined


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_turned_pages_and_turned_text_read_as_upright_ones(angle):
    lines = textwrap.wrap(prose("Alpha"), 50)
    pdf = new_pdf()
    with pdf.rotation(angle, 300, 400):
        put(pdf, lines, 200, 400)
    assert read(pdf).content == prose("Alpha")
    with pypdfium2.PdfDocument(pdf_of("\n".join(lines))) as turned:
        turned[0].set_rotation(angle)
        turned.save(data := io.BytesIO())
    assert read(data.getvalue()).content == prose("Alpha")


def test_what_is_typed_into_a_text_box_or_field_is_read():
    look = b"BT /F 10 Tf 2 5 Td (Ines Okafor) Tj ET"
    data = (
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Annots[4 0 R]>>endobj\n"
        b"4 0 obj<</Type/Annot/Subtype/Widget/FT/Tx/F 4/Rect[100 400 300 420]/AP<</N 5 0 R>>>>endobj\n"
        b"5 0 obj<</Subtype/Form/BBox[0 0 200 20]/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica"
        b">>>>>>/Length %d>>stream\n%s\nendstream endobj\ntrailer<</Root 1 0 R>>\n%%%%EOF" % (len(look), look)
    )
    assert read(data).content == "Ines Okafor"


def annotated(*annotations, fields=b"", content=b"BT /F 10 Tf 60 400 Td (Tenant:) Tj 0 -50 Td (Rent is 950) Tj ET"):
    """One page. Its annotations are objects 10 and up."""
    numbers = range(10, 10 + len(annotations))
    parts = [
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R%s>>endobj" % (fields and b"/AcroForm<</Fields[%s]>>" % fields),
        b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj",
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Annots[%s]"
        % b" ".join(b"%d 0 R" % n for n, one in zip(numbers, annotations, strict=True) if b"/Subtype" in one),
        b"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj",
        b"4 0 obj<</Length %d>>stream\n%s\nendstream endobj" % (len(content), content),
        *(b"%d 0 obj<<%s>>endobj" % pair for pair in zip(numbers, annotations, strict=True)),
        b"trailer<</Root 1 0 R>>\n%%EOF",
    ]
    return b"\n".join(parts)


WIDGET = b"/Subtype/Widget/F 4/Rect[100 394 300 412]"
OVER_950 = b"/Rect[93 347 112 359]/QuadPoints[93 359 112 359 93 347 112 347]"


def test_a_value_that_is_not_drawn_follows_its_label():
    value = b"/FT/Tx/T(name)/V<%s>" % "\ufeffŁucja 王".encode("utf-16-be").hex().encode()
    for data in (
        annotated(WIDGET + value),
        annotated(WIDGET + value, fields=b"10 0 R"),
        annotated(WIDGET + b"/Parent 11 0 R", value + b"/Kids[10 0 R]", fields=b"11 0 R"),
    ):
        assert read(data).content == "Tenant: Łucja 王\n\nRent is 950"
    for fields in (b"", b"10 0 R"):
        for unsaid in (b"/FT/Tx/T(pin)/Ff 8192/V(4711)", b"/FT/Btn/T(pets)/V/Off/AS/Off"):
            assert read(annotated(WIDGET + unsaid, fields=fields)).content == "Tenant:\n\nRent is 950"


def test_comments_are_on_their_page_once():
    data = annotated(
        b"/Subtype/Highlight/T(Ines)/Contents(Too high)" + OVER_950,
        b"/Subtype/Popup/Parent 10 0 R/Contents(Too high)/Rect[0 0 9 9]",
        b"/Subtype/Highlight" + OVER_950,
        b"/Subtype/Text/Contents(Ask about\\rparking)/Rect[500 700 520 720]",
    )
    assert read(data).content.split("\n\n")[2:] == ["Comment by Ines on “950”: Too high", "Comment: Ask about parking"]


@needs_extra
def test_a_scan_keeps_its_comments_when_its_ocr_comes_from_the_cache():
    pdf = new_pdf()
    pdf.image(picture("Boiler serviced"), 0, 150, 595)
    pdf.text_annotation(500, 20, "Next in May")
    converter, data = PdfConverter(conversion_cache=Kept()), pdf.output()
    for _ in range(2):
        assert document(converter, data, "a.pdf").content == "Boiler serviced\n\nComment: Next in May"


def test_struck_text_is_marked_and_underlines_and_rules_are_not():
    pdf = new_pdf()
    for text, style in (("Was ", ""), ("40 pounds", "S"), (" and is ", ""), ("now", "U"), (" 35.", "")):
        pdf.set_font("Times", style, 10)
        pdf.write(12, text)
    put(pdf, ["A label on a grid"], x=200, y=400)
    pdf.line(60, 397, 500, 397)
    assert read(pdf).content == "Was ~~40 pounds~~ and is now 35.\n\nA label on a grid"
    assert read(annotated(b"/Subtype/StrikeOut" + OVER_950)).content.endswith("Rent is ~~950~~")


def test_superscripts_are_powers_marks_or_endings():
    pdf = new_pdf()
    pdf.write_html(
        "5<sup>3</sup> of H<sub>2</sub>O on the 1<sup>st</sup>, says the survey<sup>12</sup>, in m<sup>2</sup>."
    )
    assert read(pdf).content == "5^3 of H2O on the 1st, says the survey[^12], in m^2."


def test_text_that_looks_like_markdown_stays_text():
    assert read(pdf_of("# of items\n```\n---")).content == "\\# of items\n\\```\n\\---"


@pytest.mark.parametrize("title", ["Microsoft Word - timber.doc", "untitled", "timber.indd", "Letter template", "1"])
def test_a_junk_title_is_not_used(title):
    assert stated_title(title, f"{BODY} untitled microsoft word doc indd 1") is None


def test_a_true_title_is_used_and_an_empty_password_opens_the_file():
    pdf = new_pdf()
    put(pdf, [BODY])
    pdf.set_title("Winter moorings")
    pdf.set_encryption(owner_password="owner")
    found = read(pdf)
    assert (found.content, found.meta["title"], found.meta["name"]) == (BODY, "Winter moorings", "file")


def test_a_bad_file_is_refused_with_its_cause():
    locked = new_pdf()
    locked.set_encryption(owner_password="a", user_password="b")
    whole = pdf_of(*[BODY] * 3)
    assert "password" in refusal(PdfConverter(), locked.output(), "a.pdf")
    assert "cut short" in refusal(PdfConverter(), whole[: len(whole) * 3 // 4], "a.pdf")
    assert "is a web page, not a PDF" in refusal(PdfConverter(), b"<!DOCTYPE html><p>Sign in", "a.pdf")
    assert "empty" in refusal(PdfConverter(), b"", "a.pdf")
    assert "3 pages, over the limit of 2" in refusal(PdfConverter(max_pages=2), whole, "a.pdf")
    assert run(PdfConverter(), pdf_of(""), "a.pdf")["skipped"][0].reason == "holds no text"


def test_a_file_with_bytes_changed_at_random_is_read_or_reported():
    chance, whole = random.Random(0), pdf_of(BODY, BODY)
    for _ in range(40):
        data = bytearray(whole)
        for _ in range(8):
            data[chance.randrange(len(data))] = chance.randrange(256)
        assert any(run(PdfConverter(ocr="never"), data, "a.pdf").values())


@pytest.mark.parametrize(
    ("text", "unmapped", "garbled"),
    [
        (BODY, True, False),
        ("来年の予算を見直す必要があります。", False, False),
        ("Index . . . . . . . . 12 " * 9, False, False),
        ("\ue001\ue002\ue003 " * 9, False, True),
        ("!\"#$ %&'( )*1" * 4, False, True),
        ("7KH VXUYH\\RU IRXQG", True, True),
    ],
)
def test_a_garbled_text_layer_is_told_from_a_sound_one(text, unmapped, garbled):
    assert is_garbled(text, unmapped=unmapped) == garbled


@needs_extra
def test_only_pages_without_usable_text_go_through_ocr():
    pdf = new_pdf()
    put(pdf, [BODY])
    pdf.add_page(format=(400, 200))
    pdf.image(picture("Boiler serviced in March", (640, 320)), 0, 0, 400, 200)
    put(pdf, ["Scanned with an app"], y=195, size=6)
    found = read(pdf)
    assert (pages(found)[0], found.meta["ocr_pages"]) == (BODY, [2])
    assert pages(found)[1].startswith("Boiler serviced in March")
    without = run(PdfConverter(ocr="never"), pdf.output(), "a.pdf")
    assert pages(without["documents"][0])[0] == BODY
    assert "only OCR can read page 2" in without["skipped"][0].reason


@needs_extra
def test_ocr_can_be_forced_over_a_wrong_text_layer():
    pdf = new_pdf()
    put(pdf, ["Bailer servlced and other wrong words"])
    pdf.image(picture("Boiler serviced"), 0, 150, 595)
    assert read(pdf, ocr="always").content == "Boiler serviced"


@needs_extra
def test_deferred_ocr_gives_the_text_pages_at_once():
    data, converter = pdf_of(BODY, picture("Boiler serviced")), PdfConverter(conversion_cache=Kept())
    early = run(converter, data, "a.pdf", defer_ocr=True)
    assert pages(early["documents"][0]) == [BODY, ""]
    assert early["skipped"] == [OcrPending("a.pdf", "OCR has yet to read page 2")]
    whole = run(converter, data, "a.pdf")
    assert pages(whole["documents"][0]) == [BODY, "Boiler serviced"]
    assert run(converter, data, "a.pdf", defer_ocr=True) == whole
    forced = run(PdfConverter(ocr="always"), data, "a.pdf", defer_ocr=True)
    assert (pages(forced["documents"][0])[0], forced["skipped"][0].reason) == (BODY, "OCR has yet to read it")


def test_ocr_that_is_off_or_missing_is_never_pending(absent):
    data = pdf_of(BODY, picture("Boiler serviced"))
    for converter in (PdfConverter(), PdfConverter(ocr="never")):
        assert run(converter, data, "a.pdf", defer_ocr=True) == run(converter, data, "a.pdf")


PLACES = st.tuples(st.integers(0, 20), st.integers(0, 30), st.integers(1, 30), st.sampled_from([8, 10, 18]))


@settings(max_examples=150)
@given(st.lists(PLACES, max_size=60))
def test_any_arrangement_keeps_every_word_once(places):
    pieces = [
        Piece(f"word{n}x", x * 25, y * 6, x * 25 + width * 9, y * 6 + size, size)
        for n, (x, y, width, size) in enumerate(places)
    ]
    (text,), _ = to_markdown([Page(pieces, 200)])
    assert Counter(word for word in text.split() if "word" in word) == Counter(piece.text for piece in pieces)
