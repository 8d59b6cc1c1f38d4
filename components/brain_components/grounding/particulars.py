"""Compares the figures, names, links and commands of a sentence with its source. One wrong figure makes it false."""

import re

from haystack import Document

from brain_components.text.dates import MONTHS
from brain_components.text.keywords import content_words

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
# A step's number in a list is no figure that the note states.
_STEP = re.compile(r"^[ \t>]*\d{1,2}[.)][ \t]", re.MULTILINE)
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}\b")
_ADDRESS = re.compile(r"https?://[^\s<>)\]`\"']*[\w/]")
_CODE = re.compile(r"^[ \t]*(?:```|~~~)[^\n]*\n(.*?)(?:^[ \t]*(?:```|~~~)|\Z)|`([^`\n]+)`", re.MULTILINE | re.DOTALL)
_DAY = re.compile(r"\b(\d{4})-(0[1-9]|1[0-2])-(\d\d)\b")
_SPELT = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_CURRENCIES = {"$": r"\$|dollar|usd", "€": "€|eur|ユーロ", "£": "£|pound|gbp"}


def figures(text: str) -> set[str]:
    """Each number in every form in which it may be written."""
    return set().union(*map(_number_forms, _NUMBER.findall(_STEP.sub("", text))))


def figures_agree(sentence: str, source: str) -> bool:
    spelt = {str(value) for value, word in enumerate(_SPELT) if re.search(rf"\b{word}\b", source, re.IGNORECASE)}
    stated = re.sub(r"(?i)\bsteps? \d+", "", sentence) if _STEP.search(source) else sentence
    known = figures(source) | spelt
    return all(_number_forms(number) & known for number in _NUMBER.findall(stated))


def names(sentence: str, language: str = "english") -> set[str]:
    return content_words(" ".join(_NAME.findall(sentence)), language)


def literals_agree(sentence: str, source: str) -> bool:
    """Whether the source has the sentence's currencies, addresses and commands."""
    commands = [line for found in _CODE.finditer(sentence) for line in (found[1] or found[2]).splitlines()]
    squeezed = "".join(source.split())
    return (
        all(re.search(forms, source, re.IGNORECASE) for sign, forms in _CURRENCIES.items() if sign in sentence)
        and all(address in source for address in _ADDRESS.findall(sentence))
        and all("".join(command.lstrip("$> ").split()) in squeezed for command in commands)
    )


def without_code(sentence: str) -> str:
    return _CODE.sub(" ", sentence)


def spelt_dates(text: str) -> str:
    """With "March 2, 2026" for 2026-03-02, which a model does not tell from the next day."""
    return _DAY.sub(lambda day: f"{MONTHS[int(day[2]) - 1]} {int(day[3])}, {day[1]}", text)


def dates_in_words(passage: Document) -> str:
    """The note's date, and the month of each date in it by name, as a model may spell it out."""
    day = str(passage.meta.get("date") or "")
    months = re.findall(r"\b\d{4}-(0[1-9]|1[0-2])-\d\d", f"{day} {passage.content}")
    return " ".join([day, *sorted({MONTHS[int(month) - 1] for month in months})])


def _number_forms(number: str) -> set[str]:
    """`1,200.50` may be written `1200.5`, and `05` as `5`."""
    bare = re.sub(r"[.,](?=\d{3}(?!\d))", "", number).replace(",", ".")
    return {number, (bare.rstrip("0").rstrip(".") if bare.count(".") == 1 else bare).lstrip("0") or "0"}
