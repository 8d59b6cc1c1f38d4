"""The small words of each language, which a search passes over. Those of other languages than English are Qdrant's."""

from functools import cache, lru_cache
from typing import Any

#: The languages besides English that have a stemmer and a list of stop words.
LANGUAGES = (
    *("arabic", "danish", "dutch", "finnish", "french", "german", "greek", "hungarian"),
    *("italian", "norwegian", "portuguese", "romanian", "russian", "spanish", "swedish", "turkish"),
)

STOP_WORDS = frozenset(
    """a about after again all also am an and any anything are as at be because been before being both but by can could
    d did didn do does doesn doing don during each for from had has have having he her here him his how i if in into is
    isn it its just ll m many me might much must my no nor not of on or our re s shall she should so some such t tell
    than that the their them then there these they this those through to too until us ve very was we were what when
    where whether which while who whom whose why will with would you your""".split()  # noqa: SIM905
)


def is_stop_word(word: str, language: str = "english") -> bool:
    """English ones count in every language, since a question about any note may be in English."""
    word = word.lower()
    return word in STOP_WORDS or (language in LANGUAGES and language in stop_word_languages(word))


@lru_cache(maxsize=50_000)
def stop_word_languages(word: str) -> tuple[str, ...]:
    """Those of `LANGUAGES` in which this word, in lower case, is a stop word."""
    return tuple(language for language in LANGUAGES if not _filter(language).embed_query(word).indices)


@cache
def _filter(language: str) -> Any:
    """Qdrant Edge does not hand out its lists, but makes an empty vector of a word that is on one."""
    import qdrant_edge as edge

    stemmer = edge.DisabledStemmer()
    return edge.Bm25(edge.Bm25Config(language=language, tokenizer=edge.TokenizerType.Whitespace, stemmer=stemmer))
