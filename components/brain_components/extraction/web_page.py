"""Reads a saved web page. Nothing that it refers to is fetched."""

import re
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from brain_components.errors import UnreadableError
from brain_components.extraction.extracted import Extracted, stated_title
from brain_components.text.decoding import decode_with_guess
from brain_components.text.plain import without_image_data

if TYPE_CHECKING:
    from bs4 import BeautifulSoup, Tag

_NEVER_TEXT = ("script", "style", "template", "noscript", "svg", "iframe", "select", "button", "nav", "title")
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_BLOCKS = ("table", "h1", "h2", "h3", "pre")
# Marks around these would only break up phrases.
_INLINE = ("a", "b", "strong", "i", "em")
_TABLE_PARTS = ("thead", "tbody", "tfoot", "tr", "td", "th")


def web_page_text(data: bytes, max_megabytes: int) -> Iterator[Extracted]:
    from bs4 import BeautifulSoup
    from markdownify import MarkdownConverter

    decoded = decode_with_guess(data)
    source = without_image_data(decoded.text)
    if len(source) > max_megabytes * 1_000_000:
        raise UnreadableError(f"holds over {max_megabytes} MB of HTML; split it, or raise max_megabytes")
    # The parser would drop what follows the end tag, which browsers show.
    soup = BeautifulSoup(re.sub(r"(?i)</(?:body|html)\s*>", "", source), "lxml")
    title = soup.title.get_text() if soup.title else None
    _clear(soup)
    # Tags that are never closed nest deeply, and the writer recurses.
    sys.setrecursionlimit(20_000)
    writer = MarkdownConverter(
        heading_style="atx",
        bullets="-",
        escape_underscores=False,
        escape_asterisks=False,
        table_infer_header=True,
        wrap=True,
        wrap_width=None,
        code_language_callback=_language,
    )
    text = re.sub(r"\n{3,}", "\n\n", writer.convert_soup(soup).replace("\xa0", " ").replace("\xad", "")).strip()
    heading = soup.h1.get_text() if soup.h1 and text.startswith("# ") else None
    yield Extracted(
        [text],
        title=stated_title(title, title or "") or heading,
        guessed_encoding=decoded.guessed_encoding,
        skipped=None if text else "holds no text; a page that scripts fill in must be saved from a browser",
    )


def _clear(soup: "BeautifulSoup") -> None:
    pending = [*soup.find_all(True, recursive=False)]
    while pending:
        tag = pending.pop()
        # A tab that is not in front and a folded section are content, which a click would show.
        is_folded = tag.get("role") in ("tabpanel", "region") or tag.get("hidden") == "until-found"
        hidden = not is_folded and (tag.has_attr("hidden") or _HIDDEN.search(str(tag.get("style", ""))))
        if tag.name in _NEVER_TEXT or tag.get("role") == "navigation" or (hidden and tag.name not in ("html", "body")):
            tag.extract()
            continue
        pending += tag.find_all(True, recursive=False)
        if tag.name == "img":
            tag.replace_with(str(tag.get("alt") or ""))
        elif tag.name in _INLINE and not str(tag.get("href", "")).startswith(("http:", "https:", "mailto:")):
            tag.name = "span"
        elif tag.name == "table" and (tag.get("role") == "presentation" or tag.find(_BLOCKS)):
            _unframe(tag)


def _unframe(table: "Tag") -> None:
    """A table that lays out a page or an email holds paragraphs, not rows."""
    pending = [table]
    while pending:
        part = pending.pop()
        part.name = "div"
        pending += part.find_all(_TABLE_PARTS, recursive=False)


def _language(block: "Tag") -> str:
    classes = " ".join(name for tag in (block, block.code) if tag for name in tag.get_attribute_list("class") if name)
    found = re.search(r"\blang(?:uage)?-([\w+#-]+)", classes)
    return found[1] if found else ""
