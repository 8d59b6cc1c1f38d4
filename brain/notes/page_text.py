"""Turns a downloaded page into the title, text and properties of a note."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from haystack.dataclasses import ByteStream

from brain.errors import UnreadableError
from brain.events import OnNotice
from brain.notes.download import FROM_A_BROWSER, HTML_TYPES, TEXT_TYPES, Page, not_a_page
from brain.notes.escaping import escaped
from brain.notes.note_text import MAX_CHARACTERS, clean
from brain_components.converters.article_converter import ArticleConverter
from brain_components.errors import TemporaryProblem
from brain_components.extraction.extracted import Extracted
from brain_components.readers.markdown_reader import describe
from brain_components.text.charsets import decode_page
from brain_components.text.signatures import binary_kind

_LOOKS_LIKE_HTML = re.compile(rb"(?i)<(?:!doctype html|html|head|body)\b")
_UNSEEN = re.compile(r"\x1b\[[\d;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MAX_FIELD = 300


@dataclass(frozen=True)
class PageText:
    title: str
    body: str
    #: The author and the day of publication, as far as the page states them.
    properties: dict[str, str]


def read_page(page: Page, notice: OnNotice) -> PageText:
    """Plain text and Markdown are taken whole."""
    start = page.data[:1024]
    if start.lstrip().startswith(b"%PDF-"):
        raise not_a_page(page.url, "a PDF")
    is_html = page.media_type in HTML_TYPES or (page.media_type not in TEXT_TYPES and _LOOKS_LIKE_HTML.search(start))
    if is_html:
        result = ArticleConverter().run(
            sources=[ByteStream(page.data, {"url": str(page.url), "charset": page.charset})]
        )
        for problem in result["failed"]:
            if isinstance(problem, TemporaryProblem):
                raise UnreadableError(f"{page.url} cannot be read: {problem.reason}.")
            # The converter's remedies are for files.
            raise UnreadableError(f"{page.url} cannot be read: {problem.reason.rpartition(';')[0]}. {FROM_A_BROWSER}")
        for problem in result["skipped"]:
            raise UnreadableError(f"{page.url} {problem.reason}.")
        text, meta = result["documents"][0].content, result["documents"][0].meta
        title = "" if meta["title"] == "Untitled" else meta["title"]
        properties, guessed = meta["properties"], meta.get("guessed_encoding")
    else:
        try:
            text, guessed = decode_page(page.data, page.charset, is_html=False)
        except UnreadableError:
            raise not_a_page(page.url, binary_kind(page.data) or "a binary file") from None
        text = Extracted([text]).text
        title, properties = describe(text[:MAX_CHARACTERS], "")["title"], {}
        title = PurePosixPath(page.url.path).name if title == "Untitled" else title
    if len(text) > MAX_CHARACTERS or len(text := escaped(text, from_html=bool(is_html))) > MAX_CHARACTERS:
        raise UnreadableError(f"{page.url} is too large: a note holds {MAX_CHARACTERS:,} characters. {FROM_A_BROWSER}")
    if not text.strip():
        raise UnreadableError(f"{page.url} holds no text. Check the address in a browser.")
    if guessed:
        notice(f"The page names no encoding that fits it, and was read as {guessed}. Check its accented letters.")
    fields = {key: _one_line(value) for key, value in properties.items()}
    return PageText(_one_line(title), clean(text).strip("\n"), fields)


def _one_line(text: str) -> str:
    """Two brackets in front matter would be a link."""
    return re.sub(r"\[(?=\[)", "[ ", " ".join(clean(_UNSEEN.sub("", text)).split()))[:_MAX_FIELD].strip()
