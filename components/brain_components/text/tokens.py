"""Counts tokens without a tokenizer."""

import re

_PIECE = re.compile(r"[A-Za-z]{1,6}|[\u00c0-\u052f]{1,2}|\S|\n")


def estimate_tokens(text: str) -> int:
    """A count that errs on the high side for common models: a token for up to six letters, or one digit or symbol."""
    return len(_PIECE.findall(text))


def cut_to_tokens(text: str, tokens: int) -> str:
    """The longest beginning of `text` that is estimated to fit."""
    for number, piece in enumerate(_PIECE.finditer(text)):
        if number >= tokens:
            return text[: piece.start()].rstrip()
    return text
