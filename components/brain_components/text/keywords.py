"""Cuts text into search terms. An identifier counts whole and in parts; unspaced scripts count in character pairs."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import chain, pairwise
from typing import Any

from py_rust_stemmers import SnowballStemmer

from brain_components.text.stop_words import STOP_WORDS as STOP_WORDS
from brain_components.text.stop_words import is_stop_word
from brain_components.text.word_forms import (
    ARABIC_LETTERS,
    compound_heads,
    compound_modifiers,
    without_article,
    without_particle,
)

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
_HYPHENATED = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+){1,2}")
# Accents, Hebrew and Arabic vowel points, and soft hyphens.
_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u00ad]")
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"}) | ARABIC_LETTERS
_HYPHENS = re.compile("[\u2010\u2011]")
_LONGEST = 100
_MOST_REMEMBERED = 100_000


def document_terms(text: str, language: str = "english") -> list[str]:
    """Every term of `text`, with repeats. Stop words stay, so that a query made only of them can still match."""
    return list(chain.from_iterable(map(_remembered(language).__getitem__, _tokens(text, language))))


def query_terms(text: str, language: str = "english") -> list[str]:
    """The distinct terms to look for. A stop word counts only in capitals (IT), or when there is nothing else."""
    tokens = _tokens(text, language)
    shouting = text.isupper()
    telling = [t for t in tokens if not is_stop_word(t, language) or (len(t) > 1 and t.isupper() and not shouting)]
    return list(dict.fromkeys(term for token in telling or tokens for term in _expand(token, language, False)))


def content_words(text: str, language: str = "english") -> set[str]:
    """The stems of the words that carry meaning, for comparing one sentence with another."""
    return {
        term
        for token in _tokens(text, language)
        for part in ([token] if _IS_UNSPACED.match(token) else _PART.findall(token))
        if not is_stop_word(part, language)
        for term in _expand(part, language, False)
    }


def telling_terms(text: str, language: str = "english") -> list[str]:
    """One term for each word that is no stop word, in order, for judging how near words stand to each other."""
    return list(chain.from_iterable(map(_remembered_telling(language).__getitem__, _tokens(text, language))))


def compound_terms(text: str, language: str, shortest: int = 7) -> set[str]:
    """What could be the parts of its words of at least `shortest` letters, as a query would have them."""
    words = {search_form(word) for word in _PART.findall(_composed(text)) if len(word) >= shortest and word.isalpha()}
    heads = [head for word in words for head in compound_heads(word)]
    return {*_stems(heads, language), *(part for word in words for part in compound_modifiers(word))}


def without_stop_words(text: str, language: str) -> str:
    """`text` without the stop words that are this language's own."""

    def kept(found: re.Match[str]) -> str:
        return "" if is_stop_word(found[0], language) and not is_stop_word(found[0]) else found[0]

    return _any_token().sub(kept, _composed(text))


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
        self._stemmer = stemmer(language)

    def __missing__(self, token: str) -> tuple[str, ...]:
        terms: tuple[str, ...]
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        if token.isascii() and token.isalnum() and len(token) <= _LONGEST and token[1:].islower() and self._stemmer:
            # Most words are of this kind.
            terms = self[token] = (self._stemmer.stem_word(token.lower()) or token.lower(),)
            return terms
        terms = _expand(token, self._language, True)
        if len(token) <= _LONGEST and not is_unspaced(token):
            self[token] = terms
        return terms


class _Telling(_Expansions):
    """The same for the one term that stands for a token."""

    def __missing__(self, token: str) -> tuple[str, ...]:
        if is_unspaced(token):
            return () if is_stop_word(token, self._language) else _pairs(without_particle(token))
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        terms = () if is_stop_word(token, self._language) else _remembered(self._language)[token][:1]
        if len(token) <= _LONGEST:
            self[token] = terms
        return terms


@cache
def _remembered_telling(language: str) -> _Telling:
    return _Telling(language)


@cache
def _remembered(language: str) -> _Expansions:
    return _Expansions(language)


def _tokens(text: str, language: str) -> list[str]:
    """Accents stay for the stemmers and stop words of other languages than English, which need them."""
    if text.isascii():
        return _ASCII_TOKEN.findall(text)
    return _any_token().findall(_unaccented(text) if language in ("english", "none") else _composed(text))


@cache
def _any_token() -> re.Pattern[str]:
    return re.compile(f"[{_UNSPACED}]+|{_TOKEN.format(_WORD)}")


def _unaccented(text: str) -> str:
    return _HYPHENS.sub("-", unicodedata.normalize("NFC", _MARKS.sub("", unicodedata.normalize("NFKD", text))))


def _composed(text: str) -> str:
    return _HYPHENS.sub("-", _MARKS.sub("", unicodedata.normalize("NFKC", text)))


def _expand(token: str, language: str, in_document: bool) -> tuple[str, ...]:
    if not is_unspaced(token):
        return _word_terms(token, language) if len(token) <= _LONGEST else _parts(token, language)
    pairs = _pairs(token)
    # A Korean noun of one syllable is in no pair of its own.
    noun = (bare,) if len(bare := without_particle(token)) == 1 and bare != token else ()
    # One Han character can be a whole word, so documents hold them singly as well.
    return (*pairs, *noun, *_IS_HAN.findall(token)) if in_document and len(token) > 1 else (*pairs, *noun)


def _pairs(token: str) -> tuple[str, ...]:
    return tuple(map("".join, pairwise(token))) or (token,)


def _parts(token: str, language: str) -> tuple[str, ...]:
    return tuple(term for part in _PART.findall(token) if len(part) <= _LONGEST for term in _word_terms(part, language))


def _stems(words: list[str], language: str) -> list[str]:
    return [own.stem_word(word) or word for word in words] if (own := stemmer(language)) else words


@lru_cache(maxsize=100_000)
def _word_terms(token: str, language: str) -> tuple[str, ...]:
    """The first stands for the word. The others are its parts and its other spellings."""
    whole = search_form(token).replace("\\", "/")
    parts = list(_PART.finditer(whole))
    if len(parts) == 1 and parts[0][0] == whole:
        humps = [search_form(hump) for hump in _HUMP.split(token)] if _HUMP.search(token) else []
        return (*_spellings(token, whole, language), *_stems(humps, language))
    if not parts:
        return ()
    joined = _word_terms(token.replace("-", "").lower(), language)[:1] if _HYPHENATED.fullmatch(token) else ()
    # Neighbouring parts let `lib/auth.py` match inside a longer path.
    pairs = [whole[left.start() : right.end()] for left, right in pairwise(parts)] if len(parts) > 2 else []
    return (*joined, whole, *pairs, *_parts(token, language))


def _spellings(word: str, folded: str, language: str) -> list[str]:
    """A stemmer needs the accents, and people leave them out, so both stems count."""
    if word.isascii():
        return _stems([folded], language)
    bare = without_article(folded)
    stems = _stems([bare, folded] if language in ("english", "none") else [word.lower(), bare], language)
    return [*dict.fromkeys(filter(None, (stem for one in map(search_form, stems) for stem in one.split()[:1])))]
