"""Finds the links of a Markdown text. What they lead to is for the caller to decide."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from brain_components.text.blocks import parse_blocks
from brain_components.text.code_ranges import CodeRanges
from brain_components.text.folding import normalized
from brain_components.text.hidden import find_hidden

_LABEL = r"(?:[^\[\]\\]|\\.|\[[^\[\]]{0,200}+\]){0,500}+"
_TITLE = r"""(?:[ \t]++(?:"[^"\n]{0,500}+"|'[^'\n]{0,500}+'|=\d*+x\d*+))?"""
_LINK = re.compile(
    r"\\."
    r"|!?(?P<wikilink>\[\[(?:[^\[\]\n]|\[[^\[\]\n]{0,100}+\]){1,500}+\]\])(?!\((?:https?:|[^()\s]{1,500}\.\w{2,5}\)))"
    r"|(?P<block>\(\([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\)\))"
    r"|^ {0,3}\[(?P<defined>[^\[\]\n^][^\[\]\n]{0,200}+)\]:[ \t]*+(?P<definition><[^<>\n]{1,2000}+>|[^\s\[]\S{0,2000}+)"
    rf"{_TITLE}(?:[ \t]++\([^()\n]{{0,500}}+\))?[ \t\r]*+$"
    rf"|!?\[(?P<label>{_LABEL})\](?:\([ \t]*+(?P<destination><[^<>\n]{{0,2000}}+>[^()\n]{{0,500}}+"
    r"|(?:\\.|[^()\n\\]|\((?:[^()\n]|\([^()\n]{0,200}+\)){0,200}+\)){0,2000}+)\)|\[(?P<reference>[^\[\]\n]{0,200}+)\])?"
    r"""|<a\s[^<>]{0,500}?(?<=\s)href=(?P<quote>["'])(?P<href>[^"'<>\n]{1,2000}+)(?P=quote)[^<>]{0,500}+>"""
    r"|(?P<address>https?://[^\s<>()\[\]\"']{1,2000}+)",
    re.MULTILINE,
)
_DESTINATION = re.compile(rf"<(?P<enclosed>[^<>]*+)>.*|(?P<bare>.*?)(?:(?<=\.md) \([^()]*+\)|{_TITLE})")
_ESCAPE = re.compile(r"\\([ !-\-/:-@\[-`{-~])")
_ENCLOSING = re.compile(r"<!--|#\+BEGIN_(SRC|QUERY|EXAMPLE|COMMENT)\b")
_VAULT = re.compile(r"dendron://([^/]*)/")


@dataclass(frozen=True)
class Link:
    #: A wikilink with its brackets, a block reference with its parentheses, or a Markdown destination.
    written: str
    #: The text of a Markdown link.
    label: str = ""
    #: Its offsets in the text.
    start: int = 0
    end: int = 0


@dataclass(frozen=True)
class Reading:
    """One way to understand a wikilink."""

    #: Empty for the note itself.
    name: str
    anchor: str
    label: str | None
    #: The Dendron vault that it names.
    vault: str = ""


def find_links(text: str, *, has_comments: bool = True) -> list[Link]:
    """The links and embeds outside code and comments, in order. `has_comments` is whether `%%` marks a comment."""
    if not any(mark in text for mark in ("[", "((", "://", "href=")):
        return []
    prose = _Prose(text, has_comments)
    found = list(_matches(text, prose, 0, len(text)))
    defined = {normalized(one["defined"]): one["definition"] for one in reversed(found) if one["defined"]}
    links = []
    for one in found:
        label = one["label"] or ""
        if written := one["wikilink"] or one["block"] or (one["address"] or "").rstrip(".,;:!?"):
            links.append(Link(written, "", *one.span()))
        elif given := one["destination"] or one["href"] or defined.get(normalized(one["reference"] or label)):
            # Logseq writes `[label]([[page]])`.
            links.append(Link(_destination(given), " ".join(label.split()), *one.span()))
    return [link for link in links if link.written]


def readings(wikilink: str) -> list[Reading]:
    """As Obsidian reads it, with the label last, and if it has a label then as Dendron does, with the label first."""
    first, *rest = (side.strip() for side in re.split(r"\\?\|", wikilink[2:-2], maxsplit=1))
    sides = [(first, rest[0]), (rest[0], first)] if rest else [(first, "")]
    found = []
    for target, label in sides:
        vault = _VAULT.match(target)
        name, _, anchor = target[vault.end() if vault else 0 :].partition("#")
        found.append(Reading(name.strip(), anchor.strip(), label or None, vault[1] if vault else ""))
    return found


def _matches(text: str, prose: "_Prose", start: int, end: int) -> Iterator[re.Match[str]]:
    while found := _LINK.search(text, start, end):
        if found[0][0] == "\\":
            start = found.end()
        elif found.start() not in prose or (found["label"] is not None and found.end("label") not in prose):
            start = found.start() + 1
        else:
            yield found
            # A label may hold a picture, and brackets that are no link may hold one.
            if "[" in (found["label"] or ""):
                yield from _matches(text, prose, *found.span("label"))
            start = found.end()


def _destination(given: str) -> str:
    parts = _DESTINATION.fullmatch(" ".join(given.split()))
    assert parts is not None
    path = parts["enclosed"] or parts["bare"] or ""
    return re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), _ESCAPE.sub(r"\1", path))


class _Prose:
    """The offsets that are neither in code nor in a comment."""

    def __init__(self, text: str, has_comments: bool) -> None:
        self._code = CodeRanges(text, parse_blocks(text))
        hidden = [(one.start, one.end) for one in find_hidden(text)] if has_comments else []
        self._left_out = [hidden, list(self._enclosed(text))]

    def __contains__(self, offset: int) -> bool:
        places = ((spans, bisect_right(spans, offset, key=lambda span: span[0])) for spans in self._left_out)
        return offset not in self._code and not any(place and offset < spans[place - 1][1] for spans, place in places)

    def _enclosed(self, text: str) -> Iterator[tuple[int, int]]:
        """HTML's comments, and the blocks that Logseq writes as Org does."""
        done, unclosed = 0, set()
        for opener in _ENCLOSING.finditer(text):
            closer = f"#+END_{opener[1]}" if opener[1] else "-->"
            if opener.start() < done or closer in unclosed or opener.start() in self._code:
                continue
            if (end := text.find(closer, opener.end())) < 0:
                unclosed.add(closer)
            else:
                done = end + len(closer)
                yield opener.start(), done
