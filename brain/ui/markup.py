"""Lays out an answer's Markdown. Every tag is written here, and all of the answer goes between them, escaped.

HTML, links and images are not parsed, so they stay as they were written: nothing runs, nothing is fetched, and no
address hides behind other words.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from brain.ui.text import escaped, is_wrapped

_RULES = ("list", "fence", "code", "blockquote", "heading", "hr", "table", "backticks", "emphasis", "strikethrough")
_PARSER = MarkdownIt("zero", {"maxNesting": 100}).enable(_RULES)
# The parser drops what lies deeper than its limit.
_DEEPEST = 90
_PLAIN_TAGS = ("p", "ul", "ol", "li", "blockquote", "thead", "tbody", "tr", "th", "td", "s")
_MARK = re.compile(r"(?<![A-Za-z_])\[\d+\]|\[unverified\]")
# A model, or the checker, puts them after a row's last bar, where they would be one cell too many.
_MARKS_AFTER_ROW = re.compile(r"\|((?: *\[(?:\d+|unverified)\]\.?)++) *$")


def answer_markup(text: str, addresses: Mapping[int, str] | None = None) -> Markup:
    """An answer that would lose a word by being laid out stays plain text. Citation markers link to `addresses`."""

    def link(mark: re.Match[str]) -> str:
        to = (addresses or {}).get(int(mark[1]))
        return f'<a class="cite" href="{escaped(to)}">[{mark[1]}]</a>' if to else mark[0]

    return Markup(re.sub(r'<span class="cite">\[(\d{1,6})\]</span>', link, _laid_out(text)))


def _laid_out(text: str) -> str:
    tokens, lines = _PARSER.parse(text), re.split(r"\r\n?|\n", text)
    for first, last in (token.map for token in tokens if token.type == "table_open" and token.map):
        rows = [_MARKS_AFTER_ROW.sub(r"\1 |", row) for row in lines[first:last]]
        if any(_cells(row) > _cells(rows[0]) for row in rows):
            return f'<p class="verbatim">{_marked(text)}</p>'
        # A citation on the line under a table would be read as one more row.
        lines[first:last] = [f"\n{row}" if row.strip() and not _MARK.sub("", row).strip() else row for row in rows]
    if any(token.level > _DEEPEST for token in tokens):
        return f'<p class="verbatim">{_marked(text)}</p>'
    return "".join(_pieces(_PARSER.parse("\n".join(lines))))


def _cells(row: str) -> int:
    """The parser drops the cells of a row that its header lacks."""
    return len(re.split(r"(?<!\\)\|", row.strip(" \t>").removeprefix("|").removesuffix("|")))


def _pieces(tokens: Sequence[Token]) -> Iterator[str]:
    literal: list[bool] = []
    for number, token in enumerate(tokens):
        opens = token.nesting > 0
        if token.type == "inline":
            yield _unwrapped("".join(_pieces(token.children or ())), token.content)
        elif token.type in ("fence", "code_block"):
            yield f'<pre dir="ltr">{escaped(token.content.rstrip())}</pre>'
        elif token.type == "code_inline":
            yield f"<code>{escaped(token.content)}</code>"
        elif token.type == "hr":
            yield "<hr>"
        elif token.tag == "table":
            yield '<div class="table" tabindex="0"><table>' if opens else "</table></div>"
        elif token.type.startswith("heading"):
            yield '<p class="heading">' if opens else "</p>"
        elif token.tag in ("em", "strong"):
            if opens:
                # In __init__ and 2*3*4 the marks are part of the text.
                before = tokens[number - 1].content[-1:] if number else ""
                literal.append("_" in token.markup or (before.isascii() and (before.isalnum() or before in ("/", "."))))
            is_text = literal[-1] if opens else literal.pop()
            yield token.markup if is_text else f"<{token.tag}>" if opens else f"</{token.tag}>"
        elif token.type == "list_item_open" and token.info:
            # A browser would renumber the steps that a quote skips.
            yield f'<li value="{int(token.info)}">'
        elif token.tag in _PLAIN_TAGS:
            yield "" if token.hidden else f"<{token.tag}>" if opens else f"</{token.tag}>"
        else:
            yield _marked(token.content)


def _unwrapped(markup: str, source: str) -> str:
    breaks = (" " if is_wrapped(line) else "\n" for line in source.split("\n"))
    return re.sub("\n", lambda _: next(breaks, "\n"), markup)


def _marked(text: str) -> str:
    def span(mark: re.Match[str]) -> str:
        return f'<span class="{"unverified" if mark[0] == "[unverified]" else "cite"}">{mark[0]}</span>'

    return _MARK.sub(span, escaped(text))
