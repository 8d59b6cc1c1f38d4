"""Counts the tokens of a model's tokenizer."""

import re
import string
from collections import Counter
from pathlib import Path

# Python splits at these, but WordPiece drops them and joins their neighbours.
_ODD_SPACE = re.compile(b"[\x0b\x0c]")
_MARKS = string.punctuation.encode()
_MOST_WORDS_KEPT = 300_000


class TokenCounter:
    def __init__(self, file: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(file))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        # Such a tokenizer makes a token of each mark, and treats each word by itself, so none need be counted twice.
        self._by_word = type(self._tokenizer.pre_tokenizer).__name__ == "BertPreTokenizer"
        folded = string.ascii_lowercase if getattr(self._tokenizer.normalizer, "lowercase", False) else ""
        capitals = folded.upper().encode()
        self._to_words = bytes.maketrans(_MARKS + capitals, b" " * len(_MARKS) + folded.encode())
        self._counts: dict[bytes, int] = {}

    def __call__(self, text: str) -> int:
        data = text.encode(errors="replace")
        if not self._by_word or _ODD_SPACE.search(data):
            return len(self._tokenizer.encode(text, add_special_tokens=False))
        words, counts = data.translate(self._to_words).split(), self._counts
        if new := set(words).difference(counts):
            self._learn(new, counts)
        return sum(map(counts.__getitem__, words)) + len(data) - len(data.translate(None, _MARKS))

    def _learn(self, words: set[bytes], counts: dict[bytes, int]) -> None:
        counts.update((word, 1) for word in words if word.isalnum() and self._tokenizer.token_to_id(word.decode()))
        if rest := [*words.difference(counts)]:
            encoding = self._tokenizer.encode(
                [*map(bytes.decode, rest)], is_pretokenized=True, add_special_tokens=False
            )
            found = Counter(encoding.word_ids)
            counts.update((word, found[place]) for place, word in enumerate(rest))
        if len(counts) > _MOST_WORDS_KEPT:
            self._counts = {}
