"""Reads a page of an HTML export."""

import html
import re
import warnings
from typing import Any

from bs4 import BeautifulSoup, Comment, Tag, UnusualUsageWarning
from markdownify import MarkdownConverter

from brain_components.notion.export import html_tables
from brain_components.notion.export.html_tables import attribute, classes, is_decoration, table_rows, text_of
from brain_components.notion.export.links import is_file, linked_id, rewritten
from brain_components.notion.export.outline import Outline
from brain_components.notion.ids import last_id, page_url

_STYLE = re.compile(r"<style\b[^<>]*+>[^<]*+</style>", re.IGNORECASE)
_TARGET = re.compile(r"""(link-to-page[^<>]{0,200}+>\s{0,200}+<a )?\b(?:href|src)=(?:"([^"<>]*+)"|'([^'<>]*+)')""")
_STRAY_OPENING = re.compile(r"<(?![^<>]*+>)")
_BACKTICKS = re.compile(r"`+")
_FALSE_BLOCK = re.compile(r"^(#{1,6} |```|~~~|[-=]+ *$)", re.MULTILINE)
_EMPHASIS = {"strong": "**", "b": "**", "em": "*", "i": "*", "del": "~~", "s": "~~"}
_LISTS = ("ul", "ol")
# A toggle heading has no heading tag; its size is all that gives its level.
_TOGGLE_LEVELS = {"1.875em": 1, "1.5em": 2, "1.25em": 3}


def outline(text: str) -> Outline:
    text = _STYLE.sub("", text)
    links, block_links, files = [], [], []
    for found in _TARGET.finditer(text):
        target = html.unescape(found[2] or found[3] or "")
        if id := linked_id(target):
            links.append(id)
            if found[1] and "://" not in target:
                block_links.append(id)
        elif is_file(target):
            files.append(target)
    # Parsing is the slow part, and most pages have nothing below the header that an outline needs.
    header, closed, rest = text.partition("</header>")
    whole = not closed or "collection-content" in rest or 'class="properties"' in rest
    soup = _parse(text if whole else header)
    table = soup.find("table", class_="properties")
    cells, types = html_tables.properties(table) if table else ({}, {})
    tables = tuple(filter(None, map(html_tables.collection, soup.find_all("table", class_="collection-content"))))
    block_links += [embedded.id for embedded in tables if embedded.id]
    body = soup.find(class_="page-body")
    prose = body is not None and any(text_of(block) for block in body.find_all(("p", "li", "pre", "blockquote")))
    title = text_of(soup.find(class_="page-title") or soup.find("title"))
    return Outline(
        " ".join(title.split()),
        links=tuple(dict.fromkeys(links)),
        block_links=tuple(block_links),
        files=tuple(files),
        has_prose=prose,
        cells=cells,
        types=types,
        tables=tables,
    )


def to_markdown(text: str) -> str:
    """The page without its title and properties."""
    soup = _parse(_STYLE.sub("", text))
    converter = _Converter(heading_style="atx", escape_asterisks=False, escape_underscores=False, autolinks=False)
    return converter.process_tag(soup.body or soup, set()).strip()


def _parse(text: str) -> BeautifulSoup:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UnusualUsageWarning)
        # Python's parser takes quadratic time over tags that never close.
        return BeautifulSoup(_STRAY_OPENING.sub("&lt;", text), "html.parser")


def _block(text: str) -> str:
    return f"\n\n{text.strip()}\n\n" if text.strip() else ""


def _emphasised(text: str, mark: str) -> str:
    """Marks each line apart, and keeps the spaces and breaks around it, which markdownify drops."""
    lines = ((line, line.strip()) for line in text.split("\n"))
    return "\n".join(line.replace(words, mark + words + mark, 1) if words else line for line, words in lines)


class _Converter(MarkdownConverter):
    def process_tag(self, node: Tag, parent_tags: set[str]) -> str:
        kinds = classes(node)
        if is_decoration(node) or node.name in ("head", "title") or self._is_repetition(node, kinds):
            return ""
        if "collection-content" in kinds:
            return self._database(node)
        if "katex" in kinds or node.name == "math":
            return self._equation(node)
        if "bookmark" in kinds and node.name == "a":
            return self._bookmark(node)
        if node.name == "pre":
            return self._code(node)
        if node.name == "table":
            return self._table(node, parent_tags)
        if node.name in _LISTS:
            return self._list(node, parent_tags)
        if node.name in _EMPHASIS and "_noformat" not in parent_tags:
            return _emphasised(self._children(node, parent_tags), _EMPHASIS[node.name])
        text: str = super().process_tag(node, parent_tags)  # type: ignore[misc]
        if "callout" in kinds:
            return _block("\n".join(f"> {line}".rstrip() for line in text.strip().splitlines()))
        if node.name == "summary":
            style = attribute(node, "style").replace(" ", "")
            level = next((level for size, level in _TOGGLE_LEVELS.items() if f"font-size:{size}" in style), 0)
            return _block(f"{'#' * level} {' '.join(text.split())}" if level else text)
        return _block(text) if node.name in ("figure", "details", "header", "blockquote") else text

    def escape(self, text: str, parent_tags: Any) -> str:
        # Other escapes would only get in the way of a search for `snake_case` or `2*3`.
        return _FALSE_BLOCK.sub(r"\\\1", text) if parent_tags & {"p", "li"} else text

    def convert_a(self, el: Tag, text: str, parent_tags: Any) -> str:
        target, label = attribute(el, "href"), text.strip()
        if "_noformat" in parent_tags or not target or target.startswith("#") or el.find("img", class_=False):
            return text
        own = rewritten(label, target)
        if own is None:
            own = target if label in ("", target) else f"[{label}]({target.replace(' ', '%20')})"
        return text.replace(label, own, 1) if label else own

    def convert_img(self, el: Tag, text: str, parent_tags: Any) -> str:
        source, label = attribute(el, "src"), attribute(el, "alt")
        own = rewritten(label, source, image=True)
        return own if own is not None else f"![{label}]({source})" if source.startswith("http") else label

    def convert_br(self, el: Tag, text: str, parent_tags: Any) -> str:
        return (" " if "_inline" in parent_tags else "\n") + text

    def convert_li(self, el: Tag, text: str, parent_tags: Any) -> str:
        return text

    def _is_repetition(self, node: Tag, kinds: list[str]) -> bool:
        """Whether the document has this elsewhere, or has no use for it."""
        if node.name == "table":
            return "properties" in kinds
        return not {"table_of_contents", "page-title", "page-cover-image", "page-header-icon"}.isdisjoint(kinds)

    def _database(self, node: Tag) -> str:
        """Only its name: its rows are documents of their own."""
        title, id = text_of(node.find(class_="collection-title")), last_id(attribute(node, "id"))
        if node.name != "table" and not node.find("table") and not title:
            return _block(rewritten(text_of(node), attribute(node.a, "href")) or "") if node.a else ""
        return _block(f"[{title}]({page_url(id)})" if title and id else title)

    def _equation(self, node: Tag) -> str:
        source = node.find("annotation")
        tex = (source or node).get_text().strip()
        if node.find_parent("figure", class_="equation"):
            return _block("\n".join(("$$", *filter(str.strip, tex.splitlines()), "$$")))
        return f"${' '.join(tex.split())}$"

    def _bookmark(self, node: Tag) -> str:
        target = attribute(node, "href")
        title = text_of(node.find(class_="bookmark-title")) or target
        return _block(f"[{title}]({target})\n{text_of(node.find(class_='bookmark-description'))}")

    def _code(self, node: Tag) -> str:
        code = "".join("\n" if isinstance(part, Tag) else str(part) for part in node.descendants if _is_code(part))
        marked = " ".join(classes(node.code)) if node.code else ""
        language = marked.partition("language-")[2].lower().removeprefix("plain text").partition(" ")[0]
        fence = "`" * max([3, *(len(run) + 1 for run in _BACKTICKS.findall(code))])
        return _block("\n".join((fence + language, code.strip("\n"), fence)))

    def _table(self, node: Tag, parent_tags: set[str]) -> str:
        rows = [[self._table_cell(cell, parent_tags) for cell in cells] for _, cells in table_rows(node) if cells]
        if not rows:
            return ""
        rows[0] += [""] * (max(map(len, rows)) - len(rows[0]))
        rows.insert(1, ["---"] * len(rows[0]))
        return _block("\n".join(f"| {' | '.join(row)} |" for row in rows))

    def _table_cell(self, cell: Tag, parent_tags: set[str]) -> str:
        return " ".join(self._children(cell, {*parent_tags, "_inline"}).split()).replace("|", "\\|")

    def _children(self, node: Tag, parent_tags: set[str]) -> str:
        children = (child for child in node.children if not isinstance(child, Comment))
        return "".join(self.process_element(child, parent_tags) for child in children)  # type: ignore[attr-defined]

    def _list(self, node: Tag, parent_tags: set[str]) -> str:
        start = attribute(node, "start")
        first = int(start) if start.isdecimal() and len(start) < 9 else 1
        lines = []
        for number, item in enumerate(node.find_all(True, recursive=False), first):
            text = self.process_tag(item, parent_tags).strip()
            if not text:
                continue
            bullet = f"{number}. " if node.name == "ol" else "- "
            if box := item.find(class_="checkbox", recursive=False):
                text = f"[{'x' if 'checkbox-on' in classes(box) else ' '}] {text}"
            head, *rest = text.split("\n")
            lines += [bullet + head, *(" " * len(bullet) + line if line else "" for line in rest)]
        # Notion puts each item in a list of its own, so neighbouring lists are one list.
        following = node.find_next_sibling(True)
        before = "\n" if "li" in parent_tags or _is_list(node.find_previous_sibling(True)) else "\n\n"
        return before + "\n".join(lines) + ("\n" if _is_list(following) else "\n\n") if lines else ""


def _is_list(tag: Tag | None) -> bool:
    return tag is not None and tag.name in _LISTS


def _is_code(part: object) -> bool:
    return part.name == "br" if isinstance(part, Tag) else True
