"""Times OCR in this checkout beside an earlier commit's, taking turns, and counts the words that each recovers.

    python scripts/ocr_benchmark.py [FOLDER] [--commit 610d16d] [--rounds 1]

FOLDER holds PDFs and pictures and, in `expected/`, the text of each as NAME.md or NAME.txt. Every page of them goes
through OCR, as do the pages that this script makes. Needs git, the documents and dev extras, and an idle machine.
"""

import argparse
import io
import json
import random
import subprocess
import sys
import tempfile
import textwrap
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pypdfium2
from documents_benchmark import words, write_report, write_scan
from fpdf import FPDF
from PIL import Image, ImageFilter

ROOT = Path(__file__).resolve().parent.parent
# Each side converts the files that it is sent. The time of its worker counts, since that is where OCR runs.
READER = """
import json, sys, time, psutil
sys.path.insert(0, sys.argv[1])
from brain_components.converters import image_converter, pdf_converter
assert pdf_converter.__file__.startswith(sys.argv[1])
def processor():
    return sum(sum(one.cpu_times()[:2]) for one in (psutil.Process(), *psutil.Process().children(recursive=True)))
from brain_components.extraction import worker
worker._IDLE_SECONDS = 3600
for name in map(json.loads, sys.stdin):
    reader = pdf_converter.PdfConverter(ocr="always") if name.endswith(".pdf") else image_converter.ImageConverter()
    before, started = processor(), time.perf_counter()
    text = " ".join(document.content for document in reader.run(sources=[name])["documents"])
    print(json.dumps([time.perf_counter() - started, processor() - before, text]), flush=True)
"""
ACCENTED = (
    "Grüße Straße Gebühr fällig Prüfung Übergabe années reçu hôtel déjà crédit échéance français août mañana "
    "teléfono dirección número São informação Malmö Århus und der pour les con una"
)


def made_files(folder: Path) -> Iterator[tuple[Path, str]]:
    """Each with the text that is printed on it."""
    original, scan = folder / "original.pdf", folder / "two-column scan.pdf"
    write_report(original, 1)
    write_scan(scan, original)
    with pypdfium2.PdfDocument(original) as pdf:
        yield scan, pdf[0].get_textpage().get_text_range()
    chance = random.Random(7)
    prose = " ".join((ROOT / "LICENSE").read_text(encoding="utf-8").split())
    accents = " ".join(chance.choices(ACCENTED.split(), k=120))
    figures = " ".join(
        f"INV-{chance.randrange(12_000):06} {chance.randrange(1, 29):02}/11/2025 £{chance.uniform(1, 9000):,.2f}"
        for _ in range(30)
    )
    for name, text, picture in (
        ("6-point print", prose, printed(prose, "Helvetica", 6, 200)),
        ("accents", accents, printed(accents, "Times", 11, 200)),
        ("figures", figures, printed(figures, "Helvetica", 9, 200)),
        ("sideways", prose, printed(prose, "Courier", 10, 150).rotate(270, expand=True)),
        ("upside down", prose, printed(prose, "Times", 11, 150).rotate(180)),
        ("blurred and askew", prose, photographed(printed(prose, "Times", 10, 130))),
    ):
        picture.save(folder / f"{name}.png")
        yield folder / f"{name}.png", text


def printed(text: str, font: str, points: int, dpi: int) -> Image.Image:
    lines = textwrap.wrap(text, 70, break_on_hyphens=False)
    sheet = FPDF(unit="pt")
    sheet.set_font(font, size=points)
    sheet.add_page(format=(max(map(sheet.get_string_width, lines)) + 60, 1.3 * points * len(lines) + 60))
    for number, line in enumerate(lines, 1):
        sheet.text(30, 30 + 1.3 * points * number, line)
    with pypdfium2.PdfDocument(bytes(sheet.output())) as pdf:
        return pdf[0].render(scale=dpi / 72).to_pil().convert("L")


def photographed(picture: Image.Image) -> Image.Image:
    askew = picture.rotate(2, Image.Resampling.BICUBIC, expand=True, fillcolor=255).filter(ImageFilter.GaussianBlur(1))
    grainy = np.asarray(askew) * 0.6 + np.random.default_rng(0).normal(60, 8, askew.size[::-1])
    return Image.fromarray(grainy.clip(0, 255).astype(np.uint8))


def given_files(folder: Path) -> Iterator[tuple[Path, str]]:
    for expected in sorted((folder / "expected").iterdir()):
        if Path(expected.stem).suffix in (".pdf", ".png", ".jpg", ".tif"):
            yield folder.resolve() / expected.stem, expected.read_text(encoding="utf-8")


def convert(reader: subprocess.Popen[str], file: Path) -> tuple[float, float, str]:
    """The seconds on the clock, the seconds of processor time, and the text."""
    assert reader.stdin and reader.stdout
    print(json.dumps(str(file)), file=reader.stdin, flush=True)
    seconds, processor, text = json.loads(reader.stdout.readline())
    return seconds, processor, text


def report(name: str, expected: int, ours: np.ndarray, theirs: np.ndarray) -> None:
    times = f"{ours[0]:6.2f} s {theirs[0]:6.2f} s {theirs[0] / ours[0]:6.2f} {theirs[1] / ours[1]:6.2f}"
    print(f"{name:26} {times} {expected:6} {ours[2]:6.0f} {theirs[2]:6.0f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--commit", default="610d16d", help="the commit to compare with")
    parser.add_argument("--rounds", type=int, default=1, help="how often each file is read; the quickest time counts")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        scratch = Path(name).resolve()
        command = ["git", "archive", "--format=zip", arguments.commit, "components"]
        archive = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
        zipfile.ZipFile(io.BytesIO(archive)).extractall(scratch)
        pipe = subprocess.PIPE
        commands = ([sys.executable, "-c", READER, str(root / "components")] for root in (ROOT, scratch))
        readers = [stack.enter_context(subprocess.Popen(one, stdin=pipe, stdout=pipe, text=True)) for one in commands]
        files = [*made_files(scratch), *(given_files(arguments.folder) if arguments.folder else ())]
        printed("Loading the models", "Times", 12, 100).save(scratch / "first.png")
        starts = [convert(reader, scratch / "first.png")[0] for reader in readers]
        print(f"Starting, which is not counted below: {starts[0]:.1f} s here, {starts[1]:.1f} s there\n")
        print(f"{'':26} {'time':>17} {'times as fast':>13} {'words':>6} {'recovered':>13}")
        print(f"{'':26} {'this':>8} {'other':>8} {'clock':>6} {'CPU':>6} {'':6} {'this':>6} {'other':>6}")
        totals = np.zeros((2, 3))
        for file, expected in files:
            runs = [[convert(reader, file) for reader in readers] for _ in range(arguments.rounds)]
            best = [min(side) for side in zip(*runs, strict=True)]
            row = np.array([[*times, (words(expected) & words(text)).total()] for *times, text in best])
            report(file.name, words(expected).total(), *row)
            totals += row
        report("all", sum(words(expected).total() for _, expected in files), *totals)


if __name__ == "__main__":
    main()
