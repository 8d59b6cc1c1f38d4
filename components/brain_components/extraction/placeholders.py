"""Holds the place of a picture in Markdown until its text has been read."""

import re
from collections.abc import Mapping

# This is Unicode's object replacement character.
_PLACEHOLDER = re.compile("\ufffc([0-9]{1,6})\ufffc")
_ONLY_A_MARKER = re.compile(r"\s*(?:#+|[-*]|\d+\.)?\s*")


def placeholder(number: int) -> str:
    return f"\ufffc{number}\ufffc"


def placed(page: str) -> list[int]:
    """The numbers of the pictures on a page."""
    return [*map(int, _PLACEHOLDER.findall(page))]


def filled(page: str, texts: Mapping[int, str]) -> str:
    """A picture's text goes into its table cell, or else below its line. A picture with no text leaves no trace."""
    if not _PLACEHOLDER.search(page):
        return page

    def in_cell(found: re.Match[str]) -> str:
        words = re.sub(r"\\?\||(?<= )---(?= )", " ", texts.get(int(found[1]), "")).split()
        return f" {' '.join(words)}" if words else ""

    def line_of(line: str) -> str:
        if line.startswith("|"):
            return re.sub(f" ?{_PLACEHOLDER.pattern}", in_cell, line)
        rest = _PLACEHOLDER.sub("", line).rstrip()
        blocks = "".join(f"\n{texts[number]}\n\n" for number in placed(line) if texts.get(number))
        return blocks if _ONLY_A_MARKER.fullmatch(rest) else f"{rest}\n{blocks}"

    lines = (line_of(line) if _PLACEHOLDER.search(line) else line for line in page.splitlines(keepends=True))
    return re.sub(r"\n{3,}", "\n\n", "".join(lines)).strip()
