"""Reads dates as Notion displays them, which depends on the user's language and the property's format."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta, timezone
from typing import Literal

#: Which number comes first in `01/02/2024`.
Order = Literal["day", "month"]

_LONGEST = 120
# English, German, French, Spanish, Portuguese, Italian, Dutch and the Nordic languages, without accents.
_MONTH_NAMES = (
    "january jan januar janvier janv enero ene janeiro gennaio januari",
    "february feb februar fevrier fevr febrero fevereiro fev febbraio februari",
    "march mar marz mars marzo marco maart marts",
    "april apr avril avr abril abr aprile",
    "may mai mayo maio maggio mei maj",
    "june jun juni juin junio junho giugno",
    "july jul juli juillet juil julio julho luglio",
    "august aug aout agosto ago augustus augusti",
    "september sep sept septembre septiembre setembro settembre",
    "october oct oktober okt octobre octubre outubro ottobre",
    "november nov novembre noviembre novembro",
    "december dec dezember dez decembre diciembre dic dezembro dicembre desember",
)
_MONTHS = {name: number for number, line in enumerate(_MONTH_NAMES, 1) for name in line.split()}
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.년年] ?(\d\d?) ?[-/.월月] ?(\d\d?)(?!\d) ?[일日.]?")
_NAME_FIRST = re.compile(r"([a-z]+)\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})(?!\d)")
_NAME_SECOND = re.compile(r"(\d\d?)(?:\.|er|st|nd|rd|th)?[ -](?:de )?([a-z]+)\.?,?[ -](?:de )?(\d{4})(?!\d)")
_NUMBERS = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})(?!\d)")
_TIME = re.compile(
    r"(?:t|,? ?(?:at |um )?)(오전|오후|午前|午後|上午|下午)?"
    r" ?(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?([ap])?(?:\.? ?m\.?)?"
    r" ?(?:\(?(z|utc|gmt|(?:utc|gmt)?([-+])(\d\d?)(?::?(\d\d))?)\)?|\([a-z_/ ]{2,40}\))?"
)
_AFTERNOON = ("p", "오후", "午後", "下午")
_RELATIVE = re.compile(r"(?:today|yesterday|tomorrow|(?:last |next )?(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b")


def iso_date(text: str, order: Order | None = None) -> str | None:
    """A date, a time or a `start/end` range in ISO 8601. None if `text` is anything else, or could be read two ways."""
    if len(text) > _LONGEST:
        return None
    start_text, *end_texts = (side.strip().removeprefix("@") for side in _simplified(text).split("→"))
    try:
        start = _moment(start_text, order, None)
        if start is None or len(end_texts) > 1:
            return None
        if not end_texts:
            return start.isoformat()
        end = _moment(end_texts[0], order, start)
    except ValueError:
        return None
    if isinstance(start, datetime) and isinstance(end, datetime) and start.tzinfo is None:
        # A range names its time zone once, at the end.
        start = start.replace(tzinfo=end.tzinfo)
    return f"{start.isoformat()}/{end.isoformat()}" if end else None


def is_relative(text: str) -> bool:
    """Whether it is a date such as `@Today`, which an export freezes without saying which day that was."""
    return bool(_RELATIVE.match(text[:_LONGEST].removeprefix("@").lower()))


def number_order(texts: Iterable[str]) -> Order | None:
    """The order that a column's dates prove: a number over 12 is a day."""
    orders: set[Order] = set()
    for text in texts:
        for found in _NUMBERS.finditer(text[:_LONGEST]):
            if int(found[1]) > 12:
                orders.add("day")
            if int(found[3]) > 12:
                orders.add("month")
    return orders.pop() if len(orders) == 1 else None


def _simplified(text: str) -> str:
    if text.isascii():
        return " ".join(text.lower().split())
    bare = "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    return " ".join(unicodedata.normalize("NFC", bare).lower().split())


def _moment(text: str, order: Order | None, same_day: date | None) -> date | None:
    day, rest = _day(text, order)
    if not rest:
        return day
    day = day or same_day
    found = _TIME.fullmatch(rest)
    if day is None or not found:
        return None
    hour = int(found[2])
    if (half := found[1] or found[5]) and hour <= 12:
        hour = hour % 12 + 12 * (half in _AFTERNOON)
    offset = timedelta(hours=int(found[8] or 0), minutes=int(found[9] or 0))
    zone = timezone(-offset if found[7] == "-" else offset) if found[6] else None
    return datetime.combine(day, time(hour, int(found[3]), int(found[4] or 0)), zone)


def _day(text: str, order: Order | None) -> tuple[date | None, str]:
    if found := _YEAR_FIRST.match(text):
        year, month, day = map(int, found.groups())
    elif (found := _NAME_FIRST.match(text)) and found[1] in _MONTHS:
        year, month, day = int(found[3]), _MONTHS[found[1]], int(found[2])
    elif (found := _NAME_SECOND.match(text)) and found[2] in _MONTHS:
        year, month, day = int(found[3]), _MONTHS[found[2]], int(found[1])
    elif (found := _NUMBERS.match(text)) and (order or int(found[1]) == int(found[3])):
        year, month, day = int(found[4]), int(found[1]), int(found[3])
        if order == "day":
            month, day = day, month
    else:
        return None, text
    return date(year, month, day), text[found.end() :]
