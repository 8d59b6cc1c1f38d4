"""Chooses among the code pages for scripts other than Latin, by how likely the words that each gives are.

A general detector needs a paragraph. A few words are told apart by their letters' frequency and by rules of spelling.
Every score is the logarithm of a rough probability, so that readings in any two scripts can be compared.
"""

import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

_RARE, _MISSPELT, _IMPOSSIBLE = -7.0, -6.0, -14.0
# For each byte. Text in one of these languages scores about -3.
_LEAST_SCORE = -6.0
_PUNCTUATION = "‘’“”„«»–—…•·€£°§©®™№₪־׳״،؛؟\xa0\u200c\u200e\u200f"
_LATIN_NEIGHBOUR = re.compile(r"[A-Za-z][^\W\d\x00-\x7f]|[^\W\d\x00-\x7f][A-Za-z]")


@dataclass(frozen=True)
class _Language:
    #: Each with what it costs to be the less usual one.
    encodings: dict[str, float]
    #: The commonest first.
    letters: str
    #: Finds what its spelling does not allow in a word.
    misspelt: str

    @cached_property
    def _odds(self) -> dict[str, float]:
        weights = [math.exp(-3.8 * rank / len(self.letters)) for rank in range(len(self.letters))]
        return {letter: math.log(weight / sum(weights)) for letter, weight in zip(self.letters, weights, strict=True)}

    def score(self, text: str) -> float:
        total = _MISSPELT * len(_LATIN_NEIGHBOUR.findall(text))
        for word in re.findall(f"[^\\x00-\\x7f{_PUNCTUATION}]+", text):
            lower = word.lower()
            total += sum(self._odds.get(letter, _unlisted(letter)) for letter in lower)
            total += _MISSPELT * len(re.findall(self.misspelt, lower))
            if word[1:] != lower[1:]:
                total += -2 - len(word) / 4 if word.isupper() else _IMPOSSIBLE
        return total - 4 * sum(map(text.count, _PUNCTUATION))


_SLAVIC = (
    "^[ьы]|[аеиоуыэюяіїєь][ьыъ]|[^аеёиоуыэюяіїєъ]{5}|^[^аеёиоуыэюяіїєър]{3,}$"
    "|[бвгджзклмнпрстфхцчшщ]й|^й[^о]|[аеиоуыэюя]{4}"
)
_LANGUAGES = (
    _Language({"cp1251": 0, "koi8_r": -2, "cp866": -2, "iso8859_5": -5}, "оеаинтсрвлкмдпуяыьзбгчйхжшюцщэфёъ", _SLAVIC),
    _Language({"cp1251": -1, "koi8_u": -4}, "оаниівтерскдлумпязьбгчхйцжюшєїщфґ", _SLAVIC),
    _Language({"cp1251": -1}, "аеиотнрсвдклпмузјъябгчцжшщйњхфљћђюџ", _SLAVIC),
    _Language(
        {"cp1253": 0, "iso8859_7": -2},
        "αοτεινρσπκμυςληίόάέγδήωύχθφώβξζψϊΐϋ",
        "ς.|[άέήίόύώ].*[άέήίόύώ]|[βγδζθκλμξπρστφχψ]$|[βγδζθκλμνξπρστφχψ]{4}",
    ),
    _Language({"cp1255": 0}, "יוהלמתראבשנםעדקחכפסןגצטזךףץ", "[ךםןףץ].|..[כמנפצ]$"),
    _Language({"cp1256": 0}, "اليمنورتبةدعسفهكقأحجشطصىخإزضذثغئءظآؤ", "[ةى].|^[ةىئؤء]|اا"),
    _Language({"cp1256": -1}, "ايردنهومتبسشکلزكفگخعقجآحپصطچضظغذثئژ", "اا"),
    _Language(
        {"cp874": 0},
        "านรอ่กเง้มยัลวดีทสติหะบปคืแขใูไพ์จชุ็ำโึผถซษณธภศญฟฐฉ๊ๆฤฝฏฮ",
        "(?:^|[^ก-ฮ])[ัิ-ู็]|(?:^|[^ก-ฮัิ-ู])[่-์]|[เ-ไ](?![ก-ฮ])|^[ะาำ]|[ก-ฮ]{7}",
    ),
)
# The two bytes of the characters in daily use, which each standard puts first.
_EVERYDAY = {
    "gb18030": (b"\xb0\xa1", b"\xd7\xf9"),
    "cp932": (b"\x88\x9f", b"\x98\x72"),
    "cp949": (b"\xb0\xa1", b"\xc8\xfe"),
    "big5": (b"\xa4\x40", b"\xc6\x7e"),
    "euc_jp": (b"\xb0\xa1", b"\xcf\xd3"),
}


def likeliest_code_page(sample: bytes) -> str | None:
    """None if no reading of `sample` is like a language."""
    score, encoding = max(_readings(sample), key=lambda reading: reading[0])
    return encoding if score > _LEAST_SCORE * sum(byte > 0x7F for byte in sample) else None


def _readings(sample: bytes) -> Iterator[tuple[float, str]]:
    for language in _LANGUAGES:
        for encoding, cost in language.encodings.items():
            yield cost + language.score(sample.decode(encoding, errors="replace")), encoding
    for encoding in _EVERYDAY:
        yield _east_asian_score(sample.decode(encoding, errors="replace"), encoding), encoding


def _unlisted(character: str) -> float:
    return _RARE if unicodedata.category(character)[0] in "LM" and character > "\u036f" else _IMPOSSIBLE


def _east_asian_score(text: str, encoding: str) -> float:
    first, last = _EVERYDAY[encoding]
    is_japanese, is_korean = encoding in ("cp932", "euc_jp"), encoding == "cp949"
    total = 0.0
    for character in re.findall(r"[^\x00-\x7f]", text):
        code = character.encode(encoding, errors="replace")
        if character in "，。、：！？（）「」“”ー\u3000" or (is_japanese and "ぁ" <= character <= "ヶ"):
            total -= 4.5
        elif len(code) == 2 and first <= code <= last and (code[1] > 0xA0 or encoding in ("cp932", "big5")):
            total -= _syllable_cost(character) if is_korean else 7.5 + is_japanese + (encoding == "big5") / 4
        else:
            total += _IMPOSSIBLE
    # Of these languages, only Korean puts spaces between its words, which are short.
    unusual = r"[가-힣]{6}" if is_korean else r"(?<=[^\x00-\x7f]) (?=[^\x00-\x7f])"
    return total - 3 * len(re.findall(unusual, text))


def _syllable_cost(syllable: str) -> float:
    """Most Korean syllables have a plain consonant, a plain vowel, and one of a few endings."""
    start, vowel, *end = list(unicodedata.normalize("NFD", syllable))
    odd = (start in "ᄁᄄᄈᄊᄍᄏ", vowel not in "ᅡᅢᅥᅦᅧᅩᅪᅭᅮᅳᅴᅵ", any(letter not in "ᆨᆫᆯᆷᆸᆼ" for letter in end))
    return 5.5 + len(end) + 2.5 * sum(odd)
