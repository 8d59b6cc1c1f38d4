"""Lays out a note as HTML. Nothing in it runs, and a picture comes from the note's own source or stays a link."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import unquote

from markdown_it.token import Token
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from brain.results import PICTURE_ENDINGS
from brain.ui import inline_html
from brain.ui.lighting import Light, lit, shown_text
from brain.ui.note_syntax import MAX_NESTING, PARSER, parse
from brain.ui.text import escaped, is_wrapped, spelt_out

_WEB = re.compile(r"https?://|mailto:", re.IGNORECASE)
_ELSEWHERE = re.compile(r"[a-z][a-z\d+.-]+:|[/\\]{2}", re.IGNORECASE)
_CALLOUT = re.compile(r"\[!(\w{1,30})\][+-]? *")
_LONGEST_COLOURED = 20_000


@dataclass
class References:
    """How a note reaches what it refers to."""

    #: For wikilinks and Markdown's destinations: the address and the label of each that leads to a document.
    resolve: Callable[[list[str]], Mapping[str, tuple[str, str]]]
    #: The address of a picture.
    picture: Callable[[str], str]
    #: The pictures that go with it although its text has only their names. Each that is shown is taken off the list.
    attached: list[str] = field(default_factory=list)


def note_markup(
    lines: list[str], references: References, lights: Sequence[Light] = (), page_unit: str = "page", page: int = 1
) -> Markup:
    """`page` is the number of the one on which `lines` begin."""
    return Markup(_Layout(lines, references, lights).markup(page_unit, page))


def is_picture(name: str) -> bool:
    return name.lower().endswith(PICTURE_ENDINGS)


def source_markup(lines: list[str], lights: Sequence[Light] = ()) -> Markup:
    return Markup(_code([*map(escaped, lines)], 0, lights, "source"))


class _Layout:
    def __init__(self, lines: list[str], references: References, lights: Sequence[Light]) -> None:
        self._lines, self._references, self._lights = lines, references, lights
        self._env: dict[str, object] = {}
        self._tokens = parse(lines, self._env)
        children = (child for token in self._tokens for child in token.children or ())
        self._targets = references.resolve([*dict.fromkeys(filter(None, map(_written, children)))])

    def markup(self, page_unit: str, page: int) -> str:
        tokens = self._tokens
        if any(token.level >= MAX_NESTING - 2 for token in tokens):
            return source_markup(self._lines, self._lights)
        for number, token in enumerate(tokens):
            if token.type == "inline":
                self._inline(token, is_quoted=number > 1 and tokens[number - 2].type == "blockquote_open")
            elif token.type in ("fence", "code_block", "math_block") and token.map:
                first = token.map[0] + (token.type != "code_block")
                coloured = _coloured(token.content.strip("\n") if token.tag == "math" else token.content, token.info)
                tokens[number] = _html(_code(coloured, first, self._lights, "code"))
            elif token.type == "hr" and token.map and "\f" in self._lines[token.map[0]]:
                page += 1
                tokens[number] = _html(f'<p class="page-break">{escaped(page_unit)} {page}</p>')
            elif token.tag == "table":
                tokens[number] = _html(
                    '<div class="table" tabindex="0"><table>' if token.nesting > 0 else "</table></div>"
                )
            elif token.tag in ("td", "th") and (style := token.attrs.pop("style", None)):
                token.attrSet("class", str(style).removeprefix("text-align:"))
            elif token.type.startswith("heading"):
                # The note's title is the one heading of the first level.
                token.tag = "h2" if token.tag == "h1" else token.tag
            if token.nesting > 0 and token.tag in ("p", "li", "h2", "h3", "h4"):
                token.attrSet("dir", "auto")
        return spelt_out(inline_html.cleaned(PARSER.renderer.render(tokens, PARSER.options, self._env)))

    def _inline(self, token: Token, *, is_quoted: bool) -> None:
        children = token.children or []
        if (name := unicodedata.normalize("NFC", token.content)) in self._references.attached:
            self._references.attached.remove(name)
            token.children = [*self._picture(name, name)]
            return
        opening = []
        if is_quoted and children and children[0].type == "text" and (callout := _CALLOUT.match(children[0].content)):
            children[0].content = children[0].content[callout.end() :]
            opening = [_html(f'<b class="callout">{escaped(callout[1].capitalize())}</b> ')]
        children = [*self._converted(children, token.content)]
        token.children = [*opening, *lit(children, token, self._lights, self._shown)]

    def _shown(self, markdown: str) -> str:
        children = PARSER.parseInline(markdown, {"references": self._env.get("references", {})})[0].children or []
        return shown_text([*self._converted(children, markdown)])

    def _converted(self, children: Sequence[Token], source: str) -> Iterator[Token]:
        """What is left is text, code, emphasis, footnote marks and our own HTML."""
        closings: list[str] = []
        lines = iter(source.split("\n"))
        for child in children:
            tag = inline_html.Tag(child.content) if child.type == "html_inline" else None
            if child.type == "link_open" or (tag and tag.name == "a" and not tag.closes):
                opening, closing = self._link(_written(child))
                closings.append(closing)
                yield _html(opening)
            elif child.type == "link_close" or (tag and tag.name == "a"):
                yield _html(closings.pop() if closings else "")
            elif child.type == "wikilink":
                yield from self._wikilink(child)
            elif child.type == "image":
                yield from self._picture(_file(str(child.attrs["src"])), child.content, is_in_link=bool(closings))
            elif tag and tag.name == "img":
                shown, label, width = (tag.attributes.get(name, "") for name in ("src", "alt", "width"))
                yield from self._picture(_file(shown), label, width, is_in_link=bool(closings))
            elif tag:
                own = "" if child.content.startswith("<!--") else tag.rewritten()
                yield _text(child.content) if own is None else _html(own)
            elif child.type.startswith("math"):
                yield Token("code_inline", "code", 0, content=child.content)
            elif child.type in ("softbreak", "hardbreak"):
                line = next(lines, "").rstrip()
                yield (
                    _text(" ")
                    if child.type == "softbreak" and (is_wrapped(line) or line[-1:] == ">")
                    else _html("<br>")
                )
            else:
                yield child
        yield from map(_html, closings)

    def _link(self, written: str) -> tuple[str, str]:
        if target := self._targets.get(written):
            return f'<a href="{escaped(target[0])}">', "</a>"
        if _WEB.match(written):
            return f'<a class="outside" target="_blank" href="{escaped(written)}" title="{escaped(written)}">', "</a>"
        if is_picture(written) and not _ELSEWHERE.match(written):
            return f'<a href="{escaped(self._references.picture(_file(written)))}">', "</a>"
        return '<span class="unlinked">' if written else "<span>", "</span>"

    def _wikilink(self, token: Token) -> Iterator[Token]:
        name, _, rest = token.content[2:-2].replace("\\|", "|").partition("|")
        if token.markup and is_picture(name := name.partition("#")[0].strip()):
            yield from self._picture(name, "", rest.partition("x")[0])
            return
        opening, closing = self._link(token.content)
        label = self._targets[token.content][1] if token.content in self._targets else token.content[2:-2]
        yield from (_html(opening), _text(label), _html(closing))

    def _picture(self, target: str, label: str, width: str = "", *, is_in_link: bool = False) -> Iterator[Token]:
        if target and is_picture(target) and not _ELSEWHERE.match(target):
            size = f' width="{width}"' if re.fullmatch("[0-9]{1,4}", width) else ""
            source, label = escaped(self._references.picture(target)), escaped(label or target.rpartition("/")[2])
            yield _html(f'<img src="{source}" alt="{label}" loading="lazy"{size}>')
            return
        opening, closing = ("", "") if is_in_link else self._link(target)
        said = "Picture on the web" if _WEB.match(target) else "File"
        yield _html(f'{opening}<span class="not-loaded">{said}: {escaped(label or target[:80])}</span>{closing}')


def _written(token: Token) -> str:
    """What a link leads to, in the form that `Brain.resolve_links` takes."""
    if token.type == "html_inline":
        return inline_html.Tag(token.content).attributes.get("href", "") if "href" in token.content.lower() else ""
    if token.type == "image":
        return _file(str(token.attrs["src"]))
    return token.content if token.type == "wikilink" else str(token.attrs.get("href", ""))


def _file(source: str) -> str:
    return source if _ELSEWHERE.match(source) else unquote(re.sub(r"(\.\w{2,5})[?#].*", r"\1", source))


def _coloured(code: str, info: str) -> list[str]:
    """A line of HTML for each line."""
    code = code.removesuffix("\n")
    with suppress(ClassNotFound):
        if info.strip() and len(code) <= _LONGEST_COLOURED and code.replace("\n", "").replace("\t", "").isprintable():
            lexer = get_lexer_by_name(info.split()[0], stripnl=False)
            return highlight(code, lexer, HtmlFormatter(nowrap=True)).removesuffix("\n").split("\n")
    return [*map(escaped, code.split("\n"))]


def _code(lines: list[str], first: int, lights: Sequence[Light], kind: str) -> str:
    def line_markup(number: int, line: str) -> str:
        light = next((light for light in reversed(lights) if light.touches(number, number + 1)), None)
        return f"{light.opening}{line}{light.closing}" if light and line else line

    body = "\n".join(line_markup(number, line) for number, line in enumerate(lines, first))
    return f'<pre class="{kind}" dir="ltr" tabindex="0"><code>{body}</code></pre>'


def _html(markup: str) -> Token:
    return Token("html_inline", "", 0, content=markup)


def _text(text: str) -> Token:
    return Token("text", "", 0, content=text)
