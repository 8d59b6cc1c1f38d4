"""Finds where sentences end, for chunks, quotes, titles and a model's replies alike."""

import re
from itertools import pairwise

#: A pattern for the mark that may end a sentence, with the quotes and brackets that close after it. A `stop` counts
#: only before a space and if `ends_sentence` agrees; a `wide` mark always does.
END_MARK = r"""(?:(?P<stop>[.!?…])["'”’)*_]*+|(?P<wide>[。！？])[」』）]*+)"""

_END = re.compile(rf"{END_MARK}(?(stop)\s++|\s*+)")
_ABBREVIATION = re.compile(
    r"(?:\b(?:mr|mrs|ms|dr|prof|st|vs|approx|ca|cf|e\.g|i\.e|eg|ie|fig|incl|al)|(?<![\w'’/-])[A-Z]|^\s*\d{1,3})\.$",
    re.IGNORECASE | re.MULTILINE,
)


def ends_sentence(text: str, stop: int, following: str) -> bool:
    """Whether the mark at `text[stop]` ends a sentence, given the next character that is not a space."""
    if text[stop] not in ".…":
        return True
    found = _ABBREVIATION.search(text, max(0, stop - 8), stop + 1)
    return not following.islower() and (found is None or found.end() != stop + 1)


def sentence_starts(text: str, *, informal: bool = False) -> list[int]:
    """The offset at which each sentence of a paragraph begins, the first being 0.

    In `informal` text, such as a chat message, a sentence may begin with a small letter.
    """
    ends = (end for end in _END.finditer(text) if end.end() < len(text))
    return [0, *(end.end() for end in ends if ends_sentence(text, end.start(), "" if informal else text[end.end()]))]


def split_sentences(text: str, *, informal: bool = False) -> list[str]:
    """The sentences of a paragraph, without the space around them."""
    return [text[start:end].strip() for start, end in pairwise([*sentence_starts(text, informal=informal), len(text)])]
