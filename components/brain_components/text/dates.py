"""Reads the dates in properties, table cells and file names.

dateutil reads English and dateparser the other languages. dateparser is imported only when it is needed, since its
first call takes 0.5 s. Both make a date of almost anything, so they are given only text that has the shape of one.
"""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone
from functools import lru_cache
from pathlib import PurePath
from typing import Literal

from dateutil import parser

from brain_components.text.conflicts import original_name

#: Which number comes first in `01/02/2024`.
Order = Literal["day", "month"]

#: In English, whatever the process's locale is.
MONTHS = [names[-1] for names in parser.parserinfo.MONTHS]
WEEKDAYS = [names[-1] for names in parser.parserinfo.WEEKDAYS]

_ENGLISH = parser.parserinfo()
# With all of dateparser's 200 languages, the first word that is no month would take 2 s.
_LANGUAGES = "de fr es pt it nl sv da nb fi pl cs ru uk tr id ja ko zh".split()  # noqa: SIM905
_LONGEST = 120
_HAS_YEAR = re.compile(r"(?P<year>(?:19|20)\d\d)")
_IN_NAME = [
    re.compile(rf"(?<!\d){pattern}(?!\d)".replace("YEAR", _HAS_YEAR.pattern), re.IGNORECASE)
    for pattern in (
        r"YEAR(?P<mark>[-._ /]?)(?P<month>\d\d)(?P=mark)(?P<day>\d\d)",
        r"YEAR(?P<mark>[-_])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
        r"YEAR[-._ ](?P<month>[a-z]{3,9})[-._ ](?P<day>\d\d?)",
        r"(?<![a-z])(?P<month>[a-z]{3,9})[-._ ]{1,2}(?P<day>\d\d?)(?:st|nd|rd|th)?[-,._ ]{1,2}YEAR",
        r"(?P<day>\d\d?)(?:st|nd|rd|th)?[-._ ]{0,2}(?P<month>[a-z]{3,9})[-,._ ]{0,2}YEAR",
        r"(?<![\dv]\.)(?<!v)(?P<day>\d\d?)(?P<mark>[-._])(?P<month>\d\d?)(?P=mark)YEAR",
    )
]
_IN_FOLDERS = re.compile(
    rf"/{_HAS_YEAR.pattern}[-/](?:(?P<number>0?[1-9]|1[0-2])(?:[-_ ][a-z]{{3,9}})?|(?P<name>[a-z]{{3,9}}))[-/]"
    r"(?P<day>\d\d?)(?:[-_ ]\(?(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\)?)?$",
    re.IGNORECASE,
)
_YEAR_FIRST = re.compile(r"(?P<year>\d{4}) ?[-/.년年] ?(?P<month>\d\d?) ?[-/.월月] ?(?P<day>\d\d?)(?!\d) ?[일日.]?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})(?!\d)")
_DAY = r"(?P<day>\d\d?)(?:\.|er|st|nd|rd|th)?"
_MONTH = r"(?P<month>[^\W\d_]{3,})\.?"
_YEAR = r"(?P<year>\d{4})(?!\d)(?: [гр]\.)?"
_NAME_FIRST = re.compile(rf"{_MONTH} {_DAY},? {_YEAR}")
_NAME_SECOND = re.compile(rf"{_DAY}[ -](?:de )?{_MONTH},?[ -](?:de )?{_YEAR}")
# The zone is read here because dateutil takes GMT+2 for two hours west, and dateparser refuses (Europe/Berlin).
_TIME = re.compile(
    r"(?:t|,? ?)(?P<clock>\D{0,6}\d\d?:\d\d(?::\d\d)?(?: ?[ap]\.? ?m\.?)?)(?:\.\d+)? ?"
    r"(?:\(?(?P<zone>z|utc|gmt|(?:utc|gmt)?(?P<sign>[-+])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?)\)?"
    r"|\([a-z_/ ]{2,40}\))?"
)


def parse_moment(value: object, *, any_language: bool = False) -> datetime | None:
    """The moment that a property's `value` names, or None. It has a time zone only if `value` does.

    Reads ISO 8601 (of a `start/end` range, the start), year-first dates, dates with an English month name, and Unix
    times in seconds or milliseconds. `01/02/2024` is ambiguous and is not read. `any_language` adds other languages'
    month names, and is too slow for a search.
    """
    if isinstance(value, datetime):
        return value
    if isinstance(value, date):
        return datetime(value.year, value.month, value.day)
    if isinstance(value, int | float) and not isinstance(value, bool):
        seconds = value / 1000 if 1e11 < value < 1e13 else value
        return datetime.fromtimestamp(seconds, UTC) if 1e8 < seconds < 1e10 else None
    if not isinstance(value, str) or len(value) > _LONGEST:
        return None
    text = value.strip()
    with suppress(ValueError, OverflowError):
        if found := _YEAR_FIRST.match(text):
            with suppress(ValueError):
                return datetime.fromisoformat(text.partition("/")[0] if text[4] == "-" else text)
            return datetime(int(found["year"]), int(found["month"]), int(found["day"]))
        if re.search(r"\b\d{4}\b", text) and any(map(english_month, re.findall("[A-Za-z]+", text))):
            return parser.parse(text, default=datetime(2000, 1, 1), ignoretz=True)
    return parse_moment(read_date(text)) if any_language else None


def read_date(text: str, order: Order | None = None, same_day: date | None = None) -> date | None:
    """The day, or the day and time, that is the whole of `text`. None for anything else, or if it reads two ways.

    A time alone is on `same_day`.
    """
    if len(text) > _LONGEST:
        return None
    try:
        day, rest = _leading_day(" ".join(unicodedata.normalize("NFKC", text).lower().split()), order)
        if not rest:
            return day
        day, found = day or same_day, _TIME.fullmatch(rest)
        if not (day and found and (clock := _parse(f"2001-01-15 {found['clock']}"))):
            return None
        offset = timedelta(hours=int(found["hours"] or 0), minutes=int(found["minutes"] or 0))
        zone = timezone(-offset if found["sign"] == "-" else offset) if found["zone"] else None
        return datetime.combine(day, clock.time(), zone)
    except ValueError:
        return None


def number_order(texts: Iterable[str]) -> Order | None:
    """The order that a column's dates prove: a number over 12 is a day."""
    orders: set[Order] = set()
    for text in texts:
        for found in _YEAR_LAST.finditer(text[:_LONGEST]):
            if int(found[1]) > 12:
                orders.add("day")
            if int(found[3]) > 12:
                orders.add("month")
    return orders.pop() if len(orders) == 1 else None


def english_month(name: str) -> int | None:
    """The number of the month with this English name or abbreviation."""
    return _ENGLISH.month(name)


def date_in_name(name: str) -> date | None:
    """The day in a file name such as `2024-01-05 standup`, `2024-Nov-05`, `Nov 5th, 2024` or `23.11.2024`.

    With points, the day comes first. Otherwise `05-11-2024` reads two ways, and is not read. Nor is the day
    on which a sync tool made a conflict copy.
    """
    for pattern in _IN_NAME if _HAS_YEAR.search(name) else ():
        for found in pattern.finditer(original_name(name)):
            day, named = int(found["day"]), found["month"]
            month = int(named) if named.isdigit() else english_month(named) or 0
            if pattern is _IN_NAME[-1] and found["mark"] != "." and day != month:
                if max(day, month) <= 12:
                    continue
                month, day = sorted((day, month))
            with suppress(ValueError):
                return date(int(found["year"]), month, day)
    return None


def date_in_path(path: PurePath) -> date | None:
    """The day in a file's name, or spelt out with its folders: `2024/11/05.md`, `2024/11-05.md`, `2024-11/05.md`."""
    if day := date_in_name(path.stem):
        return day
    found = _IN_FOLDERS.search("/".join(["", *path.parent.parts[-2:], path.stem]))
    if found and (month := int(found["number"] or 0) or english_month(found["name"])):
        with suppress(ValueError):
            return date(int(found["year"]), month, int(found["day"]))
    return None


def timestamp(moment: datetime) -> str:
    """`moment` in ISO 8601 with a time zone. One that has none is taken as UTC, so that its day stays as written."""
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).isoformat(timespec="seconds")


def _leading_day(text: str, order: Order | None) -> tuple[date | None, str]:
    """The day that `text` begins with, and the text after it."""
    if found := _YEAR_FIRST.match(text) or _NAME_FIRST.match(text) or _NAME_SECOND.match(text):
        if month := _month(found["month"]):
            return date(int(found["year"]), month, int(found["day"])), text[found.end() :]
    elif (found := _YEAR_LAST.match(text)) and (order or int(found[1]) == int(found[3])):
        day, month = (int(found[1]), int(found[3])) if order == "day" else (int(found[3]), int(found[1]))
        return date(int(found[4]), month, day), text[found.end() :]
    return None, text


def _month(word: str) -> int | None:
    if word.isdigit():
        return int(word)
    if month := english_month(word):
        return month
    # With a fixed day and year, one cached call serves every date in that month.
    moment = _parse_foreign(f"15 {word} 2001")
    return moment.month if moment else None


def _parse(text: str) -> datetime | None:
    try:
        return parser.parse(text, ignoretz=True)
    except ValueError:
        return _parse_foreign(text)


@lru_cache(maxsize=4096)
def _parse_foreign(text: str) -> datetime | None:
    import dateparser

    settings = {"PARSERS": ["absolute-time"], "STRICT_PARSING": True}
    moment: datetime | None = dateparser.parse(text, languages=_LANGUAGES, settings=settings)
    return moment
