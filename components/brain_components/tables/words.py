"""Cuts questions, names and cells into words in the same way, so that they can be compared."""

import re
from dataclasses import dataclass
from functools import lru_cache

from brain_components.text.keywords import search_form, stemmer
from brain_components.text.numbers import CURRENCY_SIGNS

_WORD = re.compile(
    rf"(?:(?<!\w)-)?[{CURRENCY_SIGNS}]?\d+(?:[.,]\d+)*(?:(?:%|[{CURRENCY_SIGNS}]|k)(?!\w)|(?![^\W_]))"
    rf"|[^\W_]+(?:['’][^\W_]+)?|[<>]=?|[=+%#{CURRENCY_SIGNS}]"
)
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_LONGEST_TEXT = 1000


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    end: int

    @property
    def plain(self) -> str:
        return _plain(self.text)

    @property
    def stem(self) -> str:
        return _stem(self.text)


def split_words(text: str) -> list[Word]:
    """An amount with its sign is one word."""
    return [Word(found[0], *found.span()) for found in _WORD.finditer(text)]


def plain_words(text: str) -> tuple[str, ...]:
    return tuple(map(_plain, _WORD.findall(text)))


@lru_cache(maxsize=20_000)
def stems(text: str) -> tuple[str, ...]:
    return tuple(map(_stem, _WORD.findall(text[:_LONGEST_TEXT])))


def name_stems(name: str) -> set[tuple[str, ...]]:
    """A name such as `dueDate` may be typed as one word or as two."""
    return {stems(name), stems(_HUMP.sub(" ", name))} - {()}


def _plain(word: str) -> str:
    return re.sub(r"['’](?:s|ve|m|re|d|ll)$|['’]", "", search_form(word))


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    return str(stemmer("english").stem_word(_plain(word)))
