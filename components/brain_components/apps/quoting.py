"""Tells whether what a reply quotes is in another message, without keeping the text of either.

A message has a Bloom filter of its pairs of words, and each quote a few probes for it. Lines may be wrapped anew.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from zlib import crc32

_WORD = re.compile(r"[^\W_]+")
_BITS_PER_PAIR = 8
_BYTES = 32, 4096
_PROBES = 8
_MOST_QUOTES = 20
# A client may add or drop a few words, such as the target of a link.
_LEAST_SHARE = 0.7


def word_filter(text: str) -> str:
    pairs = set(_pairs(text))
    bits = bytearray(min(max(len(pairs) * _BITS_PER_PAIR // 8, _BYTES[0]), _BYTES[1]))
    for pair in pairs:
        for place in _places(pair, len(bits)):
            bits[place // 8] |= 1 << place % 8
    return bits.hex()


def probes(quotes: Sequence[str]) -> list[list[int]]:
    """For each quote of two words or more. Past 20, they count as one."""
    quotes = [*quotes[:_MOST_QUOTES], "\n".join(quotes[_MOST_QUOTES:])]
    return [pairs[:: -(-len(pairs) // _PROBES)] for pairs in map(_pairs, quotes) if pairs]


def holds_all(words: bytes, quotes: Sequence[Sequence[int]]) -> bool:
    """Whether the message with this `word_filter` has each of the quotes with these `probes`."""

    def has(pair: int) -> bool:
        return bool(words) and all(words[place // 8] >> place % 8 & 1 for place in _places(pair, len(words)))

    return all(sum(map(has, quote)) >= _LEAST_SHARE * len(quote) for quote in quotes)


def _pairs(text: str) -> list[int]:
    return [crc32(" ".join(pair).encode(errors="replace")) for pair in pairwise(_WORD.findall(text.casefold()))]


def _places(pair: int, size: int) -> tuple[int, int]:
    return (pair & 0xFFFF) % (size * 8), (pair >> 16) % (size * 8)
