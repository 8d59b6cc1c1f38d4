"""Chooses among the code pages for Latin script, by whether the letters that each gives belong to one language."""

import re

_WESTERN = (
    *("àâæçéèêëîïôœùûüÿ", "äöüßé", "áéíñóúü", "áâãàçéêíóôõúü", "àèéìíîòóù", "àçéèíïòóúü"),
    *("åæøéèòôó", "åäöéšž", "áéíóúýþæöðø", "äéèëïöüóá", "äöõüšž"),
)
_ALPHABETS = {
    "cp1250": ("áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "ąćęłńóśźż", "áéíóöőúüű", "ăâîşţ", "čćđšž"),
    "cp1254": ("çğıİöşüâîû",),
    "cp1257": ("ąčęėįšųūž", "āčēģīķļņšūž"),
    "iso8859_2": ("áčďéěíňóřšťúůýž", "ąćęłńóśźż"),
    "mac_roman": _WESTERN,
    "cp850": _WESTERN,
}
_PUNCTUATION = frozenset("‘’“”„«»–—…•·€£°§©®™¿¡\xa0")
# Western letters where no Western language puts them.
_NOT_WESTERN = re.compile(
    r"\b[ðÐ][a-z]|[aeiuöüý]þ|[a-z]þ\b|œ[mlw]|œ[cn]i|œæ|[a-z]ñ(?:sk|c)|\b[a-z]*[a-z]{2}õ[lrtkz]?\b"
)
# Fewer could be a note in one Western language with a few names from another.
_CONVINCING_LETTERS = 5


def latin_code_page(sample: bytes, *, garbled: bool) -> str | None:
    """A code page that reads better than Windows-1252, if there is one. `garbled` says that this is visibly wrong."""
    western = sample.decode("cp1252", errors="replace")
    if not (garbled or _NOT_WESTERN.search(western)):
        odd_word = any(not _fits(word, _WESTERN) for word in set(re.findall(r"[^\W\d_ªº²³¹µ¼½¾]+", western)))
        if _fits(western, _WESTERN) or not (odd_word or len(_letters(western)) >= _CONVINCING_LETTERS):
            return None
    for name, alphabets in _ALPHABETS.items():
        text = sample.decode(name, errors="replace")
        is_latin = len(re.findall("[A-Za-z]", text)) > (1 + garbled) * len(re.findall(r"[^\x00-\x7f]", text))
        # A quotation mark in the midst of a word is a misread letter.
        if is_latin and _fits(text, alphabets) and not re.search(r"\w[‘“”„«»•€£§©®™¿¡]\w", text):
            return name if _letters(text) else None
    return None


def is_western(text: str) -> bool:
    """Whether its letters are those of one language that Windows-1252 serves."""
    return _fits(text, _WESTERN)


def _letters(text: str) -> set[str]:
    foreign = {character for character in set(text) if not character.isascii()} - _PUNCTUATION
    return {character if character == "İ" else character.lower() for character in foreign}


def _fits(text: str, alphabets: tuple[str, ...]) -> bool:
    letters = _letters(text)
    return any(letters.issubset(alphabet) for alphabet in alphabets)
