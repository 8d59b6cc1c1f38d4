"""Undoes the line breaks of print."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

#: Scripts that put no spaces between words.
UNSPACED = re.compile(r"[\u0e00-\u0e7f\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]")
_BROKEN_WORD = re.compile(r"([^\W_]{1,40})[-\u2010\u00ad]\Z")
_WORD = re.compile(r"[^\W_]+")


class LineJoiner:
    """A hyphen at the end of a line goes, unless the document writes that word with a hyphen elsewhere."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._written: Counter[str] = Counter()
        for line in lines:
            for word in re.findall(r"[^\W_]+(?:-[^\W_]+)*", line.casefold()):
                parts = word.split("-")
                self._written.update(parts)
                self._written.update(map("-".join, pairwise(parts)))

    @staticmethod
    def breaks_a_word(line: str) -> bool:
        return bool(_BROKEN_WORD.search(line[-42:]))

    def lead_in(self, line: str, following: str) -> str:
        """`line` with the ending that `following` can be appended to."""
        head, tail = _BROKEN_WORD.search(line[-42:]), _WORD.match(following)
        if not head or not tail:
            return line if UNSPACED.match(line[-1:]) and UNSPACED.match(following) else f"{line} "
        first, second = head[1].casefold(), tail[0].casefold()
        closed, hyphenated = self._written[first + second], self._written[f"{first}-{second}"]
        if line.endswith("\u00ad") or closed > hyphenated:
            return line[:-1]
        if second in ("and", "or", "und", "oder") and not hyphenated:
            # As in "short- and long-term".
            return f"{line} "
        is_syllable = tail[0].islower() or (head[1].isupper() and tail[0].isupper())
        return line[:-1] if is_syllable and (first + second).isalpha() and not hyphenated else line
