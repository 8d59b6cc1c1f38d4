"""The words that say what a note is about, for comparing one note with another."""

import re
import zlib
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from brain_components.text.front_matter import front_matter_end
from brain_components.text.hidden import visible_text
from brain_components.text.keywords import is_unspaced, telling_terms
from brain_components.text.language import language_of
from brain_components.text.plain import plain
from brain_components.text.stop_words import is_stop_word

#: So much of a long document is read.
MOST_CHARACTERS = 200_000

# `\w` leaves out combining accents, and the vowel signs of Indic scripts and Thai.
_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e])++")
_ASCII_WORD = re.compile(r"[A-Za-z0-9]++")
_NO_PROSE = re.compile(r"https?://\S++|</?[a-zA-Z][^<>\n]{0,300}+>|\^[\w-]{6,}+")
_FIELD_NAME = re.compile(r"^[ \t]*+(?:- )?[\w.-]{1,60}+::", re.MULTILINE)
_LONGEST = 30
_LANGUAGE_SAMPLE = 600


def body_of(text: str, meta: Mapping[str, Any]) -> str:
    """What a reader sees of a document, without front matter, link targets and web addresses."""
    text = visible_text(text[:MOST_CHARACTERS], meta)
    text = _NO_PROSE.sub(" ", plain(text[front_matter_end(text) :]))
    return _FIELD_NAME.sub("", text) if "::" in text else text


def words_in(text: str) -> list[str]:
    """As they are written. A run of a script without spaces is one."""
    return (_ASCII_WORD if text.isascii() else _WORD).findall(text)


def term_counts(text: str) -> Counter[str]:
    """How often each stem occurs, without stop words and bare numbers. An unspaced script counts in pairs."""
    counts: Counter[str] = Counter()
    for (term, _), count in spelling_counts(text).items():
        counts[term] += count
    return counts


def spelling_counts(text: str) -> dict[tuple[str, str], int]:
    """The same for each stem with each of the words that it stands for."""
    language = language_of(text[:_LANGUAGE_SAMPLE]) or "english"
    counts: dict[tuple[str, str], int] = {}
    for word, count in Counter(words_in(text)).items():
        for pair in (_terms if len(word) <= _LONGEST else _terms.__wrapped__)(word, language):
            counts[pair] = counts.get(pair, 0) + count
    return counts


def commonest_spellings(counts: Mapping[tuple[str, str], int]) -> dict[str, str]:
    """For each stem, the word to show. Capitals count only if the word is always written with them."""
    ranked = sorted(counts, key=lambda pair: (pair[1].islower(), counts[pair], pair[1]))
    return dict(ranked)


def term_hash(term: str) -> int:
    return zlib.crc32(term.encode(errors="replace"))


@lru_cache(maxsize=200_000)
def _terms(word: str, language: str) -> tuple[tuple[str, str], ...]:
    """Every language gets the English stemmer, so that a note too short to tell its language still matches."""
    if len(word) < 2 or word.isdigit() or is_stop_word(word, language) or (word.isascii() and len(word) > _LONGEST):
        return ()
    terms = telling_terms(word)
    if len(terms) == 1 and not is_unspaced(word):
        return ((terms[0], word),)
    return tuple((term, term) for term in terms if len(term) > 1 and not term.isdigit())


def term_sequence(text: str) -> tuple[str, ...]:
    """Its stems and numbers in order, for finding a title in a text."""
    own = ([word] if word.isdigit() else [term for term, _ in _terms(word, "english")] for word in words_in(text))
    return tuple(term for terms in own for term in terms)
