"""Reads the dates that notes carry in properties and names."""

import re
from datetime import UTC, date, datetime

from dateutil import parser

_IN_NAME = re.compile(r"(?<!\d)((?:19|20)\d\d)([-._ /]?)(\d\d)\2(\d\d)(?!\d)")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)")
_MONTH_NAME = re.compile(r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b", re.IGNORECASE)
_LONGEST = 60


def parse_moment(value: object) -> datetime | None:
    """The moment that `value` names, or None. It has a time zone only if `value` does.

    Reads ISO 8601 (of a `start/end` range, the start), year-first dates, dates with an English month name, and Unix
    times in seconds or milliseconds. `01/02/2024` is ambiguous and is not read.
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
    try:
        return _parse_text(value.strip())
    except (ValueError, OverflowError):
        return None


def _parse_text(text: str) -> datetime | None:
    if found := _YEAR_FIRST.match(text):
        try:
            return datetime.fromisoformat(text.partition("/")[0] if text[4] == "-" else text)
        except ValueError:
            return datetime(*map(int, found.groups()), tzinfo=None)  # type: ignore[misc,arg-type]
    if _MONTH_NAME.search(text) and re.search(r"\b\d{4}\b", text):
        return parser.parse(text, default=datetime(2000, 1, 1), ignoretz=True)
    return None


def date_in_name(name: str) -> date | None:
    """The day in a file name such as `2024-01-05 standup` or `daily.journal.2024.01.05`."""
    for found in _IN_NAME.finditer(name):
        try:
            return date(int(found[1]), int(found[3]), int(found[4]))
        except ValueError:
            continue
    return None


def timestamp(moment: datetime) -> str:
    """`moment` in ISO 8601 with a time zone. One that has none is taken as UTC, so that its day stays as written."""
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).isoformat(timespec="seconds")
