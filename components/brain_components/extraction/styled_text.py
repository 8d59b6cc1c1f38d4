"""Writes into the text the formatting that changes what it says: striking out, and raising."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

_ORDINAL = re.compile(r"st|nd|rd|th|e|er|re|ère|[eè]me|nde?|es|de|ste|[oa]s?", re.IGNORECASE)
_ABBREVIATION = re.compile(r"(?:M(?:me|lle|r|rs|s|c)|[Nn]os?|Dr|St|Ste)s?|LA")
_MARK = re.compile(r"[\d*†‡§]{1,3}(?: ?[,–-] ?[\d*†‡§]{1,3})*|[a-z](?:,[a-z])*")
# A power follows a number, a bracket, a symbol or a unit. A footnote's mark follows a word or a stop.
_BEFORE_A_MARK = re.compile(r"(?:\A|[\s.,;:!?\"”’»]|[^\W\d_]{4}[)\]]?)\Z")
_LENGTH = re.compile(r"(?:met(?:re|er)s?|inch(?:es)?|miles?|feet|foot|yards?|seconds?)\Z", re.IGNORECASE)
_LONGEST_RAISED = 12


class Span(NamedTuple):
    text: str
    struck: bool = False
    raised: bool = False


def marked(spans: Sequence[Span]) -> list[str]:
    """The text of each span of a line, such that together they give `~~£40~~ £35` or `5^3`."""
    texts = [span.text for span in spans]
    filled = [number for number, text in enumerate(texts) if text]
    for raised, run in groupby(filled, lambda number: spans[number].raised):
        if raised:
            first, *others = numbers = [*run]
            before = "".join(span.text for span in spans[max(0, first - 20) : first])[-20:]
            after = next((span.text for span in spans[numbers[-1] + 1 : numbers[-1] + 20] if span.text), "")
            texts[first] = _raised(before, "".join(texts[number] for number in numbers), after)
            for number in others:
                texts[number] = ""
    # The marks must touch the words, or Markdown takes them for tildes.
    for struck, run in groupby((n for n in filled if texts[n].strip()), lambda number: spans[number].struck):
        if struck:
            numbers = [*run]
            opening, words = texts[numbers[0]], texts[numbers[0]].lstrip()
            texts[numbers[0]] = f"{opening.removesuffix(words)}~~{words}"
            closing, words = texts[numbers[-1]], texts[numbers[-1]].rstrip()
            texts[numbers[-1]] = f"{words}~~{closing.removeprefix(words)}"
    return texts


def _raised(before: str, text: str, after: str) -> str:
    core = text.strip()
    word = re.split(r"\W", before)[-1]
    is_ending = (word[-1:].isdigit() or re.fullmatch("[IVXL]{2,}|[nk]", word)) and _ORDINAL.fullmatch(core)
    is_sign = core in ("TM", "SM", "º", "ª") or not any(map(str.isalnum, core))
    is_prose = len(core) > _LONGEST_RAISED or re.search(r"[^\W\d_]{4}", core)
    if is_ending or _ABBREVIATION.fullmatch(word + core):
        return text
    if _MARK.fullmatch(core) and not is_sign and _BEFORE_A_MARK.search(before) and not _LENGTH.search(before):
        written = f"[^{core.replace(' ', '')}]"
    elif is_sign or is_prose or not before[-1:].strip():
        # Joined to its word, it would hide that word from a search.
        return f" {text}" if before[-1:].isalnum() and text[:1].isalnum() else text
    else:
        is_plain = re.fullmatch(r"[-−+]?[\w.]+|\d*[-−+]|\(.*\)", core) and not (text + after)[len(core) :][:1].isalnum()
        written = f"^{core}" if is_plain else f"^({core})"
    return text.replace(core, written, 1)
