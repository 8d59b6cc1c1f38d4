"""Finds where sentences end."""

import re

_END = re.compile(r"""[.!?…]["'”’)*_]*+\s++|[。！？][」』）]*+\s*+""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:mr|mrs|ms|dr|prof|st|vs|approx|ca|cf|e\.g|i\.e|eg|ie|fig|incl|al)|(?<![\w'’/-])[A-Z]|^\s*\d{1,3})\.$",
    re.IGNORECASE | re.MULTILINE,
)


def ends_sentence(text: str, stop: int, following: str) -> bool:
    """Whether the mark at `text[stop]` ends a sentence, given the next character that is not a space."""
    if text[stop] != ".":
        return True
    found = _ABBREVIATION.search(text, max(0, stop - 8), stop + 1)
    return not following.islower() and (found is None or found.end() != stop + 1)


def sentence_starts(text: str) -> list[int]:
    """The offset at which each sentence of a paragraph begins, the first being 0."""
    ends = (end for end in _END.finditer(text) if end.end() < len(text))
    return [0, *(end.end() for end in ends if ends_sentence(text, end.start(), text[end.end()]))]
