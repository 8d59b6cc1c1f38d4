"""Parses a note: Markdown as GitHub reads it, with footnotes, formulas and wikilinks."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.common.normalize_url import normalizeLink
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin

#: The parser drops what lies deeper.
MAX_NESTING = 100

_NAMED = r"\[\[(?:[^\[\]\n]|\[[^\[\]\n]{0,100}+\]){1,500}+\]\]"
_WIKILINK = re.compile(rf"(!?)({_NAMED})(?!\((?:https?:|[^()\s]{{1,500}}\.\w{{2,5}}\)))")
# Note apps accept these, and CommonMark does not: a wikilink or a name with spaces as the destination, and a size.
_LOOSE_LINK = re.compile(
    rf"(!?)\[([^\[\]\n]{{0,500}}+)\]"
    rf"\(({_NAMED}|[^()<>\"\n]{{1,500}}?\.\w{{2,5}}(?:#[^()\n]{{0,200}}+)?)(?: =\d*x\d*)?\)"
)
_ITEM = re.compile(r" {0,3}(?:[-*+]|\d{1,9}[.)])(?:\s|$)")
_TABBED_ITEM = re.compile(r"(\t++)[-*+](?:\s|$)")
_BAR = re.compile(r"(?<!\\)\|")


def _wikilink(state: StateInline, silent: bool) -> bool:
    if not (found := _WIKILINK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("wikilink", "", 0)
        token.markup, token.content = found[1], found[2]
    state.pos = found.end()
    return True


def _loose_link(state: StateInline, silent: bool) -> bool:
    if not (found := _LOOSE_LINK.match(state.src, state.pos, state.posMax)) or " " not in found[0].partition("](")[2]:
        return False
    if not silent and found[1]:
        image = state.push("image", "img", 0)
        image.attrs, image.content = {"src": found[3]}, found[2]
    elif not silent:
        state.push("link_open", "a", 1).attrs = {"href": found[3]}
        state.push("text", "", 0).content = found[2]
        state.push("link_close", "a", -1)
    state.pos = found.end()
    return True


# An HTML block would swallow the Markdown in it, so every tag is read as an inline one.
PARSER = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING, "tasklists": True, "xhtmlOut": False})
PARSER.enable(["table", "strikethrough"]).disable("html_block")
PARSER.use(footnote_plugin, inline=False).use(gfm_autolink_plugin)
PARSER.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, allow_blank_lines=False)
PARSER.inline.ruler.before("link", "wikilink", _wikilink)
PARSER.inline.ruler.before("link", "loose_link", _loose_link)
PARSER.normalizeLink = lambda url: url if url.startswith("[[") else normalizeLink(url)  # type: ignore[method-assign]


def parse(lines: list[str], env: dict[str, object]) -> list[Token]:
    """A form feed on a line of its own becomes a rule."""
    return PARSER.parse("\n".join(map(_prepared, _outdented(lines))), env)


def _outdented(lines: list[str]) -> Iterator[str]:
    """Logseq indents an outline with tabs also below a heading, where Markdown would take it for code."""
    in_list, in_code, tabs = False, False, ""
    for line in lines:
        if line[:1] not in " \t":
            in_code ^= line.startswith(("```", "~~~"))
            in_list, tabs = bool(_ITEM.match(line)), ""
        elif not (in_list or in_code) and (item := _TABBED_ITEM.match(line)):
            in_list, tabs = True, item[1]
        yield line.removeprefix(tabs)


def _prepared(line: str) -> str:
    if line.strip(" \r") == "\f":
        return "___"
    if line.lstrip(" \t>").startswith("|"):
        # The bar in a wikilink would end its cell.
        line = _WIKILINK.sub(lambda link: _BAR.sub(r"\\|", link[0]), line)
    return line.replace("\f", " ").replace("\r", "")
