"""Strings that are looked for as written: quoted phrases, identifiers and symbols. Case and accents do not count."""

import re
from dataclasses import dataclass
from functools import cached_property

from brain_components.text.keywords import is_unspaced, search_form
from brain_components.text.plain import as_read, plain

# A mark that follows a digit or a letter is an inch sign or an apostrophe, and opens nothing.
_QUOTED = re.compile(
    r"""(?<![A-Za-z0-9])["“„«]\s?([^"“”„«»\s][^"“”„«»]{0,500}?)\s?["”“»](?![A-Za-z0-9])|「([^「」]+)」"""
)
_EDGES = "\"“”„«»'‘’`()[]{},;!?"
_IDENTIFIER = re.compile(
    r"[^\W\d_]\d|\d[^\W\d_]|\w[_./\\:@]+\w|\w-\d|\d-\w|\w-\w+-\w|[a-z][A-Z]|^(?:--?|[.$@#:/~%&_]+)\w|\w(?:\+\+|#|__)$"
)
_ORDINARY = re.compile(r"\d+(?:st|nd|rd|th|s)|e\.g|i\.e|and/or|w/o", re.IGNORECASE)
_SYMBOLS = re.compile(r"[^\w\s]{2,}|[^\w\s\x00-\u218f\u3000-\u303f\uff00-\uffef]")
_STYLES = re.compile(r"[*=~\]]+")
_GAP = r"[\s*_`>\[\]]+"


@dataclass(frozen=True)
class Phrase:
    text: str

    def strength_in(self, text: str) -> float:
        """1 if the text has it; 0.5 if only inside something longer, as `1.2` is in `1.2.3`; else 0."""
        searched = search_form(text)
        if self._longest_word not in searched and self._longest_word not in _STYLES.sub("", searched):
            return 0.0
        best = 0.0
        for version in (view(searched) for view in (str, plain, as_read)):
            for found in self._pattern.finditer(version):
                before, after = version[max(0, found.start() - 2) : found.start()], version[found.end() :][:2]
                if not re.fullmatch(r"\w[-.]", before) and not re.fullmatch(r"[-./]\w", after):
                    return 1.0
                best = 0.5
        return best

    @cached_property
    def _longest_word(self) -> str:
        return str(max(re.findall(r"[^\W_]+", search_form(self.text)), key=len, default=""))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        text = search_form(self.text).strip()
        body = _GAP.join(map(re.escape, text.split())).replace("’", "'").replace("'", "['’]")
        # Latin letters end where an unspaced script begins, so the edges are those of the phrase's own kind of letter.
        edges = [
            "" if not edge.isalnum() or is_unspaced(edge) else r"[a-z0-9]" if edge.isascii() else r"[^\W_]"
            for edge in (text[:1], text[-1:])
        ]
        return re.compile((f"(?<!{edges[0]})" * bool(edges[0])) + body + (f"(?!{edges[1]})" * bool(edges[1])))


def quoted_phrases(query: str) -> list[Phrase]:
    return [Phrase(text) for text in dict.fromkeys(found[1] or found[2] for found in _QUOTED.finditer(query))]


def identifiers(query: str) -> list[Phrase]:
    """The words that are no ordinary words: `OPS-2291`, `2026.4.10`, `src/auth.py`, `C++`, `--force`, `<=>`."""
    found = []
    for word in query.split():
        bare = word.strip(_EDGES).rstrip(".:").strip(_EDGES)
        if _IDENTIFIER.search(bare) and not _ORDINARY.fullmatch(bare) and not any(map(is_unspaced, bare)):
            found.append(bare)
        elif _SYMBOLS.fullmatch(symbols := word.strip('"“”`')) and symbols.strip(".-"):
            found.append(symbols)
    return [Phrase(text) for text in dict.fromkeys(found)]
