"""Writes HTML as Markdown: the words that a browser would show, with the formatting that changes what they say."""

import re
from typing import Any

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

_NEVER_TEXT = ("script", "style", "template", "noscript", "svg", "iframe", "select", "button", "nav", "title", "rp")
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_STRUCK = re.compile(r"text-decoration(?:-line)?\s*:[^;]*line-through", re.IGNORECASE)
_RAISED = re.compile(r"vertical-align\s*:\s*super", re.IGNORECASE)
_BLOCKS = ("table", "h1", "h2", "h3", "pre")
# Marks around these would only break up phrases.
_INLINE = ("a", "b", "strong", "i", "em")
_TABLE_PARTS = ("thead", "tbody", "tfoot", "tr", "td", "th")
_SELF_CLOSED = re.compile(r"<(?!(?:br|hr|img|input|col|link|meta)\b)([a-zA-Z][\w:-]*+)((?:\s[^<>]*)?)/>")
# The writer recurses, and Python allows a thousand calls.
_MAX_DEPTH = 200


def parse_html(source: str, *, is_xhtml: bool = False) -> BeautifulSoup:
    """In XHTML any tag may close itself, as `<title/>` does, which HTML would take for an opening tag."""
    source = _SELF_CLOSED.sub(r"<\1\2></\1>", source) if is_xhtml else source
    # The parser would drop what follows the end tag, which browsers show. It warns of text that is no page.
    return BeautifulSoup("<!DOCTYPE html>" + re.sub(r"(?i)</(?:body|html)\s*>|<\?xml[^<>]*>", "", source), "lxml")


def html_to_markdown(soup: BeautifulSoup, max_depth: int = _MAX_DEPTH) -> str:
    """This changes `soup`. Of whatever is nested deeper than `max_depth`, only the words are kept."""
    _clear(soup, max_depth)
    writer = _Writer(
        heading_style="atx",
        bullets="-",
        escape_underscores=False,
        escape_asterisks=False,
        table_infer_header=True,
        wrap=True,
        wrap_width=None,
        code_language_callback=_language,
    )
    return re.sub(r"\n{3,}", "\n\n", writer.convert_soup(soup).replace("\xa0", " ").replace("\xad", "")).strip()


class _Writer(MarkdownConverter):
    def convert_sup(self, el: Tag, text: str, parent_tags: Any) -> str:
        power = text.strip()
        if not any(map(str.isalnum, power)) or re.fullmatch("st|nd|rd|th|er?|ère|ème|[ºª]|TM", power):
            return text
        if el.find(href=True) or el.find_parent(href=True) or power.startswith("["):
            return f"[^{el.get_text().strip('[] ')}]"
        return text.replace(power, f"^{power}" if re.fullmatch(r"[-−+]?[\w.]+", power) else f"^({power})")

    def convert_del(self, el: Tag, text: str, parent_tags: Any) -> str:
        if "_noformat" in parent_tags or "del" in parent_tags:
            return text
        return re.sub(r"(?m)^([ \t]*(?:(?:[-*]|\d+\.|#+|\[[ x]\]) +)*)([^\s|](?:.*\S)?)", r"\1~~\2~~", text)

    def convert_td(self, el: Tag, text: str, parent_tags: Any) -> str:
        span = str(el.get("colspan", "1"))
        cell = re.sub(r"(?<!\\)\|", r"\\|", " ".join(text.split()))
        return f" {cell}" + " |" * (min(1000, int(span) or 1) if span.isdecimal() and len(span) < 9 else 1)

    convert_th = convert_td


def _clear(soup: BeautifulSoup, max_depth: int) -> None:
    pending, struck_out = [(tag, 0) for tag in _children(soup)], _struck_classes(soup)
    while pending:
        tag, depth = pending.pop()
        style = str(tag.get("style", ""))
        kinds = (f"{name}.{one}" for one in tag.get_attribute_list("class") for name in ("", tag.name))
        is_struck = bool(_STRUCK.search(style) or (struck_out and not struck_out.isdisjoint(kinds)))
        # A tab that is not in front and a folded section are content, which a click would show.
        is_folded = tag.get("role") in ("tabpanel", "region") or tag.get("hidden") == "until-found"
        hidden = not is_folded and (tag.has_attr("hidden") or _HIDDEN.search(style))
        if tag.name in _NEVER_TEXT or tag.get("role") == "navigation" or (hidden and tag.name not in ("html", "body")):
            _blank(tag)
            continue
        if depth >= max_depth:
            _blank(tag, tag.get_text(" "))
            continue
        pending += [(child, depth + 1) for child in _children(tag)]
        if tag.name == "img":
            _blank(tag, str(tag.get("alt") or ""))
        elif tag.name == "input" and tag.get("type") == "checkbox":
            _blank(tag, "[x] " if tag.has_attr("checked") else "[ ] ")
        elif tag.name in ("s", "strike"):
            tag.name = "del"
        elif tag.name in _INLINE and not str(tag.get("href", "")).startswith(("http:", "https:", "mailto:")):
            tag.name = "span"
        elif tag.name == "table" and (tag.get("role") == "presentation" or tag.find(_BLOCKS)):
            _unframe(tag)
        if is_struck and tag.name not in ("del", "table", "tbody", "tr", "ul", "ol"):
            struck = soup.new_tag("del")
            struck.extend(tag.contents[:])
            tag.append(struck)
        elif _RAISED.search(style) and tag.name == "span":
            tag.name = "sup"


def _struck_classes(soup: BeautifulSoup) -> set[str]:
    """The selectors such as `.was` and `span.was` that the page's own style sheets strike out."""
    sheets = (re.sub(r"/\*.*?(?:\*/|\Z)", "", tag.get_text(), flags=re.DOTALL) for tag in soup.find_all("style"))
    rules = (rule.rsplit("{", 2)[-2:] for sheet in sheets for rule in sheet.split("}") if "{" in rule)
    return {one.strip() for selectors, body in rules if _STRUCK.search(body) for one in selectors.split(",")}


def _children(tag: Tag) -> list[Tag]:
    return [child for child in tag.contents if isinstance(child, Tag)]


def _blank(tag: Tag, text: str = "") -> None:
    """Taking a tag out would search its parent for it, which is slow among thousands."""
    tag.name, tag.attrs = "span", {}
    tag.string = text


def _unframe(table: Tag) -> None:
    """A table that lays out a page or an email holds paragraphs, not rows."""
    pending = [table]
    while pending:
        part = pending.pop()
        part.name = "div"
        pending += part.find_all(_TABLE_PARTS, recursive=False)


def _language(block: Tag) -> str:
    classes = " ".join(name for tag in (block, block.code) if tag for name in tag.get_attribute_list("class") if name)
    found = re.search(r"\blang(?:uage)?-([\w+#-]+)", classes)
    return found[1] if found else ""
