"""Looks through whole texts for words in any of their forms, and for the words that begin with some letters."""

import re
from collections import Counter
from collections.abc import Iterable

from brain_components.text.keywords import compound_terms, document_terms, is_unspaced, search_form, telling_terms
from brain_components.text.language import language_of
from brain_components.text.phrases import Phrase
from brain_components.text.plain import plain
from brain_components.text.word_forms import COMPOUNDING

#: A word's beginning and a star. A star on either side is emphasis, and one before more letters is code.
PREFIX = re.compile(r"(?<![\w*])([^\W_]{3,40})\*(?![\w*])")


def completions(prefix: str, texts: Iterable[str]) -> list[str]:
    """The words of the texts that begin so, without case and accents, commonest first."""
    start = search_form(prefix)
    pattern = re.compile(rf"(?<![^\W_]){re.escape(start)}[^\W_]{{0,40}}+(?![^\W_])")
    found = Counter(word for text in map(search_form, texts) if start in text for word in pattern.findall(text))
    return [word for word, _ in found.most_common()]


def has_word(text: str, word: str) -> bool:
    """Whether it has the word, with any ending or in a compound. Phrases and identifiers must stand as written."""
    if PREFIX.fullmatch(word):
        return bool(completions(word[:-1], [text]))
    if not word.replace("-", "").isalpha() or is_unspaced(word):
        return bool(Phrase(word).strength_in(text))
    # No stemmer changes the first letters, and this spares most texts the stemming.
    if search_form(word).replace("-", "")[:2] not in search_form(text):
        return False
    language = language_of(text) or "english"
    if not (wanted := telling_terms(word, language)):
        return bool(Phrase(word).strength_in(text))
    text = plain(text)
    return wanted[0] in document_terms(text, language) or (
        language in COMPOUNDING and wanted[0] in compound_terms(text, language)
    )
