"""Reads a saved web page. Nothing that it refers to is fetched."""

import sys
from collections.abc import Iterator

from brain_components.errors import UnreadableError
from brain_components.extraction.extracted import Extracted, stated_title
from brain_components.text.decoding import decode_with_guess
from brain_components.text.plain import without_image_data


def web_page_text(data: bytes, max_megabytes: int) -> Iterator[Extracted]:
    from brain_components.extraction.html_text import html_to_markdown, parse_html

    decoded = decode_with_guess(data)
    source = without_image_data(decoded.text)
    if len(source) > max_megabytes * 1_000_000:
        raise UnreadableError(f"holds over {max_megabytes} MB of HTML; split it, or raise max_megabytes")
    soup = parse_html(source)
    title = soup.title.get_text() if soup.title else None
    # Tags that are never closed nest deeply, and the writer recurses.
    sys.setrecursionlimit(20_000)
    text = html_to_markdown(soup, max_depth=6000)
    heading = soup.h1.get_text() if soup.h1 and text.startswith("# ") else None
    yield Extracted(
        [text],
        title=stated_title(title, title or "") or heading,
        guessed_encoding=decoded.guessed_encoding,
        skipped=None if text else "holds no text; a page that scripts fill in must be saved from a browser",
    )
