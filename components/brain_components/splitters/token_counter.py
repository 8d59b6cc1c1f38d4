"""Counts the tokens of a model's tokenizer."""

import re
from collections import Counter
from pathlib import Path

# Python splits at these, but WordPiece drops them and joins their neighbours.
_ODD_SPACE = re.compile("[\x0b\x0c\x1c-\x1f\x85]")
_MOST_WORDS_KEPT = 300_000


class TokenCounter:
    def __init__(self, file: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(file))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        # Such a tokenizer treats each word by itself, so a word that it has seen need not be counted again.
        self._by_word = type(self._tokenizer.pre_tokenizer).__name__ == "BertPreTokenizer"
        self._counts: dict[str, int] = {}

    def __call__(self, text: str) -> int:
        if not self._by_word or _ODD_SPACE.search(text):
            return self._count(text)
        words, counts = text.split(), self._counts
        if new := list(set(words).difference(counts)):
            found = Counter(self._tokenizer.encode(new, is_pretokenized=True, add_special_tokens=False).word_ids)
            counts.update((word, found[place]) for place, word in enumerate(new))
        if len(counts) > _MOST_WORDS_KEPT:
            self._counts = {}
        return sum(map(counts.__getitem__, words))

    def _count(self, text: str) -> int:
        return len(self._tokenizer.encode(text, add_special_tokens=False))
