"""Measures the document converters: words recovered, seconds a page, and peak memory.

    python scripts/documents_benchmark.py [FOLDER] [--pages 500] [--scanned 5]

FOLDER holds documents and, in `expected/`, the text of each as NAME.md or NAME.txt. Needs the documents and dev extras.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil
import pypdfium2
from fpdf import FPDF

from brain import Brain
from brain_components.converters.pdf_converter import PdfConverter

_VOCABULARY = (
    "the of and to in harbour ferry invoice timber engine winter garden council payment schedule inspection "
    "warranty delivery surveyor estimate quarterly insurance foundation electrical agreement maintenance"
)


def words(text: str) -> Counter[str]:
    return Counter(re.findall(r"[^\W_]+", re.sub(r"<!--.*?-->", "", text).casefold()))


def recovered(expected: str, found: str) -> float:
    """The share of the expected words that were found, each as often as it is expected."""
    return (words(expected) & words(found)).total() / words(expected).total()


def measure_words(folder: Path, scratch: Path) -> None:
    with Brain(scratch / "words") as brain:
        brain.index(folder, ignore=["expected/"], keyword_only=True)
        texts = {Path(note.path or "").name: brain.show(note.id).text for note in brain.documents()}
    for file in sorted((folder / "expected").iterdir()):
        expected = file.read_text(encoding="utf-8")
        share = recovered(expected, texts.get(file.stem, ""))
        print(f"{file.stem:<32}{share:7.1%} of {words(expected).total()} words")


def write_report(file: Path, pages: int) -> None:
    """Two columns of about 650 words a page, under a running header."""
    chance, vocabulary, pdf = random.Random(0), _VOCABULARY.split(), FPDF()
    pdf.set_font("Times", size=10)
    for number in range(1, pages + 1):
        pdf.add_page()
        pdf.text(20, 12, f"Harbour Trust annual report, page {number}")
        for left in (20, 110):
            for line in range(54):
                pdf.text(left, 28 + line * 4.6, " ".join(chance.choices(vocabulary, k=6)))
    pdf.output(str(file))


def write_scan(file: Path, original: Path) -> None:
    scan = FPDF()
    with pypdfium2.PdfDocument(original) as pdf:
        for page in pdf:
            scan.add_page()
            scan.image(page.render(scale=300 / 72, grayscale=True).to_pil(), 0, 0, scan.w, scan.h)
    scan.output(str(file))


def convert(file: Path) -> tuple[str, float]:
    started = time.perf_counter()
    (document,) = PdfConverter().run(sources=[file])["documents"]
    return document.content, time.perf_counter() - started


def measure_index(file: Path, home: Path) -> str:
    """Runs the real command, and adds up the resident memory of all its processes fifty times a second."""
    started, peak = time.perf_counter(), 0
    command = [sys.executable, "-m", "brain", "index", str(file), "--json"]
    environment = {**os.environ, "BRAIN_HOME": str(home)}
    with psutil.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
        while run.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(process.memory_info().rss for process in (run, *run.children(recursive=True))))
            time.sleep(0.02)
        report = json.loads(run.stdout.read())
    if report["added"] != 1 or report["failed"]:
        raise SystemExit(f"The file was not indexed: {report}")
    return f"{time.perf_counter() - started:.0f} s, {report['chunks_embedded']:,} chunks, peak {peak / 1e6:,.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--pages", type=int, default=500, help="pages of the PDF with a text layer")
    parser.add_argument("--scanned", type=int, default=5, help="pages of the scanned PDF")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if arguments.folder:
            measure_words(arguments.folder, scratch)
        report, original, scan = (scratch / f"{stem}.pdf" for stem in ("report", "original", "scan"))
        write_report(report, arguments.pages)
        write_report(original, arguments.scanned)
        write_scan(scan, original)
        expected = convert(original)[0]
        print(f"Text layer: {convert(report)[1] / arguments.pages:.3f} s a page")
        text, seconds = convert(scan)
        print(f"OCR: {seconds / arguments.scanned:.1f} s a page, {recovered(expected, text):.1%} of the words")
        print(f"brain index, {arguments.pages} pages of text: {measure_index(report, scratch / 'text')}")
        print(f"brain index, {arguments.scanned} scanned pages: {measure_index(scan, scratch / 'scan')}")


if __name__ == "__main__":
    main()
