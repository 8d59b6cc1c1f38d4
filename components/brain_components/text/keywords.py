"""Cuts text into search terms. An identifier counts whole and in parts; unspaced scripts count in character pairs."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import chain, pairwise
from typing import Any

from py_rust_stemmers import SnowballStemmer

_HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002fa1f"
# Thai, Lao, Myanmar, Khmer, kana and Hangul (whose particles are written onto their word).
_UNSPACED = f"{_HAN}\u0e00-\u0eff\u1000-\u109f\u1780-\u17d3\u3005\u3041-\u30fa\u30fc-\u30ff\uac00-\ud7a3"
# `\w` leaves out the vowel signs of Indic scripts.
_WORD = rf"(?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])++"
_TOKEN = r"@?{0}(?:(?:[-./\\:@]|_++|::){0})*+(?:\+\+|#(?!\w))?"
_ASCII_TOKEN = re.compile(_TOKEN.format("[A-Za-z0-9]++"))
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_IS_HAN = re.compile(f"[{_HAN}]")
_PART = re.compile(_WORD)
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# Accents, Hebrew and Arabic vowel points, and soft hyphens.
_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u00ad]")
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})
_LONGEST = 100
_MOST_REMEMBERED = 100_000

STOP_WORDS = frozenset(
    """a about after again all also am an and any anything are as at be because been before being both but by can could
    d did didn do does doesn doing don during each for from had has have having he her here him his how i if in into is
    isn it its just ll m many me might much must my no nor not of on or our re s shall she should so some such t tell
    than that the their them then there these they this those through to too until us ve very was we were what when
    where whether which while who whom whose why will with would you your""".split()  # noqa: SIM905
)


def document_terms(text: str, language: str = "english") -> list[str]:
    """Every term of `text`, with repeats. Stop words stay, so that a query made only of them can still match."""
    return list(chain.from_iterable(map(_remembered(language).__getitem__, _tokens(text))))


def query_terms(text: str, language: str = "english") -> list[str]:
    """The distinct terms to look for. A stop word counts only in capitals (IT), or when there is nothing else."""
    tokens = _tokens(text)
    shouting = text.isupper()
    telling = [t for t in tokens if t.lower() not in STOP_WORDS or (len(t) > 1 and t.isupper() and not shouting)]
    return list(dict.fromkeys(term for token in telling or tokens for term in _expand(token, language, False)))


def content_words(text: str, language: str = "english") -> set[str]:
    """The stems of the words that carry meaning, for comparing one sentence with another."""
    return {
        term
        for token in _tokens(text)
        for part in ([token] if _IS_UNSPACED.match(token) else _PART.findall(token))
        if part.lower() not in STOP_WORDS
        for term in _expand(part, language, False)
    }


def telling_terms(text: str, language: str = "english") -> list[str]:
    """One term for each word that is no stop word, in order, for judging how near words stand to each other."""
    return [
        term
        for token in _tokens(text)
        if token.lower() not in STOP_WORDS
        for term in _expand(token, language, False)[: None if is_unspaced(token) else 1]
    ]


def words_of(text: str) -> list[str]:
    """Its distinct words and identifiers, as they are written. Scripts without spaces are left out."""
    return [word for word in dict.fromkeys(_any_token().findall(text)) if not is_unspaced(word)]


def search_form(text: str) -> str:
    """`text` without case and accents."""
    return text.lower() if text.isascii() else _unaccented(text).casefold().translate(_LETTERS)


def is_unspaced(text: str) -> bool:
    """Whether `text` begins in a script that is written without spaces."""
    return not text.isascii() and bool(_IS_UNSPACED.match(text))


@cache
def stemmer(language: str) -> Any:
    """The Snowball stemmer of a language, or None for the language "none"."""
    try:
        return None if language == "none" else SnowballStemmer(language)
    except (ValueError, TypeError) as error:
        raise ValueError(
            f"there is no stemmer for {language!r}. Name a language such as 'german', or 'none'."
        ) from error


class _Expansions(dict[str, tuple[str, ...]]):
    """The document terms of each token seen. A plain look-up is several times quicker than a cached call."""

    def __init__(self, language: str) -> None:
        self._language = language

    def __missing__(self, token: str) -> tuple[str, ...]:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        terms = _expand(token, self._language, True)
        if len(token) <= _LONGEST and not is_unspaced(token):
            self[token] = terms
        return terms


@cache
def _remembered(language: str) -> _Expansions:
    return _Expansions(language)


def _tokens(text: str) -> list[str]:
    return _ASCII_TOKEN.findall(text) if text.isascii() else _any_token().findall(_unaccented(text))


@cache
def _any_token() -> re.Pattern[str]:
    return re.compile(f"[{_UNSPACED}]+|{_TOKEN.format(_WORD)}")


def _unaccented(text: str) -> str:
    return unicodedata.normalize("NFC", _MARKS.sub("", unicodedata.normalize("NFKD", text)))


def _expand(token: str, language: str, in_document: bool) -> tuple[str, ...]:
    if not is_unspaced(token):
        return _word_terms(token, language) if len(token) <= _LONGEST else _parts(token, language)
    pairs = tuple(map("".join, pairwise(token)))
    # One Han character can be a whole word, so documents hold them singly as well.
    return (*pairs, *_IS_HAN.findall(token)) if in_document and pairs else pairs or (token,)


def _parts(token: str, language: str) -> tuple[str, ...]:
    return tuple(term for part in _PART.findall(token) if len(part) <= _LONGEST for term in _word_terms(part, language))


@lru_cache(maxsize=100_000)
def _word_terms(token: str, language: str) -> tuple[str, ...]:
    whole = token.casefold().translate(_LETTERS).replace("\\", "/")
    parts = list(_PART.finditer(whole))
    if len(parts) == 1 and parts[0][0] == whole:
        words = [whole, *(hump.lower() for hump in _HUMP.split(token))] if _HUMP.search(token) else [whole]
        return tuple(stemmer(language).stem_words(words) if stemmer(language) else words)
    # Neighbouring parts let `lib/auth.py` match inside a longer path.
    pairs = [whole[left.start() : right.end()] for left, right in pairwise(parts)] if len(parts) > 2 else []
    return (whole, *pairs, *_parts(token, language))
