"""The small words of each language, which a search passes over. Most of those that are not English are Qdrant's."""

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

# Qdrant's lists were made for documents, and lack many of the words that only a question has.
_QUESTION_WORDS = {
    "arabic": "متى اين أين كيف كم ماذا لماذا هل أي",
    "danish": "hvornår hvordan hvorfor hvem hvilken hvilket hvilke",
    "dutch": "wanneer waar waarom hoeveel welk welke",
    "finnish": "milloin miten kuinka paljonko montako",
    "french": "quand où comment combien pourquoi quel quelle quels quelles quoi",
    "german": "wann wer wen wem wessen warum wieso weshalb wieviel viel viele woher wohin wofür womit wurde wurden",
    "hungarian": "hol hogyan mennyi hány",
    "italian": "quando cosa",
    "norwegian": "hvilket",
    "portuguese": "onde quanto quanta quantos quantas quais",
    "romanian": "cât câte câți",
    "russian": "сколько почему какие какое каков какова каким каком",
    "spanish": "cuándo dónde cómo cuál cuáles cuánto cuánta cuántos cuántas quién quiénes",
    "swedish": "varför",
    "turkish": "bir kaç kaçtır hangi hangisi hangisidir nedir nelerdir kimdir zaman kadar",
}


def is_stop_word(word: str, language: str = "english") -> bool:
    """English ones count in every language, since a question about any note may be in English."""
    word = word.lower()
    return word in STOP_WORDS or (language in LANGUAGES and language in stop_word_languages(word))


@lru_cache(maxsize=50_000)
def stop_word_languages(word: str) -> tuple[str, ...]:
    """Those of `LANGUAGES` in which this word, in lower case, is a stop word."""
    asking = [language for language, words in _QUESTION_WORDS.items() if f" {word} " in f" {words} "]
    return tuple(one for one in LANGUAGES if one in asking or not _filter(one).embed_query(word).indices)


@cache
def _filter(language: str) -> Any:
    """Qdrant Edge does not hand out its lists, but makes an empty vector of a word that is on one."""
    import qdrant_edge as edge

    stemmer = edge.DisabledStemmer()
    return edge.Bm25(edge.Bm25Config(language=language, tokenizer=edge.TokenizerType.Whitespace, stemmer=stemmer))
