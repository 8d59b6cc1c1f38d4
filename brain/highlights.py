"""Finds a hit's passage, and a citation's quote, in the text of its document."""

import re

from brain.results import Citation, Hit

#: From a character up to, but not including, another.
Span = tuple[int, int]


def passage_span(text: str, hit: Hit) -> Span | None:
    """None if the document no longer holds the passage. Of equal passages, it is the one at the hit's line or page."""
    start = 0
    if hit.lines or hit.page:
        mark, number = ("\n", hit.lines[0]) if hit.lines else ("\f", hit.page or 1)
        start = sum(len(part) + 1 for part in text.split(mark, number)[: number - 1])
    elif hit.heading and (heading := re.search(rf"(?m)^#+ +{re.escape(hit.heading.split(' > ')[-1])}\s*$", text)):
        start = heading.start()
    return _find(text, hit.text, start, len(text)) or _find(text, hit.text, 0, len(text))


def quote_span(text: str, citation: Citation) -> Span | None:
    """The quote within its passage; or anywhere, if the text around it has changed."""
    passage = passage_span(text, citation)
    return (passage and _find(text, citation.quote, *passage)) or _find(text, citation.quote, 0, len(text))


def _find(text: str, part: str, start: int, end: int) -> Span | None:
    if not (part := part.strip()):
        return None
    if (at := text.find(part, start, end)) >= 0:
        return at, at + len(part)
    # A piece of a long table or code block repeats the header or the fence, which in the document lie further off.
    lines = part.split("\n")
    for head, tail in ((2, 0), (1, 1), (1, 0), (0, 1)):
        inner = "\n".join(lines[head : len(lines) - tail]).strip()
        is_rows = head == 2 and len(lines) > 2 and not lines[1].strip("|:- ")
        if inner and (is_rows or len(inner) > len(part) / 2) and (at := text.find(inner, start, end)) >= 0:
            return at, at + len(inner)
    return None
