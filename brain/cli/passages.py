"""How a hit or a citation is shown."""

import re
import textwrap

import click

from brain import Hit
from brain.cli.terminal import bold, dim, one_line

_SNIPPET = 240
_WIDTH = 100


def caption(hit: Hit, lines: list[int] | None, label: str) -> str:
    """Two lines: the title with its headings, and where to open it."""
    place = hit.url or hit.path or hit.id
    if hit.path and lines:
        place = f"{hit.path}:{lines[0]}" + (f"-{lines[1]}" if lines[1] != lines[0] else "")
    if hit.embedded_in:
        others = len(hit.embedded_in) - 1
        place += f" (in {hit.embedded_in[0]['title']}{f' and {others:,} more' if others else ''})"
    page = f", {hit.page_unit} {hit.page}" if hit.page else ""
    return f"{label} {bold(hit.caption + page)}\n{' ' * len(label)} {dim(place)}"


def snippet(text: str, query: str, indent: int) -> str:
    """The part of a passage that has most of the query's words, with those in colour."""
    flat = one_line(re.sub(r"\A(?:\s*#{1,6} .*\n)+(?=\s*\S)", "", text))
    stems = {re.escape(word[: max(4, len(word) - 2)]) for word in re.findall(r"\w{3,}|[^\x00-\u2e7f]+", query)}
    pattern = re.compile(rf"(?<![a-z])(?:{'|'.join(stems) or '(?!)'})[a-z]*", re.IGNORECASE)
    found = [(match.start(), match[0].lower()[:4]) for match in pattern.finditer(flat)]

    def weight(start: int) -> int:
        return sum(map(len, {word for at, word in found if start <= at < start + _SNIPPET - 40}))

    best = max([0, *(at for at, _ in found)], key=weight)
    start = flat.find(" ", best - 40, best) + 1 if best > 40 else 0
    start = start if best - start <= 40 else best
    part = flat[start : start + _SNIPPET]
    if start + _SNIPPET < len(flat):
        part = (part.rpartition(" ")[0] or part) + "…"
    wrapped = textwrap.fill(
        f"…{part}" if start else part, _WIDTH, initial_indent=" " * indent, subsequent_indent=" " * indent
    )
    return pattern.sub(lambda match: click.style(match[0], fg="cyan"), wrapped)
