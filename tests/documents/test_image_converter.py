import numpy as np
import pytest
from PIL import Image

from brain_components.converters.image_converter import ImageConverter
from brain_components.errors import OcrPending
from tests.documents.making import Kept, document, needs_extra, pages, pdf_of, picture, png, refusal, run, saved

pytestmark = needs_extra

TEXT = "The boiler was serviced\nin the middle of March"


def sideways_photo():
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(picture(TEXT).rotate(90, expand=True), "JPEG", exif=exif)


FORMS = {
    "photo.JPG": sideways_photo,
    "upside-down.webp": lambda: saved(picture(TEXT).rotate(180), "WEBP"),
    "sideways.png": lambda: saved(picture(TEXT).rotate(270, expand=True), "PNG"),
    "dark-ink.png": lambda: saved(picture(TEXT, paper=(0, 0, 0, 0), mode="RGBA"), "PNG"),
    "light-ink.png": lambda: saved(picture(TEXT, ink="white", paper=(255, 255, 255, 0), mode="RGBA"), "PNG"),
    "sixteen-bit.tif": lambda: saved(Image.fromarray(np.asarray(picture(TEXT, mode="L"), "u2") * 200 + 999), "TIFF"),
}


@pytest.mark.parametrize("name", FORMS)
def test_a_picture_is_read_as_a_person_sees_it(name):
    found = document(ImageConverter(), FORMS[name](), name)
    assert (found.content.split(), found.meta.get("page_unit")) == (TEXT.split(), None)


def test_each_frame_of_a_tiff_is_a_page():
    frames = [picture(text).convert("1") for text in ("First sheet", "", "Third sheet")]
    found = document(ImageConverter(), saved(frames[0], "TIFF", save_all=True, append_images=frames[1:]), "fax.tiff")
    assert (pages(found), found.meta["page_unit"]) == (["First sheet", "", "Third sheet"], "page")


def test_deferred_ocr_uses_kept_pages_and_reads_no_other(jobs):
    frames = [picture(text) for text in ("First sheet", "Second sheet")]
    fax, kept = saved(frames[0], "TIFF", save_all=True, append_images=frames[1:]), Kept()
    converter = ImageConverter(conversion_cache=kept)
    waiting = {"documents": [], "skipped": [OcrPending("fax.tif", "OCR has yet to read it")], "failed": []}
    assert (run(converter, fax, "fax.tif", defer_ocr=True), jobs) == (waiting, [])
    whole = run(converter, fax, "fax.tif")
    assert run(converter, fax, "fax.tif", defer_ocr=True) == whole
    kept.popitem()
    part = run(converter, fax, "fax.tif", defer_ocr=True)
    assert pages(part["documents"][0]) == ["First sheet", ""]
    assert part["skipped"] == [OcrPending("fax.tif", "OCR has yet to read page 2")]


def test_a_long_screenshot_loses_and_repeats_no_line():
    tall = Image.new("RGB", (300, 2600), "white")
    for number, y in enumerate((0, 1060, 1140, 1240, 2220, 2500)):
        tall.paste(picture(f"Message {number}", (300, 70)), (0, y))
    text = document(ImageConverter(), saved(tall, "PNG"), "chat.png").content
    assert text.split() == " ".join(f"Message {number}" for number in range(6)).split()


def test_the_quick_model_reads_a_line_and_doubtful_words_are_read_again():
    from brain_components.extraction.ocr_lines import draft, revised

    text = "The boiler was serviced in the middle of March, and the engineer will call again in 2027"
    line = np.asarray(picture(text, (1200, 76)))[14:60]
    drafted = draft(line)
    assert "".join(one.text for one in drafted).strip() == text
    for wrong in (0, text.index("middle") + 2, len(text) - 1):
        spoilt = [one._replace(text="#", score=0.5) if n == wrong else one for n, one in enumerate(drafted)]
        assert "".join(one.text for one in revised(line, spoilt)).split() == text.split()


def test_a_picture_without_text_is_a_skip():
    outputs = run(ImageConverter(), saved(Image.radial_gradient("L"), "PNG"), "sun.png")
    assert (outputs["documents"], outputs["failed"]) == ([], [])
    assert "no text" in outputs["skipped"][0].reason


def test_a_bad_picture_is_refused_with_its_cause():
    huge = saved(Image.new("1", (2000, 1000)), "PNG")
    assert "2,000 by 1,000 pixels" in refusal(ImageConverter(max_megapixels=1), huge, "a.png")
    assert "cut short" in refusal(ImageConverter(), png(TEXT)[:900], "a.png")
    assert "is a PDF" in refusal(ImageConverter(), pdf_of("Text"), "a.png")
