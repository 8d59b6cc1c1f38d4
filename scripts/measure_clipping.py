"""Measures how much of an article is clipped, and how much of the page around it.

python scripts/measure_clipping.py PAGES --texts FOLDER     # NAME.txt there is the article of NAME.html
python scripts/measure_clipping.py PAGES --article XPATH    # a site whose article is always in one element
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean

from lxml import html

from brain_components.extraction.article import article_text
from brain_components.extraction.web_page import web_page_text

URL = "https://site.example/page"
_TARGET = re.compile(r"\]\([^)\s]*(?: \"[^\"]*\")?\)")
_PARTS = {"headings": r"^#+ .*", "items": r"^ *(?:-|\d+\.) .*", "rows": r"^ *\|.*", "code": r"^ *```(?s:.*?)```"}


def clipped(page: bytes) -> str:
    return next(article_text(page, URL, None, 20)).content.text


def cases(pages: Path, texts: Path | None, xpath: str | None, sample: int) -> Iterator[tuple[Path, str]]:
    """Pages with the text that is expected of them."""
    files = sorted(pages.rglob("*.html"))
    for file in random.Random(0).sample(files, len(files)):
        expected = ""
        if texts and (texts / f"{file.stem}.txt").exists():
            expected = (texts / f"{file.stem}.txt").read_text(encoding="utf-8")
        elif xpath and file.stat().st_size < 300_000:
            parts = html.fromstring(file.read_bytes(), parser=html.HTMLParser(encoding="utf-8")).xpath(xpath)
            markup = "".join(html.tostring(part, encoding="unicode") for part in parts)
            expected = next(web_page_text(re.sub(r' href="[^"]*"', "", markup).encode(), 20)).text
        if len(expected) > 500:
            yield file, expected
            if not (sample := sample - 1):
                return


def scores(expected: str, got: str) -> dict[str, float]:
    """Precision and recall over runs of 12 letters, and the share of each kind of part that is there unchanged."""
    wanted, found = _pieces(expected), _pieces(got)
    shared = (wanted & found).total()
    result = {"precision": shared / max(found.total(), 1), "recall": shared / wanted.total()}
    for name, pattern in _PARTS.items():
        old, new = (Counter(map(_letters, re.findall(pattern, text, re.MULTILINE))) for text in (expected, got))
        if old := Counter({part: times for part, times in old.items() if part}):
            result[name] = (old & new).total() / old.total()
    return result


def report(pages: list[tuple[Path, str]], clip: Callable[[bytes], str] = clipped) -> str:
    """The means over pages."""
    rows = [scores(expected, clip(file.read_bytes())) for file, expected in pages]
    columns = {name: [row[name] for row in rows if name in row] for name in ("precision", "recall", *_PARTS)}
    return f"{len(rows)} pages: " + ", ".join(f"{name} {mean(all_):.3f}" for name, all_ in columns.items() if all_)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", _TARGET.sub("", text))


def _pieces(text: str) -> Counter[str]:
    letters = _letters(text)
    return Counter(letters[start : start + 12] for start in range(len(letters) - 11))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pages", type=Path)
    truth = parser.add_mutually_exclusive_group(required=True)
    truth.add_argument("--texts", type=Path)
    truth.add_argument("--article")
    parser.add_argument("--sample", type=int, default=30)
    given = parser.parse_args()
    print(report([*cases(given.pages, given.texts, given.article, given.sample)]))
