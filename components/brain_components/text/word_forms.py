"""What a stemmer does not see: the parts of a compound, and what Arabic and Korean write onto a word."""

import re
from collections.abc import Iterator

#: These languages write a compound as one word.
COMPOUNDING = frozenset({"danish", "dutch", "finnish", "german", "hungarian", "norwegian", "swedish"})

#: The Persian and Urdu forms of a letter become the Arabic one, their digits ASCII, and the stretching stroke goes.
ARABIC_LETTERS: dict[int, str] = {
    **dict(zip(map(ord, "یىېےکڪةۀہٱ"), "ييييككههها", strict=True)),
    **{zero + digit: str(digit) for zero in (0x0660, 0x06F0) for digit in range(10)},
    0x0640: "",
}

_ARTICLE = re.compile(r"^(?:و?لل|[وف]?[بك]?ال)(?=\w{2})")
_PARTICLE = re.compile(
    r"(?<=[\uac00-\ud7a3])(?:(?:에서|에게|한테|으로|부터|까지|처럼|보다|[에로와과])[는도의]?|이랑|[은는이가을를의도만])$"
)
_SHORTEST_PART = 4
_SHORTEST_REST = 3
# A shorter word seldom has three parts.
_THREE_PARTS = 12
_LONGEST_INNER_PART = 14
_LONGEST_COMPOUND = 45


def without_article(word: str) -> str:
    """An Arabic word without "the", and without an "and", "in" or "for" before that."""
    return _ARTICLE.sub("", word)


def without_particle(word: str) -> str:
    """A Korean word without the particle that marks its role."""
    return _PARTICLE.sub("", word)


def compound_heads(word: str) -> Iterator[str]:
    """Each ending that could be a compound's last part. With no dictionary, most are no words, and match nothing."""
    if len(word) <= _LONGEST_COMPOUND:
        yield from (word[cut:] for cut in range(_SHORTEST_REST, len(word) - _SHORTEST_PART + 1))


def compound_modifiers(word: str) -> Iterator[str]:
    """Each beginning, and in a long word each inner stretch, that could be the stem of an earlier part."""
    if len(word) > _LONGEST_COMPOUND:
        return
    last = len(word) - _SHORTEST_PART
    yield from (word[:end] for end in range(_SHORTEST_PART, last + 1))
    for start in range(_SHORTEST_REST, last) if len(word) >= _THREE_PARTS else ():
        ends = range(start + _SHORTEST_PART, min(last, start + _LONGEST_INNER_PART) + 1)
        yield from (word[start:end] for end in ends)
