"""Builds PDFs, pictures and Office files for tests."""

import io
import json

import pytest
from fpdf import FPDF
from haystack.dataclasses import ByteStream
from PIL import Image, ImageDraw, ImageFont

from brain_components.extras import installed

needs_extra = pytest.mark.skipif(not installed("rapidocr", "docling"), reason="the documents extra is not installed")


def new_pdf(size=10):
    pdf = FPDF(unit="pt")
    pdf.set_font("Times", size=size)
    pdf.add_page()
    return pdf


def put(pdf, lines, x=60, y=200, size=10, style=""):
    pdf.set_font("Times", style, size)
    for number, line in enumerate(lines):
        pdf.text(x, y + number * size * 1.2, line)


def pdf_of(*pages):
    """A page is a text, or a picture that fills it."""
    pdf = FPDF(unit="pt")
    for page in pages:
        if isinstance(page, str):
            pdf.add_page()
            put(pdf, page.split("\n"))
        else:
            pdf.add_page(format=page.size)
            pdf.image(page, 0, 0, *page.size)
    return bytes(pdf.output())


def picture(text, size=(640, 120), ink="black", paper="white", mode="RGB"):
    image = Image.new(mode, size, paper)
    ImageDraw.Draw(image).multiline_text((20, 20), text, fill=ink, font=ImageFont.load_default(30), spacing=8)
    return image


def saved(thing, *arguments, **options):
    data = io.BytesIO()
    thing.save(data, *arguments, **options)
    return data.getvalue()


def png(text):
    return saved(picture(text), "PNG")


class Kept(dict):
    """A conversion cache in memory."""

    def get(self, digest, step):
        return json.loads(super().get((digest, step), "null"))

    def put(self, digest, step, value):
        self[digest, step] = json.dumps(value)

    def __bool__(self):
        return True


def run(converter, data, name, **inputs):
    return converter.run(sources=[ByteStream(bytes(data), {"file_path": name})], **inputs)


def document(converter, data, name):
    outputs = run(converter, data, name)
    assert (outputs["skipped"], outputs["failed"]) == ([], [])
    return outputs["documents"][0]


def refusal(converter, data, name):
    outputs = run(converter, data, name)
    assert (outputs["documents"], [problem.source for problem in outputs["failed"]]) == ([], [name])
    return outputs["failed"][0].reason


def pages(document):
    return [page.strip() for page in document.content.split("\f")]
