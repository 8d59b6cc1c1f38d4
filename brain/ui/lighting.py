"""Lights a passage, which is known by its place in the Markdown, in the text that the Markdown shows."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from markdown_it.token import Token

from brain.ui.text import escaped

_SHOWN = ("text", "code_inline")
_LINE_MARKS = re.compile(r"^(?:[ \t>]*+(?:[-*+]|\d{1,9}[.)]|#{1,6})[ \t]++)*+(?:\[[ xX]\] )?", re.MULTILINE)


@dataclass(frozen=True)
class Light:
    #: The first line that it touches, from 0, and its Markdown on that line and the following.
    line: int
    pieces: Sequence[str]
    #: The tags around it.
    opening: str
    closing: str
    #: What stands before it on its first line.
    lead: str = ""

    def touches(self, first: int, end: int) -> bool:
        return first < self.line + len(self.pieces) and self.line < end


def shown_text(children: Sequence[Token]) -> str:
    return "".join(child.content for child in children if child.type in _SHOWN)


def lit(children: list[Token], inline: Token, lights: Sequence[Light], show: Callable[[str], str]) -> Iterator[Token]:
    """The tokens of a paragraph or a cell. A later light covers an earlier. `show` gives the text of some Markdown."""
    first, end = inline.map or (0, 0)
    if not (touching := [light for light in lights if light.touches(first, end)]):
        yield from children
        return
    text = shown_text(children)
    covering: list[Light | None] = [None] * len(text)
    for light in touching:
        own = light.pieces[max(0, first - light.line) : end - light.line]
        above = [*inline.content.split("\n")[: light.line - first], light.lead] if light.line >= first else []
        part, before = (show(_LINE_MARKS.sub("", "\n".join(lines))) for lines in (own, above))
        start, stop = _place(part, text, sum(map(str.isalnum, before)))
        covering[start:stop] = [light] * (stop - start)
    done = 0
    for child in children:
        if child.type not in _SHOWN:
            yield child
            continue
        runs = groupby(zip(child.content, covering[done:], strict=False), key=lambda pair: pair[1])
        markup = "".join(_wrapped("".join(letter for letter, _ in run), light) for light, run in runs)
        yield Token("html_inline", "", 0, content=markup if child.type == "text" else f"<code>{markup}</code>")
        done += len(child.content)


def _wrapped(text: str, light: Light | None) -> str:
    return f"{light.opening}{escaped(text)}{light.closing}" if light else escaped(text)


def _place(part: str, text: str, skipped: int) -> tuple[int, int]:
    """Only letters and digits are compared. What is not found, as a row is not in its cell, lights all of `text`."""
    places = [at for at, letter in enumerate(text) if letter.isalnum()]
    wanted = "".join(filter(str.isalnum, part))
    letters = "".join(text[at] for at in places)
    found = letters.find(wanted, skipped if wanted in letters[skipped:] else 0)
    if not wanted or found < 0:
        return 0, len(text)
    start, stop = places[found], places[found + len(wanted) - 1] + 1
    opening, closing = part[: part.index(wanted[0])].strip(), part[part.rindex(wanted[-1]) + 1 :].strip()
    start -= len(opening) if text.endswith(opening, 0, start) else 0
    return start, stop + (len(closing) if text.startswith(closing, stop) else 0)
