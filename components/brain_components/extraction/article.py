"""Finds the article in a web page. Nothing that the page refers to is fetched."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import quote, urljoin, urlsplit

from brain_components.errors import UnreadableError
from brain_components.extraction.extracted import Extracted
from brain_components.extraction.web_page import web_page_text
from brain_components.privacy import without_credentials
from brain_components.text.charsets import decode_page
from brain_components.text.dates import parse_moment
from brain_components.text.plain import without_image_data

if TYPE_CHECKING:
    from lxml.html import HtmlElement

_NEVER_ARTICLE = (
    "//style | //template[not(@shadowrootmode)] | //noscript | //svg | //iframe | //button | //select | //nav"
    " | //dialog | //*[@role='navigation' or @role='dialog' or @role='alertdialog']"
)
# trafilatura falls back on all of a page's text when the article is short, and knows few languages' words for comments.
_AROUND = (
    "(//header | //footer | //aside | //*[@role='banner' or @role='contentinfo' or @role='complementary'])"
    "[not(ancestor::article or ancestor::main or ancestor::section or ancestor::blockquote)]"
)
_AROUND_NAMES = re.compile(
    r"(?i)(?:cookie|consent|gdpr)s?[-_]?(?:banner|notice|consent|bar|popup|modal|overlay)|comments?[-_]?list"
    r"|(?:^| )(?:coment[aá]rios|commentaires|kommentare|commenti|reacties|breadcrumbs?)(?: |$)"
)
_MENU_NAMES = re.compile(r"(?i)(?:^| )(?:nav|navbar|navigation|menu)(?: |$)")
_DATE_NAMES = (
    *("article:published_time", "og:published_time", "datepublished", "citation_publication_date", "citation_date"),
    *("dc.date.issued", "dcterms.issued", "pubdate", "publishdate", "publish-date", "publish_date", "dc.date", "date"),
)
_LINKED_DATA_DATE = re.compile(r'"datePublished"\s*:\s*("[^"]{4,60}")')
_PLACEHOLDER = re.compile(r"(?i)(?:enable|requires?|needs?|turn on)\W+javascript|^\W*loading\b|just a moment")
_CONTROL = re.compile(
    r"(?i)\x1b\[[\d;]{0,20}m|[\x00-\x08\x0b-\x1f\ufffe\uffff]"
    r"|&#0*(?:[1-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d);?|&#x0*(?:[1-8bcef]|1[\da-f]|fff[ef])(?![\da-f]);?"
)
_FORWARD = re.compile(r"""(?i)url\s*=\s*['"]?([^'"\s]+)""")


@dataclass(frozen=True)
class Article:
    content: Extracted
    author: str | None = None
    #: The day of publication, as YYYY-MM-DD.
    published: str | None = None


def article_text(data: bytes, url: str, charset: str | None, max_megabytes: int) -> Iterator[Article]:
    """`url` is where the page came from, or empty, and `charset` is the one that its server named."""
    import trafilatura
    from lxml import etree, html

    from brain_components.extraction.article_outline import cut_to, letters

    decoded = decode_page(data, charset, is_html=True)
    source = without_image_data(decoded.text)
    if len(source) > max_megabytes * 1_000_000:
        raise UnreadableError(f"holds over {max_megabytes} MB of HTML; split it, or raise max_megabytes")
    # The parser would drop what follows an end tag, and lxml refuses control characters in the text that it is given.
    source = _CONTROL.sub(" ", re.sub(r"(?i)</(?:body|html)\s*>", "", source))
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    page = etree.fromstring(source.encode() or b" ", parser)
    if page is None:
        yield Article(Extracted([""], skipped="holds no text"))
        return
    if parser.error_log.filter_from_fatals():
        raise UnreadableError("its tags are nested too deeply to be read to the end; save it anew from a browser")
    stated = trafilatura.extract_metadata(page, extensive=False)
    published = _published(page)
    has_scripts, forwards_to = page.find(".//script") is not None, _forwards_to(page, url)
    _remove_surroundings(page)
    found = trafilatura.bare_extraction(page, include_comments=False)
    chosen = " ".join(found.body.itertext()) if isinstance(found, trafilatura.settings.Document) else ""
    _make_links_absolute(page, url)
    etree.strip_elements(page, "script", "title", "meta", with_tail=False)
    cut_to(page, chosen)
    (written,) = web_page_text(html.tostring(page, encoding="unicode").encode(), 10 * max_megabytes)
    text, size = written.text, len(letters(written.text))
    if forwards_to and size < 200:
        yield Article(Extracted([""], skipped=f"only forwards to {forwards_to}; use that address"))
    elif has_scripts and (size < 20 or (size < 200 and _PLACEHOLDER.search(text))):
        yield Article(Extracted([""], skipped="holds no text until its scripts have run; save it from a browser"))
    else:
        content = Extracted([text], title=stated.title or written.title, guessed_encoding=decoded.guessed_encoding)
        yield Article(content, stated.author, published)


def _remove_surroundings(page: "HtmlElement") -> None:
    named = filter(_is_named_as_surroundings, page.iter("div", "section", "ol", "ul"))
    # One whose tag is never closed holds the rest of the page.
    size = len(page.xpath("normalize-space(//body)"))
    around = [
        element
        for element in (*page.xpath(_AROUND), *named)
        if not element.xpath(".//h1 | .//main") and len(element.xpath("normalize-space()")) < 0.95 * size
    ]
    for element in dict.fromkeys([*around, *page.xpath(_NEVER_ARTICLE)]):
        if element is not page:
            element.drop_tree()


def _is_named_as_surroundings(element: "HtmlElement") -> bool:
    # A section's id is made from its heading, which may be about anything.
    names = f"{element.get('class', '')} {element.get('id', '') if element.tag != 'section' else ''}"
    if not _MENU_NAMES.search(names):
        return bool(_AROUND_NAMES.search(names))
    # A restaurant's menu is not made of links.
    linked = sum(len("".join(link.text_content().split())) for link in element.iter("a"))
    return 2 * linked > len("".join(element.text_content().split()))


def _published(page: "HtmlElement") -> str | None:
    """Only what is marked as such. trafilatura's date may be that of the last edit, or come from an image's name."""
    named = {
        tag.get(key, "").lower(): tag.get("content") or tag.get("datetime")
        for tag in reversed(page.xpath("//meta | //*[@itemprop]"))
        for key in ("name", "property", "itemprop")
    }
    values = [named.get(name) for name in _DATE_NAMES]
    for script in page.xpath("//script[@type='application/ld+json']/text()"):
        with suppress(ValueError):
            values[1:1] = map(json.loads, _LINKED_DATA_DATE.findall(script)[:1])
    values += page.xpath("//time[@pubdate or contains(@class, 'publish')]/@datetime")[:1]
    values += page.xpath("(//article)[1]//time[not(contains(@class, 'updated'))]/@datetime")[:1]
    # The day is the one that the page shows, in its own time zone.
    days = (parse_moment(re.sub(r"(?<=\d)T\d.*", "", str(value))) for value in values if value)
    return next((day.date().isoformat() for day in days if day), None)


def _forwards_to(page: "HtmlElement", url: str) -> str | None:
    contents = page.xpath(
        "//meta[translate(@http-equiv, 'REFSH', 'refsh')='refresh'][not(ancestor::noscript)]/@content"
    )
    found = _FORWARD.search(contents[0]) if contents else None
    return _absolute(url, found[1]) if found else None


def _make_links_absolute(page: "HtmlElement", url: str) -> None:
    from brain_components.extraction.article_outline import HEADINGS, letters

    base = next(filter(None, (_absolute(url, href) for href in page.xpath("//base/@href"))), url)
    for link in page.xpath("//a[@href]"):
        href = link.attrib.pop("href").strip()
        link.attrib.pop("title", None)
        if href.startswith("#") and link.text_content().strip() in ("¶", "§", "#", "🔗", "↩", "↩︎"):
            link.drop_tree()
        elif (href.startswith("#") and link.getparent().tag in HEADINGS) or not letters(link.text_content()):
            continue
        elif target := _absolute(base, href):
            link.set("href", target)


def _absolute(base: str, href: str) -> str | None:
    """The address in a form that cannot end a Markdown link, or None if it leads to neither the web nor mail."""
    with suppress(ValueError):
        parts = urlsplit(urljoin(base, href))
        if parts.scheme in ("http", "https", "mailto"):
            return quote(without_credentials(parts.geturl()), safe="%/:?#[]@!$&'*+,;=~")
    return None
