"""Cuts a page down to the parts that hold a given text.

trafilatura is good at telling which text is the article, but the markup that it writes loses inline code, the language
of code, and many lists and tables. So its text is looked up in the page, and the page's own markup is kept.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from lxml.etree import iterwalk
from lxml.html import HtmlElement

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_LISTS = ("ul", "ol", "dl")
_STRUCTURE = frozenset({*HEADINGS, *_LISTS, "pre", "table", "blockquote"})
_BLOCKS = _STRUCTURE | {
    *("html", "body", "main", "article", "section", "div", "header", "footer", "aside", "form", "fieldset", "center"),
    *("p", "li", "dt", "dd", "tr", "td", "th", "caption", "figure", "figcaption", "details", "summary", "address"),
}
_FURNITURE = re.compile(
    r"(?i)related|recommend|share|sharing|social|comment|newsletter|subscri|promo|advert|sponsor|cookie|consent|sidebar"
    r"|breadcrumb|pagination|menu|\bnav|\bads?\b|\btags\b|\btoc\b|footer|widget"
)
# As Sphinx, DocBook and AsciiDoc write them.
_SECTION = re.compile(r"section|(?:ref)?sect\d")
_REMARK = re.compile(r"(?i)footnote|admonition|callout")
# Text of this many letters is taken to be in the page only once.
_DISTINCT = 30


@dataclass
class _Run:
    """Text with no start or end of a block in it."""

    block: HtmlElement
    letters: str
    is_article: bool = False


def letters(text: str) -> str:
    """What is left of a text however it is spaced and punctuated."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFC", text))


def cut_to(page: HtmlElement, article: str) -> None:
    """Remove each block that is not in `article`, but for headings, lists, code and tables that stand within it."""
    runs = [*_runs(page)]
    _mark(runs, letters(article))
    found: Counter[HtmlElement] = Counter()
    for run in runs:
        if run.is_article:
            found[run.block] += len(run.letters)
    with_own_text = set(found)
    for element in reversed([*page.iterdescendants()]):
        found[element.getparent()] += found[element]
    core = page
    while inner := [child for child in core if found[child] > 0.9 * found[page] and child.tag not in _STRUCTURE]:
        if inner[0].tag == "p" or (_is_section(inner[0]) and _is_section(core)):
            break
        core = inner[0]
    pending = [(page, page is core)]
    while pending:
        parent, is_inside = pending.pop()
        children = [*parent]
        last = max((place for place, child in enumerate(children) if found[child]), default=-1)
        if not is_inside and parent.tag in _BLOCKS and parent not in with_own_text:
            _drop_own_text(parent)
        for place, child in enumerate(children):
            if found[child]:
                if not _is_whole(child):
                    pending.append((child, is_inside or child is core))
            elif _has_blocks(child):
                is_title = place < last and found[children[place + 1]] and _is_heading(child)
                if not is_title and not (is_inside and _belongs(child, is_last=place > last)):
                    _empty(child)
    for heading in [*page.iter(*HEADINGS)]:
        if not heading.text_content().strip() and heading.find(".//img[@alt]") is None:
            _empty(heading)


def _runs(page: HtmlElement) -> Iterator[_Run]:
    blocks = [page]
    pieces: list[str] = []
    for event, element in iterwalk(page, events=("start", "end")):
        if element.tag in _BLOCKS or element.tag == "br":
            if text := letters("".join(pieces)):
                yield _Run(blocks[-1], text)
            pieces.clear()
            if element.tag != "br":
                blocks = [*blocks, element] if event == "start" else blocks[:-1]
        pieces.append((element.text if event == "start" else element.tail) or "")


def _mark(runs: list[_Run], article: str) -> None:
    """A short run, such as "Home", counts only if the article has it between the long ones around it."""
    end = 0
    short: list[_Run] = []
    used: set[int] = set()

    def place_short(start: int, stop: int) -> None:
        gap = article[start:stop]
        for run in sorted(short, key=lambda run: -len(run.letters)):
            if len(run.letters) > 2 and run.letters in gap:
                run.is_article, gap = True, gap.replace(run.letters, " ", 1)
        short.clear()

    for run in runs:
        if len(run.letters) < _DISTINCT:
            short.append(run)
            continue
        # Its start or its end will do, since trafilatura drops some inline elements.
        for offset in (0, len(run.letters) - _DISTINCT):
            piece = run.letters[offset : offset + _DISTINCT]
            at = article.find(piece, max(end - _DISTINCT // 2, 0))
            if (at := at if at >= 0 else article.find(piece)) >= 0 and at not in used:
                used.add(at)
                place_short(end, max(at - offset, 0))
                run.is_article, end = True, at - offset + len(run.letters)
                break
    place_short(end, len(article))


def _is_whole(element: HtmlElement) -> bool:
    """Whether it stays or goes as one. A table or a list that lays out the page does not."""
    if element.tag in ("table", *_LISTS):
        return next(element.iterdescendants("table", "form", "article", *HEADINGS), None) is None and (
            element.tag != "table" or next(element.iterdescendants("th"), None) is not None or not _is_long(element)
        )
    return element.tag in _STRUCTURE


def _is_long(table: HtmlElement) -> bool:
    return any(len(cell.text_content()) > 1000 for cell in table.iter("td"))


def _has_blocks(element: HtmlElement) -> bool:
    return next(element.iter(*_BLOCKS), None) is not None


def _belongs(element: HtmlElement, *, is_last: bool) -> bool:
    """Whether a block within the article that trafilatura left out is part of it all the same."""
    names = f"{element.get('class', '')} {element.get('id', '') if element.tag == 'div' else ''}"
    if element.tag in ("footer", "form") or _FURNITURE.search(names):
        return False
    if _REMARK.search(names):
        return True
    if element.tag == "aside":
        return False
    if next(element.iter("pre", "th"), None) is not None:
        return True
    if _is_heading(element):
        return not is_last
    size = len(letters(element.text_content()))
    linked = sum(len(letters(link.text_content())) for link in element.iter("a"))
    before = element.getprevious()
    if before is not None and before.tag == "p" and before.text_content().rstrip().endswith(":"):
        return True
    return (element.tag in ("p", *_STRUCTURE) or _is_section(element)) and (linked <= size / 2 or not is_last)


def _is_section(element: HtmlElement) -> bool:
    return element.tag == "section" or bool(_SECTION.fullmatch(element.get("class", "")))


def _is_heading(element: HtmlElement) -> bool:
    """Also if it only wraps one."""
    heading = next(element.iter(*HEADINGS), None)
    return heading is not None and letters(heading.text_content()) == letters(element.text_content())


def _drop_own_text(block: HtmlElement) -> None:
    block.text = None
    for child in block:
        child.tail = None
        if not _has_blocks(child):
            child.clear()


def _empty(element: HtmlElement) -> None:
    """An empty block still keeps the text before it apart from the text after it."""
    element.clear(keep_tail=True)
    if element.tag not in ("td", "th"):
        element.tag = "div"
