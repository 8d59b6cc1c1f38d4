"""Tells English from other languages, and names those that have a stemmer, by their small words and their letters.

py3langid is no more accurate on paragraphs, and loading it would add 1.2 s and 120 MB to each run that adds a note, and
to each search.
"""

import re
from collections import Counter
from collections.abc import Collection

from brain_components.text.stop_words import LANGUAGES, STOP_WORDS, stop_word_languages

_WORD = re.compile(r"[^\W\d_]+")
_ENGLISH = frozenset(
    "the and of to is that it for with was are this you be have not how what when which from can my".split()  # noqa: SIM905
)
# Short, frequent words of German, French, Spanish, Italian, Portuguese, Dutch, the Nordic languages, Polish, Czech,
# Turkish, Indonesian and Vietnamese that are no English words.
_OTHER = frozenset(
    """der das und ist nicht ein eine einen einer ich mit auf für von zu den dem des wie wird oder aus im wann welche
    le la les est une pour que qui dans pas sur avec je du et au ce de un el los las por para con una como cómo qué del
    en es il di che della sono não uma em het een van niet ik voor hoe och att är det som på og ikke jeg nie się jest na
    że jak ve bir bu için ile yang dan untuk tidak và của là không""".split()  # noqa: SIM905
)
_CAPITALISED = re.compile(r"(?<=[^.!?\s]) +[A-ZÀ-Þ]\w*")
_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`", re.DOTALL)
_ADDRESS = re.compile(r"(?<!\S)\S+://\S+")
_ASCII_LETTERS = str.maketrans({code: " " for code in range(128) if not chr(code).isalpha()})
_SCRIPTS = {"russian": re.compile("[а-яё]"), "greek": re.compile("[α-ω]"), "arabic": re.compile("[\u0621-\u064a]")}
_LETTERS = {
    language: frozenset(letters)
    for language, letters in {
        "german": "äöüß",
        "swedish": "åäö",
        "danish": "åæø",
        "norwegian": "åæø",
        "finnish": "äö",
        "turkish": "çğıöşü",
        "hungarian": "őű",
        "romanian": "ășț",
        "portuguese": "ãõ",
        "spanish": "ñ",
    }.items()
}
_LONGER_STOP_WORDS = frozenset(word for word in STOP_WORDS if len(word) > 1)
_SAMPLE = 2000
# Small words are at least one in so many of a language's running text.
_WORDS_PER_STOP_WORD = 12


def language_of(text: str, among: Collection[str] = LANGUAGES) -> str | None:
    """English, or one of `among`. None if it is in another language or has too few small words, as a list may."""
    sample = _CODE.sub(" ", text[: 4 * _SAMPLE])
    sample = (_ADDRESS.sub(" ", sample) if "://" in sample else sample)[:_SAMPLE].lower()
    listed_words = sample.translate(_ASCII_LETTERS).split() if sample.isascii() else _WORD.findall(sample)
    english = sum(map(_LONGER_STOP_WORDS.__contains__, listed_words))
    if english * 4 > len(listed_words) and _OTHER.isdisjoint(listed_words):
        return "english"
    words = Counter(listed_words)
    if not sample.isascii() and is_foreign_script(sample):
        counts = {language: len(letters.findall(sample)) for language, letters in _SCRIPTS.items() if language in among}
        return next((language for language, count in counts.items() if count * 4 > sum(map(len, words))), None)
    votes: Counter[str] = Counter()
    evidence: Counter[str] = Counter()
    for word, count in words.items():
        listed = stop_word_languages(word) if len(word) > 1 else ()
        spelt = () if word.isascii() else (name for name, letters in _LETTERS.items() if not letters.isdisjoint(word))
        for language in dict.fromkeys(one for one in (*listed, *spelt) if one in among):
            votes[language] += count
            # "Van" alone is no sign of Dutch, nor a name such as Müller of German, but "für" is.
            evidence[language] += 2 if language in listed and not word.isascii() else word not in STOP_WORDS
    for language, count in votes.most_common(1):
        if count > english and evidence[language] > 1 and count * _WORDS_PER_STOP_WORD >= words.total():
            return language
    return "english" if english else None


def is_foreign_script(text: str) -> bool:
    """Whether a good part of its letters are not Latin. A lone α or β does not count."""
    words = _WORD.findall(text[:_SAMPLE])
    other = (word for word in words if len(word) > 1 and word[-1] > "\u036f" and not "\u1e00" <= word[-1] <= "\u1eff")
    return sum(map(len, other)) * 4 > sum(map(len, words))


def is_foreign(text: str) -> bool:
    """Whether there is evidence of a language other than English. Code and bare keywords give none."""
    if is_foreign_script(text):
        return True
    return bool(_foreign_words(text))


def is_clearly_foreign(text: str) -> bool:
    """Like `is_foreign`, but names and a single word are no evidence: English has "van", "café" and "Las Vegas"."""
    sample = text[:_SAMPLE]
    nameless = _CAPITALISED.sub("", sample)
    if is_foreign_script(text) or len(_foreign_words(nameless) & _foreign_words(sample)) > 1:
        return True
    return language_of(sample) in LANGUAGES and language_of(nameless) in LANGUAGES


def _foreign_words(text: str) -> set[str]:
    """Those that mark another language, if they outnumber the English ones."""
    words = Counter(_WORD.findall(text[:_SAMPLE].lower()))
    english = sum(count for word, count in words.items() if word in _ENGLISH)
    marks = {word for word in words if word in _OTHER or (len(word) > 2 and not word.isascii())}
    other = sum(words[word] for word in marks)
    return marks if other > english and other * 12 >= words.total() else set()
