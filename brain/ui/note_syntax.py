"""Parses a note: Markdown as GitHub reads it, with footnotes, formulas and wikilinks."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin

#: The parser drops what lies deeper.
MAX_NESTING = 100

_WIKILINK = re.compile(r"(!?)(\[\[[^\[\]\n]{1,500}\]\])(?!\()")
_BAR = re.compile(r"(?<!\\)\|")


def _wikilink(state: StateInline, silent: bool) -> bool:
    if not (found := _WIKILINK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("wikilink", "", 0)
        token.markup, token.content = found[1], found[2]
    state.pos = found.end()
    return True


# An HTML block would swallow the Markdown in it, so every tag is read as an inline one.
PARSER = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING, "tasklists": True, "xhtmlOut": False})
PARSER.enable(["table", "strikethrough"]).disable("html_block")
PARSER.use(footnote_plugin, inline=False).use(gfm_autolink_plugin)
PARSER.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, allow_blank_lines=False)
PARSER.inline.ruler.before("link", "wikilink", _wikilink)


def parse(lines: list[str], env: dict[str, object]) -> list[Token]:
    """A form feed on a line of its own becomes a rule."""
    return PARSER.parse("\n".join(map(_prepared, lines)), env)


def _prepared(line: str) -> str:
    if line.strip(" \r") == "\f":
        return "___"
    if line.lstrip(" \t>").startswith("|"):
        # The bar in a wikilink would end its cell.
        line = _WIKILINK.sub(lambda link: _BAR.sub(r"\\|", link[0]), line)
    return line.replace("\f", " ").replace("\r", "")
